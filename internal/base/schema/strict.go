package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolgate/internal/base/jsontree"
)

// JSON Schema passes over a keyword that does not apply to a value's type, so {maximum: 100} takes "5000". An
// upstream may well read that as a number. A schema that guards a value must therefore also be read strictly.

// reading says what a schema makes of a value that its keywords do not apply to.
type reading byte

const (
	// standard is JSON Schema's own.
	standard reading = iota
	// strict refuses the value.
	strict
	// lenient takes it, whatever the type keyword says, and also against an enum that has no value of its type.
	// It is what strict becomes under a not, so that the not refuses the value.
	lenient
)

func (r reading) negated() reading {
	switch r {
	case strict:
		return lenient
	case lenient:
		return strict
	default:
		return standard
	}
}

// StrictChecker holds the parts of one value against any number of schemas, all within one budget. Once that is
// exhausted, nothing fits. It is not safe for concurrent use.
type StrictChecker struct {
	work *validation
}

// NewStrictChecker returns a checker for the parts of a value.
func NewStrictChecker(whole *jsontree.Value) StrictChecker {
	work := newValidation(whole)
	_, work.exhausted = findOversizeNumber(whole)
	return StrictChecker{work: work}
}

// AllFit reports whether all values fit a schema, and none of them only because a keyword does not apply to its
// type. That holds at any depth.
func (c StrictChecker) AllFit(s *Schema, values []*jsontree.Value) bool {
	for _, r := range []reading{standard, strict} {
		c.work.reading = r
		for _, value := range values {
			if !c.work.fits(s.root, value) || c.work.exhausted {
				return false
			}
		}
	}
	return true
}

// fitsNegated is fits under the opposite reading.
func (v *validation) fitsNegated(n *node, value *jsontree.Value) bool {
	v.reading = v.reading.negated()
	verdict := v.fits(n, value)
	v.reading = v.reading.negated()
	return verdict
}

// escapesKeywords reports whether the reading decides the check, as none of the node's keywords is for the
// value's type.
func (c *check) escapesKeywords() bool {
	meant := c.node.meantFor
	return c.reading != standard && meant != 0 && !meant.has(c.value.Kind.String())
}

// requireInDoubt applies then and else where the readings disagree about the if. A strict one wants both.
func (c *check) requireInDoubt() {
	n := c.node
	fitsThen := n.then == nil || c.fits(n.then, c.value)
	fitsElse := n.otherwise == nil || c.fits(n.otherwise, c.value)

	isMet := fitsThen && fitsElse
	if c.reading == lenient {
		isMet = fitsThen || fitsElse
	}
	if !isMet {
		c.fail("if", "has a type for which the condition cannot be decided")
	}
}

// meantFor returns the types for which a schema has keywords of their own.
func meantFor(s *jsonschema.Schema) typeSet {
	var meant typeSet
	add := func(kind jsontree.Kind, has ...bool) {
		if slices.Contains(has, true) {
			meant |= typeSetOf(kind.String())
		}
	}

	add(jsontree.Number,
		s.Minimum != nil, s.Maximum != nil, s.ExclusiveMinimum != nil, s.ExclusiveMaximum != nil, s.MultipleOf != nil)
	add(jsontree.String, s.MinLength != nil, s.MaxLength != nil, s.Pattern != nil)
	add(jsontree.Array,
		s.MinItems != nil, s.MaxItems != nil, s.UniqueItems, s.PrefixItems != nil, s.Items != nil, s.Items2020 != nil,
		s.Contains != nil, s.UnevaluatedItems != nil)
	add(jsontree.Object,
		s.MinProperties != nil, s.MaxProperties != nil, s.Required != nil, s.Properties != nil,
		s.PatternProperties != nil, s.AdditionalProperties != nil, s.PropertyNames != nil,
		s.DependentRequired != nil, s.DependentSchemas != nil, s.Dependencies != nil, s.UnevaluatedProperties != nil)
	return meant
}
