package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
)

// unspecified is a service file as its author first writes it, for a list with no spec.
var unspecified = service("notes", "1",
	"list GET /notes input_schema: {type: object, properties: {cursor: {type: string}}}")

// serveNotes gives the upstream two pages of notes, each far over max_bytes.
func (w *world) serveNotes() {
	w.up.HandleFunc("/notes", func(rw http.ResponseWriter, r *http.Request) {
		next := `"second-page"`
		if r.URL.Query().Has("cursor") {
			next = "null"
		}
		const format = `{"next_cursor":%s,"notes":[{"id":1,"名前":"unlisted-name","text":%q,
			"share_token":"unlisted-token",
			"owner":{"id":2,"name":"unlisted-owner","password":"unlisted-password"},"deleted_by":null}]}`
		_, _ = fmt.Fprintf(rw, format, next, strings.Repeat("unlisted ", 30_000))
	})
}

func TestASuggestionComesFromTheWholeReplyAndHoldsNoneOfIt(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.serveNotes()
	try := "POST " + w.draft(unspecified) + "/try"

	lacks(t, w.admin(200, try, `{}`).body, "suggestion")
	w.only()

	tried := w.admin(200, try, `{"suggest":true}`)
	w.only()
	equal(t, tried.at("/code").Str(), "contract_violation")
	lacks(t, tried.body+w.log.String(), "unlisted", "second-page", "this very reply")
	contains(t, tried.at("/suggestion/left_out").String(), "/notes/*/share_token", "/notes/*/owner/password")

	file := w.local(unspecified)
	file.At(jsontree.Pointer{"operations", "0"}).Set("result", tried.at("/suggestion/result"))
	w.publish(file.Set("version", jsontree.NewString("2")).String())

	s := w.connect(agent)
	first := s.call("ok", "notes_list", `{}`)
	contains(t, first.text, "unlisted-name", "unlisted-owner", "characters cut", `"deleted_by":null`)
	lacks(t, first.whole, "unlisted-token", "unlisted-password")
	equal(t, first.next, `next_page: {"cursor":"second-page"}`)
	equal(t, s.call("ok", "notes_list", `{"cursor":"second-page"}`).next, "next_page: null")
}

func TestASuggestionSaysIfTheReplyWouldStillBeRefused(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.answer("/notes", 200, "["+strings.Repeat(`{"id":1234567},`, 20_000)+`{"id":1}]`)

	tried := w.admin(200, "POST "+w.draft(unspecified)+"/try", `{"suggest":true}`)
	contains(t, tried.at("/suggestion/remarks").String(), "this very reply gives contract_violation: too large")
}
