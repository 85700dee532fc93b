package audit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/state/store"
)

// Filter selects records. A zero field selects all.
type Filter struct {
	Tool, User, Tenant string
	Code               toolerr.Code
	// Subject is the value of any audit argument, or of an element of one.
	Subject string
	// Since and Until are both inclusive.
	Since, Until time.Time
}

func (f *Filter) matches(r *Record) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return is(f.Tool, r.Tool) && is(f.User, r.User) && is(f.Tenant, r.Tenant) && is(string(f.Code), string(r.Code)) &&
		(f.Subject == "" || holds(r.Subject, f.Subject))
}

func holds(v *jsontree.Value, text string) bool {
	if v.IsNull() || v.IsScalar() {
		return v.IsScalar() && v.Text == text
	}
	return slices.ContainsFunc(v.Items, func(item *jsontree.Value) bool { return holds(item, text) })
}

// maxScanned bounds the records that one page may read, as filters have no index.
const maxScanned = 10_000

// List returns the newest records that match, from before the cursor, and the cursor of the next
// page or "". A rare match can give a short or empty page that still has a next one.
func (l *Log) List(ctx context.Context, f Filter, cursor string, limit int) ([]*Record, string, error) {
	bounds := store.Range{Before: cursor, Descending: true, Limit: limit/8 + 8}
	if !f.Since.IsZero() {
		bounds.After = timePrefix(f.Since)
	}
	if until := timePrefix(f.Until.Add(1)); !f.Until.IsZero() && (cursor == "" || until < cursor) {
		bounds.Before = until
	}
	streams := make([]*stream, len(hexDigits))
	for i := range streams {
		bounds.Partition = partition(hexDigits[i])
		streams[i] = &stream{rest: bounds}
	}
	var records []*Record
	for scanned := 0; ; scanned++ {
		newest, err := l.newest(ctx, streams)
		if err != nil || newest == nil {
			return records, "", err
		}
		if len(records) == limit || scanned == maxScanned {
			return records, cursor, nil
		}
		it := newest.buffered[0]
		newest.buffered, cursor = newest.buffered[1:], it.Sort
		if expired(it) {
			continue
		}
		record, err := store.Decode[Record](it)
		if err != nil { // shown, so that it neither hides the others nor goes unnoticed
			record = &Record{TraceID: it.Sort, Code: toolerr.Internal, Reason: err.Error()}
		}
		if f.matches(record) {
			records = append(records, record)
		}
	}
}

// timePrefix sorts after every trace id from before t, and before every other.
func timePrefix(t time.Time) string {
	nanos := t.UnixNano()
	if t.Before(time.Unix(0, 0)) {
		nanos = 0
	} else if t.After(time.Unix(0, math.MaxInt64)) {
		nanos = math.MaxInt64
	}
	return fmt.Sprintf("%016x", nanos)
}

// stream reads one partition, newest first.
type stream struct {
	buffered []store.Item
	rest     store.Range
	ended    bool
}

// newest returns the stream whose next record is the newest, or nil when all have ended.
func (l *Log) newest(ctx context.Context, streams []*stream) (newest *stream, err error) {
	for _, s := range streams {
		if len(s.buffered) == 0 && !s.ended {
			if s.buffered, err = l.Table.Query(ctx, s.rest); err != nil {
				return nil, err
			}
			if s.ended = len(s.buffered) < s.rest.Limit; !s.ended {
				s.rest.Before, s.rest.Limit = s.buffered[len(s.buffered)-1].Sort, min(s.rest.Limit*4, 500)
			}
		}
		if len(s.buffered) > 0 && (newest == nil || s.buffered[0].Sort > newest.buffered[0].Sort) {
			newest = s
		}
	}
	return newest, nil
}
