package diff

import (
	"slices"
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/contract"
)

// The rules in this file concern who may call an operation, and what is recorded of it.

// compareMethods also reports the effect, if that follows from the method.
func (d *operationDiff) compareMethods(at finding.Pair) {
	if !d.written.Child("effect").Differs() {
		d.addEffect(at)
	}
	d.compareRoutes(at)
}

func (d *operationDiff) compareEffects(at finding.Pair) {
	if at.Differs() {
		d.addEffect(at)
	}
}

func (d *operationDiff) addEffect(at finding.Pair) {
	switch {
	case d.old.Effect() == d.next.Effect():
	case d.next.Effect() == contract.Write:
		d.add(at, breaks, "a read becomes a write")
		d.add(at, widens, "a new write")
	default:
		d.add(at, widens, "a write becomes a read, which callers who may not write can call")
	}
}

// compareHints counts a write that is no longer destructive as widening, as assistants may stop asking
// their user before they call it.
func (d *operationDiff) compareHints(at finding.Pair) {
	switch {
	case d.old.Effect() != d.next.Effect():
		d.addEdit(at, neither)
	case d.old.Destructive() && !d.next.Destructive():
		d.add(at, widens, "the write is no longer marked destructive")
	case !d.old.Destructive() && d.next.Destructive():
		d.add(at, neither, "the write is now marked destructive")
	}
}

// compareRoles compares the roles that apply, which may be the service's. An empty list admits every caller.
func (d *operationDiff) compareRoles(at finding.Pair) {
	old := d.old.Roles()
	next := d.next.Roles()

	switch {
	case len(old) == 0 && len(next) > 0:
		d.add(at, breaks, "callers now need one of the roles %s", finding.Shorten(strings.Join(next, ", ")))
	case len(old) > 0 && len(next) == 0:
		d.add(at, widens, "every caller may now use it, whatever their roles")
	default:
		d.compareRoleLists(at, old, next, "is new", "is gone")
	}
}

// compareRoleLists compares two lists of roles that are allowed something. The texts follow a role's name.
func (d *operationDiff) compareRoleLists(at finding.Pair, old, next []string, ifAdded, ifRemoved string) {
	for _, role := range finding.Without(old, next) {
		d.add(at, breaks, "the role %s %s", role, ifRemoved)
	}
	for _, role := range finding.Without(next, old) {
		d.add(at, widens, "the role %s %s", role, ifAdded)
	}
}

// compareAudits counts less evidence as widening.
func (d *operationDiff) compareAudits(at finding.Pair) {
	for _, argument := range auditedOnlyBy(d.old, d.next) {
		switch {
		case argument == contract.EveryArgument:
			d.add(at, widens, "not every argument is audited any more")
		case d.next.takes(argument):
			d.add(at, widens, "the argument %s is no longer audited", argument)
		}
	}
	for _, argument := range auditedOnlyBy(d.next, d.old) {
		switch {
		case argument == contract.EveryArgument:
			d.add(at, neither, "every argument is now audited")
		case d.next.takes(argument):
			d.add(at, neither, "the argument %s is now audited", argument)
		}
	}
}

func auditedOnlyBy(s, other side) []string {
	if slices.Contains(other.Audit(), contract.EveryArgument) {
		return nil
	}
	return finding.Without(s.Audit(), other.Audit())
}
