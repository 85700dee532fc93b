package policy_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// anyArguments lets every value through, so that the conditions alone decide.
const anyArguments = "method: POST, input_schema: {type: object, properties: {a: {}, b: {}}}, "

func planUnder(t *testing.T, c *contract.Compiled, arguments string) (*plan.Plan, *toolerr.Error) {
	t.Helper()
	caller := &identity.Principal{
		User:   "ada",
		Roles:  []string{"agent"},
		Claims: contracttest.Tree(t, "{teams: [red, blue], desk: 7, none: [], nested: [[red]]}"),
	}
	given, failure := plan.ReadArguments([]byte(arguments))
	if failure != nil {
		t.Fatal(failure)
	}
	return plan.New(caller, plan.Tool{Contract: c}, given)
}

func TestWhenAConditionHolds(t *testing.T) {
	t.Parallel()
	// The values are those of the argument a, and "" leaves it out.
	tests := []struct {
		condition    string
		holds, fails []string
	}{
		{
			condition: "argument: a, schema: {maximum: 100}",
			holds:     []string{`100`, `1e2`, `100.00`, `-5`},
			fails: []string{
				`100.000000000000000001`, `1e3`, `"5"`, `"5000"`, `[5]`, `{"x":5}`, `true`, ``, `null`, `[]`,
			},
		},
		{
			condition: "argument: a, schema: {maximum: 100}, optional: true",
			holds:     []string{`5`, ``, `null`, `[]`},
			fails:     []string{`101`, `"5"`, `""`, `{}`, `[null]`},
		},
		{
			condition: "argument: /a/*/n, schema: {maximum: 100}",
			holds:     []string{`[{"n":1},{"n":100}]`},
			fails:     []string{`[{"n":1},{"n":101}]`, `[{"n":1},{}]`, `[{"n":1},null]`, `[]`, ``},
		},
		{
			condition: "argument: /a/*/n, schema: {maximum: 100}, optional: true",
			holds:     []string{`[{"n":1},{}]`, `[]`, ``},
			fails: []string{
				`[{},{"n":101}]`, `{"0":{"n":1}}`, `{"*":{"n":1}}`, `{}`, `"[]"`, `[5]`, `[[{"n":101}]]`,
			},
		},
		{condition: "argument: /a/0, schema: {const: x}", holds: []string{`["x","y"]`}, fails: []string{`["y","x"]`}},
		{
			condition: "argument: a, schema: {type: [number, string], maximum: 100}",
			holds:     []string{`5`},
			fails:     []string{`"5000"`},
		},
		{
			condition: "argument: a, schema: {anyOf: [{maximum: 100}, {const: none}]}",
			holds:     []string{`5`, `"none"`},
			fails:     []string{`"5000"`, `101`},
		},
		{
			condition: "argument: a, schema: {items: {properties: {n: {maximum: 100}}}}",
			holds:     []string{`[{"n":5}]`},
			fails:     []string{`[{"n":"5000"}]`, `[5]`, `{"0":{"n":5}}`},
		},
		{
			condition: "argument: a, schema: {$ref: '#/$defs/small', $defs: {small: {maximum: 100}}}",
			holds:     []string{`5`},
			fails:     []string{`"5000"`},
		},
		{
			condition: "argument: a, schema: {not: {enum: [root]}}",
			holds:     []string{`"ada"`},
			fails:     []string{`"root"`, `["root"]`, `0`},
		},
		{
			condition: "argument: a, schema: {not: {pattern: ^root}}",
			holds:     []string{`"ada"`},
			fails:     []string{`"rooted"`, `["root"]`},
		},
		{
			condition: "argument: a, schema: {not: {type: number, minimum: 100}}",
			holds:     []string{`5`},
			fails:     []string{`5000`, `"5000"`},
		},
		{
			condition: "argument: a, schema: " +
				"{if: {properties: {force: {const: true}}, required: [force]}, then: false}",
			holds: []string{`{"force":false}`, `{"other":1}`},
			fails: []string{`{"force":true}`, `{"force":"true"}`, `{"force":1}`},
		},
		{
			condition: "argument: a, schema: {if: {const: none}, else: {maximum: 100}}",
			holds:     []string{`"none"`, `5`},
			fails:     []string{`101`, `"5000"`},
		},
		{condition: "argument: a, schema: false, optional: true", holds: []string{``, `null`}, fails: []string{`0`}},

		{
			condition: "argument: a, among: claims.teams",
			holds:     []string{`"red"`, `["blue","red"]`},
			fails:     []string{`"Red"`, `"red "`, `"red,blue"`, `["red","x"]`, `[["red"]]`, `[null]`, `[]`, `""`, ``},
		},
		{condition: "argument: a, among: claims.desk", holds: []string{`7`, `7.0`}, fails: []string{`"7"`, `70`}},
		{condition: "argument: a, among: user", holds: []string{`"ada"`}, fails: []string{`"a"`, `"agent"`}},
		{condition: "argument: a, among: roles", holds: []string{`"agent"`}, fails: []string{`"ada"`}},
		{condition: "argument: a, among: tenant", fails: []string{`""`, `null`}},
		{condition: "argument: a, among: claims.nested", fails: []string{`"red"`, `[["red"]]`}},
		{condition: "argument: a, among: claims.gone, optional: true", fails: []string{`"red"`, ``}},
		{condition: "argument: a, among: claims.none, optional: true", fails: []string{``}},

		{condition: "argument: a, among: claims.gone, except_roles: [x, agent]", holds: []string{`"any"`, ``}},
		{condition: "argument: a, among: user, except_roles: [Agent]", fails: []string{`"any"`}},
	}
	for _, test := range tests {
		c := contracttest.Compile(t, anyArguments+
			"rules: [{"+test.condition+"}], approval: {self: true, unless: [{"+test.condition+"}]}")
		for wantsFailure, values := range map[bool][]string{false: test.holds, true: test.fails} {
			for _, value := range values {
				arguments := `{}`
				if value != "" {
					arguments = `{"a":` + value + `}`
				}
				p, failure := planUnder(t, c, arguments)
				if failure != nil {
					t.Fatalf("%s with %s: %v", test.condition, arguments, failure)
				}
				_, isBroken := policy.BrokenRule(p)
				if isBroken != wantsFailure || policy.NeedsApproval(p) != wantsFailure {
					t.Errorf("%s with %s: want it to fail: %t", test.condition, arguments, wantsFailure)
				}
			}
		}
	}
}

