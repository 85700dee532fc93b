package mcpapi

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// list answers in one page while that fits a Lambda reply, as some clients never ask for a second.
// A cursor is the last name of the page before.
func (h *handler) list(ctx context.Context, w http.ResponseWriter, cred catalog.Credential, msg *message) error {
	caller, tools, err := h.Gateway.Catalog.List(ctx, cred)
	if err != nil {
		return err
	}
	cursor := msg.params.Get("cursor")
	if !cursor.IsNull() && (!cursor.Is(jsontree.String) || cursor.Text != "" && !contract.ValidToolName(cursor.Text)) {
		return &rpcError{http.StatusOK, mcp.INVALID_PARAMS, "the cursor is not one that this server gave"}
	}
	page := make([]*catalog.Listed, 0, len(tools))
	size, more := 0, false
	for _, tool := range tools {
		if tool.Name <= cursor.Str() || caller.Denial(tool.Name, tool.Rule) != "" {
			continue
		}
		if more = size+tool.QuotedSize > contract.MaxLambdaBody; more {
			break
		}
		page, size = append(page, tool), size+tool.QuotedSize+1
	}
	reply := append(msg.beginResult(size), `"tools":[`...)
	for i, tool := range page {
		if i > 0 {
			reply = append(reply, ',')
		}
		reply = append(reply, tool.Definition...)
	}
	// No client may keep the list: an unpublished tool is gone from the very next one.
	reply = append(reply, `],"ttlMs":0,"cacheScope":"private"`...)
	if more {
		reply = jsontree.AppendString(append(reply, `,"nextCursor":`...), page[len(page)-1].Name)
	}
	writeJSON(w, http.StatusOK, msg.endResult(reply, jsontree.NewObject()))
	return nil
}
