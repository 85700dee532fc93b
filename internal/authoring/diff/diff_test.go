package diff_test

import (
	"fmt"
	"slices"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contracttest"
)

// diffTest compares two documents of one operation, each given as contracttest.Source takes it.
type diffTest struct {
	name string
	old  string
	next string
	// want lists every change in order, as "kind: message".
	want []string
}

func runDiffTests(t *testing.T, tests []diffTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			old := contracttest.Document(t, test.old)
			next := contracttest.Document(t, test.next)

			if got := describe(diff.Documents(old, next)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// describe returns changes as "kind: message". Two that differ only in their kind become one, of the kind "both".
func describe(changes []diff.Change) []string {
	var lines []string
	for i, change := range changes {
		isSecondHalf := change.Kind == diff.Widens && i > 0 && changes[i-1].Kind == diff.Breaks
		if isSecondHalf && changes[i-1].Message == change.Message && changes[i-1].Place == change.Place {
			lines[len(lines)-1] = "both: " + change.Message
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s", change.Kind, change.Message))
		}
	}
	return lines
}

// takes returns the member of an operation that declares a closed input schema with these properties.
func takes(properties string) string {
	return "input_schema: {type: object, additionalProperties: false, properties: {" + properties + "}}, "
}

func TestService(t *testing.T) {
	t.Parallel()
	runDiffTests(t, []diffTest{
		{name: "only the version", next: "version: '2'"},
		{
			name: "another host",
			next: "base_url: 'https://other.example'",
			want: []string{
				"widens: the host other.example is new",
				"widens: base_url becomes https://other.example",
			},
		},
		{
			name: "the same host without TLS",
			next: "base_url: 'http://api.example.com'",
			want: []string{
				"widens: the host api.example.com is new, or newly without TLS",
				"widens: base_url becomes http://api.example.com",
			},
		},
		{name: "another name", next: "service: t", want: []string{"changes: the service s becomes t"}},
		{
			name: "a credential",
			next: "auth: {type: bearer, secret: s}",
			want: []string{`widens: the upstream credential changes: auth is now {"type":"bearer","secret":"s"}`},
		},
	})
}

func TestOperations(t *testing.T) {
	t.Parallel()
	runDiffTests(t, []diffTest{
		{
			name: "another id",
			next: "id: other, method: POST",
			want: []string{"breaks: the tool is gone", "widens: a new write: POST /x"},
		},
		{
			name: "a tool follows its name to another id",
			old:  "tool: t",
			next: "tool: t, id: other",
			want: []string{
				"changes: the operation is gone, and its tool t moves to other",
				"widens: a new read: GET /x",
			},
		},
		{
			name: "a new tool",
			next: "tool: t",
			want: []string{
				"widens: a new tool for this read: t",
			},
		},
		{
			name: "a read becomes a write",
			next: "method: POST",
			want: []string{
				"breaks: a read becomes a write",
				"widens: a new write",
				"widens: GET /x becomes POST /x",
			},
		},
		{
			name: "a write becomes a read",
			old:  "method: POST",
			next: "method: POST, effect: read_only",
			want: []string{"widens: a write becomes a read, which callers who may not write can call"},
		},
		{
			name: "a role is gone",
			old:  "roles: [a, b]",
			next: "roles: [a]",
			want: []string{"breaks: the role b is gone"},
		},
		{
			name: "a role is new",
			old:  "roles: [a]",
			next: "roles: [a, b]",
			want: []string{"widens: the role b is new"},
		},
		{
			name: "the first role",
			next: "roles: [a]",
			want: []string{"breaks: callers now need one of the roles a"},
		},
		{
			name: "no role is needed",
			old:  "roles: [a]",
			want: []string{"widens: every caller may now use it, whatever their roles"},
		},
		{
			name: "an injection is gone",
			old:  "inject: [{from: tenant, in: query, name: t}]",
			want: []string{"widens: no longer injects tenant as the query name t"},
		},
		{
			name: "an injection is new",
			next: "inject: [{value: 1, in: query, name: v}]",
			want: []string{
				"widens: now injects 1 as the query name v",
			},
		},
		{
			name: "an audit is gone",
			old:  takes("a: {}") + "audit: [a]",
			next: takes("a: {}"),
			want: []string{"widens: the argument a is no longer audited"},
		},
	})
}

func TestArguments(t *testing.T) {
	t.Parallel()
	runDiffTests(t, []diffTest{
		{
			name: "a wider type",
			old:  takes("a: {type: integer}"),
			next: takes("a: {type: number}"),
			want: []string{"widens: the argument a now also takes the type number"},
		},
		{
			name: "a narrower type",
			old:  takes("a: {type: number}"),
			next: takes("a: {type: integer}"),
			want: []string{"breaks: the argument a no longer takes the type number"},
		},
		{
			name: "an alternative is gone",
			old:  takes("a: {anyOf: [{type: string}, {type: 'null'}]}"),
			next: takes("a: {type: string}"),
			want: []string{"breaks: the argument a no longer takes the type null"},
		},
		{
			name: "another name",
			old:  takes("a: {}"),
			next: takes("b: {}"),
			want: []string{"breaks: the argument a is gone", "widens: the argument b is new"},
		},
		{
			name: "newly required",
			old:  takes("a: {}"),
			next: "input_schema: {type: object, additionalProperties: false, required: [a], properties: {a: {}}}",
			want: []string{"breaks: the argument a is newly required"},
		},
		{
			name: "a nested member is gone",
			old:  takes("a: {properties: {b: {}}}"),
			next: takes("a: {}"),
			want: []string{"breaks: the argument a.b is gone"},
		},
		{
			name: "an item's enum shrinks",
			old:  takes("a: {items: {enum: [x, y]}}"),
			next: takes("a: {items: {enum: [x]}}"),
			want: []string{`breaks: the argument a[] no longer takes ["y"]`},
		},
		{
			name: "an enum grows",
			old:  takes("a: {const: 1}"),
			next: takes("a: {enum: [1.0, 2]}"),
			want: []string{
				"widens: the argument a now also takes [2]",
				"changes: the argument a: enum is now [1.0,2]",
			},
		},
		{
			name: "an enum is new",
			old:  takes("a: {type: string}"),
			next: takes("a: {type: string, enum: [x]}"),
			want: []string{`breaks: the argument a now takes only ["x"]`},
		},
		{
			name: "an enum is gone",
			old:  takes("a: {type: string, enum: [x]}"),
			next: takes("a: {type: string}"),
			want: []string{"widens: the argument a is no longer held to an enum"},
		},
		{
			name: "a cycle of references ends",
			old:  takes("a: {properties: {b: {$ref: '#/properties/a'}}}"),
			next: takes("a: {properties: {b: {$ref: '#/properties/a'}}}"),
		},
		{
			name: "the root opens",
			old:  "input_schema: {type: object}",
			next: "input_schema: {type: object, additionalProperties: true}",
			want: []string{"widens: unlisted arguments are now passed on"},
		},
		{
			name: "the root closes",
			old:  "input_schema: {type: object, additionalProperties: true}",
			next: "input_schema: {type: object}",
			want: []string{"breaks: unlisted arguments are now refused"},
		},
	})
}

func TestResults(t *testing.T) {
	t.Parallel()
	runDiffTests(t, []diffTest{
		{
			name: "a field is gone",
			old:  "result: {fields: [/a, /b]}",
			next: "result: {fields: [/a]}",
			want: []string{"breaks: the result field /b is gone"},
		},
		{
			name: "a field gives way to its parent",
			old:  "result: {fields: [/a/b]}",
			next: "result: {fields: [/a]}",
			want: []string{"widens: the result field /a is new"},
		},
		{
			name: "a field gives way to a wildcard",
			old:  "result: {fields: [/0/b]}",
			next: "result: {fields: [/*/b]}",
			want: []string{"widens: the result field /*/b is new"},
		},
		{
			name: "the first list of fields",
			next: "result: {fields: [/a]}",
			want: []string{"breaks: result fields outside the new allowlist are gone"},
		},
		{
			name: "no list of fields",
			old:  "result: {fields: [/a]}",
			want: []string{
				"widens: the allowlist of result fields is gone, so the whole reply is passed on",
			},
		},
		{
			name: "a field is gone from the schema",
			old:  "result: {schema: {type: object, properties: {a: {}}}}",
			next: "result: {schema: {type: object}}",
			want: []string{
				"breaks: the result field /a is gone from result.schema",
				"changes: in result.schema, the field a is gone",
			},
		},
		{
			name: "a lookup",
			next: "result: {lookup: true}",
			want: []string{
				"breaks: the result's fields move, as lookup changes",
				"widens: a 404 now tells the model that there is no such record",
			},
		},
		{
			name: "no limit on records",
			old:  "result: {records: '', max_records: 5}",
			next: "result: {records: ''}",
			want: []string{"widens: more records than 5 may be returned"},
		},
		{
			name: "more bytes",
			old:  "result: {max_bytes: 2000}",
			next: "result: {max_bytes: 3000}",
			want: []string{"widens: max_bytes rises from 2000 to 3000"},
		},
		{
			name: "error messages",
			next: "result: {error: /message}",
			want: []string{`widens: error messages at "/message" are passed on`},
		},
	})
}

func TestHintsAndParams(t *testing.T) {
	t.Parallel()
	const inPath = `path: "/{v}", input_schema: {type: object, required: [v], properties: {v: {}}}, `
	runDiffTests(t, []diffTest{
		{
			name: "a write becomes harmless",
			old:  "method: POST",
			next: "method: POST, destructive: false",
			want: []string{"widens: the write is no longer marked destructive"},
		},
		{
			name: "a write becomes destructive",
			old:  "method: POST, destructive: false",
			next: "method: POST",
			want: []string{"changes: the write is now marked destructive"},
		},
		{
			name: "a slash is allowed",
			old:  inPath,
			next: inPath + "params: {v: {encode_slash: true}}",
			want: []string{"widens: the argument v may now hold /"},
		},
		{
			name: "a slash is no longer allowed",
			old:  inPath + "params: {v: {slash: true}}",
			next: inPath,
			want: []string{"breaks: the argument v may no longer hold /"},
		},
		{
			name: "a slash is no longer encoded",
			old:  inPath + "params: {v: {encode_slash: true}}",
			next: inPath + "params: {v: {slash: true}}",
			want: []string{
				"changes: params.v.encode_slash is no longer true",
				"breaks: the argument v now goes in the path in a way that refuses some of its values",
				"widens: a / in the argument v is no longer encoded, so it can span several segments",
			},
		},
		{
			name: "another style",
			old:  takes("v: {}"),
			next: takes("v: {}") + "params: {v: {style: json}}",
			want: []string{"widens: the style of the argument v becomes json"},
		},
	})
}
