package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
)

// httpClient has a transport of its own, because closing any httptest server closes the idle
// connections of the default one, whichever test is about to use them.
var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// response is an HTTP reply. If there was none, the status is 0 and the body says why.
type response struct {
	status int
	header http.Header
	body   string
}

// at returns what a JSON Pointer points to in the body. It returns nil if nothing is there, or if
// the body is not JSON.
func (r response) at(pointer string) *jsontree.Value {
	tree, _ := jsontree.Parse([]byte(r.body))
	path, _ := jsontree.ParsePointer(pointer)
	return tree.At(path)
}

// column returns the text of one member of each item in a list.
func column(items *jsontree.Value, name string) []string {
	var texts []string
	for _, item := range items.Elements() {
		texts = append(texts, item.Get(name).Str())
	}
	return texts
}

// setHeaders sets headers that are given as name, value, name, value and so on.
func setHeaders(header http.Header, namesAndValues []string) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		name := pair[0]
		value := pair[1]
		header.Set(name, value)
	}
}

// send makes a request with a JSON body, and with a bearer token unless that is empty. The headers,
// in the form that setHeaders takes, replace the usual ones. It never ends the test, so any
// goroutine may call it.
func send(method, url, token, body string, headers ...string) response {
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return response{body: err.Error()}
	}

	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	setHeaders(req.Header, headers)

	// net/http ignores a Host among the headers, and sends this field.
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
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
	return response{status: resp.StatusCode, header: resp.Header, body: string(data)}
}

// listMessage asks for the tool list.
const listMessage = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

// callMessage returns the message that calls a tool. The arguments go in as they are, so they need
// not be valid JSON.
func callMessage(tool, arguments string) string {
	const format = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
	return fmt.Sprintf(format, tool, arguments)
}

// post sends an MCP message with no SDK between, so that a test controls and sees every byte.
func (w *world) post(token, message string, headers ...string) response {
	return send(http.MethodPost, w.urls[0]+"/mcp", token, message, headers...)
}

// roundTripper makes a function an http.RoundTripper.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) {
	return f(r)
}

// bearer returns a transport that adds a token to every request.
func bearer(token string) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+token)
		return httpClient.Transport.RoundTrip(r)
	})
}
