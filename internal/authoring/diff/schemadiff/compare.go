package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// compare reports the differences between two schemas. One that is absent or true is one with no keywords.
func (c *comparison) compare(v visit) {
	if !c.mayEnter(v) {
		return
	}
	// What the unevaluated keywords refuse depends on every other keyword that applies to the same value.
	for _, node := range []*jsontree.Value{v.Old, v.Next} {
		if c.isOpaque || hasAny(node, "unevaluatedProperties", "unevaluatedItems") {
			v.isOpaque = true
		}
	}

	if v.Old.IsFalse() || v.Next.IsFalse() {
		c.compareWithFalse(v)
		return
	}
	c.compareSpelling(v, "schema")

	isReshaped := c.compareReshaped(v)
	for _, keyword := range v.Members() {
		switch {
		case !isCheck(keyword.Name()):
			c.compareAnnotation(v.at(keyword))
		case !isReshaped:
			c.compareCheck(c.forKeyword(v, keyword.Name()), keyword)
		}
	}
}

func (c *comparison) compareWithFalse(v visit) {
	switch {
	case !v.Differs():
	case v.Next.IsFalse():
		c.report(v, narrows|finding.Both.If(v.isOpaque), ": no value is allowed any more")
	default:
		c.report(v, widens|finding.Both.If(v.isOpaque), ": values are now allowed, where none was")
	}
}

// compareSpelling reports what differs between two objects, and would not show in any of their members.
func (c *comparison) compareSpelling(v visit, name string) {
	if v.IsReordered() {
		c.report(v, finding.Neither, ": the keys of %s are reordered", name)
	}
	if len(v.Old.Names())+len(v.Next.Names()) == 0 && v.Differs() {
		c.report(v, finding.Neither, ": %s", finding.Edit(name, v.Old, v.Next))
	}
}

// compareAnnotation compares a keyword that refuses no value.
func (c *comparison) compareAnnotation(v visit) {
	keyword := v.Name()
	switch {
	case keyword == "$defs" || keyword == "definitions":
		c.compareDefinitions(v)
	case !v.Differs():
	case isWording(keyword):
		c.reportEdit(v, finding.Neither)
	case c.isOpaque:
		c.reportEdit(v, finding.Both)
	case keyword == "default":
		c.reportEdit(v, v.ofDefault)
	default:
		c.reportEdit(v, finding.Neither)
	}
}

// forKeyword returns the visit in which to judge a keyword. That cannot narrow a schema which took no value of
// the kinds that it checks, nor widen one which takes none now.
func (c *comparison) forKeyword(v visit, keyword string) visit {
	if v.isOpaque {
		return v
	}
	if c.old.kindsIn(v, v.Old)&kindsCheckedBy[keyword] == 0 {
		v.polarity.ifNarrowed = finding.Neither
	}
	if c.next.kindsIn(v, v.Next)&kindsCheckedBy[keyword] == 0 {
		v.polarity.ifWidened = finding.Neither
	}
	return v
}

// kindsIn is kinds for one of a visit's schemas. The arguments as a whole are always an object.
func (d *document) kindsIn(v visit, node *jsontree.Value) kinds {
	if v.isRootValue {
		return d.kinds(node) & objects
	}
	return d.kinds(node)
}

// compareCheck compares a keyword that can refuse a value. v holds the two schemas that it belongs to.
func (c *comparison) compareCheck(v visit, keyword finding.Pair) {
	switch keyword.Name() {
	case "$ref":
		c.compareReferences(v, keyword)
	case "properties":
		c.compareProperties(v, keyword)
	case "additionalProperties":
		c.compareAdditional(v, keyword)
	case "required":
		c.compareRequired(v, keyword)
	case "allOf", "anyOf", "oneOf":
		c.compareForms(v, keyword)
	case "patternProperties", "dependentSchemas", "dependencies":
		c.compareNamedSchemas(v, keyword)
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "unevaluatedProperties", "propertyNames",
		"contains", "not", "if", "then", "else":
		c.compareSubschemas(v, keyword)
	default:
		c.comparePlainCheck(v, keyword)
	}
}

// ofPresence returns the effect of a keyword or a schema that only one version has, and that can only refuse.
func (c *comparison) ofPresence(v visit, pair finding.Pair) finding.Effect {
	if v.isOpaque || c.mayFill(pair) {
		return finding.Both
	}
	return narrows.If(pair.Next != nil) | widens.If(pair.Old != nil)
}
