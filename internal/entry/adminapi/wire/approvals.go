package wire

import (
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Approval is a call that was held for approval. approval.Request explains the fields.
type Approval struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	// URL is its page in the console.
	URL string `json:"url"`

	User   string `json:"user"`
	Tenant string `json:"tenant"`
	KeyID  string `json:"key_id"`
	Email  string `json:"email,omitzero"`
	Client string `json:"client,omitzero"`

	Tool string `json:"tool"`
	Ref
	Operation string          `json:"operation"`
	Digest    string          `json:"digest"`
	Arguments *jsontree.Value `json:"arguments"`
	Injected  []Injected      `json:"injected"`

	TraceID   string    `json:"trace_id"`
	Twin      string    `json:"twin,omitzero"`
	HeldAt    time.Time `json:"held_at"`
	ExpiresAt time.Time `json:"expires_at"`

	// These are left out until it is decided.
	Approver  string    `json:"approver,omitzero"`
	Reason    string    `json:"reason,omitzero"`
	DecidedAt time.Time `json:"decided_at,omitzero"`
}

// Injected is a value that the gateway sets in a held call's request.
type Injected struct {
	In    contract.Place  `json:"in"`
	Name  string          `json:"name"`
	Value *jsontree.Value `json:"value"`
}

// DecisionRequest is the body of POST /admin/approvals/{id}/approve and /deny.
type DecisionRequest struct {
	Reason string `json:"reason,omitzero"`
}
