package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// move is the comparison of two schemas that stand for each other but not at the same place, as when a
// definition is renamed. Their differences have no place in both versions, so they are reported at the edit
// that brought the two together.
type move struct {
	at finding.Pair
	// seen ends cycles of references.
	seen        map[visitKey]bool
	hasFindings bool
}

// compareMoved compares two schemas that an edit has made stand for each other. If they do not differ, the edit is
// reported with the given text, unless that is "".
func (c *comparison) compareMoved(edit, schemas visit, text string) {
	if edit.move != nil {
		c.compare(schemas)
		return
	}

	schemas.move = &move{at: edit.Pair, seen: map[visitKey]bool{}}
	c.compare(schemas)
	if schemas.move.hasFindings {
		return
	}
	for key := range schemas.move.seen {
		c.isSame[key] = true
	}
	if text != "" {
		c.report(edit, finding.Neither, "%s, to the same effect", text)
	}
}

// mayEnter reports whether a visit is to be made. Only within a move can one be needless, or one too many.
func (c *comparison) mayEnter(v visit) bool {
	if v.move == nil {
		return true
	}
	if v.move.seen[v.key()] || c.isSame[v.key()] {
		return false
	}
	if c.stepsLeft <= 0 {
		c.record(v, finding.Both, c.rootName, ": too much has moved for the change to be judged")
		return false
	}
	c.stepsLeft--
	v.move.seen[v.key()] = true
	return true
}

// compareReshaped compares the checks of two schemas if only one has them behind a $ref or within a list of
// forms, and reports whether that is so. Keyword by keyword, such an edit would always seem to do both.
func (c *comparison) compareReshaped(v visit) bool {
	if v.isRoot || v.isOpaque || takesAnything(v.Old) || takesAnything(v.Next) {
		return false
	}
	old := c.old.checks(v.Old)
	next := c.next.checks(v.Next)

	reshaped := finding.Pair{Old: old, Next: next}
	switch {
	case isWrappedIn("$ref", old, next):
		reshaped.Old = c.old.target(old)
	case isWrappedIn("$ref", next, old):
		reshaped.Next = c.next.target(next)
	default:
		keyword := wrappingList(old, next)
		if keyword == "" {
			return false
		}
		reshaped.Old = asList(keyword, old)
		reshaped.Next = asList(keyword, next)
	}

	schemas := v.at(reshaped)
	if c.mayFill(v.Pair) {
		c.report(v, finding.Both, ": its schema is rearranged, which can change the defaults that are sent")
	}
	c.compareMoved(v, schemas, ": its schema is rearranged")
	return true
}

// isWrappedIn reports whether a keyword is all that a schema checks, and the other schema lacks it.
func isWrappedIn(keyword string, node, other *jsontree.Value) bool {
	return checksOnly(node, keyword) && other.Get(keyword) == nil
}

// wrappingList returns the keyword of the list of forms in which only one of two schemas is wrapped, or "".
func wrappingList(old, next *jsontree.Value) string {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if isWrappedIn(keyword, old, next) || isWrappedIn(keyword, next, old) {
			return keyword
		}
	}
	return ""
}

// asList returns a schema as a list of forms under a keyword, with itself as the only form if it has no such list.
func asList(keyword string, node *jsontree.Value) *jsontree.Value {
	if node.Get(keyword) != nil {
		return node
	}
	return jsontree.NewObject().Add(keyword, jsontree.NewArray(node))
}
