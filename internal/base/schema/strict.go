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
	// lenient takes it, even against an enum that has no value of its type. It is what strict becomes under
	// a not, so that the not refuses the value.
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

// FitsStrictly reports whether all values fit the schema, and none of them only because a keyword does not apply
// to its type. That holds at any depth. The values share one budget, and none fits once that is exhausted.
func (s *Schema) FitsStrictly(values []*jsontree.Value) bool {
	all := jsontree.NewArray(values...)
	if _, found := findOversizeNumber(all); found {
		return false
	}

	work := newValidation(all)
	for _, r := range []reading{standard, strict} {
		work.reading = r
		for _, value := range values {
			if !work.fits(s.root, value) || work.exhausted {
				return false
			}
		}
	}
	return true
}

// fitsNegated is fits for the schema of a not.
func (v *validation) fitsNegated(n *node, value *jsontree.Value) bool {
	v.reading = v.reading.negated()
	verdict := v.fits(n, value)
	v.reading = v.reading.negated()
	return verdict
}

// escapesKeywords reports whether the value must fail because none of the node's keywords is for its type.
func (c *check) escapesKeywords() bool {
	meant := c.node.meantFor
	return c.reading == strict && meant != nil && !slices.Contains(meant, c.value.Kind)
}

// meantFor returns the kinds of value for which a schema has keywords of their own.
func meantFor(s *jsonschema.Schema) []jsontree.Kind {
	var kinds []jsontree.Kind
	add := func(kind jsontree.Kind, has ...bool) {
		if slices.Contains(has, true) {
			kinds = append(kinds, kind)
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
	return kinds
}
