// Package mcpclient speaks to an MCP server over Streamable HTTP, in either era of the protocol.
//
// It declares no capabilities, refuses whatever a server asks of it, and never repeats or resumes a request.
// Arguments and results stay JSON text, so that their order and digits are kept.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
)

// Era is how a server must be spoken to.
type Era int

// The eras.
const (
	UnknownEra Era = iota
	// Modern is MCP from 2026-07-28, in which each request stands alone.
	Modern
	// Legacy is MCP before that, in which a handshake opens a session.
	Legacy
)

const modernVersion = mcp.ProtocolVersion20260728

// Server is the way to one MCP server.
type Server struct {
	URL string
	// Header goes with every request.
	Header http.Header
	// Do sends one HTTP request. It must follow no redirect.
	Do func(*http.Request) (*http.Response, error)
}

// ProtocolError is a server that does not keep to MCP. It quotes nothing that the server sent.
type ProtocolError string

func (e ProtocolError) Error() string {
	return string(e)
}

// RefusedError is a server's refusal to begin, or to list its tools.
type RefusedError struct {
	Answer *Answer
}

func (e *RefusedError) Error() string {
	if e.Answer.Error != nil {
		return fmt.Sprintf("the server answered %d with the JSON-RPC error %d", e.Answer.Status, e.Answer.Error.Code)
	}
	return fmt.Sprintf("the server answered %d", e.Answer.Status)
}

// Assume returns a session with a server that is taken to be Modern. It does no I/O.
func (s *Server) Assume() *Session {
	return &Session{server: s, version: modernVersion}
}

// Open finds out how to speak to the server, and opens a session if that needs one. It tries the expected era
// first, and runs no tool. The caller must close the session, which is not nil even beside an error.
func (s *Server) Open(ctx context.Context, expected Era) (*Session, error) {
	first := s.discover
	second := s.initialize
	if expected == Legacy {
		first = s.initialize
		second = s.discover
	}

	session, err := first(ctx)
	if !mayBeOtherEra(err) || session.id != "" {
		return session, err
	}
	return second(ctx)
}

// statusesOfAnyEra are the refusals that say nothing of a server's era, and that asking again would only repeat.
var statusesOfAnyEra = []int{
	http.StatusUnauthorized,
	http.StatusTooManyRequests,
	http.StatusBadGateway,
	http.StatusServiceUnavailable,
	http.StatusGatewayTimeout,
}

// mayBeOtherEra is wide, because servers answer a request of another era in every way.
func mayBeOtherEra(err error) bool {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return !slices.Contains(statusesOfAnyEra, refused.Answer.Status)
	}
	_, isProtocolError := errors.AsType[ProtocolError](err)
	return isProtocolError
}

// Info is what a server says of itself.
type Info struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Version string `json:"version"`
}

var errNoCommonVersion = ProtocolError("the server speaks no revision of MCP that the gateway does")

func (s *Server) discover(ctx context.Context) (*Session, error) {
	session := s.Assume()
	result, err := session.ask(ctx, mcp.MethodServerDiscover, jsontree.NewObject())
	if err != nil {
		return session, err
	}

	var discovered struct {
		Versions []string `json:"supportedVersions"`
		Meta     struct {
			Info Info `json:"io.modelcontextprotocol/serverInfo"`
		} `json:"_meta"`
	}
	if jsontree.CheckValueCount(result, maxGreetingValues) != nil {
		return session, errNoCommonVersion
	}
	if json.Unmarshal(result, &discovered, Lenient) != nil || !slices.Contains(discovered.Versions, modernVersion) {
		return session, errNoCommonVersion
	}
	session.Info = discovered.Meta.Info
	return session, nil
}

// maxGreetingValues bounds the memory that a server's list of revisions can take.
const maxGreetingValues = 10_000

func (s *Server) initialize(ctx context.Context) (*Session, error) {
	params := jsontree.NewObject()
	params.Add("protocolVersion", jsontree.NewString(mcp.LATEST_LEGACY_PROTOCOL_VERSION))
	params.Add("capabilities", jsontree.NewObject())
	params.Add("clientInfo", clientInfo())

	session := &Session{server: s}
	result, err := session.ask(ctx, mcp.MethodInitialize, params)
	if err != nil {
		return session, err
	}

	var greeting struct {
		Version string `json:"protocolVersion"`
		Info    Info   `json:"serverInfo"`
	}
	err = json.Unmarshal(result, &greeting, Lenient)
	if err != nil || !slices.Contains(mcp.LegacyProtocolVersions(), greeting.Version) {
		return session, errNoCommonVersion
	}
	session.version = greeting.Version
	session.Info = greeting.Info
	return session, session.tell(ctx, newMessage("notifications/initialized"))
}

func clientInfo() *jsontree.Value {
	info := jsontree.NewObject()
	info.Add("name", jsontree.NewString(release.Name))
	info.Add("version", jsontree.NewString(release.Build()))
	return info
}
