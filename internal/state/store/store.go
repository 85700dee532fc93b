// Package store is a table of ordered items with conditional writes.
//
// The rules of the product are written once, above the Table interface. Its back ends, bolt for a
// laptop and dynamo for AWS, only store.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrConflict means that a commit changed nothing, because an item was not as it had been read.
var ErrConflict = errors.New("an item changed since it was read")

// Table is what a back end provides. Every read is strongly consistent, and is either complete or
// an error.
type Table interface {
	// Get returns an item for each key, in the same order. The keys must differ from each other.
	// Where nothing is stored, the item has its Key and does not Exist.
	Get(ctx context.Context, keys ...Key) ([]Item, error)

	// Query returns a range's items in order.
	Query(ctx context.Context, r Range) ([]Item, error)

	// Put writes items without a condition, and not atomically. Neither it nor a read need copy an item's Data, so
	// that must never be changed.
	Put(ctx context.Context, items ...Item) error

	// Commit applies all of the changes or none. After ErrConflict it has applied none. After any
	// other error the caller cannot know which.
	Commit(ctx context.Context, changes ...Change) error

	// Take adds one to a counter and reports true, unless the counter has reached limit. The counter
	// may be removed after the Unix time expires.
	Take(ctx context.Context, key Key, limit int, expires int64) (bool, error)
}

// Key addresses an item. The items of a partition are ordered by Sort, bytewise.
type Key struct {
	Partition string
	Sort      string
}

// Item is one stored JSON document. NewItem makes one, and Decode reads it.
type Item struct {
	Key
	// Rev is the item's revision, which is new with each write. It is "" if the item does not exist.
	Rev string
	// Format says which releases can read Data. See LatestFormat.
	Format int
	Data   []byte
	// Expires is the Unix time after which the item may be removed, or 0 for never. Removal can lag
	// by days.
	Expires int64
	// Unknown names something that the back end found beside these fields and does not know, or is "".
	// It makes the item damaged, as an unknown member of Data does.
	Unknown string
}

// Exists reports whether anything was stored under the item's key.
func (it Item) Exists() bool {
	return it.Rev != ""
}

// HasExpired recognises an item that the store has not yet got round to removing.
func (it Item) HasExpired() bool {
	return it.Expires != 0 && it.Expires <= time.Now().Unix()
}

// Range selects items of one partition.
type Range struct {
	Partition string
	// After and Before are exclusive bounds on Sort. An empty one is no bound.
	After  string
	Before string

	Descending bool
	// Limit is the most items to return, or 0 for all. Fewer come back only at the end of the range.
	Limit int
}

// Has reports whether a key lies in the range, whatever its Limit.
func (r Range) Has(key Key) bool {
	isBefore := r.Before == "" || key.Sort < r.Before
	return key.Partition == r.Partition && key.Sort > r.After && isBefore
}

// TimePrefix returns a moment as 16 hex digits of nanoseconds, which is how the ids of events and calls start.
// As a bound of a Range, it sorts after every id from before that moment, and before every other.
func TimePrefix(moment time.Time) string {
	// Unlike UnixNano, Sub does not overflow.
	nanoseconds := moment.Sub(time.Unix(0, 0)).Nanoseconds()
	return fmt.Sprintf("%016x", max(nanoseconds, 0))
}

// Change is one step of a commit. With neither Put nor Delete, it only checks the item.
type Change struct {
	Key
	// Rev is the revision that the item must still have. If it is "", the item must not exist.
	Rev string
	// Always drops the condition on Rev.
	Always bool

	Put    *Item
	Delete bool
}

// SoleCreation returns the item of a commit that does nothing but create that item. Such a commit needs
// no transaction, and costs what a Put does.
func SoleCreation(changes []Change) (Item, bool) {
	if len(changes) != 1 {
		return Item{}, false
	}
	change := changes[0]
	if change.Put == nil || change.Rev != "" || change.Always {
		return Item{}, false
	}
	return *change.Put, true
}
