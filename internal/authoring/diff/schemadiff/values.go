package schemadiff

import (
	"maps"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// valueSet holds values by their fingerprints. It is nil where the values are not known.
type valueSet map[string]*jsontree.Value

func newValueSet(values []*jsontree.Value) valueSet {
	set := make(valueSet, len(values))
	for _, value := range values {
		set[schema.Fingerprint(value)] = value
	}
	return set
}

// without returns the values that are not among the others, in a fixed order.
func (s valueSet) without(others valueSet) []*jsontree.Value {
	var rest []*jsontree.Value
	for _, fingerprint := range slices.Sorted(maps.Keys(s)) {
		if others[fingerprint] == nil {
			rest = append(rest, s[fingerprint])
		}
	}
	return rest
}

func (s valueSet) overlaps(other valueSet) bool {
	if len(other) < len(s) {
		return other.overlaps(s)
	}
	for fingerprint := range s {
		if other[fingerprint] != nil {
			return true
		}
	}
	return false
}

// listedValues returns the values of a schema's own const, or else of its enum, or nil.
func listedValues(node *jsontree.Value) []*jsontree.Value {
	if only := node.Get("const"); only != nil {
		return []*jsontree.Value{only}
	}
	return node.Get("enum").Elements()
}

// values returns every value that a schema takes, and perhaps more. It is nil if the schema does not list them.
func (d *document) values(node *jsontree.Value) valueSet {
	if node == nil || d.isOpaque {
		return nil
	}
	if known, ok := d.knownValues[node]; ok {
		return known
	}
	d.knownValues[node] = nil // This is the answer within a cycle.
	d.knownValues[node] = d.findValues(node)
	return d.knownValues[node]
}

func (d *document) findValues(node *jsontree.Value) valueSet {
	if listed := listedValues(node); listed != nil {
		return newValueSet(listed)
	}

	possible := d.kinds(node)
	if possible&^(nulls|booleans) == 0 {
		all := []*jsontree.Value{jsontree.NewNull(), jsontree.NewBool(false), jsontree.NewBool(true)}
		return newValueSet(slices.DeleteFunc(all, func(value *jsontree.Value) bool {
			return possible&kindOf(value) == 0
		}))
	}

	for _, part := range d.parts(node) {
		if values := d.values(part); values != nil {
			return values
		}
	}
	for _, forms := range formLists(node) {
		if values := d.valuesOfForms(forms); values != nil {
			return values
		}
	}
	return nil
}

func (d *document) valuesOfForms(forms []*jsontree.Value) valueSet {
	all := valueSet{}
	for _, form := range forms {
		values := d.values(form)
		if values == nil {
			return nil
		}
		maps.Copy(all, values)
	}
	return all
}
