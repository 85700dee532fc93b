package lint_test

import (
	"strings"
	"testing"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/contracttest"
)

const guardedOperation = `method: POST, roles: [agent, finance], input_schema: {
  type: object,
  required: [amount, kind, fee, parts],
  $defs: {line: {type: object, properties: {price: {type: number}}}, small: {type: number, maximum: 5}},
  properties: {
    amount: {type: number, minimum: 1, maximum: 500},
    kind: {enum: [a, b]},
    tip: {type: number, maximum: 5},
    team: {type: string},
    lines: {type: array, items: {$ref: "#/$defs/line"}},
    fee: {$ref: "#/$defs/small"},
    parts: {type: array, minItems: 1, maxItems: 3, items: {$ref: "#/$defs/small"}},
    tags: {type: object, properties: {name: {}, size: {}, size.unit: {}}, additionalProperties: {type: string}},
    meta: {type: object}}}, `

// faultsOf returns an operation's faults, each on a line, with places that start within the operation.
func faultsOf(t *testing.T, members string) string {
	t.Helper()
	_, report := lint.Parse(contracttest.Source(t, members))
	var lines []string
	for _, fault := range report.Faults {
		lines = append(lines, strings.TrimPrefix(fault.String(), "/operations/0"))
	}
	return strings.Join(lines, "\n")
}

func TestConditions(t *testing.T) {
	t.Parallel()
	const neverFails = "/schema: the condition can never fail"
	const unlisted = "/schema: input_schema lists no member"
	// Each condition has the start of its fault, or "".
	for condition, want := range map[string]string{
		"argument: amount, schema: {maximum: 100}":                    "",
		"argument: /amount, schema: {maximum: 499.99, title: Small}":  "",
		"argument: amount, schema: {type: integer}":                   "",
		"argument: amount, among: claims.limits":                      "",
		"argument: kind, schema: {const: a}, except_roles: [finance]": "",
		"argument: tip, schema: {maximum: 5}":                         "",
		"argument: tip, schema: false, optional: true":                "",
		"argument: team, among: tenant":                               "",
		"argument: /lines/*/price, schema: {maximum: 1}":              "",
		"argument: /lines/0/price, schema: {maximum: 1}":              "",
		"argument: lines, schema: {maxItems: 3}":                      "",
		"argument: /meta/owner, among: user":                          "",

		"argument: /tags/team, among: user":        "",
		"argument: /parts/*, schema: {maximum: 4}": "",
		"argument: parts, schema: {maxItems: 2}":   "",

		"argument: lines, schema: {items: {properties: {price: {maximum: 1}}}}": "",
		"argument: lines, schema: {items: {properties: {prise: {maximum: 1}}}}": unlisted,
		"argument: lines, schema: {not: {contains: {required: [prise]}}}":       unlisted,

		"argument: /tags/size, among: user":        "/argument: a server could take the member",
		"argument: fee, schema: {maximum: 9}":      neverFails,
		"argument: /parts/*, schema: {maximum: 9}": neverFails,
		"argument: parts, schema: {maxItems: 5}":   neverFails,
		"argument: team, schema: {pattern: .*}":    neverFails,

		"argument: amont, schema: {maximum: 1}":          `/argument: "amont" is not among`,
		"argument: Amount, schema: {maximum: 1}":         `/argument: "Amount" is not among`,
		"argument: '*', schema: {maximum: 1}":            `/argument: "*" is not among`,
		"argument: /lines/*/prise, schema: {maximum: 1}": `/argument: input_schema lists no member "prise"`,
		"argument: /lines/price, schema: {maximum: 1}":   `/argument: input_schema lists no member "price"`,
		"argument: /amount/x, schema: {maximum: 1}":      `/argument: input_schema lists no member "x"`,
		"argument: /meta/*, among: user":                 "/argument: * stands for the elements of an array",
		"argument: /a~2, among: user":                    "/argument: ",

		"argument: amount": ": needs either schema or among",
		"argument: team, among: user, schema: {const: a}":     ": needs either schema or among",
		"argument: team, among: teams":                        "/among: ",
		"argument: amount, among: tenant":                     "/among: the condition can never hold",
		"argument: amount, schema: {maxLength: 3}":            "/schema: the condition can never hold",
		"argument: lines, schema: {maximum: 3}":               "/schema: the condition can never hold",
		"argument: amount, schema: {maximum: much}":           "/schema/maximum: not valid JSON Schema",
		"argument: amount, schema: {maximum: 9, minimun: 2}":  "/schema/minimun: this is no keyword",
		"argument: team, schema: {format: email}":             "/schema/format: this is no keyword",
		"argument: team, schema: {}":                          neverFails,
		"argument: team, schema: true":                        neverFails,
		"argument: team, schema: {description: Short.}":       neverFails,
		"argument: team, schema: {anyOf: [{const: a}, {}]}":   neverFails,
		"argument: team, schema: {then: {const: a}}":          neverFails,
		"argument: amount, schema: {maximum: 500}":            neverFails,
		"argument: amount, schema: {maximum: 1000}":           neverFails,
		"argument: amount, schema: {type: number}":            neverFails,
		"argument: kind, schema: {enum: [a, b, c]}":           neverFails,
		"argument: tip, schema: {maximum: 5}, optional: true": neverFails,

		"argument: team, among: user, except_roles: [finance, agent]": "/except_roles: the condition can never fail",
	} {
		for place, members := range map[string]string{
			"/rules/0":           "rules: [{" + condition + "}]",
			"/approval/unless/0": "approval: {self: true, unless: [{" + condition + "}]}",
		} {
			got := faultsOf(t, guardedOperation+members)
			isRight := got == ""
			if want != "" {
				isRight = strings.HasPrefix(got, place+want)
			}
			if !isRight {
				t.Errorf("%s: got %q, want %q", members, got, want)
			}
		}
	}
}

