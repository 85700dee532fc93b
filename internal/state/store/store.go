// Package store is a table of ordered items with conditional writes. The rules of the product are
// written once, above it; its back ends only store.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
)

// Format is the number of the item format that this release writes.
const Format = 1

// DynamoDB's limits, which every back end enforces.
const (
	MaxItemBytes   = 400 << 10
	MaxCommitItems = 100
	MaxCommitBytes = 4 << 20
	maxKeyBytes    = 1024
)

var (
	// ErrConflict means that a commit changed nothing, as an item was not as it had been read.
	ErrConflict = errors.New("an item changed since it was read")
	// ErrDamaged marks an item that was read but cannot be understood.
	ErrDamaged = errors.New("damaged item")
)

// Key addresses an item. The items of a partition are ordered by Sort, bytewise.
type Key struct{ Partition, Sort string }

// Item is one stored JSON document.
type Item struct {
	Key
	// Rev is new with each write. It is "" for an item that does not exist.
	Rev    string
	Format int
	Data   []byte
	// Expires is the Unix time after which the item may be removed, or 0. Removal can lag by days.
	Expires int64
}

// NewItem encodes value as the next revision of the item at key.
func NewItem[T any](key Key, value T) (Item, error) {
	data, err := json.Marshal(value, json.Deterministic(true))
	return Item{Key: key, Rev: rand.Text()[:16], Format: Format, Data: data}, err
}

// Exists reports whether the item was there.
func (it Item) Exists() bool { return it.Rev != "" }

// Decode reads an item's document. Its error wraps ErrDamaged.
func Decode[T any](it Item) (*T, error) {
	if it.Format != Format {
		return nil, fmt.Errorf("%w %s/%s: it has format %d, and this release reads %d", ErrDamaged, it.Partition, it.Sort, it.Format, Format)
	}
	var value *T
	if err := json.Unmarshal(it.Data, &value); err != nil || value == nil {
		return nil, fmt.Errorf("%w %s/%s: its data is not the expected JSON", ErrDamaged, it.Partition, it.Sort)
	}
	return value, nil
}

// Range selects items of one partition.
type Range struct {
	Partition string
	// After and Before are exclusive bounds on Sort; "" is none.
	After, Before string
	Descending    bool
	// Limit is the most items to return; 0 is all. Fewer come back only at the end of the range.
	Limit int
}

// Change is one step of a commit. With neither Put nor Delete it only checks the item.
type Change struct {
	Key
	// Rev is the revision that the item must still have; "" means that it must not exist.
	Rev string
	// Always drops that condition.
	Always bool
	Put    *Item
	Delete bool
}

// Table is what a back end provides. Every read is strongly consistent, and complete or an error.
type Table interface {
	// Get returns an item for each key, in order. The keys must differ.
	Get(ctx context.Context, keys ...Key) ([]Item, error)
	// Query returns a range's items in order.
	Query(ctx context.Context, r Range) ([]Item, error)
	// Put writes items without a condition, and not atomically.
	Put(ctx context.Context, items ...Item) error
	// Commit applies all changes or none. After an error other than ErrConflict, either may be so.
	Commit(ctx context.Context, changes ...Change) error
	// Take adds one to a counter and reports true, unless it has reached limit.
	Take(ctx context.Context, key Key, limit int, expires int64) (bool, error)
}

// CheckKeys refuses keys that DynamoDB would refuse in one request.
func CheckKeys(keys ...Key) error {
	seen := make(map[Key]bool, len(keys))
	for _, key := range keys {
		if key.Partition == "" || key.Sort == "" || len(key.Partition) > maxKeyBytes || len(key.Sort) > maxKeyBytes || seen[key] {
			return fmt.Errorf("the key %.100q/%.100q is empty, too long or repeated", key.Partition, key.Sort)
		}
		seen[key] = true
	}
	return nil
}

// CheckItems refuses items that DynamoDB would refuse.
func CheckItems(items ...Item) error {
	keys := make([]Key, len(items))
	for i, it := range items {
		if keys[i] = it.Key; it.size() > MaxItemBytes {
			return fmt.Errorf("the item %s/%s is over the limit of 400 KB", it.Partition, it.Sort)
		}
	}
	return CheckKeys(keys...)
}

// CheckCommit refuses a commit that DynamoDB would refuse.
func CheckCommit(changes []Change) error {
	items, size := make([]Item, len(changes)), 0
	for i, change := range changes {
		if items[i].Key = change.Key; change.Put != nil {
			items[i] = *change.Put
		}
		size += items[i].size()
	}
	if len(changes) == 0 || len(changes) > MaxCommitItems || size > MaxCommitBytes {
		return fmt.Errorf("a commit holds 1 to %d items and at most 4 MB", MaxCommitItems)
	}
	return CheckItems(items...)
}

// size is at least DynamoDB's own count, which includes attribute names.
func (it Item) size() int { return len(it.Partition) + len(it.Sort) + len(it.Rev) + len(it.Data) + 64 }
