package catalog

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/state/store"
)

// DynamoDB charges for 4 KB of each item that is read, however small it is. So an activation also stores its version's
// contracts together, compressed, in a few packs, which a list reads in their place.
//
// A pack is only a copy. What it holds is checked as a contract's own item is, and what it lacks is read from there.
// It never serves a tool that has no checksum, as no check of the version's digest would find an edit to it.

const (
	// minPacked is the fewest contracts for which packs are written or read.
	minPacked = 4
	// maxPackBytes bounds a pack's contracts. A pack fits an item even if they cannot be compressed.
	maxPackBytes = 256 << 10
	// packBatch is how many packs are held in memory at once.
	packBatch = 20
)

// storedPack is one of a version's packs.
type storedPack struct {
	// Count is how many the version has.
	Count int `json:"count"`
	// Gzip holds a JSON array of itemCopy.
	Gzip []byte `json:"gzip"`
}

// putPacks writes those of a version's packs that are missing or damaged.
func (c *Catalog) putPacks(ctx context.Context, read *content) error {
	if len(read.ids) < minPacked {
		return nil
	}
	groups := read.inPacks()
	keys := make([]store.Key, len(groups))
	for i := range groups {
		keys[i] = packKey(read.version.Digest, i)
	}
	stored, err := c.table.Get(ctx, keys...)
	if err != nil {
		return err
	}

	// The first goes last, since it says that the others are there.
	for i, group := range slices.Backward(groups) {
		it, err := newPack(keys[i], len(groups), group)
		if err != nil {
			return err
		}
		if bytes.Equal(it.Data, stored[i].Data) && it.Format == stored[i].Format {
			continue
		}
		if err := c.table.Put(ctx, it); err != nil {
			return err
		}
	}
	return nil
}

// inPacks splits the contracts so that each part fits one pack.
func (c *content) inPacks() [][]itemCopy {
	// copyOverhead covers a copy's key, and the JSON around its data.
	const copyOverhead = 512

	copies := make([]itemCopy, len(c.ids))
	for i, id := range c.ids {
		copies[i] = copyOf(c.items[id])
		copies[i].Rev = packedRev
	}
	return splitBySize(copies, maxPackBytes, func(copied itemCopy) int {
		return len(copied.Data) + copyOverhead
	})
}

// packedRev stands for the Rev of a packed contract. The true one is random, so it could not be compressed.
const packedRev = "packed"

func newPack(key store.Key, count int, contracts []itemCopy) (store.Item, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	// A checksum covers the contract's very bytes.
	if err := json.MarshalWrite(writer, contracts, jsontext.PreserveRawStrings(true)); err != nil {
		return store.Item{}, err
	}
	if err := writer.Close(); err != nil {
		return store.Item{}, err
	}
	return store.NewItem(key, storedPack{Count: count, Gzip: compressed.Bytes()})
}

// decodePack returns a pack's contracts, and how many packs its version has.
func decodePack(it store.Item) ([]itemCopy, int, error) {
	pack, err := store.Decode[storedPack](it)
	if err != nil {
		return nil, 0, err
	}
	var contracts []itemCopy
	reader, err := gzip.NewReader(bytes.NewReader(pack.Gzip))
	if err == nil {
		err = json.UnmarshalRead(io.LimitReader(reader, maxPackBytes), &contracts)
	}
	if err != nil {
		return nil, 0, store.Damaged(it, "it cannot be unpacked")
	}
	return contracts, pack.Count, nil
}

// eachListedContract is eachContract for a list. It reads packs where they cost less than the contracts' own items.
func (c *Catalog) eachListedContract(ctx context.Context, tools []*Tool, visit func(*Tool, *storedContract)) error {
	var checkable []*Tool
	waiting := map[store.Key][]*Tool{}
	for _, tool := range tools {
		if tool.checksum != "" {
			checkable = append(checkable, tool)
			waiting[tool.contractKey()] = append(waiting[tool.contractKey()], tool)
		}
	}

	isVisited := map[*Tool]bool{}
	err := c.eachPacked(ctx, worthUnpacking(checkable), func(it store.Item) {
		for _, tool := range waiting[it.Key] {
			stored, err := tool.decodeContract(it)
			if err == nil {
				isVisited[tool] = true
				visit(tool, stored)
			}
		}
	})
	if err != nil {
		return err
	}

	rest := slices.DeleteFunc(slices.Clone(tools), func(tool *Tool) bool {
		return isVisited[tool]
	})
	return c.eachContract(ctx, rest, visit)
}

// worthUnpacking returns the versions of which the tools need several contracts, and at least a tenth.
func worthUnpacking(tools []*Tool) []*Version {
	var versions []*Version
	needed := map[*Version]int{}
	for _, tool := range tools {
		needed[tool.version]++
		if needed[tool.version] == max(minPacked, tool.version.OperationCount/10) {
			versions = append(versions, tool.version)
		}
	}
	return versions
}

// eachPacked visits the contracts in those versions' packs, unchecked. It logs and passes over a damaged pack.
func (c *Catalog) eachPacked(ctx context.Context, versions []*Version, visit func(store.Item)) error {
	var queue []store.Key
	versionAt := map[store.Key]*Version{}
	for _, v := range versions {
		queue = append(queue, packKey(v.Digest, 0))
		versionAt[packKey(v.Digest, 0)] = v
	}

	for len(queue) > 0 {
		batch := queue[:min(packBatch, len(queue))]
		queue = queue[len(batch):]
		items, err := c.table.Get(ctx, batch...)
		if err != nil {
			return err
		}

		for _, it := range items {
			if !it.Exists() {
				continue
			}
			contracts, count, err := decodePack(it)
			if err != nil {
				c.logDamage(err)
			}
			for _, copied := range contracts {
				visit(copied.item())
			}
			// A version's first pack leads to its others.
			if v := versionAt[it.Key]; v != nil {
				for number := 1; number < min(count, v.OperationCount); number++ {
					queue = append(queue, packKey(v.Digest, number))
				}
			}
		}
	}
	return nil
}
