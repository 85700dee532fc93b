package egress

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
)

// roundTrip sends a request as often as its options allow, and notes its progress.
func (c *Client) roundTrip(req *http.Request, options Options, watched *progress) (*http.Response, error) {
	hasBody := req.ContentLength > 0
	if options.Once || hasBody || req.URL.Scheme == "https" {
		req = watched.watch(req)
	}
	if options.Once {
		return c.transportFor(options).RoundTrip(req)
	}

	markRepeatable(req.Header)
	resp, err := c.transportFor(options).RoundTrip(req)

	// net/http does not repeat a request whose connection dropped while its body was being written.
	droppedMidway := hasBody && watched.reused.Load() && isWriteError(err)
	if !droppedMidway || req.GetBody == nil {
		return resp, err
	}

	again := req.Clone(req.Context())
	again.Body, err = req.GetBody()
	if err != nil {
		return nil, err
	}
	options.Once = true // The other idle connections may have been closed too.
	return c.transportFor(options).RoundTrip(again)
}

// markRepeatable has net/http send a request again, whatever its method, if a reused connection drops
// before any answer. It does that for a request with this header, and sends no header without a value.
func markRepeatable(header http.Header) {
	const name = "X-Idempotency-Key"
	if _, ok := header[name]; !ok {
		header[name] = nil
	}
}

func isWriteError(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	if !ok {
		return false
	}
	return failed.Op == "write" || failed.Op == "readfrom"
}

// progress is what has been seen of a request's connection.
type progress struct {
	connected       atomic.Bool
	reused          atomic.Bool
	handshakeFailed atomic.Bool
}

func (p *progress) watch(req *http.Request) *http.Request {
	return req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			p.connected.Store(true)
			p.reused.Store(info.Reused)
		},
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) {
			p.handshakeFailed.Store(err != nil)
		},
	}))
}

// explain marks an error that came from the TLS handshake, as not all of those have a type.
func (p *progress) explain(err error) error {
	if p.handshakeFailed.Load() && !p.connected.Load() {
		return fmt.Errorf("%w: %w", errHandshake, err)
	}
	return err
}
