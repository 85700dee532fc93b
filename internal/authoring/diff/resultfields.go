package diff

import (
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// compareResultFields lists the fields that the model stops or starts seeing. A result with no list of fields passes
// the whole reply on. The new version is trusted about the shape and size of what only it lists.
func (d *operationDiff) compareResultFields(at finding.Pair) {
	switch {
	case d.old.Fields == nil && d.next.Fields == nil:
	case d.old.Fields == nil:
		d.add(at, breaks, "result fields outside the new allowlist are gone")
	case d.next.Fields == nil:
		d.add(at, widens|breaks.If(mayRefuseField(d.next.resultShape(), nil)),
			"the allowlist of result fields is gone, so the whole reply is passed on")
	default:
		d.compareAllowlists(at)
	}
}

// compareAllowlists also sees to a field that select newly chooses, or no longer does.
func (d *operationDiff) compareAllowlists(at finding.Pair) {
	if selectAt := d.written.Child("result", "select"); !at.Differs() && selectAt.HasBoth() {
		at = firstEdited(selectAt, d.written.Child("input_schema", "properties", selectAt.Next.Str()))
	} else if !at.Differs() {
		at = selectAt
	}
	old := newAllowlist(d.old)
	next := newAllowlist(d.next)

	for _, field := range old.fields {
		switch {
		case next.shows(field):
		case next.covers(field.place):
			d.add(at, breaks, "the result field %s must now be asked for in the argument %s",
				field.place, d.next.Operation.Result.Select)
		default:
			d.add(at, breaks, "the result field %s is gone", field.place)
		}
	}

	shape := d.next.resultShape()
	for _, field := range next.fields {
		switch {
		case old.shows(field):
		case old.covers(field.place):
			d.add(at, widens, "the result field %s no longer has to be asked for as before", field.place)
		case mayRefuseField(shape, field.place):
			d.add(at, both, "the result field %s is new, and result.schema may refuse it", field.place)
		default:
			d.add(at, widens, "the result field %s is new", field.place)
		}
	}
}

// compareSelects leaves to compareAllowlists what an edit does to the fields. A call that names none gets those of
// the argument's default.
func (d *operationDiff) compareSelects(at finding.Pair) {
	d.addEdit(at, breaks.If(at.Next != nil)|widens.If(at.Old != nil))

	argument := d.next.Operation.Result.Select
	before := d.old.Keyword(argument, "default").Strings()
	if lost := finding.Without(before, d.next.Defaults.Get(argument).Strings()); len(lost) > 0 {
		property := d.written.Child("input_schema", "properties", argument)
		isSentAsBefore := finding.Identical(d.old.Defaults.Get(argument), d.next.Defaults.Get(argument))
		if place := property.Child("default"); place.Differs() || !isSentAsBefore {
			d.add(firstEdited(place, property), breaks, "a call that leaves out %s no longer gets the result field %s",
				argument, lost[0])
		}
	}
}

// resultShape returns what result.schema says of the reply, which a lookup has wrapped.
func (s side) resultShape() schemadiff.Shape {
	if s.Output == nil {
		return schemadiff.NewShape(nil)
	}
	shape := schemadiff.NewShape(s.Output.Source)
	if s.Operation.Result.Lookup {
		return shape.Member(lookupItem)
	}
	return shape
}

// lookupItem is the member of a lookup's result that holds the reply.
const lookupItem = "item"

// mayRefuseField reports whether a shape may have no room for a field, as an object on the way to it or within it
// takes only the members that it lists.
func mayRefuseField(shape schemadiff.Shape, field jsontree.Pointer) bool {
	for _, token := range field {
		names, isClosed := shape.Names()
		_, isIndex := jsontree.Index(token)
		switch {
		case token == contract.OnlyScalar:
			return false
		case token == contract.EveryElement || isIndex:
			shape = shape.Element()
		case token == contract.EveryMember:
			return shape.MayRefuseMembers()
		case isClosed && !slices.Contains(names, token):
			return true
		default:
			shape = shape.Member(token)
		}
	}
	return shape.MayRefuseMembers()
}

// hides reports whether result.fields drops all that is at a place of the result.
func (s side) hides(place jsontree.Pointer) bool {
	if s.Operation.Result.Lookup {
		if place[0] != lookupItem {
			return false
		}
		place = place[1:]
	}
	mayReach := func(field jsontree.Pointer) bool {
		for i := range min(len(field), len(place)) {
			if field[i] == contract.OnlyScalar {
				return false
			}
			if !slices.Contains(tokensCovering(field[i]), place[i]) && !slices.Contains(tokensCovering(place[i]), field[i]) {
				return false
			}
		}
		return true
	}
	return s.Fields != nil && !slices.ContainsFunc(s.Fields, mayReach)
}
