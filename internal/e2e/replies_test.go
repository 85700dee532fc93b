package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"toolgate/internal/demo"
)

// Every status and media type from an upstream becomes the right code and content, from one request.
// The upstream's own words are passed on only where they can help, and never with the secret in them.
func TestEveryKindOfReply(t *testing.T) {
	t.Parallel()
	const bytes = "\x89PNG\x00\xff\xfe"
	encoded := base64.StdEncoding.EncodeToString([]byte(bytes))
	replies := []struct {
		status    int
		mediaType string
		body      string
		code      string
		has       string
	}{
		{204, "", "", "ok", "Success"},
		{200, "text/plain", "a <b> & c", "ok", `"text":"a \u003cb\u003e \u0026 c"`},
		{200, "text/plain; charset=iso-8859-1", "caf\xe9", "ok", "café"},
		{
			200, "application/json", `{"id":9007199254740993,"n":48000000,"s":null}`,
			"ok", `9007199254740993,\"n\":48000000,\"s\":null`,
		},
		{200, "image/png", bytes, "ok", `"type":"image","mimeType":"image/png","data":"` + encoded},
		{200, "audio/wav", bytes, "ok", `"type":"audio","mimeType":"audio/wav","data":"` + encoded},
		{200, "application/pdf", bytes, "ok", `"mimeType":"application/pdf","blob":"` + encoded},
		{200, "text/plain", strings.Repeat("x", 131073), "contract_violation", "max_bytes, 131072"},
		{
			400, "text/plain", "no such zone; you sent " + upstreamSecret,
			"invalid_argument", "no such zone; you sent [secret]",
		},
		{401, "text/plain", "hidden", "upstream_error", "401"},
		{409, "text/plain", "already closed", "upstream_error", "already closed"},
		{410, "text/plain", "hidden", "not_available", "not available or not permitted"},
		{429, "text/plain", "hidden", "rate_limited", "Wait 7 seconds"},
		{302, "text/plain", "hidden", "upstream_error", "never followed"},
		{500, "text/plain", "hidden", "upstream_error", "500"},
	}
	everywhere(t, func(w *world) {
		w.publish("auth: {type: bearer, secret: cases_token}\n" +
			service("r", "1", "get GET /reply/{n} input_schema: {type: object, required: [n], properties: {n: {}}}"))
		s := w.connect(agent)

		for n, reply := range replies {
			w.up.answer(fmt.Sprint("/reply/", n), reply.status, reply.body,
				"Content-Type", reply.mediaType, "Retry-After", "7", "Location", "/elsewhere")
			o := s.call(reply.code, "r_get", fmt.Sprintf(`{"n":%d}`, n))
			contains(w, o.whole, reply.has)
			lacks(w, o.whole, "hidden", upstreamSecret)
			w.only()
		}
	})
}

// A number reaches the path, the query and the body as it was written, where a float64 would round
// it or give it an exponent.
func TestNumbersKeepTheirDigitsOnTheWayOut(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.publish(service("n", "1", "put PUT /n/{a} params: {b: {in: query}}, "+
			"input_schema: {type: object, required: [a], properties: {a: {type: integer}, b: {}, c: {}}}"))

		w.connect(agent).call("ok", "n_put", `{"a":9007199254740993,"b":48000000,"c":9007199254740993}`)
		got := w.only()
		equal(w, got.RequestURI+" "+got.body, `/n/9007199254740993?b=48000000 {"c":9007199254740993}`)
	})
}

// A write whose connection drops is not sent again, and the caller is told not to retry it either.
func TestWriteIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	})

	// net/http would send both writes again if they failed on a connection that s_warm left open.
	w.publish(service("s", "1",
		"warm GET /x",
		"get GET /drop effect: write",
		"post POST /drop inject: [{value: k, in: header, name: Idempotency-Key}]"))
	s := w.connect(agent)

	for _, tool := range []string{"s_get", "s_post"} {
		s.call("ok", "s_warm", `{}`)
		w.only()

		o := s.call("upstream_error", tool, `{}`)
		w.only()
		contains(w, o.text, "outcome is unknown")
		equal(w, o.about.Retryable, false)
	}
}

// A host name that leads to a private address is refused at the call, unless the host is allowed as
// private. The record gives the reason, and the caller learns nothing of the network.
func TestAddressIsCheckedWhenDialled(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	byName := strings.Replace(w.up.host, "127.0.0.1", "localhost", 1)
	w.admin(201, "POST /versions",
		strings.Replace(w.local(service("s", "1", "get GET /x")).String(), w.up.host, byName, 1))
	w.refused(422, "host_not_allowed", "POST /versions/s/1/publish", "")
	w.admin(200, "PUT /hosts/"+byName, `{"private":true}`)
	contains(w, w.refused(422, "host_not_allowed", "POST /versions/s/1/publish", "").body, "without TLS")

	w.admin(200, "PUT /hosts/"+byName, `{"private":true,"http":true}`)
	w.admin(200, "POST /versions/s/1/publish", "")
	w.admin(200, "POST /versions/s/1/activate", "")
	s := w.connect(agent)
	s.call("ok", "s_get", `{}`)
	w.only()

	// The connection of the last call is still open, and must not be used.
	w.admin(200, "PUT /hosts/"+byName, `{"http":true}`)
	refused := s.call("upstream_error", "s_get", `{}`)
	contains(w, w.record(refused.about.TraceID).Get("reason").Str(), "a private address")
	lacks(w, refused.whole, "private", "localhost")
	w.silent()
}

// Many calls that wait for one operation do not delay a call to another.
func TestSlowUpstreamDoesNotHoldUpOtherTools(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	const stuck = 80
	arrived := make(chan struct{}, stuck)
	release := make(chan struct{})
	w.up.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-release
	})
	w.publish(demo.TasksFile, service("s", "1", "slow GET /slow timeout_ms: 25000"))
	token := w.key(agent)

	var waiting sync.WaitGroup
	defer waiting.Wait()
	defer close(release)
	for range stuck {
		waiting.Go(func() {
			body := w.post(token, callMessage("s_slow", "{}")).body
			if !strings.Contains(body, `"code":"ok"`) {
				t.Error(body)
			}
		})
	}
	for range stuck {
		<-arrived
	}

	// None of the other calls can end before this one has.
	w.connectTo(0, token, "2025-11-25").call("ok", "tasks_list", `{}`)
}
