package schemadiff

import (
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// kinds is a set of kinds of value. Unlike JSON Schema's types, no two of them overlap.
type kinds uint8

const (
	nulls kinds = 1 << iota
	booleans
	integers
	fractions
	texts
	arrays
	objects

	numbers = integers | fractions
	anyKind = nulls | booleans | numbers | texts | arrays | objects
)

var kindsOfType = map[string]kinds{
	"null":    nulls,
	"boolean": booleans,
	"integer": integers,
	"number":  numbers,
	"string":  texts,
	"array":   arrays,
	"object":  objects,
}

// String returns the names of the types that the kinds belong to.
func (k kinds) String() string {
	var names []string
	for _, name := range []string{"array", "boolean", "null", "object", "string"} {
		if k&kindsOfType[name] != 0 {
			names = append(names, name)
		}
	}
	switch {
	case k&fractions != 0:
		names = append(names, "number")
	case k&integers != 0:
		names = append(names, "integer")
	}
	return strings.Join(names, ", ")
}

// kindsOfTypes returns what the value of a type keyword allows. An absent one allows all.
func kindsOfTypes(types *jsontree.Value) kinds {
	if types == nil {
		return anyKind
	}
	var allowed kinds
	for _, name := range types.Strings() {
		allowed |= kindsOfType[name]
	}
	return allowed
}

func kindOf(value *jsontree.Value) kinds {
	number := finding.Number(value)
	switch {
	case number == nil:
		return kindsOfType[value.Kind.String()]
	case number.IsInt():
		return integers
	default:
		return fractions
	}
}

// kinds returns every kind of value that a schema takes, and perhaps more.
func (d *document) kinds(node *jsontree.Value) kinds {
	if node.IsFalse() {
		return 0
	}
	if node == nil || d.isOpaque {
		return anyKind
	}
	if known, ok := d.knownKinds[node]; ok {
		return known
	}
	d.knownKinds[node] = anyKind // This is the answer within a cycle.

	possible := kindsOfTypes(node.Get("type"))
	if listed := listedValues(node); listed != nil {
		var ofValues kinds
		for _, value := range listed {
			ofValues |= kindOf(value)
		}
		possible &= ofValues
	}
	for _, part := range d.parts(node) {
		possible &= d.kinds(part)
	}
	for _, forms := range formLists(node) {
		var ofForms kinds
		for _, form := range forms {
			ofForms |= d.kinds(form)
		}
		possible &= ofForms
	}

	d.knownKinds[node] = possible
	return possible
}

// formLists returns a schema's anyOf and its oneOf, as far as it has them.
func formLists(node *jsontree.Value) [][]*jsontree.Value {
	var lists [][]*jsontree.Value
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if forms := node.Get(keyword).Elements(); len(forms) > 0 {
			lists = append(lists, forms)
		}
	}
	return lists
}
