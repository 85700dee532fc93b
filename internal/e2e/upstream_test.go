package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"toolgate/internal/demo"
)

// upstream serves the demo's services and whatever a test adds, and keeps each request.
type upstream struct {
	*http.ServeMux
	url, host string
	cases     *demo.Cases

	mu   sync.Mutex
	seen []received
}

type received struct {
	*http.Request
	body string
}

func newUpstream(t *testing.T) *upstream {
	up := &upstream{ServeMux: http.NewServeMux(), cases: &demo.Cases{Token: upstreamSecret}}
	up.Handle("/todo/", demo.Handler(up.cases))
	up.Handle("/support/", demo.Handler(up.cases))
	up.answer("/", http.StatusOK, `{"ok":true}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		up.mu.Lock()
		up.seen = append(up.seen, received{r.Clone(t.Context()), string(body)})
		up.mu.Unlock()
		up.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	up.url, up.host = server.URL, strings.TrimPrefix(server.URL, "http://")
	return up
}

// answer gives a route a fixed reply. It is JSON, unless the headers (name, value, ...) say otherwise.
func (up *upstream) answer(pattern string, status int, body string, headers ...string) {
	up.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// drain returns the requests since the last call.
func (up *upstream) drain() (seen []received) {
	up.mu.Lock()
	defer up.mu.Unlock()
	seen, up.seen = up.seen, nil
	return seen
}

// silent fails if the upstream has had a request since the last drain.
func (w *world) silent() {
	w.Helper()
	if seen := w.up.drain(); len(seen) > 0 {
		w.Fatalf("the upstream got %s %s", seen[0].Method, seen[0].RequestURI)
	}
}

// only returns the upstream's one request since the last drain.
func (w *world) only() received {
	w.Helper()
	seen := w.up.drain()
	equal(w, len(seen), 1)
	return seen[0]
}
