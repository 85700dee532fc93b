package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	list.compareHints(old, next)
	list.compareRoles(old.Roles(), next.Roles())
	list.compareArguments(old.InputSchema(), next.InputSchema())
	list.compareParams(oldOp.Params, nextOp.Params)
	list.compareResultFields(&oldOp.Result, &nextOp.Result)
	list.compareResultLimits(old, next)
	list.compareMaxText(oldOp.Result.MaxText, nextOp.Result.MaxText)
	list.compareResultHeaders(&oldOp.Result, &nextOp.Result)
	list.compareFailsIf(oldOp.Result.FailsIf, nextOp.Result.FailsIf)
	list.comparePages(&oldOp.Result, &nextOp.Result)
	list.compareAudits(old.Audit(), next.Audit())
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

// compareHints counts a write that is no longer destructive as widening, as assistants may stop asking
// their user before they call it.
func (l *changeList) compareHints(old, next *contract.Contract) {
	areWrites := old.Effect() == contract.Write && next.Effect() == contract.Write
	switch {
	case !areWrites:
	case old.Destructive() && !next.Destructive():
		l.add(Widens, "the write is no longer marked destructive")
	case !old.Destructive() && next.Destructive():
		l.add(Changes, "the write is now marked destructive")
	}
}

// compareParams compares what a path value may hold, and how each argument is written.
func (l *changeList) compareParams(old, next map[string]contract.Param) {
	either := map[string]contract.Param{}
	maps.Copy(either, old)
	maps.Copy(either, next)

	for _, argument := range slices.Sorted(maps.Keys(either)) {
		was := old[argument]
		is := next[argument]
		tookSlash := was.Slash || was.EncodeSlash
		takesSlash := is.Slash || is.EncodeSlash

		switch {
		case !tookSlash && takesSlash:
			l.add(Widens, "the argument %s may now hold /", argument)
		case tookSlash && !takesSlash:
			l.add(Breaks, "the argument %s may no longer hold /", argument)
		case was.EncodeSlash && is.Slash:
			l.add(Widens, "a / in the argument %s is no longer encoded, so it can span several segments", argument)
		case was.Slash && is.EncodeSlash:
			l.add(Changes, "a / in the argument %s is now sent as %%2F", argument)
		}
		if was.Style != is.Style {
			l.add(Changes, "the style of the argument %s becomes %s", argument, cmp.Or(is.Style, "the default"))
		}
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
