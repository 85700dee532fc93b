//go:build slow

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
)

var anyTraceID = regexp.MustCompile(`[0-9a-f]{32}`)

// withoutTraceIDs makes a command's output the same in every run.
func withoutTraceIDs(output string) string {
	return anyTraceID.ReplaceAllString(output, "ID")
}

// draftTwoPages stores the draft p@1, whose operation "list" has two pages and an example.
func (w *world) draftTwoPages(more ...string) {
	w.up.HandleFunc("/list", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("c") == "" {
			fmt.Fprint(rw, `{"items":[{"id":1,"private":"x"}],"next":"b"}`)
			return
		}
		fmt.Fprint(rw, `{"items":[{"id":2,"private":"x"}],"next":null}`)
	})
	const list = "list GET /list input_schema: {type: object, properties: {c: {type: string}}}, examples: [{}], " +
		"result: {fields: [/items/*/id], records: /items, page: {style: cursor, argument: c, next: /next}}"
	w.draft(service("p", "1", append(more, list)...))
}

func TestTryPrintsWhatTheModelWouldSee(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.HandleFunc("/add", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Location", "/list/3")
		rw.WriteHeader(http.StatusCreated)
		fmt.Fprint(rw, "made\x1b[2J\nit")
	})
	w.up.HandleFunc("/image", func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, "\x89PNG\r\n\x1a\n")
	})
	w.draftTwoPages("add POST /add", "image GET /image")

	equal(t, withoutTraceIDs(w.command(0, "try", "p@1", "list")),
		`{"items":[{"id":1}]}`+"\ntrace_id: ID\n"+`next_page: {"c":"b"}`+"\n")
	equal(t, withoutTraceIDs(w.command(0, "try", "p@1", "list", `{"c":"b"}`)),
		`{"items":[{"id":2}]}`+"\ntrace_id: ID\nnext_page: null\n")
	equal(t, withoutTraceIDs(w.command(0, "try", "p@1", "image")),
		"(8 bytes of image/png; --json prints them)\ntrace_id: ID\n")

	asJSON := response{body: w.command(0, "try", "p@1", "list", `{"c":"b"}`, "--json")}
	fromRoute := w.admin(200, "POST /versions/p/1/try", `{"operation":"list","arguments":{"c":"b"}}`)
	equal(t, withoutTraceIDs(asJSON.at("").String()), withoutTraceIDs(fromRoute.at("").String()))

	w.up.drain()
	_, stderr := w.commandOutputs(1, "try", "p@1", "add")
	contains(t, stderr, "add --write")
	lacks(t, stderr, `"write"`)
	w.silent()
	equal(t, withoutTraceIDs(w.command(0, "try", "p@1", "add", "--write")),
		`made\u001b[2J`+"\nit\ntrace_id: ID\n"+`headers: {"Location":"/list/3"}`+"\n")

	w.command(2, "try", "p@1", "list", "[]")
	w.command(2, "try", "p@1", "list", "--claim", "desk")
	w.command(1, "try", "p@1", "absent")
}

func TestTryStandsInForACaller(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.draft(service("p", "1", "mine GET /mine roles: [agent], inject: ["+
		"{from: user, in: query, name: u}, {from: tenant, in: query, name: t}, "+
		"{from: claims.desk, in: query, name: d}]"))
	withoutRole := []string{"try", "p@1", "mine", "--user", "ann", "--tenant", "t1", "--claim", "desk=7"}
	withRole := append(withoutRole, "--role", "other", "--role", "agent")

	stdout, stderr := w.commandOutputs(1, withoutRole...)
	contains(t, stdout, "would not have the tool")
	contains(t, stderr, "reason: ", "role")

	w.command(0, withRole...)
	equal(t, w.only().URL.Query().Encode(), "d=7&t=t1&u=ann")

	// The model is not told the upstream's status, and the admin is.
	w.up.answer("/mine", 403, `{}`)
	stdout, stderr = w.commandOutputs(1, withRole...)
	contains(t, stdout, "trace_id: ")
	lacks(t, stdout, "403")
	contains(t, stderr, "reason: ", "403")
	contains(t, response{body: w.command(1, append(withRole, "--json")...)}.at("/reason").Str(), "403")
}

func TestCheckShowsEveryPageOnlyIfAsked(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.draftTwoPages()

	table := withoutTraceIDs(w.command(0, "check", "p@1"))
	lacks(t, table, "items")
	lacks(t, w.command(0, "check", "p@1", "--json"), "results")

	equal(t, withoutTraceIDs(w.command(0, "check", "p@1", "--show")), `== list, example 1, page 1
{"items":[{"id":1}]}
trace_id: ID
next_page: {"c":"b"}

== list, example 1, page 2
{"items":[{"id":2}]}
trace_id: ID
next_page: null

`+table)

	results := response{body: w.command(0, "check", "p@1", "--show", "--json")}.at("/items/0/results")
	equal(t, column(results, "text"), []string{`{"items":[{"id":1}]}`, `{"items":[{"id":2}]}`})
}
