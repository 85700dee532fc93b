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
	// JSON is drawn from left to right, whatever its script, so that nothing in it can change places.
	JSON string
	// HasRightToLeft is whether to show it once more, as the readers of its script would.
	HasRightToLeft bool
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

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
	json := v.escape(indented(value.String()))
	return heldValue{Name: name, JSON: json, HasRightToLeft: printable.InSentOrder(json) != json}
}

func (v *heldValues) escape(json string) string {
	escaped := printable.Unmistakable(json)
	if escaped != json {
		v.HasEscapes = true
	}
	return escaped
}
