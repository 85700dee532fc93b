package e2e

import (
	"fmt"
	"strings"

	"toolgate/internal/base/jsontree"
)

// agent is the grant of an ordinary caller, who may use the demo's tools and tools that write.
const agent = `{"user":"u1","tenant":"t1","roles":["agent"],"write":true}`

// supervisor is the grant of someone who may approve an agent's refunds.
const supervisor = `{"user":"u2","tenant":"t1","roles":["supervisor"],"approver":true}`

// admin makes a request to the admin API as root, and ends the test unless the reply has the
// status. The route is a method and a path below /admin, such as "GET /tools".
func (w *world) admin(status int, route, body string) response {
	w.Helper()
	return w.adminAs(rootToken, status, route, body)
}

// adminAs is admin with any token.
func (w *world) adminAs(token string, status int, route, body string) response {
	w.Helper()
	method, path, _ := strings.Cut(route, " ")
	res := send(method, w.urls[0]+"/admin"+path, token, body)
	if res.status != status {
		w.Fatalf("%s: got %d, want %d: %.2000s", route, res.status, status, res.body)
	}
	return res
}

// refused is like admin, for a request that must fail with an error code.
func (w *world) refused(status int, code, route, body string) response {
	w.Helper()
	res := w.admin(status, route, body)
	equal(w, res.at("/error/code").Str(), code)
	return res
}

// walk reads a whole list in pages of limit items, and returns one member of each item. The route
// must end in "?" or "&".
func (w *world) walk(route string, limit int, member string) []string {
	w.Helper()
	var all []string
	cursor := ""
	for {
		page := w.admin(200, fmt.Sprintf("GET %slimit=%d&cursor=%s", route, limit, cursor), "")
		all = append(all, column(page.at("/items"), member)...)

		cursor = page.at("/next_cursor").Str()
		if cursor == "" {
			return all
		}
	}
}

// draft allows the upstream's host, stores a service file as a draft, and returns the version's
// path in the admin API.
func (w *world) draft(file string) string {
	w.Helper()
	w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
	version := w.admin(201, "POST /versions", w.local(file).String())
	return "/versions/" + version.at("/service").Str() + "/" + version.at("/version").Str()
}

// publish takes service files all the way to tools that can be called.
func (w *world) publish(files ...string) {
	w.Helper()
	for _, file := range files {
		path := w.draft(file)
		w.admin(200, "POST "+path+"/publish", "")
		w.admin(200, "POST "+path+"/activate", "")
	}
}

// key creates a key with a grant, and returns its token.
func (w *world) key(grant string) string {
	w.Helper()
	return w.admin(201, "POST /keys", grant).at("/token").Str()
}

// keepsSecret ends the test if any of the texts is in the log, or in the record of any call. There must be a
// record.
func (w *world) keepsSecret(texts ...string) {
	w.Helper()
	traceIDs := w.walk("/calls?", 1000, "trace_id")
	if len(traceIDs) == 0 {
		w.Fatal("no call has been recorded")
	}
	for _, traceID := range traceIDs {
		lacks(w, w.record(traceID).String(), texts...)
	}
	lacks(w, w.log.String(), texts...)
}

// record returns the call log's record of a call, which must exist.
func (w *world) record(traceID string) *jsontree.Value {
	w.Helper()
	return w.admin(200, "GET /calls/"+traceID, "").at("")
}

// decide approves or denies a held call, as the holder of a token.
func (w *world) decide(token, id, verb string) {
	w.Helper()
	w.adminAs(token, 200, "POST /approvals/"+id+"/"+verb, "")
}

// statusOf returns the status of a held call.
func (w *world) statusOf(id string) string {
	w.Helper()
	return w.admin(200, "GET /approvals/"+id, "").at("/status").Str()
}
