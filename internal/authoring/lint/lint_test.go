package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/contracttest"
)

// takes returns a closed input schema with these properties.
func takes(properties string) string {
	return "input_schema: {type: object, additionalProperties: false, properties: {" + properties + "}}, "
}

func TestFaults(t *testing.T) {
	const tenant = "inject: [{from: tenant, in: query, name: tenant_id}]"
	for _, row := range [][2]string{
		{"colour: red", `/operations/0/colour: unknown field "colour"`},
		{"service: Case", "/service: "},
		{"base_url: 'https://u:p@h.example'", "/base_url: must not hold a user name"},
		{"auth: {type: bearer, secret: 'sk live 123'}", "/auth/secret: must be a secret's name"},
		{"auth: {type: oauth2, secret: s}", "/auth/token_url: is required"},
		{"timeout_ms: 25001", "/timeout_ms: "},
		{"method: DELETE, effect: read_only", "cannot be read_only"},
		{"path: '/x/{id}', " + takes("id: {}"), "no required argument"},
		{"path: /a/../b", ". or .. segment"},
		{"audit: [id]", "not among the properties"},
		{takes("Tenant-Id: {}") + tenant, "lands on an injected value"},
		{takes("f: {}") + "params: {f: {name: 'tenant_id[0]'}}, " + tenant, "lands on an injected value"},
		{takes("key: {}") + "auth: {type: query, name: KEY, secret: s}", "lands on the credential"},
		{takes("v: {}") + "path: '/x?v=2'", "lands on the fixed query"},
		{takes("h: {}") + "params: {h: {in: header, name: X-HTTP-Method-Override}}", "only the gateway sets"},
		{takes("a: {$ref: 'file:///etc/hosts'}"), "only local references"},
		{takes("a: {pattern: '(?=x)'}"), "look-ahead"},
		{takes("a: {type: integer, default: x}"), "the default breaks its own schema"},
		{takes("a: {type: object, x-mcp-header: A}"), "x-mcp-header"},
		{takes("a: {description: " + strings.Repeat("x", 128<<10) + "}"), "over the limit of 128 KiB"},
		{"result: {fields: [id]}", "not a JSON Pointer"},
		{"result: {max_records: 1}", "needs records"},
		{takes("f: {items: {enum: [a]}}") + "result: {select: f, fields: [/b]}", "none of result.fields ends in it"},
	} {
		if doc, report := lint.Parse(contracttest.Source(t, row[0])); doc != nil || !strings.Contains(fmt.Sprint(report.Faults), row[1]) {
			t.Errorf("%.100s: got %v", row[0], report.Faults)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, row := range [][2]string{
		{takes(`a: {type: string, pattern: '^(?:a|\\p)\d\u0041$'}, nullable: {}`), ""},
		{"input_schema: {type: object, properties: {}}", "add additionalProperties: false"},
		{"input_schema: {type: array}", "cannot be mapped"},
		{"input_schema: {type: object, additionalProperties: false}", "a root without properties"},
		{"input_schema: {type: object, properties: {}, oneOf: [{}]}", "oneOf at the root"},
		{takes("'page[limit]': {}"), "refuse this name"},
		{takes("a: {type: [array, 'null']}"), "an array without items"},
		{takes("a: {nullable: true}"), "refuse nullable"},
		{takes("a: {enum: [1, a, 1.0]}"), "a repeated value"},
		{takes(`a: {pattern: '\p{Lu}'}`), "a pattern with"},
		{takes("a: {}, b: {$ref: '#/properties/a'}"), "refuse $ref"},
		{takes("a: true"), "true or false as a top-level"},
		{"result: {schema: {type: object, properties: {a: true}}}", "true or false as a top-level"},
		{`result: {schema: {type: object, properties: {a: {pattern: 'a\_b'}}}}`, "a pattern with"},
		{"result: {schema: {type: object, properties: {a: {format: email}}}}", "a result that breaks format"},
		{"result: {lookup: true, schema: {type: object, required: [id]}}", "every miss would be"},
		{"result: {lookup: true, schema: {type: object, required: [found, item]}}", ""},
		{takes("tenantId: {}"), "looks like identity"},
		{takes("api_key: {}"), "looks like a credential"},
		{takes("offset: {}"), "has no result.page"},
		{"method: POST, effect: read_only", "only searches"},
	} {
		doc, report := lint.Parse(contracttest.Source(t, row[0]))
		if doc == nil || !strings.Contains(fmt.Sprint(report.Warnings), row[1]) || row[1] == "" && report.Warnings != nil {
			t.Errorf("%s: got %v %v", row[0], report.Faults, report.Warnings)
		}
	}
}

func TestPortablePattern(t *testing.T) {
	for want, patterns := range map[bool]string{
		true:  `^\d{3}-\d{2,}$ [\w.\-]+? [a-z0-9-_] [-\w] [^\s-] (?:a|\.)*\/\b [\u4e00-\u9fff]漢\x41 [{}()]\{\]`,
		false: `a\_b a\-b [\:] \@ [\w-x] a{ a} a] a{,3} []a] [[:alpha:]] \pL \Aa\z (?i)a (?P<n>a) \x{41} ^* \101 (?=a) (`,
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			if lint.PortablePattern(pattern) != want {
				t.Errorf("%s: want %t", pattern, want)
			}
		}
	}
}
