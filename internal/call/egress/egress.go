// Package egress is the only HTTP client that reaches upstreams. It checks each address as it
// dials, follows no redirect, obeys no proxy variable and bounds every reply.
package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"

	"toolgate/internal/base/address"
)

// MaxReplyBytes bounds a reply's body, after decompression.
const MaxReplyBytes = 8 << 20

// ErrTooLarge is a reply over MaxReplyBytes.
var ErrTooLarge = errors.New("the reply is over the limit of 8 MiB")

// Policy is how one request may travel.
type Policy struct {
	// Private allows private and loopback addresses.
	Private bool
	// Once sends the request at most once. It gets a connection of its own, as net/http silently
	// resends some requests when a reused connection drops.
	Once bool
}

// Client keeps a transport for each policy, so that a connection opened under one never serves another.
type Client struct {
	transports map[Policy]*http.Transport
}

// New returns a client.
func New() *Client {
	c := &Client{transports: map[Policy]*http.Transport{}}
	for _, policy := range []Policy{{}, {Private: true}, {Once: true}, {Private: true, Once: true}} {
		dialer := &net.Dialer{Timeout: 10 * time.Second, Control: policy.checkDial}
		c.transports[policy] = &http.Transport{
			DialContext:            dialer.DialContext,
			DisableKeepAlives:      policy.Once,
			ForceAttemptHTTP2:      !policy.Once,
			MaxIdleConns:           512,
			MaxIdleConnsPerHost:    64,
			IdleConnTimeout:        50 * time.Second,
			TLSHandshakeTimeout:    10 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
			// A frozen Lambda's connection can die unseen; without a ping, HTTP/2 would go on using it.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 2 * time.Second},
		}
	}
	return c
}

// Close drops the idle connections.
func (c *Client) Close() {
	for _, t := range c.transports {
		t.CloseIdleConnections()
	}
}

type refusedAddress string

func (e refusedAddress) Error() string { return "the host resolves to " + string(e) }

// checkDial runs after name resolution, on the very address that is about to be dialled.
func (p Policy) checkDial(_, target string, _ syscall.RawConn) error {
	addrPort, err := netip.ParseAddrPort(target)
	if err != nil {
		return err
	}
	if dial := address.MayDial(addrPort.Addr(), p.Private); !dial.Allowed() {
		return refusedAddress(dial.Reason())
	}
	return nil
}

// HTTPClient returns the guarded client for libraries that make their own requests.
func (c *Client) HTTPClient(policy Policy) *http.Client {
	return &http.Client{
		Transport:     c.transports[policy],
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Exchange is how far a request got.
type Exchange struct {
	// Sent is whether the upstream may have seen the request. It is tracked only under Policy.Once.
	Sent   bool
	Status int // 0 if no answer began
	Header http.Header
	Body   []byte
}

// Do sends a request and reads the whole reply, within the request's context. The exchange is
// meaningful beside an error too.
func (c *Client) Do(req *http.Request, policy Policy) (Exchange, error) {
	var connected atomic.Bool
	if policy.Once {
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
		req = req.WithContext(httptrace.WithClientTrace(req.Context(), trace))
	}
	resp, err := c.transports[policy].RoundTrip(req)
	x := Exchange{Sent: connected.Load()}
	if err != nil {
		return x, err
	}
	defer resp.Body.Close()
	x.Status, x.Header = resp.StatusCode, resp.Header
	if req.Method == http.MethodHead || resp.StatusCode < http.StatusOK { // the body of a 101 ignores the deadline
		return x, nil
	}
	x.Body, err = readBody(resp)
	return x, err
}

func readBody(resp *http.Response) ([]byte, error) {
	switch {
	case resp.ContentLength > MaxReplyBytes:
		return nil, ErrTooLarge
	case resp.ContentLength >= 0:
		body := make([]byte, resp.ContentLength)
		_, err := io.ReadFull(resp.Body, body)
		return body, err
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, MaxReplyBytes+1))
	if len(body) > MaxReplyBytes {
		return nil, ErrTooLarge
	}
	return body, err
}

// Cause names why a request failed, and says whether trying again could help. Unlike err's own
// text, it quotes neither the URL nor anything that the upstream sent.
func Cause(err error) (cause string, transient bool) {
	if refused, ok := errors.AsType[refusedAddress](err); ok {
		return refused.Error(), false
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the upstream's certificate is not trusted", false
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "the upstream does not speak TLS", false
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name does not resolve", true
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error(), true
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "the connection timed out", true
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the upstream closed the connection early", true
	}
	return "the connection failed, or the reply is not valid HTTP", true
}
