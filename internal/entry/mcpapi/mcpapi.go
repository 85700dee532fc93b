// Package mcpapi translates MCP to the gateway and back. It makes no decision about who may call what.
//
// Well-formed tools/list and tools/call requests are answered here. Every other message goes to one
// stateless mcp-go server, which also words the protocol's refusals.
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
	"toolgate/internal/call/signing"
	"toolgate/internal/entry/accesstoken"
	"toolgate/internal/state/catalog"
)

// Config is what the endpoint needs.
type Config struct {
	Gateway *gateway.Gateway
	// Verifier is nil if only keys are accepted.
	Verifier *accesstoken.Verifier
	// Signer has the public keys that upstreams ask for.
	Signer *signing.Signer
	// PublicURL is the gateway's base URL, with no slash at the end. If it is "", each request's own is used.
	PublicURL string
	// AllowedOrigins lists the web pages that may call, in lower case.
	AllowedOrigins []string
}

type handler struct {
	Config
	// library is the mcp-go server. It has no tools of its own.
	library http.Handler
}

// New returns the handler of /mcp, the toolsets below it and the well-known paths.
func New(config Config) http.Handler {
	library := server.NewStreamableHTTPServer(
		server.NewMCPServer(release.Name, release.Build(),
			server.WithToolCapabilities(false),
			server.WithHooks(instructionHooks()),
		),
		server.WithStateLess(true),
		server.WithDisableStreaming(true),
		server.WithStreamableHTTPProtocolVersions(release.ProtocolVersions...),
		// answerBrowser does this for every message, and not only for those that reach the library.
		server.WithDisableLocalhostProtection(true),
	)
	return &handler{Config: config, library: library}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == signing.PublicPath {
		h.servePublicKeys(w, r)
		return
	}

	to, isKnown := routeOf(r.URL.Path)
	lacksMetadata := to.wantsMetadata && h.Verifier == nil
	if !isKnown || lacksMetadata {
		writeRefusal(w, http.StatusNotFound, "there is nothing here: MCP is at /mcp, and a toolset at /mcp/NAME")
		return
	}
	if h.answerBrowser(w, r) {
		return
	}

	switch {
	case to.wantsMetadata:
		h.serveMetadata(w, r, to.toolset)
	case r.Method == http.MethodPost:
		h.serveMessage(w, r, to.toolset)
	default:
		w.Header().Set("Allow", http.MethodPost)
		writeRefusal(w, http.StatusMethodNotAllowed, "this server is stateless: send each message with POST")
	}
}

// serveMessage answers one JSON-RPC message.
func (h *handler) serveMessage(w http.ResponseWriter, r *http.Request, toolset string) {
	proof, err := h.proofOf(r, toolset)
	if err != nil {
		writeError(w, nil, h.rpcErrorFor(w, r, toolset, err))
		return
	}
	arrival := catalog.Arrival{Proof: proof, Toolset: toolset}

	msg := readMessage(w, r)
	answerHere := msg.isWellFormedRequest(r.Header)
	switch {
	case answerHere && msg.method == mcp.MethodToolsCall:
		err = h.callTool(w, r, arrival, msg)
	case answerHere && msg.method == mcp.MethodToolsList:
		err = h.listTools(w, r, arrival, msg)
	default:
		err = h.serveOther(w, r, arrival, msg)
	}
	if err != nil {
		writeError(w, msg.id, h.rpcErrorFor(w, r, toolset, err))
	}
}

// serveOther tells a caller nothing, not even that their message is malformed, until they are known.
func (h *handler) serveOther(w http.ResponseWriter, r *http.Request, arrival catalog.Arrival, msg *message) error {
	caller, err := h.Gateway.Admit(r.Context(), arrival)
	if err != nil {
		return err
	}
	if msg.malformed != nil {
		return msg.malformed
	}
	// The library would hold a stream open, and a Lambda function is billed for that time.
	if msg.method == mcp.MethodSubscriptionsListen && msg.id != nil {
		return errNoNotifications
	}

	r.Body = io.NopCloser(bytes.NewReader(msg.body))
	// There is no stream to resume. MCP says to ignore the header then, and the library would refuse it.
	r.Header.Del(mcp.HeaderLastEventID)
	h.library.ServeHTTP(libraryWriter{ResponseWriter: w}, withInstructions(r, caller.Toolset))
	return nil
}

// rpcErrorFor is the one place that decides what a caller learns of an error. It sets the challenge of
// a 401, and logs the failures that are the gateway's own.
func (h *handler) rpcErrorFor(w http.ResponseWriter, r *http.Request, toolset string, err error) *rpcError {
	if forCaller, ok := errors.AsType[*rpcError](err); ok {
		return forCaller
	}
	if errors.Is(err, identity.ErrUnauthenticated) {
		w.Header().Set("WWW-Authenticate", h.challenge(r, toolset))
		if errors.Is(err, gateway.ErrApproverKey) {
			return errApproverKey
		}
		return errUnauthenticated
	}
	if errors.Is(err, catalog.ErrNoToolset) {
		return errNoToolset
	}

	// The request has no caller, and so no record. It is logged as a call, so that the alarm counts it.
	callerHungUp := errors.Is(r.Context().Err(), context.Canceled)
	if !callerHungUp {
		h.Gateway.Reporter.Report(r.Context(), &audit.Record{Code: toolerr.Internal, Reason: err.Error()})
	}
	if errors.Is(err, accesstoken.ErrIssuerDown) {
		return errIssuerDown
	}
	return errInternal
}
