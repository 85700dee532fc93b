package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contracttest"
	"toolgate/internal/demo"
)

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in %.3000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in %.3000s", part, text)
		}
	}
}

// response is an HTTP reply. Status is 0 if there was none.
type response struct {
	status int
	header http.Header
	body   string
}

// at returns what a JSON Pointer points to in the body.
func (r response) at(pointer string) *jsontree.Value {
	tree, _ := jsontree.Parse([]byte(r.body))
	p, _ := jsontree.ParsePointer(pointer)
	return tree.At(p)
}

// column returns one member of each item of a list.
func column(items *jsontree.Value, name string) (texts []string) {
	for _, item := range items.Elements() {
		texts = append(texts, item.Get(name).Str())
	}
	return texts
}

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// send makes a request with JSON in it, and with more headers as name, value, ...
func send(method, url, token, body string, headers ...string) response {
	req, _ := http.NewRequest(method, url, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		if req.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			req.Host = headers[i+1]
		}
	}
	resp, err := httpClient.Do(req)
	if err != nil {
		return response{body: err.Error()}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return response{body: err.Error()}
	}
	return response{resp.StatusCode, resp.Header, string(data)}
}

const listMessage = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func callMessage(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

// post sends a message to the first instance's /mcp, with no SDK between.
func (w *world) post(token, message string, headers ...string) response {
	return send(http.MethodPost, w.urls[0]+"/mcp", token, message, headers...)
}

// admin makes a request such as "GET /tools" as root, and fails unless it has the status.
func (w *world) admin(status int, route, body string) response {
	w.Helper()
	method, path, _ := strings.Cut(route, " ")
	res := send(method, w.urls[0]+"/admin"+path, rootToken, body)
	if res.status != status {
		w.Fatalf("%s: got %d, want %d: %.2000s", route, res.status, status, res.body)
	}
	return res
}

// refused is admin for a request that must fail with a code.
func (w *world) refused(status int, code, route, body string) response {
	w.Helper()
	res := w.admin(status, route, body)
	equal(w, res.at("/error/code").Str(), code)
	return res
}

// local points a service file at this world's upstream, and returns it as JSON.
func (w *world) local(file string) *jsontree.Value {
	w.Helper()
	return contracttest.Tree(w, strings.ReplaceAll(file, demo.Addr, w.up.host))
}

// service returns a service file with operations in YAML's flow style, each also a tool of its id.
func service(name, version string, operations ...string) string {
	file := fmt.Sprintf("service: %s\nversion: %q\nbase_url: http://%s\noperations:\n", name, version, demo.Addr)
	for _, op := range operations {
		id, rest, _ := strings.Cut(op, " ")
		method, rest, _ := strings.Cut(rest, " ")
		path, more, _ := strings.Cut(rest, " ")
		file += fmt.Sprintf("  - {id: %s, tool: %s_%[1]s, purpose: Test., method: %[3]s, path: %[4]q, %[5]s}\n", id, name, method, path, more)
	}
	return file
}

// draft stores a service file, and returns the version's path.
func (w *world) draft(file string) string {
	w.Helper()
	w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
	v := w.admin(201, "POST /versions", w.local(file).String())
	return "/versions/" + v.at("/service").Str() + "/" + v.at("/version").Str()
}

// publish makes service files live.
func (w *world) publish(files ...string) {
	w.Helper()
	for _, file := range files {
		path := w.draft(file)
		w.admin(200, "POST "+path+"/publish", "")
		w.admin(200, "POST "+path+"/activate", "")
	}
}

const agent = `{"user":"u1","tenant":"t1","roles":["agent"],"write":true}`

func (w *world) key(grant string) (token string) {
	w.Helper()
	return w.admin(201, "POST /keys", grant).at("/token").Str()
}

func (w *world) record(traceID string) *jsontree.Value {
	w.Helper()
	return w.admin(200, "GET /calls/"+traceID, "").at("")
}

// session is the official Go SDK's client.
type session struct {
	*mcp.ClientSession
	t *testing.T
}

var eras = []string{"2025-03-26", "2025-11-25", "2026-07-28"}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func bearer(token string) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+token)
		return httpClient.Transport.RoundTrip(r)
	})
}

func (w *world) dial(transport *mcp.StreamableClientTransport, version string) *session {
	w.Helper()
	s, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(w.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	check(w, err)
	w.Cleanup(func() { _ = s.Close() })
	equal(w, s.InitializeResult().ProtocolVersion, version)
	return &session{s, w.T}
}

func (w *world) connectTo(instance int, token, version string) *session {
	w.Helper()
	return w.dial(&mcp.StreamableClientTransport{Endpoint: w.urls[instance] + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}}, version)
}

// connect opens a session in the newest revision, with a new key.
func (w *world) connect(grant string) *session {
	w.Helper()
	return w.connectTo(0, w.key(grant), "2026-07-28")
}

func (s *session) tools() (names []string) {
	s.t.Helper()
	for tool, err := range s.Tools(s.t.Context(), nil) {
		check(s.t, err)
		names = append(names, tool.Name)
	}
	return names
}

// outcome is a tool's result, taken apart.
type outcome struct {
	*mcp.CallToolResult
	text, next string
	// whole is all of it, as JSON.
	whole string
	about struct {
		TraceID       string `json:"trace_id"`
		Code          string `json:"code"`
		Retryable     bool   `json:"retryable"`
		Digest        string `json:"digest"`
		ReadAt        string `json:"read_at"`
		RecordVersion string `json:"record_version"`
	}
}

// call fails unless the tool's result has the code, and its trace id in both places.
func (s *session) call(code, tool, arguments string) *outcome {
	s.t.Helper()
	return s.callWith(code, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
}

func (s *session) callWith(code string, params *mcp.CallToolParams) *outcome {
	s.t.Helper()
	res, err := s.CallTool(s.t.Context(), params)
	check(s.t, err)
	whole, _ := json.Marshal(res)
	about, _ := json.Marshal(res.Meta["toolgate/call"])
	o, texts := &outcome{CallToolResult: res, whole: string(whole)}, make([]string, 3)
	check(s.t, json.Unmarshal(about, &o.about))
	for i, content := range res.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts[i] = text.Text
		}
	}
	o.text, o.next = texts[0], texts[2]
	if o.about.Code != code || res.IsError != (code != "ok") || texts[1] != "trace_id: "+o.about.TraceID {
		s.t.Fatalf("%s %s: want %s, got %.1000s", params.Name, params.Arguments, code, whole)
	}
	return o
}

// protocolError fails unless a call gives this JSON-RPC error and no result, and returns its message.
func (s *session) protocolError(code int64, tool string) string {
	s.t.Helper()
	res, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool})
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if res != nil || !ok || rpc.Code != code {
		s.t.Fatalf("%s: want the error %d, got %v, %v", tool, code, res, err)
	}
	return rpc.Message
}
