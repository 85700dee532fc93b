package openapi

import (
	"slices"

	"toolgate/internal/base/jsontree"
)

// A spec often has one schema for a request and its reply, and marks the members that only the server
// sets as readOnly. A tool must neither offer those nor require them.

// isReadOnly reports whether only the server sets the member that has this schema.
func (s *spec) isReadOnly(schema *node) bool {
	// A broken reference is reported when the schema is written.
	flat, _ := s.flatten(schema)
	return flat.Get("readOnly").IsTrue()
}

// requiredOfClient returns an array of the members that a flat object requires and a client may set.
func (s *spec) requiredOfClient(object *node) *node {
	listed := jsontree.NewStrings(object.Get("required").Strings()...)
	names := s.withoutReadOnly(jsontree.Distinct(listed.Items), object)
	return jsontree.NewArray(names...)
}

// withoutReadOnly removes the names of a flat object's read-only members from a list, in place.
func (s *spec) withoutReadOnly(names []*node, object *node) []*node {
	return slices.DeleteFunc(names, func(name *node) bool {
		return s.isReadOnly(object.Get("properties").Get(name.Text))
	})
}

// dropReadOnlyRequirements keeps a written alternative from requiring a member that is left out of
// its flat object for being read-only.
func (s *spec) dropReadOnlyRequirements(branch, object *node) {
	required := branch.Get("required")
	if required != nil {
		required.Items = s.withoutReadOnly(required.Items, object)
		if len(required.Items) == 0 {
			branch.Delete("required")
		}
	}

	for _, inner := range branch.Get("anyOf").Elements() {
		s.dropReadOnlyRequirements(inner, object)
	}
}
