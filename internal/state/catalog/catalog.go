// Package catalog holds the hosts, versions, tools and keys: the rules for changing them, and what
// a request reads of them. Nothing that grants access is ever cached.
package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"toolgate/internal/state/store"
)

// Catalog is safe for concurrent use, and any number of them may share one table.
type Catalog struct {
	table store.Table
	log   *slog.Logger

	// targets remembers where each tool pointed, only to guess which items the next call needs.
	targets *lru.Cache[string, *Target]
	// compiled is keyed by content, so an entry never goes stale.
	compiled *contractCache
	listing  atomic.Pointer[listing]
	// rebuilding lets one request rebuild the listing for all that wait.
	rebuilding sync.Mutex
}

// New returns the catalog in a table.
func New(table store.Table, log *slog.Logger) *Catalog {
	targets, _ := lru.New[string, *Target](4096) // fails only for a size below 1
	return &Catalog{table: table, log: log, targets: targets, compiled: newContractCache()}
}

// The partitions that are listed.
const (
	hostPartition    = "host"
	versionPartition = "version"
	toolPartition    = "tool"
	keyPartition     = "key"
	eventPartition   = "event"
)

// revisionKey is rewritten by every change to tools or to a version's status.
var revisionKey = store.Key{Partition: "revision", Sort: "tools"}

func hostKey(host string) store.Key { return store.Key{Partition: hostPartition, Sort: host} }
func toolKey(name string) store.Key { return store.Key{Partition: toolPartition, Sort: name} }
func keyKey(id string) store.Key    { return store.Key{Partition: keyPartition, Sort: id} }

func versionKey(ref Ref) store.Key {
	return store.Key{Partition: versionPartition, Sort: ref.Service + "#" + ref.Version}
}

// Content is stored under its digest, each item in a partition of its own, and is never deleted.
func outlineKey(digest string) store.Key {
	return store.Key{Partition: "outline#" + digest, Sort: "outline"}
}

func contractKey(digest, operation string) store.Key {
	return store.Key{Partition: "contract#" + digest + "#" + operation, Sort: "contract"}
}

// Event is one change, written in the same transaction as the change itself.
type Event struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail,omitzero"`
}

// Page is a part of a list. Next is the After of the following page, or "" at the end.
type Page[T any] struct {
	Items []*T
	Next  string
}

// Window asks for a page.
type Window struct {
	After string
	Limit int
}

// Events lists the changes, newest first.
func (c *Catalog) Events(ctx context.Context, w Window) (Page[Event], error) {
	return list(ctx, c, store.Range{Partition: eventPartition, Before: w.After, Descending: true}, w.Limit, store.Decode[Event])
}

// list reads one page of a range. It passes over the items for which decode gives nil, and logs
// and passes over damaged ones.
func list[T any](ctx context.Context, c *Catalog, r store.Range, limit int, decode func(store.Item) (*T, error)) (Page[T], error) {
	var page Page[T]
	last := ""
	for r.Limit = limit + 1; ; {
		items, err := c.table.Query(ctx, r)
		if err != nil {
			return page, err
		}
		for _, it := range items {
			value, err := decode(it)
			switch {
			case err != nil:
				c.logDamage(err)
			case value != nil && len(page.Items) == limit:
				page.Next = last
				return page, nil
			case value != nil:
				page.Items, last = append(page.Items, value), it.Sort
			}
		}
		if len(items) < r.Limit {
			return page, nil
		}
		if end := items[len(items)-1].Sort; r.Descending {
			r.Before = end
		} else {
			r.After = end
		}
	}
}

func (c *Catalog) logDamage(err error) { c.log.Error("a damaged item is left out", "error", err) }

// decodeIfExists is store.Decode, but gives nil for an item that does not exist.
func decodeIfExists[T any](it store.Item) (*T, error) {
	if !it.Exists() {
		return nil, nil
	}
	return store.Decode[T](it)
}

func (c *Catalog) get(ctx context.Context, key store.Key) (store.Item, error) {
	items, err := c.table.Get(ctx, key)
	if err != nil {
		return store.Item{}, err
	}
	return items[0], nil
}

// transaction collects a change. Each step is conditional on the item as it was read.
type transaction struct {
	changes []store.Change
	err     error
}

// put replaces an item, and returns it as it will be once committed.
func put[T any](tx *transaction, read store.Item, value T) store.Item {
	it, err := store.NewItem(read.Key, value)
	tx.err = errors.Join(tx.err, err)
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev, Put: &it})
	return it
}

func (tx *transaction) delete(read store.Item) {
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev, Delete: true})
}

func (tx *transaction) unchanged(read store.Item) {
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev})
}

// bumpRevision is for a change that relied on many tools and versions: one condition on the
// revision, read before them all, stands for a condition on each.
func (tx *transaction) bumpRevision(read store.Item) store.Item { return put(tx, read, struct{}{}) }

// forceRevision is for a change that relied on nothing but its own items, so that other changes
// cannot hold it up.
func (tx *transaction) forceRevision() {
	tx.bumpRevision(store.Item{Key: revisionKey})
	tx.changes[len(tx.changes)-1].Always = true
}

func (c *Catalog) commit(ctx context.Context, tx *transaction, e Event) error {
	e.Time = time.Now().UTC()
	e.ID = fmt.Sprintf("%016x-%s", e.Time.UnixNano(), rand.Text()[:8])
	put(tx, store.Item{Key: store.Key{Partition: eventPartition, Sort: e.ID}}, e)
	if tx.err != nil {
		return tx.err
	}
	return c.table.Commit(ctx, tx.changes...)
}

const maxAttempts = 16

// retry repeats an attempt, which reads afresh, for as long as other changes get in its way.
func retry[T any](ctx context.Context, attempt func() (T, error)) (result T, err error) {
	for n := range maxAttempts {
		if result, err = attempt(); !errors.Is(err, store.ErrConflict) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(mathrand.N(2 * time.Millisecond << min(n, 7))):
		}
	}
	return result, refuse(CodeBusy, "other changes kept getting in the way; try again")
}
