package openapi

import "toolgate/internal/base/jsontree"

// node is a part of a spec, or of the document that is made from it. A spec may hold anything
// anywhere, so it is never decoded into structs. A nil node stands for a part that is absent and can
// be read like any other, which is why chains of Get need no checks.
type node = jsontree.Value

// scalarText reads a field that should be a string, but that YAML turns into a number or a boolean
// when it is not quoted. It returns "" for anything else.
func scalarText(v *node) string {
	if !v.IsScalar() {
		return ""
	}
	return v.Text
}

// addString appends a member whose key the object is known not to have.
func addString(object *node, key, text string) {
	object.Add(key, jsontree.NewString(text))
}

// schemaOfType returns a new schema that takes every value of one JSON type.
func schemaOfType(name string) *node {
	return jsontree.NewObject().Add("type", jsontree.NewString(name))
}
