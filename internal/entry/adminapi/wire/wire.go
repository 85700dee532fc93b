// Package wire holds the bodies of the admin API, for its routes and its client alike.
//
// These types are public: programs are written against their JSON. They are apart from the stored types
// that they resemble, so that either can gain a member without the other. Only the types of package
// contract appear in both. docs/admin-api.md describes the bodies.
package wire

import (
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/refusal"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Failure is the body of every error.
type Failure struct {
	Error *Error `json:"error"`
}

// Error is a refusal.
type Error struct {
	Code    refusal.Code       `json:"code"`
	Message string             `json:"message"`
	Details []contract.Finding `json:"details,omitempty"`
}

// List is one page of a list.
type List[T any] struct {
	Items []T `json:"items"`
	// NextCursor is null on the last page.
	NextCursor *string `json:"next_cursor"`
	// Inconclusive appears only in a search of calls by subject. audit.Page explains it.
	Inconclusive []string `json:"inconclusive,omitempty"`
}

// Deleted is the body of a DELETE that succeeded.
type Deleted struct {
	Deleted string `json:"deleted"`
}

// Event is one change that an admin made.
type Event struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail,omitzero"`
}

// Call is the record of one call. audit.Record explains the fields.
type Call struct {
	TraceID        string          `json:"trace_id"`
	Time           time.Time       `json:"time"`
	User           string          `json:"user"`
	Tenant         string          `json:"tenant"`
	KeyID          string          `json:"key_id"`
	Email          string          `json:"email,omitzero"`
	Client         string          `json:"client,omitzero"`
	Admin          string          `json:"admin,omitzero"`
	Approval       string          `json:"approval,omitzero"`
	Approver       string          `json:"approver,omitzero"`
	Tool           string          `json:"tool"`
	Service        string          `json:"service"`
	Version        string          `json:"version"`
	Operation      string          `json:"operation"`
	Digest         string          `json:"digest"`
	Code           toolerr.Code    `json:"code"`
	Reason         string          `json:"reason"`
	Subject        *jsontree.Value `json:"subject"`
	UpstreamStatus int             `json:"upstream_status"`
	DurationMS     int64           `json:"duration_ms"`
	// SubjectCut names the arguments of which Subject holds only a part.
	SubjectCut []string `json:"subject_cut,omitempty"`
}

// Manifest is what is live. The same state gives the same bytes.
type Manifest struct {
	Server           string         `json:"server"`
	Build            string         `json:"build"`
	SDK              string         `json:"sdk"`
	ProtocolVersions []string       `json:"protocol_versions"`
	ErrorCodes       []toolerr.Code `json:"error_codes"`
	Tools            []ManifestTool `json:"tools"`
}

// ManifestTool is what was approved for one live tool, and by whom.
type ManifestTool struct {
	Name string `json:"name"`
	Target
	SchemaDigest string          `json:"schema_digest"`
	Effect       contract.Effect `json:"effect"`
	Roles        []string        `json:"roles"`
	// Fields is null if the whole reply is passed on.
	Fields    *[]string `json:"fields"`
	Limits    Limits    `json:"limits"`
	TimeoutMS int64     `json:"timeout_ms"`
	Owner     string    `json:"owner"`
	Approver  string    `json:"approver"`
	// Headers, FailsIf and Page are the result's rules of those names, where it has them.
	Headers []string          `json:"headers,omitempty"`
	FailsIf *contract.FailsIf `json:"fails_if,omitzero"`
	Page    *contract.Page    `json:"page,omitzero"`
	// Auth, TLS and Inject are what the gateway adds to the tool's requests, written as in a service file.
	// Inject holds the service's injections, then the operation's.
	Auth   contract.Auths    `json:"auth,omitzero"`
	TLS    *contract.TLS     `json:"tls,omitzero"`
	Inject []contract.Inject `json:"inject,omitempty"`
	// Rules and Approval are the operation's, where it has them.
	Rules    []contract.Rule    `json:"rules,omitempty"`
	Approval *contract.Approval `json:"approval,omitzero"`
	// Protocol and Remote are there for an MCP server's tool.
	Protocol contract.Protocol `json:"protocol,omitzero"`
	Remote   string            `json:"remote,omitzero"`
}

// Limits bounds a tool's result.
type Limits struct {
	MaxReplyBytes int `json:"max_reply_bytes"`
	MaxBytes      int `json:"max_bytes"`
	MaxRecords    int `json:"max_records,omitzero"`
	MaxAgeS       int `json:"max_age_s,omitzero"`
	MaxText       int `json:"max_text,omitzero"`
}
