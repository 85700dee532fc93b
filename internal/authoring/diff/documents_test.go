package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// document returns a version with some more members of the service, and with operations that have these members.
func document(t *testing.T, version, service string, operations ...string) *contract.Document {
	t.Helper()
	text := "{service: s, version: '" + version + "', base_url: 'https://api.example.com', operations: ["
	for _, members := range operations {
		text += "{purpose: p, method: GET, path: /x, " + members + "}, "
	}
	doc, report := lint.Parse(contracttest.Tree(t, text+"], "+service+"}"))
	if doc == nil {
		t.Fatal(report.Faults)
	}
	return doc
}

// expectRows compares changes with lines of the form "kind operation place: message".
func expectRows(t *testing.T, changes []diff.Change, want ...string) {
	t.Helper()
	var got []string
	for _, change := range changes {
		got = append(got, fmt.Sprintf("%s %s%s: %s", change.Kind, change.Operation, change.Place, change.Message))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestNoChangeHidesAnother(t *testing.T) {
	t.Parallel()
	old := document(t, "1", "", "id: a, roles: [x], "+takes("amount: {maximum: 100, pattern: a}"))
	next := document(t, "2", "owner: me", "id: a, timeout_ms: 5, "+takes("amount: {maximum: 100000, pattern: b}"))
	changes := diff.Documents(old, next)

	const amount = "a/input_schema/properties/amount/"
	expectRows(t, changes,
		`changes /owner: owner is now "me"`,
		"widens a/roles: every caller may now use it, whatever their roles",
		"widens "+amount+"maximum: the argument amount: maximum rises from 100 to 100000",
		"breaks "+amount+`pattern: the argument amount: pattern changes from "a" to "b"`,
		"widens "+amount+`pattern: the argument amount: pattern changes from "a" to "b"`,
		"breaks a/timeout_ms: timeout_ms falls from 10000 to 5",
	)
	if problem := checkPlaces(old, next, changes); problem != "" {
		t.Error(problem)
	}
}

func TestNamesAndOrder(t *testing.T) {
	t.Parallel()
	old := document(t, "1", "", "id: a, tool: one", "id: b, roles: [x]")

	renamed := document(t, "2", "", "id: a, tool: two", "id: b, roles: [x]")
	expectRows(t, diff.Documents(old, renamed),
		"breaks a/tool: the tool one is gone",
		"widens a/tool: a new tool for this read: two",
	)
	expectRows(t, diff.Contracts(old.Contract(0), renamed.Contract(0)))

	expectRows(t, diff.Documents(old, document(t, "2", "", "id: a, timeout_ms: 1", "id: b, tool: one, roles: [x]")),
		"breaks a/timeout_ms: timeout_ms falls from 10000 to 1",
		"changes a/tool: the tool one moves to b",
		"breaks a/roles: as the tool one moves to b: callers now need one of the roles x",
		"widens b/tool: a new tool for this read: one",
	)
	expectRows(t, diff.Documents(old, document(t, "2", "", "id: b, roles: [x]", "id: a, tool: one")),
		"changes /operations/0/id: the operations are reordered",
	)
}

func TestWhatOperationsInherit(t *testing.T) {
	t.Parallel()
	const tenant = "inject: [{from: tenant, in: query, name: t}]"
	old := document(t, "1", "roles: [x], "+tenant, "id: a", "id: b, roles: [z]")

	expectRows(t, diff.Documents(old, document(t, "2", "roles: [x, y], "+tenant, "id: a", "id: b, roles: [z]")),
		`widens /roles: the service's field roles changes from ["x"] to ["x","y"]`,
		"widens a/roles: the role y is new",
	)
	expectRows(t, diff.Documents(old, document(t, "2", "roles: [x]", "id: a", "id: b, roles: [z], "+tenant)),
		`widens /inject: the service's field inject is no longer [{"from":"tenant","in":"query","name":"t"}]`,
		"widens a/inject: no longer injects tenant as the query name t",
		`changes b/inject: inject is now [{"from":"tenant","in":"query","name":"t"}], to the same effect`,
	)
}

func TestLive(t *testing.T) {
	t.Parallel()
	earlier := document(t, "1", "", "id: a, tool: one, timeout_ms: 20000", "id: b, roles: [x]")
	live := document(t, "2", "", "id: a, tool: one", "id: b, roles: [x]")
	next := document(t, "3", "", "id: a, tool: two, roles: [y]", "id: b, roles: [x]")

	t.Run("nothing is live", func(t *testing.T) {
		service := "auth: {type: bearer, secret: k}, roles: [x], inject: [{value: 1, in: query, name: v}]"
		first := document(t, "1", service, "id: a, tool: one")
		expectRows(t, diff.Live(nil, first, []diff.Move{{Name: "one", To: first.Contract(0)}}),
			"widens /base_url: the host api.example.com is new",
			`widens /auth: the upstream credential is new: {"type":"bearer","secret":"k"}`,
			`widens /inject: the service's field inject is now [{"value":1,"in":"query","name":"v"}]`,
			`widens /roles: the service's field roles is now ["x"]`,
			"widens a: a new read: GET /x",
		)
	})
	t.Run("moves that the documents show", func(t *testing.T) {
		moves := []diff.Move{
			{Name: "one", From: live.Contract(0)},
			{Name: "two", To: next.Contract(0)},
			{Name: "by_hand", From: live.Contract(0), To: next.Contract(0)},
		}
		expectRows(t, diff.Live(live, next, moves),
			"breaks a/roles: callers now need one of the roles y",
			"breaks a/tool: the tool one is gone",
			"widens a/tool: a new tool for this read: two",
		)
	})
	t.Run("a name comes back, and one goes", func(t *testing.T) {
		moves := []diff.Move{{Name: "one", To: live.Contract(0)}, {Name: "by_hand", From: earlier.Contract(1)}}
		expectRows(t, diff.Live(live, live, moves),
			"widens a/tool: the tool one goes live for this read",
			"breaks b/tool: the tool by_hand is gone",
		)
	})
	t.Run("names on another version", func(t *testing.T) {
		moves := []diff.Move{
			{Name: "by_hand", From: earlier.Contract(0), To: next.Contract(0)},
			{Name: "also_by_hand", From: earlier.Contract(0), To: next.Contract(0)},
		}
		expectRows(t, diff.Live(live, next, moves),
			"breaks a/roles: callers now need one of the roles y",
			"breaks a/tool: the tool one is gone",
			"widens a/tool: a new tool for this read: two",
			"breaks a/timeout_ms: from s@1: timeout_ms falls from 20000 to 10000",
		)
	})
	t.Run("a name on another operation", func(t *testing.T) {
		expectRows(t, diff.Live(live, live, []diff.Move{{Name: "one", From: live.Contract(1), To: live.Contract(0)}}),
			"changes b/id: the tool one moves to a",
			"widens b/roles: as the tool one moves to a: every caller may now use it, whatever their roles",
		)
	})
}
