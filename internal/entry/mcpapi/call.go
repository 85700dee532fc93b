package mcpapi

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// errUnknownTool is the same for a tool that is absent, unpublished or not this caller's.
var errUnknownTool = &rpcError{http.StatusOK, mcp.INVALID_PARAMS, "unknown tool: list the tools again"}

func (h *handler) call(w http.ResponseWriter, r *http.Request, cred catalog.Credential, msg *message) error {
	call := &gateway.Call{
		Credential: cred, Tool: msg.params.Get("name").Str(), Arguments: msg.params.Get("arguments"),
		Traceparent: msg.meta("traceparent").Str(),
	}
	if pin := msg.meta(contract.DigestMetaKey); !pin.IsNull() {
		if call.Digest = pin.Str(); call.Digest == "" {
			call.Digest = pin.String() // a pin of another type matches no digest
		}
	}
	var mismatch error
	if msg.modern {
		call.CheckHeaders = func(c *contract.Contract) error {
			mismatch = checkParamHeaders(r.Header, c, msg.params)
			return mismatch
		}
	}
	outcome, err := h.Gateway.Call(r.Context(), call)
	switch {
	case err != nil:
		return err
	case mismatch != nil:
		return &rpcError{http.StatusBadRequest, mcp.HEADER_MISMATCH, mismatch.Error()}
	case outcome.Record.Code == toolerr.UnknownTool:
		return errUnknownTool
	case outcome.Title == "": // an unknown tool whose refusal could not be recorded
		return errInternal
	}
	writeJSON(w, http.StatusOK, encodeOutcome(msg, outcome))
	return nil
}

// checkParamHeaders holds the Mcp-Param headers, on which a proxy may have routed, to the arguments.
func checkParamHeaders(header http.Header, c *contract.Contract, params *jsontree.Value) error {
	if !bytes.Contains(c.InputSchema(), []byte("x-mcp-header")) {
		return nil
	}
	lookup := func(name string) (string, bool) { return header.Get(name), header.Values(name) != nil }
	only := jsontree.NewObject().Add("arguments", params.Get("arguments")) // the library would read "Arguments" too
	return mcp.ValidateParamHeadersLookup(lookup, &mcp.Tool{RawInputSchema: []byte(c.InputSchema())}, only.Append(nil))
}

func encodeOutcome(msg *message, o *gateway.Outcome) []byte {
	about := text("trace_id", o.Record.TraceID).Add("code", jsontree.NewString(string(o.Record.Code))).
		Add("retryable", jsontree.NewBool(o.Err != nil && o.Err.Retryable)).Add("digest", jsontree.NewString(o.Record.Digest)).
		Add("read_at", jsontree.NewString(o.ReadAt.Format(time.RFC3339Nano)))
	meta, trace := jsontree.NewObject().Add("toolgate/call", about), textContent("trace_id: "+o.Record.TraceID)
	if o.Err != nil {
		reply := jsontree.NewArray(textContent(o.ErrorText()), trace).Append(append(msg.beginResult(0), `"content":`...))
		return msg.endResult(append(reply, `,"isError":true`...), meta)
	}
	res := o.Result
	content := jsontree.NewArray(replyContent(o), trace)
	if res.NextPage != nil {
		content.Items = append(content.Items, textContent("next_page: "+res.NextPage.String()))
	}
	if res.RecordVersion != "" {
		about.Add("record_version", jsontree.NewString(res.RecordVersion))
	}
	reply := content.Append(append(msg.beginResult(len(res.Data)*4/3), `"content":`...))
	if res.Structured {
		reply = append(append(reply, `,"structuredContent":`...), res.Data...)
	}
	return msg.endResult(append(reply, `,"isError":false`...), meta)
}

func textContent(s string) *jsontree.Value {
	return text("type", "text").Add("text", jsontree.NewString(s))
}

func replyContent(o *gateway.Outcome) *jsontree.Value {
	if o.Result.MediaType == "" {
		return textContent(string(o.Result.Data))
	}
	data, mediaType := jsontree.NewString(base64.StdEncoding.EncodeToString(o.Result.Data)), jsontree.NewString(o.Result.MediaType)
	if kind, _, _ := strings.Cut(o.Result.MediaType, "/"); kind == "image" || kind == "audio" {
		return text("type", kind).Add("data", data).Add("mimeType", mediaType)
	}
	resource := text("uri", "toolgate://calls/"+o.Record.TraceID).Add("mimeType", mediaType).Add("blob", data)
	return text("type", "resource").Add("resource", resource)
}
