// Package audit keeps the record of every call, and the quota counters.
package audit

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// Record is one call. Apart from Subject it holds no argument's value, no result and no secret.
type Record struct {
	TraceID string    `json:"trace_id"`
	Time    time.Time `json:"time"`
	User    string    `json:"user"`
	Tenant  string    `json:"tenant"`
	KeyID   string    `json:"key_id"`
	// Admin is who ran a trial in User's name.
	Admin     string       `json:"admin,omitzero"`
	Tool      string       `json:"tool"`
	Service   string       `json:"service"`
	Version   string       `json:"version"`
	Operation string       `json:"operation"`
	Digest    string       `json:"digest"`
	Code      toolerr.Code `json:"code"`
	// Reason is the true cause, which the model may not learn.
	Reason string `json:"reason"`
	// Subject holds the values of the operation's audit arguments, by name.
	Subject        *jsontree.Value `json:"subject"`
	UpstreamStatus int             `json:"upstream_status"`
	DurationMS     int64           `json:"duration_ms"`
}

// Log is the calls table.
type Log struct {
	Table     store.Table
	Retention time.Duration
}

const hexDigits = "0123456789abcdef"

// NewTraceID returns 32 hex digits: the time in nanoseconds, then chance. So ids sort by time,
// and the last digit spreads calls over 16 partitions.
func NewTraceID(at time.Time) string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(at.UnixNano()))
	_, _ = rand.Read(id[8:]) // never fails
	return hex.EncodeToString(id[:])
}

// ValidTraceID reports whether id has the form of a trace id.
func ValidTraceID(id string) bool { return len(id) == 32 && strings.Trim(id, hexDigits) == "" }

func partition(digit byte) string { return "call#" + string(digit) }

func recordKey(traceID string) store.Key {
	return store.Key{Partition: partition(traceID[len(traceID)-1]), Sort: traceID}
}

// Put stores a record, replacing any with the same trace id.
func (l *Log) Put(ctx context.Context, r *Record) error {
	it, err := store.NewItem(recordKey(r.TraceID), r)
	if err != nil {
		return err
	}
	it.Expires = r.Time.Add(l.Retention).Unix()
	return l.Table.Put(ctx, it)
}

// Get returns the record of a trace id, or nil.
func (l *Log) Get(ctx context.Context, traceID string) (*Record, error) {
	if !ValidTraceID(traceID) {
		return nil, nil
	}
	items, err := l.Table.Get(ctx, recordKey(traceID))
	if err != nil || !items[0].Exists() || expired(items[0]) {
		return nil, err
	}
	return store.Decode[Record](items[0])
}

// expired hides the items that the store has not yet got round to removing.
func expired(it store.Item) bool { return it.Expires != 0 && it.Expires <= time.Now().Unix() }
