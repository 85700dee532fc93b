// Package schemadiff compares two JSON Schemas, as the gateway validates by them.
//
// It walks both side by side, and asks two things of each keyword that differs. Can the new keyword refuse a
// value that the old schema took? Then the change narrows. Can the old keyword refuse a value that the new
// schema takes? Then it widens. Where it cannot tell, the answer is yes. What that means for the whole schema
// depends on the way that leads to the keyword, and polarity.go says how.
package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Arguments compares the input schemas of two contracts. at holds them as they are written.
func Arguments(at finding.Pair, old, next *contract.Compiled) []finding.Finding {
	c := newComparison(at, newInput(at.Old, old), newInput(at.Next, next))
	c.rootName = "the arguments"
	c.memberName = "the argument"
	c.isInput = true

	c.compareRootDefaults()
	return c.run(setting{polarity: direct, isRoot: true, isRootValue: true})
}

// Hides reports whether result.fields drops all that is at a place of the result. The place has
// contract.EveryElement for an array's elements.
type Hides func(place jsontree.Pointer) bool

// Results compares two result schemas, which at must both have. To describe a member that a version hides is
// neither to narrow nor to widen that version.
func Results(at finding.Pair, oldHides, nextHides Hides) []finding.Finding {
	c := newComparison(at, newDocument(at.Old), newDocument(at.Next))
	c.rootName = "result.schema"
	c.memberName = "in result.schema, the field"
	c.old.hides = oldHides
	c.next.hides = nextHides
	return c.run(setting{polarity: direct})
}
