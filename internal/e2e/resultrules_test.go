package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// A model reads a list with long texts and a link in its body, and a file and a list that the upstream does
// not page, each to its end. It learns of a failure within a 200, and sees nothing that is not listed.
func TestResultRulesThroughAClient(t *testing.T) {
	t.Parallel()
	const offset = "input_schema: {type: object, properties: {at: {type: integer}}}, params: {at: {in: none}}, "
	file := "\r\n" + strings.Repeat("漢字 and 😀\r\n", 20_000) + " "

	w := embedded(t)
	w.up.HandleFunc("/issues", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("page[after]") == "a+b=" {
			fmt.Fprint(rw, `{"items":[{"by":{"id":"u2","email":"HIDDEN"}}],"next":null}`)
			return
		}
		fmt.Fprintf(rw, `{"items":[{"by":"u1","body":"%s","labels":{"bug":{"color":"red","x":"HIDDEN"}}}],
			"next":"/HIDDEN?page%%5Bafter%%5D=a%%2Bb%%3D"}`, strings.Repeat("x", 1<<20))
	})
	w.up.answer("/file", http.StatusOK, file, "Content-Type", "text/plain; charset=utf-8")
	w.up.answer("/all", http.StatusOK, `[1,2,3]`)
	w.up.answer("/post", http.StatusOK, `{"ok":false,"error":"no_such_room","x":"HIDDEN"}`)
	s := w.connect(agent)
	w.publish(service("s", "1",
		`issues GET /issues input_schema: {type: object, properties: {after: {type: string}}}, `+
			`params: {after: {name: "page[after]"}}, result: {records: /items, max_text: 3, `+
			`fields: [/items/*/body, "/items/*/by/{scalar}", /items/*/by/id, "/items/*/labels/{*}/color"], `+
			`page: {style: link, argument: after, next: /next}}`,
		"file GET /file "+offset+"result: {page: {style: slice, argument: at}}",
		"all GET /all "+offset+"result: {records: '', max_records: 2, page: {style: slice, argument: at}}",
		"post POST /post result: {fields: [/ok], error: /error, fails_if: {at: /ok, equals: false}}"))

	walk := func(tool string) []string {
		var pages []string
		for arguments := "{}"; arguments != "null" && len(pages) < 10; {
			page := s.call("ok", tool, arguments)
			lacks(w, page.whole, "HIDDEN")
			pages = append(pages, page.text)
			arguments = strings.TrimPrefix(page.next, "next_page: ")
		}
		return pages
	}
	equal(w, walk("s_issues"), []string{
		`{"items":[{"by":"u1","body":"xxx… [characters cut: 1048573]","labels":{"bug":{"color":"red"}}}]}`,
		`{"items":[{"by":{"id":"u2"}}]}`,
	})
	equal(w, walk("s_all"), []string{"[1,2]", "[3]"})

	slices := walk("s_file")
	equal(w, len(slices), 3)
	equal(w, strings.Join(slices, ""), file)
	for _, request := range w.up.drain() {
		lacks(w, request.RequestURI, "at=", "HIDDEN")
	}

	failed := s.call("upstream_error", "s_post", `{}`)
	contains(w, failed.text, "no_such_room")
	lacks(w, failed.whole, "HIDDEN", "did happen")

	manifest := w.admin(200, "GET /manifest", "")
	contains(w, manifest.body, `"max_text":3`, `"fails_if":{"at":"/ok","equals":false}`, `"style":"slice"`)
}

// Listed headers come last in the text, and fit the published schema of a read that has fields.
func TestListedHeadersReachTheModel(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.answer("/note", http.StatusOK, `{"id":7}`, "X-Version", "3", "Set-Cookie", "HIDDEN=1")
	s := w.connect(agent)

	w.publish(service("s", "1", "get GET /note result: {fields: [/id], headers: [x-version], "+
		"schema: {type: object, properties: {id: {}}, additionalProperties: false}}"))
	equal(w, s.structured(`{}`), `{"id":7,"toolgate_headers":{"x-version":"3"}}`)

	w.publish(service("t", "1", "look HEAD /note result: {headers: [X-Version]}"))
	looked := s.call("ok", "t_look", `{}`)
	equal(w, blockText(looked.CallToolResult, len(looked.Content)-1), `headers: {"X-Version":"3"}`)
	lacks(w, looked.whole, "HIDDEN")
	contains(w, w.admin(200, "GET /manifest", "").body, `"headers":["X-Version"]`)
}
