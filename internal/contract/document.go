// Package contract is the service document: its types, its checks, its digest and the
// differences between two of them. It does no I/O.
package contract

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
)

// Document is one version of a service, as its author wrote it: no default is filled in.
//
// Its encoding is what digests are made from. A new field must be omitted when it is not set, and
// no field may move, or stored versions would no longer match their files.
type Document struct {
	Service
	Operations []Operation `json:"operations"`
}

// Service is what all operations of a version share.
type Service struct {
	Name    string   `json:"service"`
	Version string   `json:"version"`
	Title   string   `json:"title,omitzero"`
	Owner   string   `json:"owner,omitzero"`
	BaseURL string   `json:"base_url"`
	Auth    *Auth    `json:"auth,omitzero"`
	Inject  []Inject `json:"inject,omitempty"`
}

// Auth is how the gateway signs in to the upstream. Secret is a name, never a value.
type Auth struct {
	Type     AuthType `json:"type"`
	Name     string   `json:"name,omitzero"`
	TokenURL string   `json:"token_url,omitzero"`
	ClientID string   `json:"client_id,omitzero"`
	Secret   string   `json:"secret"`
	Scopes   []string `json:"scopes,omitempty"`
}

// AuthType is a kind of upstream credential.
type AuthType string

// The kinds of upstream credential.
const (
	AuthBearer AuthType = "bearer"
	AuthHeader AuthType = "header"
	AuthQuery  AuthType = "query"
	AuthBasic  AuthType = "basic"
	AuthOAuth2 AuthType = "oauth2"
)

// Inject is a value that the gateway sets: a fact about the caller, or a constant.
type Inject struct {
	From  string          `json:"from,omitzero"`
	Value *jsontree.Value `json:"value,omitzero"`
	In    Place           `json:"in"`
	Name  string          `json:"name"`
}

// Place is where in a request a value goes.
type Place string

// The places.
const (
	InPath      Place = "path"
	InQuery     Place = "query"
	InHeader    Place = "header"
	InBody      Place = "body"
	InWholeBody Place = "whole_body"
	InNone      Place = "none"
)

// Operation is one HTTP request that a tool can stand for.
type Operation struct {
	ID          string           `json:"id"`
	Tool        string           `json:"tool,omitzero"`
	Purpose     string           `json:"purpose"`
	Method      string           `json:"method"`
	Path        string           `json:"path"`
	Effect      Effect           `json:"effect,omitzero"`
	Roles       []string         `json:"roles,omitempty"`
	TimeoutMS   int              `json:"timeout_ms,omitzero"`
	Audit       []string         `json:"audit,omitempty"`
	Inject      []Inject         `json:"inject,omitempty"`
	BodyType    string           `json:"body_type,omitzero"`
	InputSchema jsontext.Value   `json:"input_schema,omitzero"`
	Params      map[string]Param `json:"params,omitempty"`
	Result      Result           `json:"result,omitzero"`
	Examples    []Example        `json:"examples,omitempty"`
}

// Effect says whether an operation may change anything.
type Effect string

// The effects.
const (
	ReadOnly Effect = "read_only"
	Write    Effect = "write"
)

// The body types that are not JSON's own or a +json type.
const (
	BodyJSON      = "application/json"
	BodyForm      = "application/x-www-form-urlencoded"
	BodyMultipart = "multipart/form-data"
	BodyText      = "text/plain"
)

// Param says how one argument goes on the wire.
type Param struct {
	In      Place  `json:"in,omitzero"`
	Name    string `json:"name,omitzero"`
	Style   Style  `json:"style,omitzero"`
	Explode *bool  `json:"explode,omitzero"`
	Slash   bool   `json:"slash,omitzero"`
}

// Style is one of OpenAPI's ways to write an array or object as text.
type Style string

// The styles.
const (
	StyleSimple Style = "simple"
	StyleLabel  Style = "label"
	StyleMatrix Style = "matrix"
	StyleForm   Style = "form"
	StyleSpace  Style = "spaceDelimited"
	StylePipe   Style = "pipeDelimited"
	StyleDeep   Style = "deepObject"
)

// Explodes applies OpenAPI's default: only the form style explodes unasked.
func (p Param) Explodes() bool {
	if p.Explode != nil {
		return *p.Explode
	}
	return p.Style == StyleForm || p.Style == "" && p.In != InPath && p.In != InHeader
}

