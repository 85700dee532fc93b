// Package diff says what changes between two versions of a service, and whether each change can
// break a caller or lets someone see or do more. It does no I/O.
//
// Throughout, old is the version that is replaced and next is the one that replaces it. Both have
// passed lint, so their schemas and pointers are known to parse.
package diff

import (
	"bytes"

	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ChangeKind says whom a change concerns.
type ChangeKind string

// The kinds of change.
const (
	// Breaks is a change that can fail a call that worked.
	Breaks ChangeKind = "breaks"
	// Widens is a change that lets someone see or do more.
	Widens ChangeKind = "widens"
	// Changes is any other change.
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

// changeList collects the changes of one operation, or of the service if operation is "".
type changeList struct {
	operation string
	changes   []Change
}

func (l *changeList) add(kind ChangeKind, format string, args ...any) {
	l.changes = append(l.changes, Change{
		Kind:      kind,
		Operation: l.operation,
		Message:   fmt.Sprintf(format, args...),
	})
}

// sameJSON reports whether two parts of a document encode alike.
func sameJSON[T any](a, b T) bool {
	// Both were decoded from JSON, so both encode.
	first, _ := json.Marshal(a, json.Deterministic(true))
	second, _ := json.Marshal(b, json.Deterministic(true))
	return bytes.Equal(first, second)
}

// without returns the elements of list that are not among others, in their order.
func without[T comparable](list, others []T) []T {
	var rest []T
	for _, element := range list {
		if !slices.Contains(others, element) {
			rest = append(rest, element)
		}
	}
	return rest
}
