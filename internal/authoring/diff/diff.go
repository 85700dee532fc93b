// Package diff says what changes between two versions of a service, and whether each change can
// break a caller or lets someone see or do more. It does no I/O. docs/diff.md has the rules.
//
// The versions are compared as JSON, field by field. Each field has a rule, and fields.go counts one that has
// none as breaking and widening. So a field that is added to the service file cannot go unreported.
//
// Throughout, old is the version that is replaced and next is the one that replaces it. Both have
// passed lint, so their schemas and pointers are known to parse.
package diff

import "github.com/go-json-experiment/json/jsontext"

// ChangeKind says whom a change concerns.
type ChangeKind string

// The kinds of change. An edit that does both, or that cannot be judged, gives a Breaks and then a Widens.
const (
	// Breaks is a change that can fail a call that worked, or take something from its result.
	Breaks ChangeKind = "breaks"
	// Widens is a change that lets someone see or do more, or that sends the upstream something else.
	Widens ChangeKind = "widens"
	// Changes is a change that does neither, such as one of wording.
	Changes ChangeKind = "changes"
)

// Change is one difference between two versions.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Operation is the id of the operation that changes, or "" for what all operations share.
	Operation string `json:"operation"`
	Message   string `json:"message"`
	// Place is a JSON Pointer to what changes: within the operation or, if there is none, within the document.
	Place string `json:"place"`
	// Old and New are the values at Place. Each is nil where its version has none.
	Old jsontext.Value `json:"old,omitzero"`
	New jsontext.Value `json:"new,omitzero"`
}