func TestWhenACallNeedsApproval(t *testing.T) {
	t.Parallel()
	const both = "approval: {self: true, unless: [{argument: a, among: user}, {argument: b, among: user}]}"
	tests := []struct {
		members, arguments string
		want               bool
	}{
		{members: "", arguments: `{}`, want: false},
		{members: "approval: {self: true}", arguments: `{}`, want: true},
		{members: both, arguments: `{"a":"ada","b":"ada"}`, want: false},
		{members: both, arguments: `{"a":"ada","b":"bob"}`, want: true},
	}
	for _, test := range tests {
		p, _ := planUnder(t, contracttest.Compile(t, anyArguments+test.members), test.arguments)
		if policy.NeedsApproval(p) != test.want {
			t.Errorf("%+v", test)
		}
	}
}

// However an amount is spelt, a limit takes it exactly if its hundredths are within the limit's.
func TestALimitIsExactForEverySpelling(t *testing.T) {
	t.Parallel()
	c := contracttest.Compile(t, anyArguments+"rules: [{argument: /a/*, schema: {maximum: 100.1}}]")
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		hundredths := 10_000 + r.IntN(21)
		spellings := []string{
			fmt.Sprintf("%de-2", hundredths),
			fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100),
			fmt.Sprintf("%d.%02d000", hundredths/100, hundredths%100),
			fmt.Sprintf("0.%dE+3", hundredths),
		}
		arguments := `{"a":[1,` + spellings[r.IntN(len(spellings))] + `]}`
		p, _ := planUnder(t, c, arguments)
		if _, isBroken := policy.BrokenRule(p); isBroken != (hundredths > 10_010) {
			t.Fatalf("%s: broken is %t", arguments, isBroken)
		}
	}
}

// Each of these conditions holds for a large call by itself.
func TestTheConditionsOfACallShareOneBudget(t *testing.T) {
	t.Parallel()
	arguments := `{"a":[` + strings.Repeat("1,", 200_000) + `1]}`
	for rules, want := range map[int]bool{1: false, 32: true} {
		c := contracttest.Compile(t, anyArguments+
			"rules: ["+strings.Repeat("{argument: /a/*, schema: {maximum: 1}}, ", rules)+"]")
		p, _ := planUnder(t, c, arguments)
		if _, isBroken := policy.BrokenRule(p); isBroken != want {
			t.Errorf("with %d rules, broken is %t", rules, isBroken)
		}
	}
}

