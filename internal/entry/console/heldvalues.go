package console

import (
	"regexp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
	"toolgate/internal/call/approval"
)

// The model chose these values, and may have chosen them to mislead. So each is shown whole and as JSON, where a
// string's ends, its type and its line breaks can all be seen.

// heldValues is all that a held call would send.
type heldValues struct {
	Arguments []heldValue
	Injected  []heldValue
	// HasEscapes is whether any character had to be made visible.
	HasEscapes bool
}

type heldValue struct {
	Name string
	// In is the part of the request that an injected value goes to, and "" for an argument.
	In string
	// Pieces is the value's JSON, cut at both ends of each string. The page isolates each, so that right-to-left
	// script cannot change the order of its neighbours.
	Pieces []string
}

var (
	plainName  = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	jsonPieces = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^"]+`)
)

func newHeldValues(content *approval.Content) heldValues {
	var values heldValues
	for name, value := range content.Arguments.Members() {
		values.Arguments = append(values.Arguments, values.show(name, value))
	}
	for _, injected := range content.Injected {
		shown := values.show(injected.Name, injected.Value)
		shown.In = string(injected.In)
		values.Injected = append(values.Injected, shown)
	}
	return values
}

func (v *heldValues) show(name string, value *jsontree.Value) heldValue {
	if !plainName.MatchString(name) {
		name = v.escape(jsontree.NewString(name).String())
	}
	return heldValue{Name: name, Pieces: jsonPieces.FindAllString(v.escape(indented(value.String())), -1)}
}

func (v *heldValues) escape(json string) string {
	escaped := printable.Unmistakable(json)
	if escaped != json {
		v.HasEscapes = true
	}
	return escaped
}
