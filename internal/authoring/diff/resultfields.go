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
	// Only with a list can a reply that has a message, and null for its records, count as an answer.
	next := &d.next.Operation.Result
	ofNullRecords := both.If(next.Error != nil && next.Records != nil)

	switch {
	case d.old.Fields == nil && d.next.Fields == nil:
	case d.old.Fields == nil:
		d.add(at, breaks|ofNullRecords, "result fields outside the new allowlist are gone")
	case d.next.Fields == nil:
		d.add(at, widens|ofNullRecords|breaks.If(d.next.resultShape().MayRefuseMembers()),
			"the allowlist of result fields is gone, so the whole reply is passed on")
	default:
		d.compareAllowlists(at)
	}
}

// compareAllowlists also sees to a field that select newly chooses, or no longer does.
func (d *operationDiff) compareAllowlists(at finding.Pair) {
	chooser := d.written.Child("input_schema", "properties", d.next.Operation.Result.Select)
	at = firstEdited(at, d.written.Child("result", "select"), chooser, at)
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
		if old.shows(field) {
			continue
		}
		news := "is new"
		if old.covers(field.place) {
			news = "no longer has to be asked for"
		}
		if mayRefuseField(shape, field.place) {
			d.add(at, both, "the result field %s %s, and result.schema may refuse it", field.place, news)
		} else {
			d.add(at, widens, "the result field %s %s", field.place, news)
		}
	}
}

// compareSelects leaves to compareAllowlists what an edit does to the fields. A call that names none gets those of
// the argument's default.
func (d *operationDiff) compareSelects(at finding.Pair) {
	// Only with select does a lookup take a record that has none of the fields.
	d.addEdit(at, breaks.If(at.Next != nil)|widens.If(at.Old != nil)|both.If(d.next.Operation.Result.Lookup))
	if !at.HasBoth() {
		return
	}

	argument := d.next.Operation.Result.Select
	property := d.written.Child("input_schema", "properties", argument)
	place := firstEdited(property.Child("default"), property)
	old := d.old.choicesByDefault(argument)
	next := d.next.choicesByDefault(argument)
	for _, name := range finding.Without(old, next) {
		d.add(place, breaks, "a call that leaves out %s no longer gets the result field %s", argument, name)
	}
	if len(finding.Without(next, old)) > 0 && d.next.resultShape().MayRefuseMembers() {
		d.add(place, breaks, "a call that leaves out %s gets more fields, and result.schema may refuse them", argument)
	}
}

// choicesByDefault returns what a call that leaves out the argument of result.select asks for.
func (s side) choicesByDefault(argument string) []string {
	if s.Requires(argument) {
		return s.Keyword(argument, "default").Strings()
	}
	return s.Defaults.Get(argument).Strings()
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
			coversField := slices.Contains(tokensCovering(field[i]), place[i])
			coversPlace := slices.Contains(tokensCovering(place[i]), field[i])
			if !coversField && !coversPlace {
				return false
			}
		}
		return true
	}
	return s.Fields != nil && !slices.ContainsFunc(s.Fields, mayReach)
}
