package mcpapi

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// callTool answers tools/call.
func (h *handler) callTool(w http.ResponseWriter, r *http.Request, arrival catalog.Arrival, msg *message) error {
	name := msg.params.Get("name").Str()
	if name == gateway.SearchTool && arrival.Toolset != "" {
		offer, err := h.Gateway.List(r.Context(), arrival)
		if err != nil {
			return err
		}
		if offer.Searches {
			return h.search(w, r, offer, msg)
		}
	}

	call := &gateway.Call{
		Tool:        name,
		Arguments:   msg.arguments,
		Digest:      pinnedDigest(msg),
		Traceparent: msg.meta("traceparent").Str(),
	}
	// The gateway records a mismatch as a failed call, but MCP wants a protocol error for it.
	var headerMismatch error
	if msg.modern {
		call.CheckHeaders = func(c *contract.Contract) error {
			headerMismatch = checkParamHeaders(r.Header, c, call.Arguments)
			return headerMismatch
		}
	}

	outcome, err := h.Gateway.Call(r.Context(), arrival, call)
	switch {
	case err != nil:
		return err
	case headerMismatch != nil:
		return &rpcError{status: http.StatusBadRequest, Code: mcp.HEADER_MISMATCH, Message: headerMismatch.Error()}
	case outcome.Record.Code == toolerr.UnknownTool && outcome.ByName:
		return writeResult(w, msg, unknownNameResult(msg, outcome))
	case outcome.Record.Code == toolerr.UnknownTool:
		return errUnknownTool
	case !outcome.CallerHasTool:
		// The tool is unknown, and its refusal could not be recorded.
		return errInternal
	}
	return writeResult(w, msg, newCallResult(msg, outcome))
}

func writeResult(w http.ResponseWriter, msg *message, result callResult) error {
	body, err := encodeResult(msg, result)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, body)
	return nil
}

// pinnedDigest returns the digest that the caller insists on, or "" if they name none. A pin that is
// empty or no string gives its JSON text, which no digest equals.
func pinnedDigest(msg *message) string {
	pin := msg.meta(contract.DigestMetaKey)
	switch {
	case pin.IsNull():
		return ""
	case pin.Str() != "":
		return pin.Str()
	default:
		return pin.String()
	}
}

// checkParamHeaders refuses Mcp-Param headers that disagree with the arguments. A proxy in front of the
// gateway may have routed or allowed the request by those headers.
func checkParamHeaders(header http.Header, c *contract.Contract, arguments jsontext.Value) error {
	if !c.MayRepeatInHeaders() {
		return nil
	}

	lookup := func(name string) (string, bool) {
		return header.Get(name), header.Values(name) != nil
	}
	tool := &mcp.Tool{RawInputSchema: []byte(c.InputSchema())}
	// The library gets nothing else of the params, because it would take "Arguments" for "arguments".
	params, err := json.Marshal(map[string]jsontext.Value{"arguments": arguments}, encoding)
	if err != nil {
		return err
	}
	return mcp.ValidateParamHeadersLookup(lookup, tool, params)
}
