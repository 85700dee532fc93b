package contract

import (
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
)

// Operation is what a tool can stand for: one HTTP request, or one tool of an MCP server.
type Operation struct {
	// ID names the operation within its service. A tool follows it from one version to the next.
	ID string `json:"id"`
	// Tool is the name that activating the version maps to this operation. Without it, the
	// operation is no tool until an admin maps one.
	Tool string `json:"tool,omitzero"`
	// Purpose is what the model reads to choose the tool.
	Purpose string `json:"purpose"`
	// Method is GET, HEAD, POST, PUT, PATCH or DELETE.
	Method string `json:"method"`
	// Path is appended to the base URL. It may hold {names} and a fixed query.
	Path string `json:"path"`
	// Effect defaults to ReadOnly for GET and HEAD, and otherwise to Write.
	Effect Effect `json:"effect,omitzero"`
	// Destructive is whether a write may change or remove what exists, and not only add to it. It is nil
	// for the default, which is that it may.
	Destructive *bool `json:"destructive,omitzero"`
	// Roles lists the roles of which a caller must hold one. If it is empty, the service's apply.
	Roles []string `json:"roles,omitempty"`
	// TimeoutMS bounds the whole exchange with the upstream. The default is DefaultTimeoutMS.
	TimeoutMS int `json:"timeout_ms,omitzero"`
	// Audit names the arguments whose values go into the call's record, or is EveryArgument. If it is
	// empty, the service's applies.
	Audit []string `json:"audit,omitempty"`
	// Inject lists the values that the gateway sets, beside those of the service.
	Inject []Inject `json:"inject,omitempty"`
	// BodyType is the media type of the request's body. The default is BodyJSON.
	BodyType string `json:"body_type,omitzero"`
	// InputSchema is the JSON Schema of the arguments, which assistants get exactly as written.
	// Without it the operation takes no arguments.
	InputSchema jsontext.Value `json:"input_schema,omitzero"`
	// Params says, by argument, how those go on the wire for which the defaults do not do.
	Params map[string]Param `json:"params,omitempty"`
	// Result holds the rules for the reply.
	Result Result `json:"result,omitzero"`
	// Examples lists the calls that `toolgate check` makes.
	Examples []Example `json:"examples,omitempty"`
	// Rules lists what a call's arguments must meet, beyond their schema.
	Rules []Rule `json:"rules,omitempty"`
	// Approval is nil if no call needs one.
	Approval *Approval `json:"approval,omitzero"`
	// Remote is the name that an MCP server has for the tool. It takes the place of Method and Path.
	Remote string `json:"remote,omitzero"`
	// RemoteDigests is nil unless the operation was imported from an MCP server.
	RemoteDigests *RemoteDigests `json:"remote_digests,omitzero"`
}

// EveryArgument stands for all of an operation's arguments in an audit list.
const EveryArgument = "*"

// Effect says whether an operation may change anything.
type Effect string

// The effects.
const (
	// ReadOnly changes nothing, so its request is safe to repeat.
	ReadOnly Effect = "read_only"
	// Write needs a caller who may write, and its request is sent at most once.
	Write Effect = "write"
)

// The media types of a request's body. Any type that ends in +json is allowed too.
const (
	BodyJSON      = "application/json"
	BodyForm      = "application/x-www-form-urlencoded"
	BodyMultipart = "multipart/form-data"
	BodyText      = "text/plain"
)

// Param says how one argument goes on the wire.
type Param struct {
	// In defaults to the path if that has a {Name}, else to the query for GET, HEAD and DELETE, and
	// else to the body.
	In Place `json:"in,omitzero"`
	// Name is the name on the wire. The default is the argument's own.
	Name string `json:"name,omitzero"`
	// Style is how an array or object is written. The default is OpenAPI's, except that an object
	// in a query or form goes as StyleDeep does.
	Style Style `json:"style,omitzero"`
	// Explode is whether each element or member is written on its own, as in id=1&id=2. It is nil
	// for the default, which Explodes applies.
	Explode *bool `json:"explode,omitzero"`
	// Slash lets a path value hold "/", and so span several segments.
	Slash bool `json:"slash,omitzero"`
	// EncodeSlash lets a path value hold "/", which is sent as %2F so that the value stays one segment.
	EncodeSlash bool `json:"encode_slash,omitzero"`
}

// Style is a way to write an array or object as text. All but StyleJSON are OpenAPI's.
type Style string

// The styles, each with how it writes the argument id when that is [1,2] and is not exploded.
const (
	StyleSimple Style = "simple"         // 1,2
	StyleLabel  Style = "label"          // .1,2
	StyleMatrix Style = "matrix"         // ;id=1,2
	StyleForm   Style = "form"           // id=1,2
	StyleSpace  Style = "spaceDelimited" // id=1%202
	StylePipe   Style = "pipeDelimited"  // id=1%7C2
	StyleDeep   Style = "deepObject"     // id[0]=1&id[1]=2
	StyleJSON   Style = "json"           // id=[1,2]
)

// KeysBecomeNames reports whether the keys of an object would be wire names of their own, as in
// min=5&max=9, and not parts of the argument's name, as in price[min]=5.
func (p Param) KeysBecomeNames() bool {
	inQueryOrBody := p.In == InQuery || p.In == InBody
	keepsItsName := p.Style == "" || p.Style == StyleDeep || p.Style == StyleJSON
	return inQueryOrBody && !keepsItsName && p.Explodes()
}

// Explodes returns Explode, or else OpenAPI's default: only the form style explodes unasked.
func (p Param) Explodes() bool {
	if p.Explode != nil {
		return *p.Explode
	}
	if p.Style != "" {
		return p.Style == StyleForm
	}
	// The default style is simple in a path or header, and form elsewhere.
	return p.In != InPath && p.In != InHeader
}

// Example is a call with its expected outcome.
type Example struct {
	// Name labels the example in a report.
	Name string `json:"name,omitzero"`
	// As is who makes the call.
	As Persona `json:"as,omitzero"`
	// Arguments is the object that the model would send.
	Arguments *jsontree.Value `json:"arguments,omitzero"`
	// Expect is how the call must end. The default is toolerr.OK.
	Expect toolerr.Code `json:"expect,omitzero"`
	// ExpectResult, if set, is the whole result, or the whole of its first page.
	ExpectResult jsontext.Value `json:"expect_result,omitzero"`
}

// Persona is the caller that an example or a trial stands in for. Its fields are the facts that
// Inject.From can name. A stored key and the admin API hold one too, so a new member changes both.
type Persona struct {
	User   string   `json:"user,omitzero"`
	Tenant string   `json:"tenant,omitzero"`
	Roles  []string `json:"roles,omitempty"`
	// Claims is an object of further facts.
	Claims *jsontree.Value `json:"claims,omitzero"`
}
