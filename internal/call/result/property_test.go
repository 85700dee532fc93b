package result_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// leak marks the parts of a reply that the model must not see.
const leak = "LEAK"

// markHidden returns a copy of a reply in which each scalar and key outside the fields reads LEAK.
func markHidden(v *jsontree.Value, fields []jsontree.Pointer) *jsontree.Value {
	passesWhole := slices.ContainsFunc(fields, func(field jsontree.Pointer) bool {
		return len(field) == 0
	})
	if passesWhole {
		return v
	}
	keepsScalar := slices.ContainsFunc(fields, func(field jsontree.Pointer) bool {
		return field[0] == contract.OnlyScalar
	})
	if v.IsScalar() && !keepsScalar {
		return jsontree.NewString(leak)
	}

	marked := v.Copy()
	for i, item := range v.Items {
		token := v.Token(i)
		below := fieldsBelow(fields, v, token)
		marked.Items[i] = markHidden(item, below)

		// A key named * or {scalar} stays, to show that such a token of a field does not match it.
		if len(below) == 0 && v.Is(jsontree.Object) && !contract.IsFieldToken(token) {
			marked.Keys[i] = leak + token
		}
	}
	return marked
}

// fieldsBelow returns the rest of each field that leads from parent to the child that token names.
func fieldsBelow(fields []jsontree.Pointer, parent *jsontree.Value, token string) []jsontree.Pointer {
	var below []jsontree.Pointer
	for _, field := range fields {
		var leadsThere bool
		switch field[0] {
		case contract.EveryElement:
			leadsThere = parent.Is(jsontree.Array)
		case contract.EveryMember:
			leadsThere = parent.Is(jsontree.Object)
		case contract.OnlyScalar:
			leadsThere = false
		default:
			leadsThere = field[0] == token
		}
		if leadsThere {
			below = append(below, field[1:])
		}
	}
	return below
}

