package wire

import (
	"time"

	"toolgate/internal/contract"
)

// HostRequest is the body of PUT /admin/hosts/{host}.
type HostRequest struct {
	Private bool `json:"private"`
	HTTP    bool `json:"http"`
}

// Host is an entry of the allowlist.
type Host struct {
	Host    string `json:"host"`
	Private bool   `json:"private"`
	HTTP    bool   `json:"http"`
}

// ToolRequest is the body of POST /admin/tools.
type ToolRequest struct {
	Name string `json:"name"`
	Ref
	// Operation may be left out if the version has only one.
	Operation string `json:"operation,omitzero"`
}

// Target is the operation that a tool's name is mapped to.
type Target struct {
	Ref
	Operation string              `json:"operation"`
	Digest    string              `json:"digest"`
	Hosts     []contract.Endpoint `json:"hosts"`
}

// Tool is a mapped name.
type Tool struct {
	Name string `json:"name"`
	Target
	// Live is whether it can be called: its version is published, and it is not disabled.
	Live bool `json:"live"`
	// Disabled is whether it stays off, whatever is activated.
	Disabled bool `json:"disabled,omitzero"`
	// Damaged is whether its item cannot be read. Unmapping clears it away.
	Damaged bool `json:"damaged,omitzero"`
}

// Unmapped is the answer to DELETE /admin/tools/{name}.
type Unmapped struct {
	Deleted
	// ComesBack is whether the name is a `tool:` of its version, so that an activation would bring it back.
	ComesBack bool `json:"comes_back,omitzero"`
}

// Scope limits an admin's key. Its lists hold patterns, and one that is left out allows nothing.
type Scope struct {
	Services []string `json:"services,omitempty"`
	Hosts    []string `json:"hosts,omitempty"`
	Secrets  []string `json:"secrets,omitempty"`
	ReadOnly bool     `json:"read_only,omitzero"`
}

// Grant is what a key stands for, and the body of POST /admin/keys.
type Grant struct {
	contract.Persona
	Write bool `json:"write"`
	Admin bool `json:"admin"`
	// Tools is left out to allow every tool. An empty list allows none.
	Tools     []string  `json:"tools,omitzero"`
	PerMinute int       `json:"per_minute,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Scope is left out for an admin who may do everything.
	Scope *Scope `json:"scope,omitzero"`
	// Approver is for the key of a person who decides held calls. It cannot call tools.
	Approver bool `json:"approver,omitzero"`
}

// Key is a bearer key, without its token.
type Key struct {
	ID string `json:"id"`
	Grant
	CreatedAt time.Time `json:"created_at"`
	CreatedBy string    `json:"created_by"`
}

// NewKey is a key with its token, which is shown this once.
type NewKey struct {
	Key
	Token string `json:"token"`
}

// ConsoleLink is the answer to POST /admin/console/links.
type ConsoleLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}