func TestNoValueRidesBesideOneThatIsChecked(t *testing.T) {
	t.Parallel()
	const open = "method: POST, path: '/{id}', " +
		"input_schema: {type: object, required: [id], additionalProperties: true, properties: {id: {}, a: {}}}, "
	const wholeBody = "params: {a: {in: whole_body}}, "
	tests := []struct {
		members          string
		refused, allowed []string
	}{
		{
			members: "rules: [{argument: /a/*/amount, among: user, except_roles: [agent]}]",
			refused: []string{
				`"a":[{"amount":1},{"amount":1,"Amount":2}]`, `"a":[{"AMOUNT":2}]`, `"a":[{"amount[]":2}]`,
				`"a":[{"amount.x":2}]`, `"a":[{" amount":2}]`, `"A":[]`,
			},
			allowed: []string{`"a":[{"amount":1,"amounts":2,"x":{"Amount":3}}],"Amount":4`},
		},
		{
			members: "approval: {self: true, unless: [{argument: /a/line_1/sum, among: user}]}",
			refused: []string{`"a":{"Line-1":{}}`, `"a":{"line_1":{"\u017fum":2}}`, `"a":{"line_1][sum":2}`},
			allowed: []string{`"a":{"line_1":{"sum":1},"line_2":{"Sum":2}}`},
		},
		{
			members: "rules: [{argument: a, schema: {items: {properties: {sum: {maximum: 1}}}}}]",
			refused: []string{`"a":[{"sum":1,"Sum":2}]`},
			allowed: []string{`"a":[{"sum":1,"other":{"Sum":2}}]`},
		},
		{
			members: "rules: [{argument: a, schema: {$ref: '#/$defs/d', $defs: {d: {required: [sum]}}}}]",
			refused: []string{`"a":{"sum":1,"Sum":2}`},
			allowed: []string{`"a":{"sum":1}`},
		},
		{
			members: "params: {a: {name: meta.sum}}, rules: [{argument: a, among: user}]",
			refused: []string{`"meta":{"sum":2}`, `"meta[sum]":2`},
		},
		{
			// A weaker condition of its own does not let a value past the other.
			members: wholeBody + "rules: [{argument: id, among: user}, {argument: /a/id, schema: {maximum: 9}}]",
			refused: []string{`"a":{"id":2}`},
		},
		{members: "rules: [{argument: id, among: user}]", refused: []string{`"ID":2`}, allowed: []string{`"ids":2`}},
		{
			members: wholeBody + "rules: [{argument: id, among: user}]",
			refused: []string{`"a":{"id":2}`},
			allowed: []string{`"a":{"x":{"id":2}}`},
		},
		{
			members: wholeBody + "rules: [{argument: /a/sum, among: user}]",
			refused: []string{`"a":{"sum":1,"Sum":2}`, `"sum":2`},
			allowed: []string{`"a":{"sum":1}`},
		},
	}
	for _, test := range tests {
		c := contracttest.Compile(t, open+test.members)
		for wantsRefusal, calls := range map[bool][]string{true: test.refused, false: test.allowed} {
			for _, members := range calls {
				_, failure := planUnder(t, c, `{"id":1,`+members+`}`)
				if (failure != nil) != wantsRefusal {
					t.Errorf("%s with %s: got %v", test.members, members, failure)
				}
			}
		}
	}
}

func TestWhoMayApprove(t *testing.T) {
	t.Parallel()
	byRole := contract.Approvers{Roles: []string{"supervisor"}}
	bySelf := contract.Approvers{Self: true}
	byEither := contract.Approvers{Roles: byRole.Roles, Self: true}
	approver := func(user, tenant string, roles ...string) *identity.Principal {
		return &identity.Principal{User: user, Tenant: tenant, Roles: roles, Approver: true}
	}

	tests := []struct {
		by        *identity.Principal
		tenant    string
		approvers contract.Approvers
		want      bool
	}{
		{by: approver("bob", "t1", "supervisor"), tenant: "t1", approvers: byRole, want: true},
		{by: approver("bob", "", "supervisor"), tenant: "", approvers: byRole, want: true},
		{by: approver("bob", "t1", "supervisor"), tenant: "t1", approvers: byEither, want: true},
		{by: approver("ada", "t1"), tenant: "t1", approvers: bySelf, want: true},
		{by: approver("ada", "t1"), tenant: "t1", approvers: byEither, want: true},

		{by: approver("ada", "t1", "supervisor"), tenant: "t1", approvers: byRole},
		{by: approver("bob", "t1", "agent"), tenant: "t1", approvers: byRole},
		{by: approver("bob", "t2", "supervisor"), tenant: "t1", approvers: byRole},
		{by: approver("bob", "", "supervisor"), tenant: "t1", approvers: byRole},
		{by: approver("bob", "t1", "supervisor"), tenant: "", approvers: byRole},
		{by: approver("bob", "t1", "supervisor"), tenant: "t1", approvers: bySelf},
		{by: approver("ada", "t2"), tenant: "t1", approvers: bySelf},
		{by: &identity.Principal{User: "ada", Admin: true}, approvers: bySelf},
	}
	for _, test := range tests {
		call := policy.HeldCall{User: "ada", Tenant: test.tenant, Approvers: test.approvers}
		if policy.MayApprove(test.by, call).Allowed() != test.want {
			t.Errorf("%+v of %+v: want %t", test.by, call, test.want)
		}
	}
}
