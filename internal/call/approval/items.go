package approval

import (
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// This file holds the items in the calls table. None of them grants anything. The IAM policies in template.yaml
// name their partitions: the mcp function writes them all, and reads only those that start with "approval#".

// keptAfterExpiry is how long a held call can still be looked at, so that an old link says what became of it.
const keptAfterExpiry = 24 * time.Hour

// requestPartition is listed. An id starts with the time, so its items sort by that.
const requestPartition = "approval"

func requestKey(id string) store.Key {
	return store.Key{Partition: requestPartition, Sort: id}
}

func contentKey(id string) store.Key {
	return store.Key{Partition: "held#" + id, Sort: "content"}
}

func latestKey(planHash string) store.Key {
	return store.Key{Partition: "approval#" + planHash, Sort: "latest"}
}

func queueKey(caller *identity.Principal) store.Key {
	person := jsontree.NewStrings(caller.User, caller.Tenant).String()
	return store.Key{Partition: "approval#" + identity.Hash(person), Sort: "queue"}
}

func runKey(id string) store.Key {
	return store.Key{Partition: "approval#" + id, Sort: "run"}
}

// Request is a held call, without its values. It never changes.
type Request struct {
	ID string `json:"id"`
	// TraceID is that of the call that was held.
	TraceID string `json:"trace_id"`

	// These say who asks, as in a record.
	User   string `json:"user"`
	Tenant string `json:"tenant"`
	KeyID  string `json:"key_id,omitzero"`
	Email  string `json:"email,omitzero"`
	Client string `json:"client,omitzero"`

	Tool string `json:"tool"`
	catalog.Ref
	Operation string `json:"operation"`
	Digest    string `json:"digest"`

	// Hash identifies the plan, and Bytes is the size of its values.
	Hash      string             `json:"hash"`
	Bytes     int                `json:"bytes"`
	Approvers contract.Approvers `json:"approvers"`
	// Twin is the id of an earlier approval that the same call has used, or "".
	Twin string `json:"twin,omitzero"`

	HeldAt    time.Time `json:"held_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// ForPolicy returns what decides who may approve the call.
func (r *Request) ForPolicy() policy.HeldCall {
	return policy.HeldCall{User: r.User, Tenant: r.Tenant, Approvers: r.Approvers}
}

// Content is what an approver reads of a held call. It lies apart, so that a list can pass over many cheaply.
type Content struct {
	// Purpose is the operation's.
	Purpose   string          `json:"purpose"`
	Arguments *jsontree.Value `json:"arguments"`
	Injected  []plan.Injected `json:"injected"`
}

// valueBytes is what contract.MaxHeldBytes bounds.
func (c *Content) valueBytes() int {
	injected, _ := json.Marshal(c.Injected) // It holds only trees, which always encode.
	return len(c.Arguments.String()) + len(injected)
}

// entry names a held call in another item.
type entry struct {
	ID        string    `json:"id"`
	ExpiresAt time.Time `json:"expires_at"`
}

// latest leads from a plan's hash to the last call that was held with it.
type latest struct {
	entry
	// Twin is that of its Request.
	Twin string `json:"twin,omitzero"`
}

// queue holds every call of one caller that waits, and some that no longer do.
type queue struct {
	Entries []entry `json:"entries"`
}

// run says how the call ended that used an approval.
type run struct {
	TraceID string       `json:"trace_id"`
	Time    time.Time    `json:"time"`
	Code    toolerr.Code `json:"code"`
	// WasSent is whether the upstream may have seen it.
	WasSent bool `json:"was_sent"`
}

// newItem encodes one of this file's types, for a held call that expires at a time.
func newItem[T any](key store.Key, value T, expiresAt time.Time) (store.Item, error) {
	it, err := store.NewItem(key, value)
	it.Format = store.SecondFormat
	it.Expires = expiresAt.Add(keptAfterExpiry).Unix()
	return it, err
}

// decodeIfKept gives nil for an item that does not exist, or is due to be removed.
func decodeIfKept[T any](it store.Item) (*T, error) {
	if !it.Exists() || it.HasExpired() {
		return nil, nil
	}
	return store.Decode[T](it)
}
