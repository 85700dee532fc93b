package mcpclient

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// These bound a server's whole list, which could otherwise have no end.
const (
	maxListPages = 2000
	maxListBytes = 16 << 20
)

const errNoList = ProtocolError("the server's answer is not a list of tools")

// ListTools returns the definitions on every page of the server's list, unchecked.
func (s *Session) ListTools(ctx context.Context) ([]jsontext.Value, error) {
	var tools []jsontext.Value
	size := 0
	params := jsontree.NewObject()
	for range maxListPages {
		result, err := s.ask(ctx, mcp.MethodToolsList, params)
		if err != nil {
			return nil, err
		}
		size += len(result)
		if size > maxListBytes || jsontree.CheckValueCount(result, contract.MaxDocumentValues) != nil {
			return nil, ProtocolError("the server's list is over the limit of 16 MiB, or of 450,000 values a page")
		}

		var page struct {
			Tools      []jsontext.Value `json:"tools"`
			NextCursor string           `json:"nextCursor"`
		}
		if json.Unmarshal(result, &page, Lenient) != nil || page.Tools == nil {
			return nil, errNoList
		}
		tools = append(tools, page.Tools...)
		if page.NextCursor == "" {
			return tools, nil
		}
		params = jsontree.NewObject().Add("cursor", jsontree.NewString(page.NextCursor))
	}
	return nil, ProtocolError("the server's list has no end within 2,000 pages")
}
