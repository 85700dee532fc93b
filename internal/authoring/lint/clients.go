package lint

import (
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// ClientWarning starts each warning about a schema that is valid, but that some MCP client refuses.
// Such a client usually drops every tool of the gateway, not only the one at fault.
const ClientWarning = "some clients refuse "

// warnClientsRefuse notes a warning whose text completes ClientWarning.
func (r *Report) warnClientsRefuse(at jsontree.Pointer, what string) {
	r.warn(at, "%s%s", ClientWarning, what)
}

// checkInputForClients looks at an operation's input schema as MCP clients will.
func (r *Report) checkInputForClients(c *contract.Compiled, at jsontree.Pointer) {
	root := c.Input.Source
	if root.Get("type").Str() != "object" {
		r.warn(at, "the root is not type: object, so this operation cannot be mapped to a tool")
		return
	}

	tool := &mcp.Tool{RawInputSchema: json.RawMessage(c.InputSchema())}
	if err := mcp.ValidateParamHeaderAnnotations(tool); err != nil {
		r.fault(at, "%v", err)
	}

	r.checkInputRoot(root, at)
	r.checkBooleanProperties(root, at)
	schema.Walk(root, func(below jsontree.Pointer, node *jsontree.Value) {
		nodeAt := at.Child(below...)
		r.checkPortableKeywords(node, nodeAt)
		r.checkInputKeywords(node, nodeAt)
	})
}

// checkOutputForClients looks at result.schema, against which clients validate each result again.
func (r *Report) checkOutputForClients(root *jsontree.Value, at jsontree.Pointer) {
	r.checkBooleanProperties(root, at)
	schema.Walk(root, func(below jsontree.Pointer, node *jsontree.Value) {
		nodeAt := at.Child(below...)
		r.checkPortableKeywords(node, nodeAt)
		r.checkOutputKeywords(node, nodeAt)
	})
}

// checkInputRoot checks that an input schema is a plain, closed list of arguments.
func (r *Report) checkInputRoot(root *jsontree.Value, at jsontree.Pointer) {
	if root.Get("additionalProperties") == nil {
		r.warn(at, "unlisted arguments are refused, but clients cannot tell: add additionalProperties: false")
	}
	if root.Get("properties") == nil {
		r.warnClientsRefuse(at, "a root without properties: add properties: {}")
	}

	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Get(keyword) != nil {
			r.warnClientsRefuse(at.Child(keyword),
				keyword+" at the root: merge its branches, or nest it under one argument")
		}
	}

	for _, argument := range root.Get("properties").Names() {
		if !PortableName(argument) {
			r.warnClientsRefuse(at.Child("properties", argument),
				"this name: use at most 64 of A-Z, a-z, 0-9, _ and -, and put the name on the wire in params")
		}
	}
}

func (r *Report) checkBooleanProperties(root *jsontree.Value, at jsontree.Pointer) {
	for name, property := range root.Get("properties").Members() {
		if property.Is(jsontree.Bool) {
			r.warnClientsRefuse(at.Child("properties", name),
				"true or false as a top-level property's schema: write {} or leave it out")
		}
	}
}

// checkPortableKeywords applies the rules that hold at every level of both of a tool's schemas.
func (r *Report) checkPortableKeywords(node *jsontree.Value, at jsontree.Pointer) {
	if node.Get("nullable") != nil {
		r.warnClientsRefuse(at.Child("nullable"), `nullable, and the gateway ignores it: add "null" to type instead`)
	}

	pattern := node.Get("pattern")
	if pattern != nil && !PortablePattern(pattern.Str()) {
		r.warnClientsRefuse(at.Child("pattern"),
			`a pattern with \p{...}, flags, a needless \ or other syntax of one dialect: `+
				"simplify it, or say it in the description")
	}

	enum := node.Get("enum").Elements()
	if len(jsontree.Distinct(enum)) < len(enum) {
		r.warnClientsRefuse(at.Child("enum"), "an enum with a repeated value")
	}
}

// checkInputKeywords applies the rules that hold at every level of an input schema.
func (r *Report) checkInputKeywords(node *jsontree.Value, at jsontree.Pointer) {
	isArray := slices.Contains(node.Get("type").Strings(), "array")
	if isArray && node.Get("items") == nil {
		r.warnClientsRefuse(at, "an array without items: add items: {}")
	}
	if node.Get("$ref") != nil {
		r.warnClientsRefuse(at.Child("$ref"), "$ref: write the schema in its place")
	}
}

// checkOutputKeywords applies the rules that hold at every level of result.schema.
func (r *Report) checkOutputKeywords(node *jsontree.Value, at jsontree.Pointer) {
	if node.Get("format") != nil {
		r.warnClientsRefuse(at.Child("format"),
			"a result that breaks format, which the gateway does not check: use a pattern")
	}
}
