// Package egress is the only HTTP client that reaches upstreams. It checks each address as it dials,
// follows no redirect, obeys no proxy variable and bounds every reply.
package egress

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"toolgate/internal/base/address"
)

// Options says how one request may travel.
type Options struct {
	// Private allows private and loopback addresses.
	Private bool
	// Once sends the request at most once. The request gets a connection of its own, because net/http
	// silently resends some requests when a reused connection drops. Without Once, any request is
	// sent again in that case, whatever its method.
	Once bool
	// Turn, unless it is nil, is taken before much of the reply is read.
	Turn *Turn
}

// Client is safe for concurrent use.
type Client struct {
	// transports has one for each value of Options without a Turn, so that a connection that was opened
	// under one never serves another.
	transports map[Options]*http.Transport
	// byTrust holds the clients that Under has made. It is nil in those.
	byTrust *lru.Cache[Trust, *Client]
}

// New returns a client that trusts the system's roots, and presents no certificate.
func New() *Client {
	c := newClient(nil)
	c.byTrust = newTrustCache()
	return c
}

func newClient(config *tls.Config) *Client {
	c := &Client{transports: map[Options]*http.Transport{}}
	for _, private := range []bool{false, true} {
		for _, once := range []bool{false, true} {
			options := Options{Private: private, Once: once}
			c.transports[options] = newTransport(options, config)
		}
	}
	return c
}

func newTransport(options Options, config *tls.Config) *http.Transport {
	dialer := &net.Dialer{Timeout: 10 * time.Second, Control: options.checkDial}
	return &http.Transport{
		DialContext:            dialer.DialContext,
		TLSClientConfig:        config.Clone(), // A transport adds its protocols to the one that it is given.
		DisableKeepAlives:      options.Once,
		ForceAttemptHTTP2:      !options.Once,
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        50 * time.Second,
		TLSHandshakeTimeout:    10 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		HTTP2: &http.HTTP2Config{
			// A connection can die unseen while a Lambda function is frozen. Without a ping, HTTP/2 would
			// go on using it.
			SendPingTimeout: 15 * time.Second,
			PingTimeout:     2 * time.Second,
			// This much of a reply arrives even while it waits for its turn.
			MaxReceiveBufferPerStream: 1 << 20,
		},
	}
}

func (c *Client) transportFor(options Options) *http.Transport {
	options.Turn = nil
	return c.transports[options]
}

// Close drops the idle connections.
func (c *Client) Close() {
	for _, transport := range c.transports {
		transport.CloseIdleConnections()
	}
	if c.byTrust != nil {
		c.byTrust.Purge()
	}
}

// checkDial runs after name resolution, on the very address that is about to be dialled. So a name
// cannot pass a check with one address and then be reached at another.
func (o Options) checkDial(_, target string, _ syscall.RawConn) error {
	addrPort, err := netip.ParseAddrPort(target)
	if err != nil {
		return err
	}
	dial := address.MayDial(addrPort.Addr(), o.Private)
	if !dial.Allowed() {
		return addressError{reason: dial.Reason()}
	}
	return nil
}

// addressError is an address that may not be dialled.
type addressError struct {
	reason string
}

func (e addressError) Error() string {
	return "the host resolves to " + e.reason
}

// HTTPClient returns a client for libraries that make their own requests. It has every guard but the
// bound on a reply's size.
func (c *Client) HTTPClient(options Options) *http.Client {
	return &http.Client{
		Transport: c.transportFor(options),
		CheckRedirect: func(*http.Request, []*http.Request) error {
			return http.ErrUseLastResponse
		},
	}
}

// Exchange is how far a request got.
type Exchange struct {
	// NeverConnected is true if it is certain that the upstream saw nothing of the request. That is
	// watched only under Options.Once.
	NeverConnected bool
	// Status is 0 if no answer began.
	Status int
	Header http.Header
	Body   []byte
}

// ErrNeverConnected is wrapped by an error of Stream's where Exchange.NeverConnected would be true.
var ErrNeverConnected = errors.New("no connection was made")

// Stream sends a request, and returns the reply with its body unread. The caller must bound what it reads.
func (c *Client) Stream(req *http.Request, options Options) (*http.Response, error) {
	var watched progress
	resp, err := c.roundTrip(req, options, &watched)
	if err != nil && options.Once && !watched.connected.Load() {
		return nil, fmt.Errorf("%w: %w", ErrNeverConnected, watched.explain(err))
	}
	if err != nil {
		return nil, watched.explain(err)
	}

	// The body of a 101 is the connection itself, and reading it would ignore the deadline.
	if resp.StatusCode < http.StatusOK {
		_ = resp.Body.Close()
		resp.Body = http.NoBody
		resp.ContentLength = 0
	}
	if options.Turn != nil {
		resp.Body = &bodyInTurn{ReadCloser: resp.Body, turn: options.Turn, request: req.Context()}
	}
	return resp, nil
}

// Do sends a request and reads the whole reply, within the request's context. The exchange is
// meaningful beside an error too.
func (c *Client) Do(req *http.Request, options Options) (Exchange, error) {
	resp, err := c.Stream(req, options)
	if err != nil {
		return Exchange{NeverConnected: errors.Is(err, ErrNeverConnected)}, err
	}
	defer resp.Body.Close()

	exchange := Exchange{Status: resp.StatusCode, Header: resp.Header}
	if req.Method == http.MethodHead {
		return exchange, nil
	}
	exchange.Body, err = ReadBody(resp)
	return exchange, err
}
