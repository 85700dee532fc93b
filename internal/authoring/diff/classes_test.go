package diff_test

import (
	"slices"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contracttest"
)

// classTest says how an edit is classed as a whole, and how the edit that undoes it is.
type classTest struct {
	old  string
	next string
	// want is two of "changes", "breaks", "widens" and "both", with a space between.
	want string
}

// The classes of most edits and their reverse.
const (
	harmless = "changes changes"
	looser   = "widens breaks"
	resent   = "widens widens"
	unjudged = "both both"
)

// runClassTests puts each side of a test between a start and an end, which makes it what contracttest.Source takes.
func runClassTests(t *testing.T, start, end string, tests []classTest) {
	t.Helper()
	for _, test := range tests {
		old := contracttest.Document(t, start+test.old+end)
		next := contracttest.Document(t, start+test.next+end)
		forward := diff.Documents(old, next)
		backward := diff.Documents(next, old)
		if got := classOf(forward) + " " + classOf(backward); got != test.want {
			t.Errorf("%s\nto %s\ngot %q, want %q: %q, %q",
				test.old, test.next, got, test.want, describe(forward), describe(backward))
		}
	}
}

func classOf(changes []diff.Change) string {
	has := func(kind diff.ChangeKind) bool {
		return slices.ContainsFunc(changes, func(change diff.Change) bool {
			return change.Kind == kind
		})
	}
	switch {
	case has(diff.Breaks) && has(diff.Widens):
		return "both"
	case has(diff.Breaks):
		return "breaks"
	case has(diff.Widens):
		return "widens"
	case has(diff.Changes):
		return "changes"
	default:
		return "nothing"
	}
}

func TestClassesOfOneArgument(t *testing.T) {
	t.Parallel()
	const cat = "{type: object, required: [kind], additionalProperties: false, properties: {kind: {const: cat}"
	const dog = "{type: object, required: [kind], properties: {kind: {const: dog}}}"
	runClassTests(t, "method: POST, input_schema: {type: object, properties: {a: ", "}}", []classTest{
		{old: "{maximum: 100}", next: "{maximum: 100000}", want: looser},
		{old: "{maximum: 100}", next: "{maximum: 1e2}", want: harmless},
		{old: "{maximum: 9007199254740992}", next: "{maximum: 9007199254740993}", want: looser},
		{old: "{exclusiveMinimum: 1}", next: "{minimum: 1}", want: looser},
		{old: "{multipleOf: 0.3}", next: "{multipleOf: 0.1}", want: looser},
		{old: "{multipleOf: 2}", next: "{multipleOf: 3}", want: unjudged},
		{old: "{minLength: 0, uniqueItems: false}", next: "{}", want: harmless},
		{old: "{pattern: a}", next: "{}", want: looser},
		{old: "{pattern: a}", next: "{pattern: b}", want: unjudged},
		{old: "{format: date}", next: "{format: email}", want: harmless},
		{old: "{type: string}", next: "{type: [string, integer], maximum: 1}", want: looser},
		{old: "{enum: [x, y]}", next: "{enum: [y, x]}", want: harmless},
		{old: "{enum: [x, y]}", next: "{type: string}", want: looser},
		{old: "{type: string, title: t}", next: "{title: t, type: string}", want: harmless},
		{old: "false", next: "true", want: looser},
		{old: "{}", next: "true", want: harmless},

		{old: "{items: {maxLength: 1}}", next: "{items: {maxLength: 2}}", want: looser},
		{old: "{prefixItems: [{maximum: 1}]}", next: "{prefixItems: [{maximum: 2}]}", want: looser},
		{old: "{prefixItems: [{}], items: false}", next: "{prefixItems: [{}, {}], items: false}", want: unjudged},
		{old: "{contains: {const: 1}}", next: "{contains: {enum: [1, 2]}}", want: looser},
		{
			old:  "{contains: {maximum: 1}, maxContains: 1}",
			next: "{contains: {maximum: 2}, maxContains: 1}",
			want: unjudged,
		},

		{
			old:  "{additionalProperties: false}",
			next: "{additionalProperties: false, properties: {b: {}}}",
			want: looser,
		},
		{old: "{type: object}", next: "{type: object, properties: {b: {type: string}}}", want: unjudged},
		{old: "{additionalProperties: {maximum: 1}}", next: "{additionalProperties: {maximum: 2}}", want: looser},
		{old: "{properties: {description: {maximum: 1}}}", next: "{properties: {description: {}}}", want: looser},
		{old: "{properties: {default: {maximum: 1}}}", next: "{properties: {default: {}}}", want: looser},
		{old: "{const: {description: one}}", next: "{const: {description: two}}", want: unjudged},
		{old: "{dependentRequired: {b: [c]}}", next: "{}", want: looser},
		{old: "{unevaluatedProperties: false, allOf: [{}]}", next: "{unevaluatedProperties: false}", want: unjudged},

		{old: "{default: 1}", next: "{default: 2}", want: harmless},
		{
			old:  "{required: [b], properties: {b: {default: 1}}}",
			next: "{required: [b], properties: {b: {default: 2}}}",
			want: unjudged,
		},

		{old: "{not: {maximum: 2}}", next: "{not: {maximum: 1}}", want: looser},
		{old: "{if: {maximum: 1}, then: false}", next: "{if: {maximum: 2}, then: false}", want: unjudged},
		{old: "{if: {maximum: 1}, else: {maximum: 5}}", next: "{if: {maximum: 1}, else: {maximum: 6}}", want: looser},
		{old: "{allOf: [{minimum: 1}, {maximum: 2}]}", next: "{allOf: [{maximum: 3}]}", want: looser},
		{old: "{type: string}", next: "{anyOf: [{type: 'null'}, {type: string}]}", want: looser},
		{old: "{anyOf: [{const: 1}, {const: 2}]}", next: "{anyOf: [{const: 2}, {const: 1}]}", want: harmless},
		{old: "{oneOf: [{const: 2}, {const: 3}]}", next: "{oneOf: [{const: 1}, {const: 2}, {const: 3}]}", want: looser},
		{old: "{oneOf: [{maximum: 1}, {minimum: 2}]}", next: "{oneOf: [{maximum: 3}, {minimum: 2}]}", want: unjudged},
		{old: "{oneOf: [{title: a}, {minimum: 2}]}", next: "{oneOf: [{title: b}, {minimum: 2}]}", want: harmless},
		{
			old:  "{oneOf: [" + cat + "}}, " + dog + "]}",
			next: "{oneOf: [" + cat + ", b: {}}}, " + dog + "]}",
			want: looser,
		},
		{old: "{oneOf: [" + dog + "]}", next: "{oneOf: [" + cat + "}}, " + dog + "]}", want: looser},
	})
}

