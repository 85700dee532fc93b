package diff

import (
	"fmt"
	"strings"

	"toolgate/internal/contract"
)

// Contracts lists what changes for a tool that moves from one contract to another. If next is nil,
// the tool has nowhere to move.
func Contracts(old, next *contract.Contract) []Change {
	list := changeList{operation: old.Operation.ID}
	if next == nil {
		list.add(Breaks, "the tool is gone")
		return list.changes
	}

	oldOp := &old.Operation
	nextOp := &next.Operation

	list.compareEffects(old.Effect(), next.Effect())
	list.compareRoles(oldOp.Roles, nextOp.Roles)
	list.compareArguments(old.InputSchema(), next.InputSchema())
	list.compareResultFields(&oldOp.Result, &nextOp.Result)
	list.compareResultLimits(old, next)
	list.compareAudits(oldOp.Audit, nextOp.Audit)
	list.compareInjects(old.Injects(), next.Injects())

	if oldOp.Method != nextOp.Method || oldOp.Path != nextOp.Path {
		list.add(Changes, "%s %s becomes %s %s", oldOp.Method, oldOp.Path, nextOp.Method, nextOp.Path)
	}

	// An operation that differs in a way which no rule above names must not look unchanged.
	if len(list.changes) == 0 && !sameJSON(oldOp, nextOp) {
		list.add(Changes, "its text, rules or examples differ")
	}
	return list.changes
}

func (l *changeList) compareEffects(old, next contract.Effect) {
	switch {
	case old == contract.ReadOnly && next == contract.Write:
		l.add(Breaks, "a read becomes a write")
		l.add(Widens, "a new write")
	case old == contract.Write && next == contract.ReadOnly:
		l.add(Widens, "a write becomes a read, which callers who may not write can call")
	}
}

// compareRoles compares two lists of roles, where an empty list admits every caller.
func (l *changeList) compareRoles(old, next []string) {
	switch {
	case len(old) == 0 && len(next) > 0:
		l.add(Breaks, "callers now need one of the roles %s", strings.Join(next, ", "))
	case len(old) > 0 && len(next) == 0:
		l.add(Widens, "every caller may now use it, whatever their roles")
	default:
		for _, role := range without(old, next) {
			l.add(Breaks, "the role %s is gone", role)
		}
		for _, role := range without(next, old) {
			l.add(Widens, "the role %s is new", role)
		}
	}
}

func (l *changeList) compareAudits(old, next []string) {
	for _, argument := range without(old, next) {
		l.add(Widens, "the argument %s is no longer audited", argument)
	}
}

// compareInjects counts a lost injection as widening, because it may be what kept the request to
// one tenant or user.
func (l *changeList) compareInjects(old, next []contract.Inject) {
	oldTexts := describeInjects(old)
	nextTexts := describeInjects(next)

	for _, text := range without(oldTexts, nextTexts) {
		l.add(Widens, "no longer injects %s", text)
	}
	for _, text := range without(nextTexts, oldTexts) {
		l.add(Changes, "now injects %s, and callers who lack it lose the tool", text)
	}
}

func describeInjects(injects []contract.Inject) []string {
	var texts []string
	for _, inject := range injects {
		source := inject.From
		if inject.Value != nil {
			source = inject.Value.String()
		}
		texts = append(texts, fmt.Sprintf("%s as the %s name %s", source, inject.In, inject.Name))
	}
	return texts
}
