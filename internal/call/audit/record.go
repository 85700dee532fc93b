// Package audit keeps the evidence of every call: a record in the calls table, and a line in the log.
package audit

import (
	"context"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// Record is the stored account of one call. Apart from Subject it holds no argument's value, no result
// and no secret.
type Record struct {
	TraceID string `json:"trace_id"`
	// Time is when the call arrived.
	Time   time.Time `json:"time"`
	User   string    `json:"user"`
	Tenant string    `json:"tenant"`
	KeyID  string    `json:"key_id"`
	// Email and Client are what the caller's access token said of them and of their assistant.
	Email  string `json:"email,omitzero"`
	Client string `json:"client,omitzero"`
	// Admin is who ran a trial in User's name. It is "" for an assistant's call.
	Admin string `json:"admin,omitzero"`
	// Approval is the id of the approval that the call waits for, was denied under, or used up. Approver is the
	// user who decided it.
	Approval string `json:"approval,omitzero"`
	Approver string `json:"approver,omitzero"`

	Tool      string `json:"tool"`
	Service   string `json:"service"`
	Version   string `json:"version"`
	Operation string `json:"operation"`
	Digest    string `json:"digest"`

	Code toolerr.Code `json:"code"`
	// Reason is the true cause of a failure, which the model may not have been told.
	Reason string `json:"reason"`
	// Subject holds the values of the operation's audit arguments, by name. Audited reads it.
	Subject *jsontree.Value `json:"subject"`
	// UpstreamStatus is 0 if the upstream did not answer, or was not asked.
	UpstreamStatus int   `json:"upstream_status"`
	DurationMS     int64 `json:"duration_ms"`
}

// StoreFormat implements store.Formatted.
func (r *Record) StoreFormat() int {
	if r.Email != "" || r.Client != "" || r.Approval != "" {
		return store.SecondFormat
	}
	return store.FirstFormat
}

// Records is the records in the calls table.
type Records struct {
	Table store.Table
	// Retention is how long after its call a record is kept.
	Retention time.Duration
}

// Begin stores the first record of a write. It never replaces a record, because a request that was given
// up on can still reach the store, even after the call's last record has.
func (r *Records) Begin(ctx context.Context, record *Record) error {
	it, err := r.newItem(record)
	if err != nil {
		return err
	}
	return r.Table.Commit(ctx, store.Change{Key: it.Key, Put: &it})
}

// Put stores a record, replacing any with the same trace id.
func (r *Records) Put(ctx context.Context, record *Record) error {
	it, err := r.newItem(record)
	if err != nil {
		return err
	}
	return r.Table.Put(ctx, it)
}

func (r *Records) newItem(record *Record) (store.Item, error) {
	it, err := store.NewItem(recordKey(record.TraceID), record)
	it.Expires = record.Time.Add(r.Retention).Unix()
	return it, err
}

// Get returns the record of a trace id, or nil if there is none.
func (r *Records) Get(ctx context.Context, traceID string) (*Record, error) {
	if !ValidTraceID(traceID) {
		return nil, nil
	}
	items, err := r.Table.Get(ctx, recordKey(traceID))
	if err != nil {
		return nil, err
	}

	it := items[0]
	if !it.Exists() || it.HasExpired() {
		return nil, nil
	}
	return store.Decode[Record](it)
}
