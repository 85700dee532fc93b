package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"toolgate/internal/call/egress"
)

// largeReply has a small member for a contract to keep.
func largeReply(size int) string {
	return `{"id":1,"rest":"` + strings.Repeat("x", size-20) + `"}`
}

func TestOnlyAFewLargeRepliesAreReadAtOnce(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	large := largeReply(2 * egress.MaxSmallReplyBytes)
	release := make(chan struct{})
	w.up.HandleFunc("/stalls", func(reply http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(reply, large[:len(large)-1])
		_ = http.NewResponseController(reply).Flush()
		<-release
		_, _ = io.WriteString(reply, large[len(large)-1:])
	})
	w.up.answer("/chunked", 200, large)
	w.up.answer("/sized", 200, large, "Content-Length", fmt.Sprint(len(large)))
	const keepID = "result: {fields: [/id]}"
	w.publish(service("s", "1",
		"stalls GET /stalls timeout_ms: 25000, "+keepID,
		"chunked GET /chunked timeout_ms: 1000, "+keepID,
		"sized GET /sized timeout_ms: 1000, "+keepID,
		"small GET /small",
		"patient GET /sized timeout_ms: 25000, "+keepID,
	))

	// Another host has the same routes.
	otherHost := strings.TrimPrefix(w.serve(w.up), "http://")
	w.up.host = otherHost
	w.publish(service("other", "1",
		"sized GET /sized timeout_ms: 25000, "+keepID,
		"stalls GET /stalls timeout_ms: 300, "+keepID,
	))

	token := w.key(agent)
	call := func(tool string) (code, trace string) {
		about := w.post(token, callMessage(tool, "{}")).at("/result/_meta/toolgate~1call")
		return about.Get("code").Str(), about.Get("trace_id").Str()
	}
	var calls sync.WaitGroup
	startCall := func(tool string) {
		calls.Go(func() {
			if code, _ := call(tool); code != "ok" {
				w.Errorf("%s ended with %s", tool, code)
			}
		})
	}

	for range egress.MaxLargeReplies {
		startCall("s_stalls")
	}
	for _, tool := range []string{"s_chunked", "s_sized"} {
		// It succeeds for as long as the stalled calls have not yet taken their host's turns.
		code, trace := call(tool)
		for tries := 0; code == "ok" && tries < 100; tries++ {
			code, trace = call(tool)
		}
		if reason := w.record(trace).Get("reason").Str(); code != "internal" || reason != egress.ErrWaited.Error() {
			w.Errorf("%s ended with %s: %s", tool, code, reason)
		}
	}
	startCall("s_patient")
	// A small reply needs no turn, and one is left for other hosts, whose own stall is then their own fault.
	wanted := map[string]string{"s_small": "ok", "other_sized": "ok", "other_stalls": "deadline_exceeded"}
	for tool, want := range wanted {
		if code, _ := call(tool); code != want {
			w.Errorf("%s ended with %s", tool, code)
		}
	}
	close(release)
	calls.Wait()

	// Every turn was ended.
	for range egress.MaxLargeReplies + 1 {
		startCall("s_patient")
	}
	calls.Wait()
}
