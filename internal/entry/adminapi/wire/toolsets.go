package wire

// ToolsetRequest is the body of PUT /admin/toolsets/{name}.
type ToolsetRequest struct {
	// Tools holds names, and patterns in which * stands for any text. It is required, but may be empty.
	Tools        []string `json:"tools"`
	Instructions string   `json:"instructions"`
	Search       bool     `json:"search"`
}

// Toolset is a part of the tools, which is served at /mcp/{name}.
type Toolset struct {
	Name string `json:"name"`
	ToolsetRequest
}
