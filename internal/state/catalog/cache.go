package catalog

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

const (
	maxCachedContracts = 4096
	// maxCachedBytes counts the contracts' stored size, or their schemas' weight if that is more. Compiled,
	// they take some 30 times as much.
	maxCachedBytes = 1 << 20
)

// contractCache keeps the contracts that were called last, compiled. It grants nothing: a call takes
// a contract from here only once the store has said that its tool is live.
type contractCache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[contractID, cachedContract]
	// bytes is the sum of the entries' bytes.
	bytes int
}

type cachedContract struct {
	compiled *contract.Compiled
	bytes    int
}

func newContractCache() *contractCache {
	cache := &contractCache{}
	onEvict := func(_ contractID, evicted cachedContract) {
		cache.bytes -= evicted.bytes
	}
	cache.entries, _ = simplelru.NewLRU(maxCachedContracts, onEvict) // It fails only for a size below 1.
	return cache
}

// get returns a contract, or nil if it is not in the cache.
func (cache *contractCache) get(id contractID) *contract.Compiled {
	cache.mu.Lock()
	defer cache.mu.Unlock()

	entry, _ := cache.entries.Get(id)
	return entry.compiled
}

// compile checks and compiles the item of a version's target, and keeps the result.
// Its error wraps store.ErrDamaged.
func (cache *contractCache) compile(target *Target, v *Version, it store.Item) (*contract.Compiled, error) {
	stored, err := target.decodeLiveContract(it, v)
	if err != nil {
		return nil, err
	}
	compiled, err := contract.Compile(&stored.Contract)
	if err != nil {
		return nil, store.Damaged(it, "%v", err)
	}

	bytes := max(len(it.Data), compiled.Weight())

	cache.mu.Lock()
	defer cache.mu.Unlock()

	// Another call may have added it meanwhile. Removing that entry takes its bytes off the sum.
	cache.entries.Remove(target.contractID())
	cache.entries.Add(target.contractID(), cachedContract{compiled: compiled, bytes: bytes})
	cache.bytes += bytes
	for cache.bytes > maxCachedBytes && cache.entries.Len() > 1 {
		cache.entries.RemoveOldest()
	}
	return compiled, nil
}
