package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// compareSubschemas compares a keyword that holds one schema, or one for each position of an array.
func (c *comparison) compareSubschemas(v visit, keyword finding.Pair) {
	name := keyword.Name()
	switch {
	case keyword.Old.Is(jsontree.Array) || keyword.Next.Is(jsontree.Array):
		c.comparePositions(v, keyword)
	case !keyword.HasBoth():
		saysNothing := name == "items" && takesAnything(keyword.Old) && takesAnything(keyword.Next) && !v.isOpaque
		c.reportEdit(v.at(keyword), c.ofPresence(v, keyword).If(!saysNothing))
	case name == "not":
		c.compare(v.inner(keyword).under(name, v.polarity.reversed()))
	case name == "if":
		c.compare(v.inner(keyword).under(name, v.polarity.mixed()))
	case name == "then" || name == "else":
		c.compare(v.inner(keyword))
	case name == "contains":
		c.compareContains(v, keyword)
	case name == "propertyNames":
		c.compare(v.within(keyword, ".(names)"))
	case name == "unevaluatedProperties":
		c.compare(v.within(keyword, ".*"))
	default:
		c.compare(v.element(keyword))
	}
}

// comparePositions compares prefixItems. Its length also decides which elements items applies to.
func (c *comparison) comparePositions(v visit, keyword finding.Pair) {
	old := keyword.Old.Elements()
	next := keyword.Next.Elements()
	if len(old) != len(next) || len(old) == 0 {
		c.reportEdit(v.at(keyword), finding.Both)
	}
	for i := range min(len(old), len(next)) {
		position := keyword.Element(i)
		c.compare(v.within(position, "["+position.Name()+"]"))
	}
}

// compareContains minds that under maxContains an array can be refused as more of its elements fit.
func (c *comparison) compareContains(v visit, keyword finding.Pair) {
	p := v.polarity
	if v.isOpaque || hasAny(v.Old, "maxContains") || hasAny(v.Next, "maxContains") {
		p = p.mixed()
	}
	c.compare(v.element(keyword).under("contains", p))
}

// compareNamedSchemas compares patternProperties, dependentSchemas or the older dependencies.
func (c *comparison) compareNamedSchemas(v visit, keyword finding.Pair) {
	c.compareSpelling(v.at(keyword), keyword.Name())
	arePatterns := keyword.Name() == "patternProperties"

	for _, entry := range keyword.Members() {
		listsNames := entry.Old.Is(jsontree.Array) || entry.Next.Is(jsontree.Array)
		switch {
		case entry.HasBoth() && arePatterns:
			c.compare(v.within(entry, ".*"))
		case entry.HasBoth() && !listsNames:
			c.compare(v.inner(entry))
		case entry.Differs():
			// A pattern also takes members away from additionalProperties.
			hasAdditional := hasAny(v.Old, "additionalProperties") || hasAny(v.Next, "additionalProperties")
			effect := c.ofPresence(v, entry) | finding.Both.If(arePatterns && hasAdditional)
			edit := finding.Edit(entry.Name(), entry.Old, entry.Next)
			c.report(v.at(entry), effect, ": in %s, %s", keyword.Name(), edit)
		}
	}
}