// withFields returns a contract with result.fields beside other rules, or nil if lint refuses it.
func withFields(t *testing.T, fields []string, otherRules string) *contract.Compiled {
	t.Helper()
	source := contracttest.Source(t, ruleArguments+"result: {"+otherRules+"}")
	rules := source.At(jsontree.Pointer{"operations", "0", "result"})
	rules.Set("fields", jsontree.NewStrings(fields...))

	document, _ := lint.Parse(source)
	if document == nil {
		return nil
	}
	compiled, err := contract.Compile(document.Contract(0))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestNothingOutsideFieldsReachesTheModel(t *testing.T) {
	t.Parallel()
	fieldLists := [][]string{{"/a"}, {"/a/b", "/b"}, {"/a/*/b", "/a/0/a"}, {"/*/a", "/*/b/*"}}
	otherRules := []string{
		"",
		"lookup: true",
		`records: "", max_records: 1`,
		"schema: {type: object, properties: {a: {const: 1}}}",
		"fresh: {at: /LEAKc, max_age_s: 1}",
	}
	var contracts []*contract.Compiled
	for _, fields := range fieldLists {
		for _, rules := range otherRules {
			contracts = append(contracts, withFields(t, fields, rules))
		}
	}

	// A repeated choice is drawn more often.
	bodies := contracttest.Value([]string{"a", "b", "a", "b", "c", "A", "0", "*"}, 3)
	statuses := rapid.SampledFrom([]int{200, 200, 200, 400, 404, 409, 500})

	passed := 0
	contracttest.Check(t, func(t *rapid.T) {
		body := bodies.Draw(t, "reply")
		status := statuses.Draw(t, "status")

		for _, c := range contracts {
			got := outcome(c, nil, newReply(status, markHidden(body, c.Fields).String()))

			// A refusal may quote the place in the fresh rule, which comes from the contract.
			fromReply := strings.ReplaceAll(got, `"/LEAKc"`, "")
			if strings.Contains(fromReply, leak) {
				t.Fatalf("%s let through %s", c.Operation.Result.Fields, got)
			}
			if strings.HasPrefix(got, `{"a"`) {
				passed++
			}
		}
	})

	// Refusing everything would satisfy the property too.
	if passed < 20 {
		t.Errorf("only %d replies passed with a field in them", passed)
	}
}

// mixedRules holds the choices for each part of a result's rules, beside its fields. The only parts of a reply
// that they name for the model are /say, the header X-Shown, and the next page's position.
var mixedRules = [][]string{
	{"", "max_text: 4", "max_text: 50"},
	{"", "", "fails_if: {at: /b}", "fails_if: {at: /c, equals: LEAK}", "fails_if: {header: X-Failed}"},
	{"", "error: /say"},
	{"", "headers: [X-Shown]"},
	{"", "schema: {type: object}"},
	{
		"",
		"lookup: true",
		sliced + "records: /a, max_records: 1",
		sliced + "records: /a, max_bytes: 40",
		"records: /a, page: {style: link, argument: c, next: /link}",
		"records: /a, page: {style: link, argument: c, next_header: X-Link}",
		"records: /a, page: {style: cursor, argument: c, next_header: X-Cursor}",
		"records: /a, page: {style: page, argument: n, next_header: X-Failed}",
	},
}

// markedLink is a URL of which only the next page's position may be shown.
const markedLink = "https://LEAK:LEAK@LEAK.example/LEAK?LEAK=LEAK&%24skiptoken=p2#LEAK"

// markedReply returns a reply in which all that mixedRules and the fields do not name reads LEAK.
func markedReply(status int, body *jsontree.Value, fields []jsontree.Pointer) *result.Reply {
	marked := markHidden(body, fields)
	listsLink := slices.ContainsFunc(fields, func(field jsontree.Pointer) bool {
		return len(field) == 0 || field[0] == "link" || field[0] == contract.EveryMember
	})
	if marked.Is(jsontree.Object) && !listsLink {
		marked = marked.Copy().Set("link", jsontree.NewString(markedLink)).Set("say", jsontree.NewString("no"))
	}

	reply := newReply(status, marked.String())
	reply.Secrets = []string{"LEAKs3cr3t"}
	reply.Header = http.Header{
		"X-Shown":    {"https://LEAK:LEAK@a.example/?k=LEAKs3cr3t"},
		"X-Cursor":   {"p2"},
		"X-Link":     {markedLink},
		"Link":       {"<?$skiptoken=LEAK>; rel=next"},
		"Location":   {leak},
		"Set-Cookie": {leak},
	}
	return reply
}

func TestNothingOutsideTheContractReachesTheModelUnderAnyMixOfRules(t *testing.T) {
	t.Parallel()
	fieldChoices := rapid.SampledFrom([]string{
		"/a/*/b", "/a/*/{scalar}", "/a/*/{*}/{scalar}", "/a/*/{*}/b", "/a/0/a", "/a/1", "/a/{*}/a", "/a/{scalar}",
		"/b", "/b/a", "/b/{scalar}", "/b/{*}", "/{*}/{scalar}", "/{scalar}", "/*/a",
	})
	values := contracttest.Value([]string{"a", "b", "a", "b", "c", "0", "*", "{*}", "{scalar}"}, 2)
	statuses := rapid.SampledFrom([]int{200, 200, 200, 200, 201, 400})

	// Refusing everything would satisfy the property too, so each route must be seen in use.
	routes := []string{
		`"a":[{`, "characters cut", `next {"at"`, `next {"c":"p2"}`, "but with an error. It said: no",
		`headers {"X-Shown"`, "toolgate_headers", "toolgate_next_page",
	}
	isUsed := map[string]bool{}

	contracttest.Check(t, func(rt *rapid.T) {
		var rules []string
		for _, choices := range mixedRules {
			rules = append(rules, rapid.SampledFrom(choices).Draw(rt, "rule"))
		}
		rules = slices.DeleteFunc(rules, func(rule string) bool { return rule == "" })
		c := withFields(t, rapid.SliceOfN(fieldChoices, 1, 4).Draw(rt, "fields"), strings.Join(rules, ", "))

		records := jsontree.NewArray(rapid.SliceOfN(values, 0, 3).Draw(rt, "records")...)
		list := jsontree.NewObject().Add("a", records).Add("b", values.Draw(rt, "b")).Add("c", values.Draw(rt, "c"))
		for _, body := range []*jsontree.Value{list, values.Draw(rt, "any reply")} {
			reply := markedReply(statuses.Draw(rt, "status"), body, c.Fields)
			if rapid.Bool().Draw(rt, "has X-Failed") {
				reply.Header.Set("X-Failed", leak)
			}

			for offset := range int64(3) {
				got, _ := shown(c, jsontree.NewObject().Add("at", jsontree.NewInt(offset)), reply)
				if strings.Contains(got, leak) {
					rt.Fatalf("%s and %s let through %s", c.Operation.Result.Fields, rules, got)
				}
				for _, route := range routes {
					isUsed[route] = isUsed[route] || strings.Contains(got, route)
				}
			}
		}
	})

	for _, route := range routes {
		if !isUsed[route] {
			t.Errorf("no result had %s", route)
		}
	}
}

func FuzzFields(f *testing.F) {
	f.Add("/a/*/b", "/c~1d", `{"a":[{"b":1,"x":2}],"c/d":[],"e":3}`, uint16(0))
	f.Add("/0", "/*/a", `[1,{"a":null,"\u0061b":2}]`, uint16(0))
	f.Add("/\uffff", "/\x00", `{"\uffff":1,"\u0000":2,"a":3}`, uint16(0))
	f.Add("/{*}/{scalar}", "/a/*/b", `{"a":[{"b":"\ud83d\ude00 long","c":2},{}],"b":{"c":1}}`, uint16(241))
	f.Add("/a/*/{*}", "/b/{scalar}", `{"a":[{"b":1}],"b":[2],"c":3}`, uint16(598))

	// mix chooses among mixedRules, with one digit of a mixed radix for each part.
	f.Fuzz(func(t *testing.T, firstField, secondField, body string, mix uint16) {
		rules := ""
		rest := int(mix)
		for _, choices := range mixedRules {
			if choice := choices[rest%len(choices)]; choice != "" {
				rules += choice + ", "
			}
			rest /= len(choices)
		}
		c := withFields(t, []string{firstField, secondField}, rules)
		if c == nil || strings.Contains(firstField+secondField, leak) {
			return
		}

		// No body may cause a panic, whether or not it is JSON.
		outcome(c, nil, newReply(http.StatusOK, body))

		tree, err := jsontree.Parse([]byte(body))
		if err != nil || strings.Contains(tree.String(), leak) {
			return
		}
		got, _ := shown(c, nil, markedReply(http.StatusOK, tree, c.Fields))
		if strings.Contains(got, leak) {
			t.Fatalf("let through %s", got)
		}
	})
}
