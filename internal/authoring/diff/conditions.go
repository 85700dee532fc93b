package diff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/contract"
)

// The rules in this file concern an operation's rules and its approval. A condition that can fail more calls
// breaks, whether they are then refused or held. One that fails fewer widens.

func (d *operationDiff) compareRules(at finding.Pair) {
	d.compareConditions(at, "the rule on ")
}

func (d *operationDiff) compareApprovals(at finding.Pair) {
	old := d.old.Operation.Approval
	next := d.next.Operation.Approval

	switch {
	case !at.Differs():
	case old == nil:
		d.add(at, breaks, "calls may now be held until a person approves them")
	case next == nil:
		d.add(at, widens, "no call needs a person's approval any more")
	default:
		d.compareFields(at, rules{
			"roles": func(roles finding.Pair) {
				d.compareRoleLists(roles, old.Roles, next.Roles, "may now approve", "may no longer approve")
			},
			"self": func(self finding.Pair) {
				d.compareLeeway(self, "callers may now approve their own calls", "callers may no longer approve")
			},
			"unless": d.compareExemptions,
			"expires_s": func(expiry finding.Pair) {
				d.compareLimits(expiry, int(old.Lifetime().Seconds()), int(next.Lifetime().Seconds()), neither)
			},
		})
	}
}

// compareExemptions differs from compareRules in that no conditions at all let no call pass.
func (d *operationDiff) compareExemptions(at finding.Pair) {
	switch {
	case !at.Differs():
	case at.Old == nil:
		d.add(at, widens, "some calls no longer need approval")
	case at.Next == nil:
		d.add(at, breaks, "every call now needs approval")
	default:
		d.compareConditions(at, "the condition for doing without approval on ")
	}
}

// compareConditions compares two lists of conditions that must all hold. One that is not in the other list is
// compared with the one at its index, if that is not either. The name of each starts with a text.
func (d *operationDiff) compareConditions(at finding.Pair, start string) {
	old := at.Old.Elements()
	next := at.Next.Elements()

	for i := range max(len(old), len(next)) {
		pair := at.Element(i)
		isGone := pair.Old != nil && !holds(next, pair.Old)
		isNew := pair.Next != nil && !holds(old, pair.Next)
		oldName := start + finding.Shorten(pair.Old.Get("argument").Str())

		switch {
		case isGone && isNew:
			d.compareCondition(pair, oldName)
		case isGone:
			d.add(at, widens, "%s is gone", oldName)
		case isNew:
			d.add(at, breaks, "%s%s is new", start, finding.Shorten(pair.Next.Get("argument").Str()))
		}
	}
}

func (d *operationDiff) compareCondition(at finding.Pair, name string) {
	d.compareFields(at, rules{
		"argument": d.always(both),
		"among":    d.always(both),
		"message":  d.always(neither),
		"schema": func(schemas finding.Pair) {
			if schemas.HasBoth() && schemas.Differs() {
				d.findings = append(d.findings, schemadiff.Conditions(schemas, name)...)
			} else {
				d.addEdit(schemas, both)
			}
		},
		"optional": func(optional finding.Pair) {
			d.compareLeeway(optional, name+" now holds where there is no value", name+" now needs a value")
		},
		"except_roles": func(roles finding.Pair) {
			d.compareRoleLists(roles, roles.Old.Strings(), roles.Next.Strings(),
				"is now excepted from "+name, "is no longer excepted from "+name)
		},
	})
}

// compareLeeway compares a flag that allows something.
func (d *operationDiff) compareLeeway(at finding.Pair, ifSet, ifCleared string) {
	switch {
	case !at.Old.IsTrue() && at.Next.IsTrue():
		d.add(at, widens, "%s", ifSet)
	case at.Old.IsTrue() && !at.Next.IsTrue():
		d.add(at, breaks, "%s", ifCleared)
	}
}

// describeSafeguards ends the message about a new operation. It is "" for one with no rules and no approval.
func describeSafeguards(op *contract.Operation) string {
	text := ""
	for _, rule := range op.Rules {
		text += ", with a rule on " + finding.Shorten(rule.Argument)
	}
	switch {
	case op.Approval == nil:
		return text
	case len(op.Approval.Unless) == 0:
		return text + ", with approval for every call"
	default:
		return text + ", with approval for some calls"
	}
}
