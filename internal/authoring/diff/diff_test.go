package diff_test

import (
	"strings"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contracttest"
)

// takes returns a closed input schema with these properties.
func takes(properties string) string {
	return "input_schema: {type: object, additionalProperties: false, properties: {" + properties + "}}, "
}

func TestDiff(t *testing.T) {
	for _, row := range [][3]string{
		{takes("a: {type: integer}"), takes("a: {type: number}"), "changes"},
		{takes("a: {type: number}"), takes("a: {type: integer}"), "breaks"},
		{takes("a: {}"), takes("b: {}"), "breaks widens"},
		{takes("a: {}"), "input_schema: {type: object, required: [a], properties: {a: {}}}", "breaks"},
		{takes("a: {items: {enum: [x, y]}}"), takes("a: {items: {enum: [x]}}"), "breaks"},
		{"result: {fields: [/a, /b]}", "result: {fields: [/a]}", "breaks"},
		{"result: {fields: [/a/b]}", "result: {fields: [/a]}", "widens"},
		{"roles: [a, b]", "roles: [a]", "breaks"},
		{"roles: [a]", "", "widens"},
		{"", "method: POST", "breaks widens changes"},
		{"", "id: other, method: POST", "breaks widens"},
		{"", "base_url: 'https://other.example'", "widens changes"},
		{"inject: [{from: tenant, in: query, name: t}]", "", "widens"},
		{"", "version: '2'", ""},
	} {
		var kinds []string
		changes := diff.Documents(contracttest.Document(t, row[0]), contracttest.Document(t, row[1]))
		for _, change := range changes {
			kinds = append(kinds, string(change.Kind))
		}
		if strings.Join(kinds, " ") != row[2] {
			t.Errorf("%s: got %v", row, changes)
		}
	}
}
