// Package catalog holds the hosts, versions, tools, toolsets and keys, and the decisions on held calls. It has
// the rules for changing them, and reads what a request needs of them.
//
// Nothing that grants access is ever cached: each request reads its key, toolset, tool, version and hosts
// from the store. Each change is committed together with an Event that names who made it.
//
// The catalog does not ask whether that principal may make the change. Package admin does.
package catalog

import (
	"context"
	"log/slog"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"toolgate/internal/state/store"
)

// maxRememberedTargets is how many tools can be resolved in one request to the store.
const maxRememberedTargets = 4096

// Catalog is safe for concurrent use, and any number of them may share one table.
type Catalog struct {
	table store.Table
	log   *slog.Logger

	// lastTargets remembers where each tool pointed, only to guess which items its next call needs.
	lastTargets *lru.Cache[string, *Target]
	// contracts is keyed by content, so an entry never goes stale.
	contracts *contractCache
	decoders  decoders
	// listing is the last list of live tools. It is used only while the revision is the same.
	listing atomic.Pointer[listing]
	// rebuilding lets one request rebuild the listing for all that wait. Unlike a mutex, it lets each of
	// them give up at its own deadline.
	rebuilding *semaphore.Weighted
	// snapshot is what the listing was made from, or nil. Only the holder of rebuilding may use it.
	snapshot *snapshot
	// hasSeenDamage makes the next change read every tool again. Damage comes and goes by edits that no journal has.
	hasSeenDamage atomic.Bool
}

// New returns the catalog that lies in a table.
func New(table store.Table, log *slog.Logger) *Catalog {
	lastTargets, _ := lru.New[string, *Target](maxRememberedTargets) // It fails only for a size below 1.
	return &Catalog{
		table:       table,
		log:         log,
		lastTargets: lastTargets,
		contracts:   newContractCache(),
		decoders:    newDecoders(),
		rebuilding:  semaphore.NewWeighted(1),
	}
}

// get reads one item.
func (c *Catalog) get(ctx context.Context, key store.Key) (store.Item, error) {
	items, err := c.table.Get(ctx, key)
	if err != nil {
		return store.Item{}, err
	}
	return items[0], nil
}

// itemSet is the answer to one request for several items.
type itemSet []store.Item

// at returns the item for a key. A key that was not asked for gives an item that does not exist.
func (s itemSet) at(key store.Key) store.Item {
	for _, it := range s {
		if it.Key == key {
			return it
		}
	}
	return store.Item{Key: key}
}

// decodeIfExists is store.Decode, except that it gives nil for an item that does not exist.
func decodeIfExists[T any](it store.Item) (*T, error) {
	if !it.Exists() {
		return nil, nil
	}
	return store.Decode[T](it)
}

// logDamage tells the operator of an item that is passed over, so that the others stay usable.
func (c *Catalog) logDamage(err error) {
	c.log.Error("a damaged item is left out", "error", err)
}

// splitBySize splits values, in their order, into parts whose sizes add up to no more than limit.
func splitBySize[T any](values []T, limit int, sizeOf func(T) int) [][]T {
	var parts [][]T
	room := 0
	for _, value := range values {
		size := sizeOf(value)
		if size > room {
			parts = append(parts, nil)
			room = limit
		}
		last := len(parts) - 1
		parts[last] = append(parts[last], value)
		room -= size
	}
	return parts
}
