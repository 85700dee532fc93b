package mcpapi

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
)

const maxRequestBytes = 1 << 20

// message is one JSON-RPC message, parsed once.
type message struct {
	body []byte
	// id is nil for a notification.
	id     *jsontree.Value
	method mcp.MCPMethod
	params *jsontree.Value
	// modern is whether it uses a revision without a handshake: 2026-07-28 or later.
	modern bool
}

// rpcError is a protocol error, which has no result.
type rpcError struct {
	status, code int
	message      string
}

func (e *rpcError) Error() string { return e.message }

func (m *message) read(w http.ResponseWriter, r *http.Request) *rpcError {
	var body bytes.Buffer
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return &rpcError{http.StatusRequestEntityTooLarge, mcp.INVALID_REQUEST, "the request is over the limit of 1 MiB"}
	}
	m.body = body.Bytes()
	root, err := jsontree.Parse(m.body) // a body cut short fails here
	if err != nil {
		return &rpcError{http.StatusBadRequest, mcp.PARSE_ERROR, "the request is not acceptable JSON: " + err.Error()}
	}
	id := root.Get("id")
	if id.Is(jsontree.String) || id.Is(jsontree.Number) {
		m.id = id
	}
	m.method, m.params = mcp.MCPMethod(root.Get("method").Str()), root.Get("params")
	m.modern = mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)) || mcp.IsModernProtocol(m.meta(mcp.MetaKeyProtocolVersion).Str())
	isResponse := root.Get("result") != nil || root.Get("error") != nil
	if root.Get("jsonrpc").Str() != "2.0" || id != m.id || m.method == "" && !isResponse || !m.params.IsNull() && !m.params.Is(jsontree.Object) {
		return &rpcError{http.StatusBadRequest, mcp.INVALID_REQUEST, "send one JSON-RPC 2.0 message, with a method, a string or number as id and an object as params; batches are not served"}
	}
	return nil
}

func (m *message) meta(key string) *jsontree.Value { return m.params.Get("_meta").Get(key) }

// wellFormed reports whether the message is a request that keeps the transport's rules. The library
// refuses each one that does not.
func (m *message) wellFormed(header http.Header) bool {
	if mediaType, _, err := mime.ParseMediaType(header.Get("Content-Type")); err != nil || mediaType != "application/json" || m.id == nil {
		return false
	}
	version := header.Get(mcp.HeaderProtocolVersion)
	if !m.modern {
		return version == "" || mcp.IsValidProtocolVersion(version)
	}
	name := func() (string, bool) { return m.params.Get("name").Str(), m.params.Get("name").Is(jsontree.String) }
	return slices.Contains(release.ProtocolVersions, version) && version == m.meta(mcp.MetaKeyProtocolVersion).Str() &&
		m.meta(mcp.MetaKeyClientCapabilities).Is(jsontree.Object) && header.Get(mcp.HeaderLastEventID) == "" &&
		mcp.ValidateStandardHeadersFunc(header.Get, version, m.method, name) == nil
}

// beginResult starts a reply with room for size bytes more, up to the result's first member.
func (m *message) beginResult(size int) []byte {
	reply := m.id.Append(append(make([]byte, 0, size+640), `{"jsonrpc":"2.0","id":`...))
	return append(reply, `,"result":{`...)
}

// endResult closes what beginResult started, with the members of meta as the result's _meta.
func (m *message) endResult(reply []byte, meta *jsontree.Value) []byte {
	if m.modern {
		reply = append(reply, `,"resultType":"complete"`...)
		meta.Add(mcp.MetaKeyServerInfo, text("name", release.Name).Add("version", jsontree.NewString(release.Build())))
	}
	if len(meta.Keys) > 0 {
		reply = meta.Append(append(reply, `,"_meta":`...))
	}
	return append(reply, "}}\n"...)
}

// text returns an object with one string member.
func text(key, value string) *jsontree.Value {
	return jsontree.NewObject().Add(key, jsontree.NewString(value))
}

func writeError(w http.ResponseWriter, id *jsontree.Value, e *rpcError) {
	detail := jsontree.NewObject().Add("code", jsontree.NewInt(int64(e.code))).Add("message", jsontree.NewString(e.message))
	writeJSON(w, e.status, append(text("jsonrpc", "2.0").Add("id", id).Add("error", detail).Append(nil), '\n'))
}

// writeRefusal answers a request whose body was not read.
func writeRefusal(w http.ResponseWriter, status int, message string) {
	writeError(w, nil, &rpcError{status, mcp.INVALID_REQUEST, message})
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller who has gone cannot be told
}
