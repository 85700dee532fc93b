package contract

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/jsontree"
	"toolgate/internal/schema"
)

// ClientWarning starts each warning about a schema that is valid, but that some client refuses.
// One such tool usually disables every tool there.
const ClientWarning = "some clients refuse "

var (
	portableName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	// dialect matches syntax that JavaScript or Python lacks, and each other escape so as to pass over it.
	dialect = regexp.MustCompile(`(\\[pPAzQC]|\\x\{|\(\?[^:]|\[:[a-z^]+:\])|\\.`)
)

// PortableName reports whether every client takes name as an argument's.
func PortableName(name string) bool { return portableName.MatchString(name) }

// PortablePattern reports whether the gateway and every client can run a pattern.
func PortablePattern(pattern string) bool {
	_, err := schema.CompilePattern(pattern)
	return err == nil && !slices.ContainsFunc(dialect.FindAllStringSubmatch(pattern, -1), func(m []string) bool { return m[1] != "" })
}

// checkClients looks at a tool's schema as MCP clients will.
func (r *Report) checkClients(c *Compiled, op jsontree.Pointer) {
	at, root := op.Child("input_schema"), c.Input.Source
	if root.Get("type").Str() != "object" {
		r.warn(at, "the root is not type: object, so this operation cannot be mapped to a tool")
		return
	}
	if err := mcp.ValidateParamHeaderAnnotations(c.MCPTool()); err != nil {
		r.fault(at, "%v", err)
	}
	if root.Get("additionalProperties") == nil {
		r.warn(at, "unlisted arguments are refused, but clients cannot tell: add additionalProperties: false")
	}
	if root.Get("properties") == nil {
		r.warn(at, ClientWarning+"a root without properties: add properties: {}")
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Get(keyword) != nil {
			r.warn(at.Child(keyword), ClientWarning+"%s at the root: merge its branches, or nest it under one argument", keyword)
		}
	}
	for _, name := range c.Arguments {
		if !PortableName(name) {
			r.warn(at.Child("properties", name), ClientWarning+"this name: use at most 64 of A-Z, a-z, 0-9, _ and -, and put the name on the wire in params")
		}
	}
	schema.Walk(root, func(below jsontree.Pointer, node *jsontree.Value) { r.checkNode(node, at.Child(below...)) })
}

func (r *Report) checkNode(node *jsontree.Value, at jsontree.Pointer) {
	if slices.Contains(node.Get("type").Strings(), "array") && node.Get("items") == nil {
		r.warn(at, ClientWarning+"an array without items: add items: {}")
	}
	if node.Get("nullable") != nil {
		r.warn(at.Child("nullable"), ClientWarning+`nullable, and the gateway ignores it: add "null" to type instead`)
	}
	if node.Get("$ref") != nil {
		r.warn(at.Child("$ref"), ClientWarning+"$ref: write the schema in its place")
	}
	if pattern := node.Get("pattern"); pattern != nil && !PortablePattern(pattern.Str()) {
		r.warn(at.Child("pattern"), ClientWarning+`a pattern with \p{...}, flags or other syntax of one dialect: say it in the description`)
	}
	if enum := node.Get("enum").Elements(); len(jsontree.Distinct(enum)) < len(enum) {
		r.warn(at.Child("enum"), ClientWarning+"an enum with a repeated value")
	}
}

// MCPTool returns the input schema in the form that the MCP library's helpers take.
func (c *Contract) MCPTool() *mcp.Tool {
	return &mcp.Tool{RawInputSchema: json.RawMessage(c.InputSchema())}
}
