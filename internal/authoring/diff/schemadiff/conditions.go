package schemadiff

import (
	"maps"
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// This file answers questions about the schema of a rule's or an approval's condition. The gateway reads such a
// schema strictly: a value fails if the keywords do not apply to its type.

// Conditions compares two such schemas, which at must both have. A finding that breaks is one that the condition
// can now fail for. name is what the messages call the condition.
func Conditions(at finding.Pair, name string) []finding.Finding {
	c := newComparison(at, newDocument(at.Old), newDocument(at.Next))
	c.rootName = name
	c.memberName = "in " + name + ", the member"

	// A keyword for a further type lets values of that type pass, which the comparison knows nothing of.
	if !maps.Equal(typesMeantBy(at.Old), typesMeantBy(at.Next)) {
		c.isOpaque = true
	}
	return c.run(setting{polarity: direct})
}

// typesMeantBy returns, by its place, the kinds of value that each schema within root is written for.
func typesMeantBy(root *jsontree.Value) map[string]kinds {
	// Under a not, and so wherever one may refer to, the types of the listed values count too.
	negates := mentions(root, func(word string) bool {
		return word == "not"
	})

	meant := map[string]kinds{}
	schema.Walk(root, func(at jsontree.Pointer, node *jsontree.Value) {
		found := kindsMeantBy(node)
		if negates {
			for _, value := range listedValues(node) {
				found |= kindsOfType[value.Kind.String()]
			}
		}
		if found != 0 {
			meant[at.String()] = found
		}
	})
	return meant
}

// kindsMeantBy returns the kinds of value that have keywords of their own in one schema.
func kindsMeantBy(node *jsontree.Value) kinds {
	var meant kinds
	for _, keyword := range node.Names() {
		if kindsCheckedBy[keyword] != anyKind {
			meant |= kindsCheckedBy[keyword]
		}
	}
	return meant
}

// plainlyNoChecks holds the keywords that nobody would take for a check.
var plainlyNoChecks = []string{
	"$schema", "$id", "$anchor", "$defs", "definitions", "$comment", "title", "description", "examples",
}

// IsIdle reports whether a keyword could pass for a check and is none, as format or a misspelt one.
func IsIdle(keyword string) bool {
	return !isCheck(keyword) && !slices.Contains(plainlyNoChecks, keyword)
}

// RefusesNothing reports whether it is certain that a schema takes every value.
func RefusesNothing(root *jsontree.Value) bool {
	return newDocument(root).refusesNothing(root, maxApplied)
}

// refusesNothing follows combinations to a depth, and a reference one step only, as references may form a cycle.
func (d *document) refusesNothing(node *jsontree.Value, depth int) bool {
	if takesAnything(node) {
		return true
	}
	if depth == 0 || node.IsFalse() {
		return false
	}

	isOpen := func(part *jsontree.Value) bool {
		return d.refusesNothing(part, depth-1)
	}
	return !slices.ContainsFunc(checksOf(node), func(keyword string) bool {
		value := node.Get(keyword)
		switch keyword {
		case "$ref":
			return d.target(node) == nil || !takesAnything(d.target(node))
		case "allOf":
			return slices.ContainsFunc(value.Items, func(part *jsontree.Value) bool { return !isOpen(part) })
		case "anyOf":
			return !slices.ContainsFunc(value.Items, isOpen)
		case "not":
			return !value.IsFalse()
		case "pattern":
			return value.Str() != "" && value.Str() != ".*"
		case "if":
			return hasAny(node, "then", "else")
		case "then", "else":
			return node.Get("if") != nil
		default:
			return true
		}
	})
}

// Suits reports whether any value of the shape has a type that a condition's schema can pass.
func (s Shape) Suits(condition *jsontree.Value) bool {
	passing := newDocument(condition).kinds(condition) &^ nulls
	if meant := kindsMeantBy(condition); meant != 0 {
		passing &= meant
	}
	return s.doc.kinds(s.node)&passing != 0
}

// AlwaysPasses reports whether it is certain that every value of the shape but null passes a condition's schema.
// The values may be known to fit further schemas.
func (s Shape) AlwaysPasses(condition *schema.Schema, known ...*jsontree.Value) bool {
	if values, isListed := s.Values(); isListed {
		values = slices.DeleteFunc(values, (*jsontree.Value).IsNull)
		if schema.NewStrictChecker(jsontree.NewArray(values...)).AllFit(condition, values) {
			return true
		}
	}

	// Only here is it plain that no value fails for its type.
	possible := s.doc.kinds(s.node) &^ nulls
	isOneType := slices.Contains([]kinds{booleans, integers, numbers, texts, arrays, objects}, possible)
	if !isOneType || len(typesMeantBy(condition.Source)) > 1 {
		return false
	}
	return slices.ContainsFunc(slices.Concat(s.appliedTo(possible), known), func(node *jsontree.Value) bool {
		return implies(node, condition.Source)
	})
}

// plainChecks holds keywords that mean the same without the others of their schema.
var plainChecks = []string{
	"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "required",
}

// implies reports whether it is certain that a schema's plainChecks take no value that another schema refuses.
func implies(node, other *jsontree.Value) bool {
	own := jsontree.NewObject()
	for _, keyword := range checksOf(node) {
		if slices.Contains(plainChecks, keyword) {
			own.Add(keyword, node.Get(keyword))
		}
	}
	narrowed := own.Copy()
	for _, keyword := range checksOf(other) {
		narrowed.Set(keyword, other.Get(keyword))
	}

	at := finding.Pair{Old: own, Next: narrowed}
	findings := newComparison(at, newDocument(own), newDocument(narrowed)).run(setting{polarity: direct})
	return !slices.ContainsFunc(findings, func(found finding.Finding) bool {
		return found.Effect.Has(finding.Breaks)
	})
}
