package diff_test

import (
	"slices"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contracttest"
)

const guardedStart = "method: POST, input_schema: {type: object, properties: {a: {}, b: {}}}, "

// conditionEdits holds edits to a list of conditions, which are classed alike in rules and in approval.unless.
var conditionEdits = []classTest{
	{old: "{argument: a, schema: {maximum: 1}}", next: "{argument: a, schema: {maximum: 2}}", want: looser},
	{old: "{argument: a, schema: {maximum: 100}}", next: "{argument: a, schema: {maximum: 1e2}}", want: harmless},
	{old: "{argument: a, schema: {maximum: 1, minimum: 0}}", next: "{argument: a, schema: {maximum: 1}}", want: looser},
	{old: "{argument: a, schema: {enum: [x]}}", next: "{argument: a, schema: {enum: [x, y]}}", want: looser},
	{old: "{argument: a, among: user}", next: "{argument: a, among: user, optional: true}", want: looser},
	{old: "{argument: a, among: user}", next: "{argument: a, among: user, except_roles: [r]}", want: looser},
	{old: "{argument: a, among: user}", next: "{argument: b, among: user}", want: unjudged},
	{old: "{argument: a, among: user}", next: "{argument: a, among: tenant}", want: unjudged},
	{old: "{argument: a, among: user}", next: "{argument: a, schema: {const: x}}", want: unjudged},
	{old: "{argument: b, among: user}, {argument: a, among: user}", next: "{argument: a, among: user}", want: looser},
	{
		old:  "{argument: a, among: user}, {argument: b, among: user}",
		next: "{argument: b, among: user}, {argument: a, among: user}",
		want: harmless,
	},

	// These only narrow in JSON Schema, but they let values of a further type pass a condition.
	{
		old:  "{argument: a, schema: {maximum: 1}}",
		next: "{argument: a, schema: {maximum: 1, maxLength: 9}}",
		want: unjudged,
	},
	{
		old:  "{argument: a, schema: {items: {maximum: 1}}}",
		next: "{argument: a, schema: {items: {maximum: 1, maxLength: 9}}}",
		want: unjudged,
	},
	{
		old:  "{argument: a, schema: {not: {enum: [x]}}}",
		next: "{argument: a, schema: {not: {enum: [x, 1]}}}",
		want: unjudged,
	},
	{
		old:  "{argument: a, schema: {not: {$ref: '#/$defs/d'}, $defs: {d: {enum: [x]}}}}",
		next: "{argument: a, schema: {not: {$ref: '#/$defs/d'}, $defs: {d: {enum: [x, 1]}}}}",
		want: unjudged,
	},
}

func TestClassesOfConditions(t *testing.T) {
	t.Parallel()
	runClassTests(t, guardedStart+"rules: [", "]", conditionEdits)
	runClassTests(t, guardedStart+"approval: {self: true, unless: [", "]}", conditionEdits)
}

func TestClassesOfRulesAndApprovals(t *testing.T) {
	t.Parallel()
	const condition = "{argument: a, among: user}"
	runClassTests(t, guardedStart, "", []classTest{
		{old: "rules: [" + condition + "]", next: "", want: looser},
		{old: "rules: [" + condition + "]", next: "rules: [{argument: a, among: user, message: No.}]", want: harmless},
		{old: "approval: {self: true}", next: "", want: looser},
		{old: "approval: {self: true}", next: "approval: {self: true, roles: [r]}", want: looser},
		{old: "approval: {roles: [r]}", next: "approval: {roles: [r], self: true}", want: looser},
		{old: "approval: {roles: [r]}", next: "approval: {roles: [s]}", want: unjudged},
		{old: "approval: {self: true}", next: "approval: {self: true, expires_s: 901}", want: looser},
		{old: "approval: {self: true}", next: "approval: {self: true, expires_s: 900}", want: harmless},
		{old: "approval: {self: true}", next: "approval: {self: true, unless: [" + condition + "]}", want: looser},
	})
}

func TestARaisedLimitIsWordedWithItsRule(t *testing.T) {
	t.Parallel()
	old := contracttest.Document(t, guardedStart+"rules: [{argument: a, schema: {maximum: 100}}]")
	next := contracttest.Document(t, guardedStart+"rules: [{argument: a, schema: {maximum: 5000}}]")

	var got []string
	for _, change := range diff.Documents(old, next) {
		got = append(got, string(change.Kind), change.Place, change.Message)
	}
	want := []string{"widens", "/rules/0/schema/maximum", "the rule on a: maximum rises from 100 to 5000"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANewOperationNamesItsRulesAndApproval(t *testing.T) {
	t.Parallel()
	old := contracttest.Document(t, "id: other")
	next := contracttest.Document(t, guardedStart+"rules: [{argument: a, among: user}], approval: {self: true}")

	changes := diff.Documents(old, next)
	const want = "a new write: POST /x, with a rule on a, with approval for every call"
	if got := changes[len(changes)-1].Message; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
