//go:build slow

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
)

// An upstream that breaks its contract is caught by `toolgate check` before publishing, and by the
// call itself afterwards, and both give the same reason.
func TestBrokenUpstreamsAreCaughtByCallsAndByCheck(t *testing.T) {
	t.Parallel()
	const two = `[{"id":"a","title":"t","completed":false},{"id":"b","title":"t","completed":true}]`
	for name, broken := range map[string]struct {
		route     string
		reply     string
		tool      string
		arguments string
		example   string
		reason    string
	}{
		"ends early": {
			"/todo/tasks", `{"items":` + two + `,"total":3,"next_offset":null}`,
			"tasks_list", `{"limit":2}`,
			"pages of two", "end before the total",
		},
		"repeats offset": {
			"/todo/tasks", `{"items":` + two + `,"total":9,"next_offset":2}`,
			"tasks_list", `{"limit":2,"offset":2}`,
			"pages of two", "skip or repeat",
		},
		"empty object": {
			"/todo/tasks/zzz", `{}`,
			"tasks_get", `{"id":"zzz"}`,
			"unknown id", "no record",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := embedded(t)
			w.draft(demo.TasksFile)
			w.command(0, "check", "tasks@1")

			w.up.answer(broken.route, 200, broken.reply)
			rows := response{body: w.command(1, "check", "tasks@1", "--json")}.at("/items").Elements()
			contains(w, fmt.Sprint(rows),
				fmt.Sprintf(`"example":%q,"result":"fail","code":"contract_violation"`, broken.example), broken.reason)

			w.admin(200, "POST /versions/tasks/1/publish", "")
			w.admin(200, "POST /versions/tasks/1/activate", "")
			contains(w, w.connect(agent).call("contract_violation", broken.tool, broken.arguments).text, broken.reason)
		})
	}
}

// `toolgate check` follows pages, but stops at a loop or after 100 of them, and makes no write
// unless it is told to.
func TestCheckEndsOnPagesThatCycleOrNeverEnd(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.HandleFunc("/cycle", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(rw, `{"items":[1],"next":%q}`, map[string]string{"": "a", "a": "b", "b": "a"}[r.FormValue("c")])
	})
	w.up.HandleFunc("/endless", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(rw, `{"items":[1],"next":"%sx"}`, r.FormValue("c"))
	})
	const paged = " input_schema: {type: object, properties: {c: {type: string}}}, " +
		"result: {records: /items, page: {style: cursor, argument: c, next: /next}}, examples: [{}]"
	w.draft(service("p", "1", "cycle GET /cycle"+paged, "endless GET /endless"+paged, "add POST /add examples: [{}]"))

	contains(w, w.command(1, "check", "p@1"), "the pages loop", "no end within 100 pages", "run it with --write")
	equal(w, len(w.up.drain()), 103)
}

// `toolgate calls --follow` prints each new call exactly once, and ends cleanly when interrupted.
func TestFollowPrintsEachCallOnce(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(demo.TasksFile)
	s := w.connect(agent)

	output := &rig.Log{}
	follow := exec.CommandContext(t.Context(), binary(t, "toolgate"), "calls", "--follow")
	follow.Env = []string{"TOOLGATE_URL=" + w.urls[0], "TOOLGATE_ADMIN_TOKEN=" + rootToken}
	follow.Stdout = output
	check(t, follow.Start())

	for range 3 {
		await(t, output, s.call("ok", "tasks_list", `{}`).about.TraceID)
	}
	check(t, follow.Process.Signal(os.Interrupt))
	check(t, follow.Wait())
	equal(t, strings.Count(output.String(), "tasks_list"), 3)
}
