package mcpapi

import (
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/entry/accesstoken"
)

// rpcError is a protocol error: a request that gets no result. A tool that fails is not one, since its
// failure is a result that the model reads.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`

	// status is the HTTP status that goes with it.
	status int
}

func (e *rpcError) Error() string {
	return e.Message
}

var (
	errUnauthenticated = &rpcError{
		status:  http.StatusUnauthorized,
		Code:    mcp.INVALID_REQUEST,
		Message: "send a valid key or access token as Authorization: Bearer",
	}
	errApproverKey = &rpcError{
		status:  http.StatusUnauthorized,
		Code:    mcp.INVALID_REQUEST,
		Message: "this is an approver's key, which no assistant may hold; give the assistant a key of its own",
	}
	errIssuerDown = &rpcError{
		status:  http.StatusServiceUnavailable,
		Code:    mcp.INTERNAL_ERROR,
		Message: accesstoken.ErrIssuerDown.Error() + "; try again",
	}
	errInternal = &rpcError{
		status:  http.StatusOK,
		Code:    mcp.INTERNAL_ERROR,
		Message: "the gateway cannot use its store; try again",
	}
	errTooLarge = &rpcError{
		status:  http.StatusRequestEntityTooLarge,
		Code:    mcp.INVALID_REQUEST,
		Message: "the request is over the limit of 1 MiB",
	}
	errNotJSONRPC = &rpcError{
		status: http.StatusBadRequest,
		Code:   mcp.INVALID_REQUEST,
		Message: "send one JSON-RPC 2.0 message, with a method, a string or number as id " +
			"and an object as params; batches are not served",
	}
	errNoNotifications = &rpcError{
		status:  http.StatusNotFound,
		Code:    mcp.METHOD_NOT_FOUND,
		Message: "this server sends no notifications",
	}
	errNoToolset = &rpcError{
		status:  http.StatusNotFound,
		Code:    mcp.INVALID_REQUEST,
		Message: "there is no toolset of this name; check the URL with the gateway's administrator",
	}
	errBadCursor = &rpcError{
		status:  http.StatusOK,
		Code:    mcp.INVALID_PARAMS,
		Message: "the cursor is not one that this server gave",
	}
	// errUnknownTool is the same for a tool that is absent, unpublished or not this caller's.
	errUnknownTool = &rpcError{
		status:  http.StatusOK,
		Code:    mcp.INVALID_PARAMS,
		Message: "unknown tool: list the tools again",
	}
)
