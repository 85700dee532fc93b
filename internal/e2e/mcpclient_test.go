package e2e

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const newestRevision = "2026-07-28"

// eras holds one revision of MCP from each period in which clients talk differently.
var eras = []string{"2025-03-26", "2025-11-25", newestRevision}

// session is a connection of the official Go SDK's client. The gateway is built on another MCP
// library, so the two cannot agree on a mistake by sharing code.
type session struct {
	*mcp.ClientSession
	t *testing.T
}

// connect creates a key with a grant, and opens a session with it in the newest revision.
func (w *world) connect(grant string) *session {
	w.Helper()
	return w.connectTo(0, w.key(grant), newestRevision)
}

// connectTo opens a session with one instance.
func (w *world) connectTo(instance int, token, revision string) *session {
	w.Helper()
	return w.connectAt(w.urls[instance]+"/mcp", token, revision)
}

// connectAt opens a session with an endpoint.
func (w *world) connectAt(endpoint, token, revision string) *session {
	w.Helper()
	transport := &mcp.StreamableClientTransport{
		Endpoint:   endpoint,
		HTTPClient: &http.Client{Transport: bearer(token)},
	}
	return w.dial(transport, revision)
}

// dial opens a session over a transport, and ends the test unless the gateway agrees to the revision.
func (w *world) dial(transport *mcp.StreamableClientTransport, revision string) *session {
	w.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	opened, err := client.Connect(w.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	check(w, err)
	w.Cleanup(func() {
		_ = opened.Close()
	})

	equal(w, opened.InitializeResult().ProtocolVersion, revision)
	return &session{ClientSession: opened, t: w.T}
}

// tools returns the names on every page of the tool list.
func (s *session) tools() []string {
	s.t.Helper()
	var names []string
	for tool, err := range s.Tools(s.t.Context(), nil) {
		check(s.t, err)
		names = append(names, tool.Name)
	}
	return names
}

// outcome is a tool's result, taken apart.
type outcome struct {
	*mcp.CallToolResult

	// text is the answer itself, or the error's message.
	text string

	// next says how to ask for the next page, if the tool has pages.
	next string

	// whole is the entire result as JSON, for finding a text wherever it may be.
	whole string

	about callMeta
}

// callMeta is what the gateway says about a call, under "toolgate/call" in the result's _meta.
type callMeta struct {
	TraceID       string `json:"trace_id"`
	Code          string `json:"code"`
	Retryable     bool   `json:"retryable"`
	Digest        string `json:"digest"`
	ReadAt        string `json:"read_at"`
	RecordVersion string `json:"record_version"`

	Approval struct {
		ID        string    `json:"id"`
		URL       string    `json:"url"`
		ExpiresAt time.Time `json:"expires_at"`
	} `json:"approval"`
}

// The blocks of a result's content come in this order.
const (
	answerBlock = iota
	traceBlock
	nextPageBlock
)

// call calls a tool with arguments in JSON. It ends the test unless the result has the code, is
// marked as an error for any code but "ok", and has the same trace id in its content and its _meta.
func (s *session) call(code, tool, arguments string) *outcome {
	s.t.Helper()
	return s.callWith(code, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
}

// hold makes a call that must be held, and returns the id of its approval.
func (s *session) hold(tool, arguments string) string {
	s.t.Helper()
	return s.call("approval_required", tool, arguments).about.Approval.ID
}

// callWith is like call, for a request that has more than a name and arguments.
func (s *session) callWith(code string, params *mcp.CallToolParams) *outcome {
	s.t.Helper()
	res, err := s.CallTool(s.t.Context(), params)
	check(s.t, err)
	o := s.takeApart(res)

	hasCode := o.about.Code == code
	isMarkedRight := res.IsError == (code != "ok")
	showsTraceID := blockText(res, traceBlock) == "trace_id: "+o.about.TraceID
	if !hasCode || !isMarkedRight || !showsTraceID {
		s.t.Fatalf("%s %s: want %s, got %.1000s", params.Name, params.Arguments, code, o.whole)
	}
	return o
}

func (s *session) takeApart(res *mcp.CallToolResult) *outcome {
	s.t.Helper()
	if len(res.Content) > nextPageBlock+1 {
		s.t.Fatalf("the result has %d blocks of content", len(res.Content))
	}

	whole, err := json.Marshal(res)
	check(s.t, err)
	o := &outcome{
		CallToolResult: res,
		text:           blockText(res, answerBlock),
		next:           blockText(res, nextPageBlock),
		whole:          string(whole),
	}

	meta, err := json.Marshal(res.Meta["toolgate/call"])
	check(s.t, err)
	check(s.t, json.Unmarshal(meta, &o.about))
	return o
}

// blockText returns the text of a block of content, or "" if the block is absent or is not text.
func blockText(res *mcp.CallToolResult, block int) string {
	if block >= len(res.Content) {
		return ""
	}
	if text, ok := res.Content[block].(*mcp.TextContent); ok {
		return text.Text
	}
	return ""
}

// protocolError calls a tool, and ends the test unless that gives a JSON-RPC error with the code
// and no result. It returns the error's message.
func (s *session) protocolError(code int64, tool string) string {
	s.t.Helper()
	res, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool})
	rpcErr, ok := errors.AsType[*jsonrpc.Error](err)
	if res != nil || !ok || rpcErr.Code != code {
		s.t.Fatalf("%s: want the error %d, got %v, %v", tool, code, res, err)
	}
	return rpcErr.Message
}
