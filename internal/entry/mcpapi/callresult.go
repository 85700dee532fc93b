package mcpapi

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
)

// callResult is the result of tools/call.
type callResult struct {
	Content           []content      `json:"content"`
	StructuredContent jsontext.Value `json:"structuredContent,omitzero"`
	IsError           bool           `json:"isError"`
	commonMembers
}

// content is one block of a result. Its Type says which of the other members it has.
type content struct {
	Type string `json:"type"`
	// Text is for the type "text". It is a pointer because an empty text must be sent too.
	Text *string `json:"text,omitzero"`
	// Data and MimeType are for "image" and "audio". Bytes are encoded as base64.
	Data     []byte `json:"data,omitzero"`
	MimeType string `json:"mimeType,omitzero"`
	// Resource is for "resource".
	Resource *blobResource `json:"resource,omitzero"`
}

type blobResource struct {
	URI      string `json:"uri"`
	MimeType string `json:"mimeType"`
	Blob     []byte `json:"blob"`
}

// callInfo tells a program how a call ended. Models do not see it.
type callInfo struct {
	TraceID       string        `json:"trace_id"`
	Code          toolerr.Code  `json:"code"`
	Retryable     bool          `json:"retryable"`
	Digest        string        `json:"digest"`
	ReadAt        time.Time     `json:"read_at"`
	RecordVersion string        `json:"record_version,omitzero"`
	Approval      *approvalInfo `json:"approval,omitzero"`
}

// approvalInfo names the approval that a call waits for, was denied, or used.
type approvalInfo struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// newCallResult words an outcome. The trace id, the next page and the headers are text blocks, so that
// the model reads them.
func newCallResult(msg *message, outcome *gateway.Outcome) callResult {
	traceID := outcome.Record.TraceID
	traceBlock := textContent("trace_id: " + traceID)

	res := callResult{commonMembers: msg.commonMembers()}
	res.Meta.Call = callInfo{
		TraceID: traceID,
		Code:    outcome.Record.Code,
		Digest:  outcome.Record.Digest,
		ReadAt:  outcome.ReadAt,
	}
	if ticket := outcome.Approval; ticket != nil {
		res.Meta.Call.Approval = &approvalInfo{ID: ticket.ID, URL: ticket.URL, ExpiresAt: ticket.ExpiresAt}
	}

	if outcome.Err != nil {
		res.IsError = true
		res.Content = []content{textContent(outcome.ErrorText()), traceBlock}
		res.Meta.Call.Retryable = outcome.Err.Retryable
		return res
	}

	success := outcome.Result
	main := result.Item{Data: success.Data, MediaType: success.MediaType}
	res.Content = []content{replyContent(main, traceID), traceBlock}
	for _, item := range success.Others {
		res.Content = append(res.Content, replyContent(item, traceID))
	}
	if success.NextPage != nil {
		res.Content = append(res.Content, textContent("next_page: "+success.NextPage.String()))
	}
	if success.Headers != nil {
		res.Content = append(res.Content, textContent("headers: "+success.Headers.String()))
	}
	res.StructuredContent = success.StructuredContent()
	res.Meta.Call.RecordVersion = success.RecordVersion
	return res
}

// unknownNameResult is for a call by name whose tool the caller does not have. The model chose that name as an
// argument, so it gets a result to correct itself by. That holds nothing of the tool, which may exist.
func unknownNameResult(msg *message, outcome *gateway.Outcome) callResult {
	traceID := outcome.Record.TraceID
	res := invalidResult(msg, `"name" must be that of a tool which `+gateway.SearchTool+" finds. Search again.")
	res.Content = append(res.Content, textContent("trace_id: "+traceID))
	res.Meta.Call = callInfo{TraceID: traceID, Code: toolerr.InvalidArgument, ReadAt: outcome.ReadAt}
	return res
}

// invalidResult refuses the arguments of one of the gateway's own tools.
func invalidResult(msg *message, message string) callResult {
	text := release.Name + " error: " + string(toolerr.InvalidArgument) + ": " + message
	return callResult{Content: []content{textContent(text)}, IsError: true, commonMembers: msg.commonMembers()}
}

func textContent(text string) content {
	return content{Type: "text", Text: &text}
}

// replyContent chooses the kind of block that suits an item of the upstream's reply.
func replyContent(item result.Item, traceID string) content {
	if item.MediaType == "" {
		return textContent(string(item.Data))
	}

	kind, _, _ := strings.Cut(item.MediaType, "/")
	if kind == "image" || kind == "audio" {
		return content{Type: kind, Data: item.Data, MimeType: item.MediaType}
	}
	return content{Type: "resource", Resource: &blobResource{
		URI:      "toolgate://calls/" + traceID,
		MimeType: item.MediaType,
		Blob:     item.Data,
	}}
}
