package wire

import (
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Ref names a version.
type Ref struct {
	Service string `json:"service"`
	Version string `json:"version"`
}

// String returns the name as people write it, such as tasks@1.
func (r Ref) String() string {
	return r.Service + "@" + r.Version
}

// Status is where a version stands.
type Status string

// The statuses.
const (
	StatusDraft       Status = "draft"
	StatusPublished   Status = "published"
	StatusUnpublished Status = "unpublished"
)

// Version is a version without its content.
type Version struct {
	Ref
	Status         Status              `json:"status"`
	Digest         string              `json:"digest"`
	OperationCount int                 `json:"operation_count"`
	Hosts          []contract.Endpoint `json:"hosts"`
	CreatedAt      time.Time           `json:"created_at"`
	CreatedBy      string              `json:"created_by"`
	PublishedAt    time.Time           `json:"published_at,omitzero"`
	PublishedBy    string              `json:"published_by,omitzero"`
}

// Draft is the answer to POST /admin/versions.
type Draft struct {
	Version
	Warnings []contract.Finding `json:"warnings"`
}

// VersionDetail is a version with its content.
type VersionDetail struct {
	Version
	Document *contract.Document `json:"document"`
}

// PublishRequest is the body of a publish.
type PublishRequest struct {
	// Digest, if it is given, is the only content that may be published.
	Digest *string `json:"digest,omitzero"`
}

// Published is the answer to a publish.
type Published struct {
	Version
	// Warnings says why calls would fail, though the version is published.
	Warnings []contract.Finding `json:"warnings,omitempty"`
}

// ActivateRequest is the body of an activation.
type ActivateRequest struct {
	AllowBreaking bool `json:"allow_breaking"`
}

// Activation is what activating a version changed, by tool name.
type Activation struct {
	Ref
	Digest   string   `json:"digest"`
	Mapped   []string `json:"mapped"`
	Moved    []string `json:"moved"`
	Unmapped []string `json:"unmapped"`
	// Disabled holds those of the mapped and moved names that stay off.
	Disabled []string `json:"disabled,omitempty"`
}

// TryRequest is the body of a trial.
type TryRequest struct {
	Operation string           `json:"operation,omitzero"`
	Arguments *jsontree.Value  `json:"arguments,omitzero"`
	As        contract.Persona `json:"as,omitzero"`
	Write     bool             `json:"write,omitzero"`
	// Suggest asks for result rules that are derived from the reply.
	Suggest bool `json:"suggest,omitzero"`
}

// TryResult is what a model would have got, and the true reason of a failure, which it would not.
type TryResult struct {
	TraceID   string       `json:"trace_id"`
	Code      toolerr.Code `json:"code"`
	Retryable bool         `json:"retryable"`
	Reason    string       `json:"reason,omitzero"`
	// Text is the reply or the error. A reply that is not text is in Data instead.
	Text      string `json:"text"`
	MediaType string `json:"media_type,omitzero"`
	Data      []byte `json:"data,omitzero"`
	// Others holds the further items of an MCP server's result.
	Others []TryItem `json:"others,omitempty"`
	// NextPage is absent for an operation without pages, and null on the last page.
	NextPage *jsontree.Value `json:"next_page,omitzero"`
	// Headers holds the reply's headers that the model would read.
	Headers *jsontree.Value `json:"headers,omitzero"`
	// Suggestion is there if it was asked for and the upstream answered, even if the call then failed.
	Suggestion *Suggestion `json:"suggestion,omitzero"`
}

// TryItem is a text, or bytes of a media type.
type TryItem struct {
	Text      string `json:"text,omitzero"`
	MediaType string `json:"media_type,omitzero"`
	Data      []byte `json:"data,omitzero"`
}

// Suggestion is what was derived from a trial's reply. It holds names from that reply, and no value.
type Suggestion struct {
	// Result is an operation's result. It is absent if the reply is of no use, and Remarks then says why.
	Result *jsontree.Value `json:"result,omitzero"`
	// LeftOut holds lines that name what the fields leave out.
	LeftOut []string `json:"left_out"`
	// Remarks say what the reviewer must look at.
	Remarks []string `json:"remarks"`
}