func TestApprovals(t *testing.T) {
	t.Parallel()
	for approval, want := range map[string]string{
		"{}":                             "/approval: nobody could approve",
		"{self: false}":                  "/approval: nobody could approve",
		"{self: true, unless: []}":       "/approval/unless: ",
		"{self: true, expires_s: 0}":     "/approval/expires_s: ",
		"{self: true, expires_s: 86401}": "/approval/expires_s: ",
		"{role: [supervisor]}":           "/approval/role: ",
		"null":                           "/approval: ",
	} {
		if got := faultsOf(t, guardedOperation+"approval: "+approval); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", approval, got, want)
		}
	}
}

func TestAnExemptionForAllThatTheRulesAllowIsRefused(t *testing.T) {
	t.Parallel()
	const approval = "approval: {self: true, unless: [{argument: tip, schema: {maximum: 2}}]}, "
	for rule, isRefused := range map[string]bool{
		"schema: {maximum: 1}":                          true,
		"schema: {maximum: 3}":                          false,
		"schema: {maximum: 1}, optional: true":          false,
		"schema: {maximum: 1}, except_roles: [finance]": false,
	} {
		got := faultsOf(t, guardedOperation+approval+"rules: [{argument: tip, "+rule+"}]")
		if strings.Contains(got, "/approval/unless/0/schema: the condition can never fail") != isRefused {
			t.Errorf("%s: got %q", rule, got)
		}
	}
}

func TestADeclaredArgumentCannotRideOnACondition(t *testing.T) {
	t.Parallel()
	tests := []struct {
		read, other, more string
		isRefused         bool
	}{
		{read: "amount", other: "Amount", isRefused: true},
		{read: "amount", other: "amount[]", isRefused: true},
		{read: "amount", other: "amount.x", isRefused: true},
		{read: "amount", other: "b", more: "params: {b: {in: query, name: amount}}", isRefused: true},
		{read: "f[max]", other: "f", isRefused: true},
		{read: "f[max]", other: "f[MAX]", isRefused: true},
		{read: "f.max", other: "f[max]", isRefused: true},
		{read: "a", other: "A", more: "approval: {self: true, unless: [{argument: A, among: user}]}", isRefused: true},
		{read: "f[max]", other: "f[min]"},
		{read: "f.max", other: "f.min"},
		{read: "amount", other: "amounts"},
		{read: "amount", other: "Amount", more: "params: {Amount: {name: total}}"},
	}
	for _, test := range tests {
		got := faultsOf(t, "method: POST, input_schema: {type: object, properties: {'"+test.read+"': {}, '"+
			test.other+"': {}}}, rules: [{argument: '"+test.read+"', among: user}], "+test.more)
		if strings.Contains(got, "a server could take") != test.isRefused || (got != "") != test.isRefused {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
