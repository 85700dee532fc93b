// Package mcpapi translates MCP to the gateway and back. It makes no decision about who may call what.
//
// Well-formed tools/list and tools/call requests are answered here, from the store. Every other
// message goes to one stateless mcp-go server, which also words the protocol's refusals.
package mcpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/gateway"
	"toolgate/internal/state/catalog"
)

// Config is what the endpoint needs.
type Config struct {
	Gateway *gateway.Gateway
	// Verifier is nil if only keys are accepted.
	Verifier *identity.Verifier
	// PublicURL, with no slash at the end, is "" if it is each request's own.
	PublicURL      string
	AllowedOrigins []string
}

type handler struct {
	Config
	library http.Handler
}

// New returns the handler of /mcp and the well-known paths.
func New(config Config) http.Handler {
	return &handler{Config: config, library: server.NewStreamableHTTPServer(
		server.NewMCPServer(release.Name, release.Build(), server.WithToolCapabilities(false)),
		server.WithStateLess(true), server.WithDisableStreaming(true),
		server.WithStreamableHTTPProtocolVersions(release.ProtocolVersions...),
		server.WithDisableLocalhostProtection(true), // admit does it, for every message
	)}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path != "/mcp" && (h.Verifier == nil || path != metadataPath && path != metadataPath+"/mcp"):
		writeRefusal(w, http.StatusNotFound, "there is nothing here: MCP is at /mcp")
	case !h.admit(w, r):
	case path != "/mcp":
		h.serveMetadata(w, r)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		writeRefusal(w, http.StatusMethodNotAllowed, "this server is stateless: send each message with POST")
	default:
		h.serveMessage(w, r)
	}
}

func (h *handler) serveMessage(w http.ResponseWriter, r *http.Request) {
	msg := &message{}
	cred, err := h.credential(r)
	if err != nil {
		h.fail(w, r, msg, err)
		return
	}
	malformed := msg.read(w, r)
	switch direct := malformed == nil && msg.wellFormed(r.Header); {
	case direct && msg.method == mcp.MethodToolsCall:
		err = h.call(w, r, cred, msg)
	case direct && msg.method == mcp.MethodToolsList:
		err = h.list(r.Context(), w, cred, msg)
	default:
		err = h.serveOther(w, r, cred, msg, malformed)
	}
	if err != nil {
		h.fail(w, r, msg, err)
	}
}

// serveOther tells a caller nothing, not even that a message is malformed, until they are known.
func (h *handler) serveOther(w http.ResponseWriter, r *http.Request, cred catalog.Credential, msg *message, malformed *rpcError) error {
	if _, err := h.Gateway.Catalog.Authenticate(r.Context(), cred); err != nil {
		return err
	}
	if malformed != nil {
		return malformed
	}
	if msg.method == mcp.MethodSubscriptionsListen && msg.id != nil { // a stream held open is billed
		return &rpcError{http.StatusNotFound, mcp.METHOD_NOT_FOUND, "this server sends no notifications"}
	}
	r.Body = io.NopCloser(bytes.NewReader(msg.body))
	h.library.ServeHTTP(w, r)
	return nil
}

// fail is the one place where an error becomes a reply.
func (h *handler) fail(w http.ResponseWriter, r *http.Request, msg *message, err error) {
	refusal, ok := errors.AsType[*rpcError](err)
	switch {
	case ok:
	case errors.Is(err, identity.ErrUnauthenticated):
		w.Header().Set("WWW-Authenticate", h.challenge(r))
		refusal = &rpcError{http.StatusUnauthorized, mcp.INVALID_REQUEST, "send a valid key or access token as Authorization: Bearer"}
	case errors.Is(err, identity.ErrIssuerDown):
		h.reportFault(r.Context(), err)
		refusal = &rpcError{http.StatusServiceUnavailable, mcp.INTERNAL_ERROR, identity.ErrIssuerDown.Error() + "; try again"}
	default:
		h.reportFault(r.Context(), err)
		refusal = errInternal
	}
	writeError(w, msg.id, refusal)
}

var errInternal = &rpcError{http.StatusOK, mcp.INTERNAL_ERROR, "the gateway cannot use its store; try again"}

// reportFault logs a request that failed before it had a caller, so that the alarm counts it too.
func (h *handler) reportFault(ctx context.Context, err error) {
	if !errors.Is(ctx.Err(), context.Canceled) {
		h.Gateway.Report(ctx, &audit.Record{Code: toolerr.Internal, Reason: err.Error()})
	}
}