func TestClassesOfReferences(t *testing.T) {
	t.Parallel()
	const tree = "{type: object, properties: {child: {$ref: '#/$defs/x'}, size: {maximum: 1}}}"
	const otherTree = "{type: object, properties: {child: {$ref: '#/$defs/y'}, size: {maximum: 2}}}"
	const useX = "properties: {a: {$ref: '#/$defs/x'}}, "
	const useXBothWays = "properties: {a: {$ref: '#/$defs/x'}, b: {not: {$ref: '#/$defs/x'}}}, "
	const useAnchor = "properties: {a: {$ref: '#it'}}, "
	const older = "$schema: 'http://json-schema.org/draft-07/schema#', "
	runClassTests(t, "method: POST, input_schema: {type: object, ", "}", []classTest{
		{old: useX + "$defs: {x: {enum: [a]}}", next: useX + "$defs: {x: {enum: [a, b]}}", want: looser},
		{old: useX + "$defs: {x: {title: a}}", next: useX + "$defs: {x: {title: b}}", want: harmless},
		{old: "$defs: {x: {maximum: 1}}", next: "$defs: {x: {maximum: 2}, y: {}}", want: harmless},
		{
			old:  useXBothWays + "$defs: {x: {maximum: 1}}",
			next: useXBothWays + "$defs: {x: {maximum: 2}}",
			want: unjudged,
		},
		{old: "properties: {a: {maximum: 1}}", next: useX + "$defs: {x: {maximum: 1}}", want: harmless},
		{
			old:  useX + "$defs: {x: " + tree + "}",
			next: "properties: {a: {$ref: '#/$defs/y'}}, $defs: {y: " + otherTree + "}",
			want: looser,
		},
		{
			old:  useAnchor + "$defs: {x: {$anchor: it, maximum: 1}}",
			next: useAnchor + "$defs: {x: {$anchor: it, maximum: 2}}",
			want: unjudged,
		},
		{
			old:  useAnchor + "$defs: {x: {$anchor: it, title: a}}",
			next: useAnchor + "$defs: {x: {$anchor: it, title: b}}",
			want: harmless,
		},
		{old: older + "properties: {a: {maximum: 1}}", next: older + "properties: {a: {maximum: 2}}", want: looser},
		{old: older + "properties: {a: {}}", next: "properties: {a: {}}", want: unjudged},
	})
}

