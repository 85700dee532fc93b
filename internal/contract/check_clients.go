package contract

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/jsontree"
)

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
}

// MCPTool returns the input schema in the form that the MCP library's helpers take.
func (c *Contract) MCPTool() *mcp.Tool {
	return &mcp.Tool{RawInputSchema: json.RawMessage(c.InputSchema())}
}
