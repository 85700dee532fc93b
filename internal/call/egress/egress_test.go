package egress_test

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

func get(t *testing.T, client *egress.Client, target string, options egress.Options) (egress.Exchange, error) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client.Do(req, options)
}

func TestAConnectionServesOnlyTheOptionsThatOpenedIt(t *testing.T) {
	t.Parallel()
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	client := egress.New()
	defer client.Close()

	steps := []struct {
		name    string
		options egress.Options
		refused bool
		// connections is how many the server has seen after the step.
		connections int64
	}{
		{name: "a read", options: egress.Options{Private: true}, connections: 1},
		{name: "a read that may not be private", refused: true, connections: 1},
		{name: "a write", options: egress.Options{Private: true, Once: true}, connections: 2},
		{name: "another write", options: egress.Options{Private: true, Once: true}, connections: 3},
		{name: "a write that may not be private", options: egress.Options{Once: true}, refused: true, connections: 3},
	}
	for _, step := range steps {
		_, err := get(t, client, server.URL, step.options)
		if (err != nil) != step.refused || connections.Load() != step.connections {
			t.Errorf("%s: got %v, after %d connections", step.name, err, connections.Load())
		}
	}
}

func TestTheLimitIsOnTheReplyOnceItIsDecompressed(t *testing.T) {
	t.Parallel()
	client := egress.New()
	defer client.Close()

	for size, want := range map[int]error{contract.MaxReplyBytes: nil, contract.MaxReplyBytes + 1: egress.ErrTooLarge} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			compressed := gzip.NewWriter(w)
			_, _ = compressed.Write(make([]byte, size))
			_ = compressed.Close()
		}))
		exchange, err := get(t, client, server.URL, egress.Options{Private: true})
		server.Close()

		wholeOrNothing := (len(exchange.Body) == size) == (want == nil)
		if !errors.Is(err, want) || !wholeOrNothing {
			t.Errorf("%d bytes gave %d, %v", size, len(exchange.Body), err)
		}
	}
}

func TestCauseOf(t *testing.T) {
	t.Parallel()
	client := egress.New()
	defer client.Close()
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()

	errorOf := func(target string, private bool) error {
		_, err := get(t, client, target+"/hush", egress.Options{Private: private})
		return err
	}
	plainAsTLS := strings.Replace(plain.URL, "http:", "https:", 1)

	tests := []struct {
		err       error
		cause     string
		transient bool
	}{
		{err: errorOf(plain.URL, false), cause: "the host resolves to a private address"},
		{err: errorOf(selfSigned.URL, true), cause: "the upstream's certificate is not trusted"},
		{err: errorOf(plainAsTLS, true), cause: "the upstream does not speak TLS"},
		{err: &net.DNSError{Name: "hush"}, cause: "the host's name does not resolve", transient: true},
		{err: syscall.ECONNREFUSED, cause: "connection refused", transient: true},
		{err: context.DeadlineExceeded, cause: "the connection timed out", transient: true},
		{err: io.ErrUnexpectedEOF, cause: "the upstream closed the connection early", transient: true},
		{err: errors.New(`malformed HTTP response "hush"`), cause: "the connection failed", transient: true},
	}
	for _, test := range tests {
		got := egress.CauseOf(&url.Error{Op: "Get", URL: "/hush", Err: test.err})
		if !strings.HasPrefix(got.Text, test.cause) || got.Transient != test.transient {
			t.Errorf("%v has the cause %+v, want %q", test.err, got, test.cause)
		}
		if strings.Contains(got.Text, "hush") {
			t.Errorf("%q quotes the URL or the reply", got.Text)
		}
	}
}
