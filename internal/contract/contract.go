package contract

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
)

// noArguments is the input schema of an operation that has none of its own.
const noArguments = `{"type":"object","properties":{},"additionalProperties":false}`

// Contract is one operation with what it shares with the others: all that a call needs. Its
// methods apply the defaults for what the author left out.
type Contract struct {
	Service   Service   `json:"service"`
	Operation Operation `json:"operation"`
}

// Title is the service's name for people.
func (c *Contract) Title() string {
	return cmp.Or(c.Service.Title, c.Service.Name)
}

// Effect is the declared effect, or the one that the method implies.
func (c *Contract) Effect() Effect {
	if c.Operation.Effect != "" {
		return c.Operation.Effect
	}
	return DefaultEffect(c.Operation.Method)
}

// DefaultEffect is the effect that a method implies.
func DefaultEffect(method string) Effect {
	switch method {
	case http.MethodGet, http.MethodHead:
		return ReadOnly
	default:
		return Write
	}
}

// Destructive reports whether the operation may change or remove what exists. No method rules that
// out, as POST /cancel shows, so a write may unless its author says otherwise.
func (c *Contract) Destructive() bool {
	if c.Effect() == ReadOnly {
		return false
	}
	return c.Operation.Destructive == nil || *c.Operation.Destructive
}

// Roles lists the roles of which a caller must hold one. If it is empty, none is needed.
func (c *Contract) Roles() []string {
	if len(c.Operation.Roles) > 0 {
		return c.Operation.Roles
	}
	return c.Service.Roles
}

// Audit names the arguments whose values go into a call's record. It may hold EveryArgument.
func (c *Contract) Audit() []string {
	if len(c.Operation.Audit) > 0 {
		return c.Operation.Audit
	}
	return c.Service.Audit
}

// Timeout is the time allowed for the whole exchange with the upstream.
func (c *Contract) Timeout() time.Duration {
	milliseconds := cmp.Or(c.Operation.TimeoutMS, DefaultTimeoutMS)
	return time.Duration(milliseconds) * time.Millisecond
}

// MaxBytes is the most that the model may be handed.
func (c *Contract) MaxBytes() int {
	return cmp.Or(c.Operation.Result.MaxBytes, DefaultMaxBytes)
}

// BodyType is the media type of the request's body.
func (c *Contract) BodyType() string {
	return cmp.Or(c.Operation.BodyType, BodyJSON)
}

// SendsForm reports whether the request's body is a form.
func (c *Contract) SendsForm() bool {
	return IsForm(c.BodyType())
}

// IsForm reports whether a body type is a form, URL-encoded or multipart.
func IsForm(bodyType string) bool {
	return bodyType == BodyForm || bodyType == BodyMultipart
}

// Injects lists the service's injections, then the operation's.
func (c *Contract) Injects() []Inject {
	return slices.Concat(c.Service.Inject, c.Operation.Inject)
}

// InputSchema is the approved schema. An operation without one takes no arguments.
func (c *Contract) InputSchema() jsontext.Value {
	if c.Operation.InputSchema == nil {
		return jsontext.Value(noArguments)
	}
	return c.Operation.InputSchema
}

// Mappable reports whether the input schema has the object root that MCP demands of a tool.
func (c *Contract) Mappable() bool {
	root, err := jsontree.Parse(c.InputSchema())
	return err == nil && root.Get("type").Str() == "object"
}
