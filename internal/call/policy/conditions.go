package policy

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
)

// This file decides a plan by its arguments' values. Whatever cannot be judged fails.

// BrokenRule returns the index of the first of the operation's rules that a plan breaks, and whether there is one.
func BrokenRule(p *plan.Plan) (int, bool) {
	index := firstFailing(p.Contract().RuleGuards, p)
	return index, index >= 0
}

// NeedsApproval reports whether a person must approve a plan before it is carried out.
func NeedsApproval(p *plan.Plan) bool {
	if p.Contract().Operation.Approval == nil {
		return false
	}
	exemptions := p.Contract().Exemptions
	return len(exemptions) == 0 || firstFailing(exemptions, p) >= 0
}

// firstFailing returns the index of the first condition that fails for a plan, or -1. They share one budget.
func firstFailing(guards []*contract.Guard, p *plan.Plan) int {
	if len(guards) == 0 {
		return -1
	}
	checker := schema.NewStrictChecker(p.Arguments())
	return slices.IndexFunc(guards, func(guard *contract.Guard) bool {
		return !holds(guard, p, checker)
	})
}

func holds(guard *contract.Guard, p *plan.Plan, checker schema.StrictChecker) bool {
	caller := p.Principal()
	if holdsAny(caller.Roles, guard.ExceptRoles) {
		return true
	}

	var found findings
	found.collect(p.Arguments(), guard.Place)
	lacksValue := found.hasGap && !guard.Optional
	switch {
	case found.isMisshapen || lacksValue:
		return false
	case guard.Check != nil && guard.Among == "":
		return checker.AllFit(guard.Check, found.values)
	case guard.Check == nil && guard.Among != "":
		return areAmong(found.values, caller.Fact(guard.Among))
	default:
		return false
	}
}

// findings is what lies at a place that may have contract.EveryElement in it.
type findings struct {
	values []*jsontree.Value
	// hasGap is whether any way to the place ends with nothing: an absent value, null or an empty array.
	hasGap bool
	// isMisshapen is whether any way meets a value that it cannot go into.
	isMisshapen bool
}

func (f *findings) collect(value *jsontree.Value, rest jsontree.Pointer) {
	isArray := value.Is(jsontree.Array)
	isEmptyArray := isArray && len(value.Items) == 0
	switch {
	case value.IsNull() || isEmptyArray:
		f.hasGap = true
	case len(rest) == 0:
		f.values = append(f.values, value)
	case !canEnter(value, rest[0]):
		f.isMisshapen = true
	case rest[0] == contract.EveryElement:
		for _, element := range value.Items {
			f.collect(element, rest[1:])
		}
	default:
		f.collect(value.At(rest[:1]), rest[1:])
	}
}

func canEnter(value *jsontree.Value, token string) bool {
	if token == contract.EveryElement {
		return value.Is(jsontree.Array)
	}
	if value.Is(jsontree.Array) {
		_, isIndex := jsontree.Index(token)
		return isIndex
	}
	return value.Is(jsontree.Object)
}

// areAmong compares by type and value, so 7 is not among "7". A list on either side stands for its elements. The
// fact is nil if the caller lacks it, which fails even with no values.
func areAmong(values []*jsontree.Value, fact *jsontree.Value) bool {
	if fact == nil {
		return false
	}
	allowed := map[string]bool{}
	for _, own := range elementsOrItself(fact) {
		allowed[schema.Fingerprint(own)] = own.IsScalar()
	}

	for _, value := range values {
		for _, element := range elementsOrItself(value) {
			if !allowed[schema.Fingerprint(element)] {
				return false
			}
		}
	}
	return true
}

func elementsOrItself(value *jsontree.Value) []*jsontree.Value {
	if value.Is(jsontree.Array) {
		return value.Items
	}
	return []*jsontree.Value{value}
}
