package contract

import "toolgate/internal/base/jsontree"

// The tokens that have a meaning of their own in result.fields, and only there.
const (
	// EveryElement stands for each element of an array.
	EveryElement = "*"
	// EveryMember stands for each member of an object.
	EveryMember = "{*}"
	// OnlyScalar ends a field. It keeps the value before it if that is a string, number, boolean or null.
	// Of an object or array there, only what other fields list is kept.
	OnlyScalar = "{scalar}"
)

// IsFieldToken reports whether a token is one of those that only result.fields may have.
func IsFieldToken(token string) bool {
	return token == EveryElement || token == EveryMember || token == OnlyScalar
}

// SelectedPlace returns the start of a field that ends in the name by which result.select chooses it.
// That is /labels for /labels/{*}, and otherwise mostly the whole field. It is empty if there is no name.
func SelectedPlace(field jsontree.Pointer) jsontree.Pointer {
	if len(field) > 0 && field[len(field)-1] == EveryElement {
		return field // Published contracts rely on /tags/* being kept whatever the call asks for.
	}
	for len(field) > 0 && IsFieldToken(field[len(field)-1]) {
		field = field[:len(field)-1]
	}
	return field
}
