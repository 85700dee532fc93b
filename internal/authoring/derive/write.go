package derive

import (
	"slices"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
)

// ruleOrder puts the short rules first, where a reader sees them before the long list of fields.
var ruleOrder = []string{"records", "page", "max_text", "fails_if", "error", "headers", "fields"}

// Rules returns the result as a service file has it.
func (c *Contract) Rules() *jsontree.Value {
	// A Result holds nothing that cannot be encoded, and what it gives parses.
	data, _ := json.Marshal(c.Result)
	unordered, _ := jsontree.Parse(data)

	rules := jsontree.NewObject()
	for _, name := range ruleOrder {
		if slices.Contains(unordered.Keys, name) {
			rules.Add(name, unordered.Get(name))
		}
	}
	return rules
}
