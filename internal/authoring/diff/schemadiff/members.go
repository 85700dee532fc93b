package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// room says what an object's schema does with a member that its properties do not list.
type room int

const (
	// refused is for a member that no value has.
	refused room = iota
	// unchecked is for a member that may have any value.
	unchecked
	// unknown is for a member that a pattern or another schema may apply to.
	unknown
)

func (c *comparison) compareProperties(v visit, keyword finding.Pair) {
	c.compareSpelling(v.at(keyword), "properties")

	for _, property := range keyword.Members() {
		member := v.member(property)
		switch {
		case property.Old == nil:
			c.reportNewMember(member, c.roomFor(member, v, c.old, v.Old))
		case property.Next == nil:
			c.reportLostMember(member, c.roomFor(member, v, c.next, v.Next))
		default:
			member.ofDefault = c.ofDefault(v, property.Name())
			c.compare(member)
		}
	}
}

// roomFor says what one of an object's two schemas, which does not list a member, does with it.
func (c *comparison) roomFor(member, object visit, d *document, node *jsontree.Value) room {
	// In an opaque document a reference may lead back to the root, which is not closed there.
	hasReferences := c.old.hasReferences || c.next.hasReferences
	mayBeReferredTo := c.isOpaque && hasReferences
	hasClosedRoot := object.isRootValue && !contract.TakesUnlisted(d.root) && !mayBeReferredTo
	isHidden := d.hides != nil && member.valuePlace != nil && d.hides(member.valuePlace)

	switch {
	case hasClosedRoot && !d.declares(member.Name()):
		return refused
	case object.isOpaque:
		return unknown
	case isHidden || isClosed(node):
		return refused
	case node.Get("patternProperties") == nil && takesAnything(node.Get("additionalProperties")):
		return unchecked
	default:
		return unknown
	}
}

// declares reports whether the root of an input schema lists an argument.
func (d *document) declares(argument string) bool {
	_, isDeclared := d.input.Param(argument)
	return isDeclared
}

// reportNewMember counts a new argument as widening even if it was let through before, as the model now learns of it.
func (c *comparison) reportNewMember(member visit, before room) {
	switch {
	case before == refused:
		c.report(member, widens, " is new")
	case before == unchecked && takesAnything(member.Next):
		c.report(member, widens.If(c.isInput), " is new")
	default:
		effect := narrows | widens.If(c.isInput || before == unknown)
		c.report(member, effect, " is new in an open object, so a value that passed under this name may be refused"+
			" (an object with additionalProperties: false can grow freely)")
	}
}

// reportLostMember counts a lost argument as narrowing even if it is still let through, as the model no longer
// learns of it.
func (c *comparison) reportLostMember(member visit, after room) {
	switch {
	case after == refused:
		c.report(member, narrows, " is gone")
	case after == unchecked && takesAnything(member.Old):
		c.report(member, narrows.If(c.isInput), " is gone")
	default:
		effect := widens | narrows.If(c.isInput || after == unknown)
		c.report(member, effect, " is gone from an open object, so other values may pass under this name")
	}
}

// compareAdditional compares additionalProperties, whose absence closes the root of an input schema.
func (c *comparison) compareAdditional(v visit, keyword finding.Pair) {
	edit := v.at(keyword)
	if v.isOpaque && !keyword.HasBoth() {
		c.reportEdit(edit, finding.Both)
		return
	}

	wasOpen := !keyword.Old.IsFalse()
	isOpen := !keyword.Next.IsFalse()
	subject := "unlisted members of " + v.path + v.note
	if v.isRoot {
		wasOpen = contract.TakesUnlisted(v.Old)
		isOpen = contract.TakesUnlisted(v.Next)
		subject = "unlisted arguments"
	} else if v.path == "" {
		subject = "unlisted members of " + c.rootName + v.note
	}

	switch {
	case wasOpen && isOpen:
		c.compare(v.within(keyword, ".*"))
	case wasOpen:
		c.record(edit, narrows, subject, " are now refused")
	case isOpen:
		c.record(edit, widens, subject, " are now passed on")
	case keyword.Differs():
		c.reportEdit(edit, finding.Neither)
	}
}

func (c *comparison) compareRequired(v visit, keyword finding.Pair) {
	added := finding.Without(keyword.Next.Strings(), keyword.Old.Strings())
	dropped := finding.Without(keyword.Old.Strings(), keyword.Next.Strings())
	if len(added)+len(dropped) == 0 && keyword.Differs() {
		c.reportEdit(v.at(keyword), finding.Neither)
	}

	for _, name := range added {
		c.reportRequired(v.within(keyword, "."+name), c.ofRequiring(v, name), " is newly required")
	}
	for _, name := range dropped {
		c.reportRequired(v.within(keyword, "."+name), c.ofNotRequiring(v, name), " is no longer required")
	}
}

// reportRequired makes the member's name a part of the text, as all members share the place of the list.
func (c *comparison) reportRequired(member visit, local finding.Effect, text string) {
	c.record(member, local, c.memberName, " "+member.path+member.note+text)
}
