package catalog

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// outline lists a document's operations in order.
type outline struct {
	Operations []string `json:"operations"`
}

// storedContract is one operation with all that a call or a list needs of its version.
type storedContract struct {
	contract.Contract
	// Only is whether the version has no other operation.
	Only bool `json:"only,omitzero"`
}

func (c *Catalog) putContent(ctx context.Context, digest string, doc *contract.Document) error {
	var ids outline
	items := make([]store.Item, len(doc.Operations)+1)
	var err error
	for i, op := range doc.Operations {
		ids.Operations = append(ids.Operations, op.ID)
		if items[i], err = store.NewItem(contractKey(digest, op.ID), storedContract{*doc.Contract(i), len(doc.Operations) == 1}); err != nil {
			return err
		}
	}
	if items[len(doc.Operations)], err = store.NewItem(outlineKey(digest), ids); err != nil {
		return err
	}
	return c.table.Put(ctx, items...)
}

func (c *Catalog) operationIDs(ctx context.Context, v *Version) ([]string, error) {
	it, err := c.get(ctx, outlineKey(v.Digest))
	if err != nil {
		return nil, err
	}
	ids, err := store.Decode[outline](it)
	if err != nil {
		return nil, err
	}
	return ids.Operations, nil
}

// Document puts a version's content together again.
func (c *Catalog) Document(ctx context.Context, v *Version) (*contract.Document, error) {
	ids, err := c.operationIDs(ctx, v)
	if err != nil {
		return nil, err
	}
	keys := make([]store.Key, len(ids))
	for i, id := range ids {
		keys[i] = contractKey(v.Digest, id)
	}
	items, err := c.table.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	doc := &contract.Document{}
	for _, it := range items {
		stored, err := decodeContract(it)
		if err != nil {
			return nil, err
		}
		doc.Service, doc.Operations = stored.Service, append(doc.Operations, stored.Operation)
	}
	return doc, nil
}

// decodeContract treats a missing item as damaged, since content is never deleted.
func decodeContract(it store.Item) (*storedContract, error) {
	stored, err := store.Decode[storedContract](it)
	if err == nil && (stored.Operation.ID == "" || stored.Operation.Method == "") {
		return nil, fmt.Errorf("%w %s: it holds no operation", store.ErrDamaged, it.Partition)
	}
	return stored, err
}

// maxCachedBytes bounds the cache by the contracts' stored size; compiled, they take some 30 times that.
const maxCachedBytes = 1 << 20

// contractCache keeps the contracts that were called last.
type contractCache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[store.Key, cachedContract]
	bytes   int
}

type cachedContract struct {
	*contract.Compiled
	bytes int
}

func newContractCache() *contractCache {
	cache := &contractCache{}
	cache.entries, _ = simplelru.NewLRU(4096, func(_ store.Key, evicted cachedContract) { cache.bytes -= evicted.bytes })
	return cache
}

func (cache *contractCache) get(key store.Key) *contract.Compiled {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	entry, _ := cache.entries.Get(key)
	return entry.Compiled
}

// add compiles a contract's item and keeps the result. Its error wraps store.ErrDamaged.
func (cache *contractCache) add(it store.Item) (*contract.Compiled, error) {
	stored, err := decodeContract(it)
	if err != nil {
		return nil, err
	}
	compiled, err := contract.Compile(&stored.Contract)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", store.ErrDamaged, it.Partition, err)
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.entries.Remove(it.Key)
	cache.entries.Add(it.Key, cachedContract{compiled, len(it.Data)})
	for cache.bytes += len(it.Data); cache.bytes > maxCachedBytes; {
		cache.entries.RemoveOldest()
	}
	return compiled, nil
}