func TestClassesOfRequests(t *testing.T) {
	t.Parallel()
	const open = "input_schema: {type: object, additionalProperties: true}, "
	const required = "input_schema: {type: object, required: [a], properties: {a: {type: integer, default: 1}}}, "
	const single = "input_schema: {type: object, maxProperties: 1, properties: {"
	const openFor = "input_schema: {type: object, additionalProperties: true, required: [a], "
	const fromUser = "inject: [{from: user, name: u, in: "
	number := takes("a: {type: integer}")
	text := takes("a: {type: string}")
	object := takes("a: {type: object}")

	runClassTests(t, "", "", []classTest{
		{next: "path: /y", want: resent},
		{next: "base_url: 'https://api.example.com/'", want: harmless},
		{next: "effect: read_only, timeout_ms: 10000", want: harmless},
		{next: "timeout_ms: 20000", want: looser},
		{old: "method: POST", next: "method: POST, body_type: application/json", want: resent},
		{old: "auth: {type: bearer, secret: a}", next: "auth: {type: bearer, secret: b}", want: resent},

		{old: number, next: takes("a: {type: integer}, b: {type: string}"), want: looser},
		{old: number, next: takes("a: {type: integer}, b: {default: 1}"), want: "widens both"},
		{old: number, next: takes("a: {type: integer, default: 1}"), want: resent},
		{old: single + "a: {}, b: {}}}", next: single + "a: {}, b: {default: 1}}}", want: unjudged},
		{old: takes("a: {type: integer, default: 1}"), next: required, want: "changes widens"},

		{old: number, next: number + "params: {a: {in: query, name: a, style: form, explode: true}}", want: harmless},
		{old: number, next: number + "params: {a: {name: b}}", want: resent},
		{old: number, next: number + "params: {a: {in: header}}", want: resent},
		{old: text, next: text + "params: {a: {in: header}}", want: "both widens"},
		{old: object, next: object + "params: {a: {style: form}}", want: "both widens"},
		{old: openFor + "}, ", next: openFor + "properties: {a: {}}}, path: '/x{a}'", want: unjudged},
		{old: required, next: required + "path: '/x/{a}'", want: resent},

		{next: "inject: [{value: 1, in: query, name: v}]", want: resent},
		{next: fromUser + "query}]", want: "both widens"},
		{old: fromUser + "query}]", next: fromUser + "header}]", want: "both widens"},
		{old: open, next: open + "inject: [{value: 1, in: header, name: v}]", want: resent},
		{old: open, next: open + "inject: [{value: 1, in: query, name: v}]", want: "both widens"},
		{old: open, next: open + "auth: {type: query, name: key, secret: s}", want: "both widens"},
		{old: open, next: open + "path: '/x?all=1'", want: "both widens"},

		{old: number, next: number + "audit: [a]", want: "changes widens"},
		{old: number + "audit: [a]", next: number + "audit: ['*']", want: "changes widens"},
		{old: "roles: [a, b]", next: "roles: [b, a]", want: harmless},
	})
}

func TestClassesOfResults(t *testing.T) {
	t.Parallel()
	const closed = "schema: {type: object, additionalProperties: false, properties: {a: {}"
	const described = "schema: {type: object, properties: {a: {}"
	runClassTests(t, "result: {", "}", []classTest{
		{old: "max_bytes: 131072", want: harmless},
		{old: "records: /a, max_records: 1", next: "records: /a", want: looser},
		{old: "records: /a", next: "records: /b", want: unjudged},
		{old: "fresh: {at: /a, max_age_s: 1}", next: "fresh: {at: /a, max_age_s: 2}", want: looser},
		{old: "fresh: {at: /a, max_age_s: 1}", next: "fresh: {at: /b, max_age_s: 1}", want: unjudged},
		{old: "fields: [/a]", next: "fields: [/a], error: /e", want: "both widens"},
		{old: "fields: [/a, /b]", next: "fields: [/b, /a, /a/c]", want: harmless},
		{old: described + "}, required: [a]}", next: described + "}}", want: looser},
		{old: "fields: [/a], " + closed + "}}", next: "fields: [/a, /b], " + closed + "}}", want: "both breaks"},
		{old: "fields: [/a], " + closed + "}}", next: "fields: [/a, /b], " + closed + ", b: {}}}", want: looser},
		{
			old:  "fields: [/a], " + described + "}}",
			next: "fields: [/a, /b], " + described + ", b: {const: 1}}}",
			want: looser,
		},
	})

	choosing := func(choices, fields string) string {
		show := takes("show: {type: array, items: {enum: " + choices + "}}")
		return show + "result: {select: show, fields: " + fields + "}"
	}
	runClassTests(t, "", "", []classTest{
		{old: choosing("[a]", "[/a]"), next: choosing("[a, b]", "[/a, /b]"), want: looser},
		{old: choosing("[a]", "[/a, /b]"), next: choosing("[a, b]", "[/a, /b]"), want: unjudged},
		{old: choosing("[a]", "[/a]"), next: choosing("[a]", "[/a, /a/b]"), want: looser},
	})
}
