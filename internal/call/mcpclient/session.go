package mcpclient

import (
	"bytes"
	"context"
	"maps"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
)

// Session is one conversation with a server. It has one request under way at a time.
type Session struct {
	// Info is empty in a session that was assumed.
	Info Info

	server *Server
	// version is "" until a handshake has settled it.
	version string
	// id is "" unless the server keeps the session.
	id string

	// requests counts them. It is also the id of the latest.
	requests int64
	// isWaiting is whether the server has the latest request, and has not answered it.
	isWaiting bool
}

// Era says how the server is spoken to.
func (s *Session) Era() Era {
	if s.version == modernVersion {
		return Modern
	}
	return Legacy
}

func newMessage(method mcp.MCPMethod) *jsontree.Value {
	message := jsontree.NewObject()
	message.Add("jsonrpc", jsontree.NewString(mcp.JSONRPC_VERSION))
	message.Add("method", jsontree.NewString(string(method)))
	return message
}

// NewCall returns the request that calls a tool. It is for the caller to pass to Send.
func (s *Session) NewCall(ctx context.Context, tool string, arguments *jsontree.Value) (*http.Request, error) {
	params := jsontree.NewObject()
	params.Add("name", jsontree.NewString(tool))
	params.Add("arguments", arguments)

	req, err := s.newRequest(ctx, mcp.MethodToolsCall, params)
	if err == nil && s.Era() == Modern {
		name, _ := mcp.EncodeHeaderValue(tool) // It fails only for a value that is no string.
		req.Header.Set(mcp.HeaderName, name)
	}
	return req, err
}

// newRequest adds to params.
func (s *Session) newRequest(ctx context.Context, method mcp.MCPMethod, params *jsontree.Value) (*http.Request, error) {
	if s.Era() == Modern {
		meta := jsontree.NewObject()
		meta.Add(mcp.MetaKeyProtocolVersion, jsontree.NewString(s.version))
		meta.Add(mcp.MetaKeyClientInfo, clientInfo())
		meta.Add(mcp.MetaKeyClientCapabilities, jsontree.NewObject())
		params.Add("_meta", meta)
	}

	s.requests++
	message := newMessage(method)
	message.Add("id", jsontree.NewInt(s.requests))
	message.Add("params", params)

	req, err := s.newHTTPRequest(ctx, http.MethodPost, message.Append(nil))
	if err == nil && s.Era() == Modern {
		req.Header.Set(mcp.HeaderMethod, string(method))
	}
	return req, err
}

func (s *Session) newHTTPRequest(ctx context.Context, method string, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, s.server.URL, bytes.NewReader(body))
	if err != nil {
		// The error is left out, as it would quote the URL's query.
		return nil, ProtocolError("the server's URL is malformed")
	}

	maps.Copy(req.Header, s.server.Header.Clone())
	req.Header.Set("Accept", "application/json, "+eventStream)
	req.Header.Del("Content-Type")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if s.version != "" {
		req.Header.Set(mcp.HeaderProtocolVersion, s.version)
	}
	if s.id != "" {
		req.Header.Set(mcp.HeaderSessionID, s.id)
	}
	return req, nil
}

// Send sends the session's latest request with do, and reads the answer. That is nil only if none began, and is
// otherwise meaningful beside an error too.
func (s *Session) Send(req *http.Request, do func(*http.Request) (*http.Response, error)) (*Answer, error) {
	s.isWaiting = true
	resp, err := do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	isHandshake := s.version == ""
	if isHandshake {
		s.id = resp.Header.Get(mcp.HeaderSessionID)
	}
	answer := &Answer{Status: resp.StatusCode, Header: resp.Header}
	err = s.read(req.Context(), resp, answer)
	s.isWaiting = err != nil && !isHandshake
	return answer, err
}

// ask makes a request that has no effect, and returns its result.
func (s *Session) ask(ctx context.Context, method mcp.MCPMethod, params *jsontree.Value) (jsontext.Value, error) {
	req, err := s.newRequest(ctx, method, params)
	if err != nil {
		return nil, err
	}
	answer, err := s.Send(req, s.server.Do)
	if err != nil {
		return nil, err
	}
	if answer.Result == nil {
		return nil, &RefusedError{Answer: answer}
	}
	return answer.Result, nil
}

// tell sends a message that gets no answer.
func (s *Session) tell(ctx context.Context, message *jsontree.Value) error {
	return s.deliver(ctx, http.MethodPost, message.Append(nil))
}

func (s *Session) deliver(ctx context.Context, method string, body []byte) error {
	req, err := s.newHTTPRequest(ctx, method, body)
	if err != nil {
		return err
	}
	resp, err := s.server.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	answer := &Answer{Status: resp.StatusCode, Header: resp.Header}
	if !answer.isSuccess() {
		return &RefusedError{Answer: answer}
	}
	return nil
}

// IsKept reports whether the server keeps the session, so that Close has something to do.
func (s *Session) IsKept() bool {
	return s.id != ""
}

// Close tells the server to stop any work and to forget the session. Nothing can be done about a failure.
func (s *Session) Close(ctx context.Context) {
	if !s.IsKept() {
		return
	}
	if s.isWaiting {
		cancelled := newMessage("notifications/cancelled")
		cancelled.Add("params", jsontree.NewObject().Add("requestId", jsontree.NewInt(s.requests)))
		_ = s.tell(ctx, cancelled)
	}
	_ = s.deliver(ctx, http.MethodDelete, nil)
	s.id = ""
}
