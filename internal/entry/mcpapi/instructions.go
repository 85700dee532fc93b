package mcpapi

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"toolgate/internal/state/catalog"
)

// mcp-go takes one text of instructions for all requests. A toolset's own reach it through the request's context.

type instructionsKey struct{}

// withInstructions accepts a nil toolset.
func withInstructions(r *http.Request, toolset *catalog.Toolset) *http.Request {
	if toolset == nil {
		return r
	}
	return r.WithContext(context.WithValue(r.Context(), instructionsKey{}, toolset.Instructions))
}

// instructionHooks puts them into the first answer that a client gets, in either era of MCP.
func instructionHooks() *server.Hooks {
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, result *mcp.InitializeResult) {
		result.Instructions, _ = ctx.Value(instructionsKey{}).(string)
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		result.Instructions, _ = ctx.Value(instructionsKey{}).(string)
	})
	return hooks
}