// Result is what a reply must look like, and what of it the model may see. Places are JSON
// Pointers; they are *string because "" is the root.
type Result struct {
	Fields     []string       `json:"fields,omitempty"`
	Select     string         `json:"select,omitzero"`
	Records    *string        `json:"records,omitzero"`
	MaxRecords int            `json:"max_records,omitzero"`
	MaxBytes   int            `json:"max_bytes,omitzero"`
	Schema     jsontext.Value `json:"schema,omitzero"`
	Lookup     bool           `json:"lookup,omitzero"`
	Error      *string        `json:"error,omitzero"`
	Fresh      *Fresh         `json:"fresh,omitzero"`
	Page       *Page          `json:"page,omitzero"`
}

// Fresh bounds the age of a reply's data.
type Fresh struct {
	At      string `json:"at"`
	MaxAgeS int    `json:"max_age_s"`
}

// Page says how the upstream pages its records.
type Page struct {
	Style         PageStyle `json:"style"`
	Argument      string    `json:"argument"`
	LimitArgument string    `json:"limit_argument,omitzero"`
	Next          string    `json:"next,omitzero"`
	Total         string    `json:"total,omitzero"`
	More          string    `json:"more,omitzero"`
	Last          *string   `json:"last,omitzero"`
}

// PageStyle is a way of paging.
type PageStyle string

// The ways of paging.
const (
	PageOffset PageStyle = "offset"
	PageNumber PageStyle = "page"
	PageCursor PageStyle = "cursor"
	PageLink   PageStyle = "link"
)

// Example is a call with its expected outcome.
type Example struct {
	Name         string          `json:"name,omitzero"`
	As           Persona         `json:"as,omitzero"`
	Arguments    *jsontree.Value `json:"arguments,omitzero"`
	Expect       toolerr.Code    `json:"expect,omitzero"`
	ExpectResult jsontext.Value  `json:"expect_result,omitzero"`
}

// Persona is the caller that an example or a trial stands in for.
type Persona struct {
	User   string          `json:"user,omitzero"`
	Tenant string          `json:"tenant,omitzero"`
	Roles  []string        `json:"roles,omitempty"`
	Claims *jsontree.Value `json:"claims,omitzero"`
}

// Encode returns the document as compact JSON, the same for the same content.
func (d *Document) Encode() ([]byte, error) { return json.Marshal(d, json.Deterministic(true)) }

// Digest returns the SHA-256 of data, in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Contract is one operation with what it shares with the others: all that a call needs.
type Contract struct {
	Service   Service   `json:"service"`
	Operation Operation `json:"operation"`
}

// Contract returns the contract of the operation at index i.
func (d *Document) Contract(i int) *Contract {
	return &Contract{Service: d.Service, Operation: d.Operations[i]}
}

// Title is the service's name for people.
func (c *Contract) Title() string { return cmp.Or(c.Service.Title, c.Service.Name) }

// Effect is the declared effect, or the one that the method implies.
func (c *Contract) Effect() Effect {
	if method := c.Operation.Method; method == http.MethodGet || method == http.MethodHead {
		return cmp.Or(c.Operation.Effect, ReadOnly)
	}
	return cmp.Or(c.Operation.Effect, Write)
}

// Timeout is the time allowed for the whole exchange with the upstream.
func (c *Contract) Timeout() time.Duration {
	return time.Duration(cmp.Or(c.Operation.TimeoutMS, DefaultTimeoutMS)) * time.Millisecond
}

// MaxBytes is the most that the model may be handed.
func (c *Contract) MaxBytes() int { return cmp.Or(c.Operation.Result.MaxBytes, DefaultMaxBytes) }

// BodyType is the media type of the request's body.
func (c *Contract) BodyType() string { return cmp.Or(c.Operation.BodyType, BodyJSON) }

// Injects lists the service's injections, then the operation's.
func (c *Contract) Injects() []Inject { return slices.Concat(c.Service.Inject, c.Operation.Inject) }

// InputSchema is the approved schema; an operation without one takes no arguments.
func (c *Contract) InputSchema() jsontext.Value {
	if c.Operation.InputSchema == nil {
		return jsontext.Value(`{"type":"object","properties":{},"additionalProperties":false}`)
	}
	return c.Operation.InputSchema
}

// Mappable reports whether the input schema has the object root that MCP demands of a tool.
func (c *Contract) Mappable() bool {
	root, err := jsontree.Parse(c.InputSchema())
	return err == nil && root.Get("type").Str() == "object"
}

// LookupMiss is the result of a lookup that the upstream answers with 404.
const LookupMiss = `{"found":false,"item":null}`
