package contract

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Protocol is what a service speaks.
type Protocol string

// MCP is for an MCP server that is reached over Streamable HTTP. Its operations are built as if each sent a JSON
// body, which then becomes the arguments of the server's tool.
const MCP Protocol = "mcp"

// IsMCP reports whether the service is an MCP server.
func (s *Service) IsMCP() bool {
	return s.Protocol == MCP
}

// RemoteDigests stands for what an MCP server said of a tool when that was imported. A reviewer edits the
// operation, so only these can tell a change of the server's from one of theirs. No call reads them. A part that
// the tool did not have is "".
type RemoteDigests struct {
	Description  string `json:"description,omitzero"`
	InputSchema  string `json:"input_schema,omitzero"`
	OutputSchema string `json:"output_schema,omitzero"`
	Annotations  string `json:"annotations,omitzero"`
}

// Route says for people what the operation asks its service for, such as "GET /cases" or "the MCP tool echo".
func (op *Operation) Route() string {
	if op.Remote != "" {
		return "the MCP tool " + op.Remote
	}
	return op.Method + " " + op.Path
}

// MarshalJSONTo leaves the method and the path out of an MCP server's operation. A tag cannot do that, since an
// empty path is a part of some stored versions' digests.
func (op *Operation) MarshalJSONTo(encoder *jsontext.Encoder) error {
	type fields Operation
	if op.Remote == "" {
		return json.MarshalEncode(encoder, (*fields)(op))
	}
	return json.MarshalEncode(encoder, struct {
		*fields
		Method string `json:"method,omitzero"`
		Path   string `json:"path,omitzero"`
	}{fields: (*fields)(op), Method: op.Method, Path: op.Path})
}

// MayRepeatInHeaders reports whether the input schema may mark arguments with x-mcp-header, which has MCP repeat them
// in headers. It is a quick test that spares most calls the work of finding them.
func (c *Contract) MayRepeatInHeaders() bool {
	return bytes.Contains(c.InputSchema(), []byte("x-mcp-header"))
}
