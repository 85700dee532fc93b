package catalog

import (
	"context"
	"strings"

	"toolgate/internal/state/store"
)

// Tools are stored by their names alone, so an index says which names a service has. It is only a hint of where to
// look: a name is added before its tool is stored, and is never taken out.
//
// An older release adds nothing. So the index is trusted only during the run of the journal in which it was completed.

// indexedName is the content of an item of the index, whose key says it all.
type indexedName struct{}

// indexMark is the content of the item at indexMarkKey.
type indexMark struct {
	// Run is the one in which the index was found to be complete.
	Run string `json:"run"`
}

// indexNames must come before the commit that first stores a service's tools of these names.
func (c *Catalog) indexNames(ctx context.Context, service string, names ...string) error {
	keys := make([]store.Key, len(names))
	for i, name := range names {
		keys[i] = indexKey(service, name)
	}
	return c.putIndexed(ctx, keys)
}

func (c *Catalog) putIndexed(ctx context.Context, keys []store.Key) error {
	if len(keys) == 0 {
		return nil
	}
	items := make([]store.Item, len(keys))
	for i, key := range keys {
		var err error
		items[i], err = store.NewItem(key, indexedName{})
		if err != nil {
			return err
		}
	}
	return c.table.Put(ctx, items...)
}

// indexState is whether the index can be trusted, and in which run. Run is "" just after a gap in the journal.
type indexState struct {
	isComplete bool
	run        string
}

func (c *Catalog) readIndexState(ctx context.Context) (indexState, error) {
	items, err := c.table.Get(ctx, revisionKey, indexMarkKey)
	if err != nil {
		return indexState{}, err
	}
	run := decodeRevision(itemSet(items).at(revisionKey)).Run
	mark, _ := store.Decode[indexMark](itemSet(items).at(indexMarkKey)) // A damaged or missing mark gives nil.
	return indexState{isComplete: run != "" && mark != nil && mark.Run == run, run: run}, nil
}

// namesOf returns every name that a service has or had, and perhaps some that are not its own.
func (c *Catalog) namesOf(ctx context.Context, service string) ([]string, error) {
	index, err := c.readIndexState(ctx)
	if err != nil {
		return nil, err
	}
	if !index.isComplete {
		return c.searchNamesOf(ctx, service)
	}

	indexed := indexOf(service)
	items, err := c.table.Query(ctx, indexed)
	var names []string
	for _, it := range items {
		names = append(names, strings.TrimPrefix(it.Sort, indexed.After))
	}
	return names, err
}

// searchNamesOf is namesOf without the index. It reads every tool.
func (c *Catalog) searchNamesOf(ctx context.Context, service string) ([]string, error) {
	items, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	var names []string
	for _, it := range items {
		if ownerOf(it) == service {
			names = append(names, it.Sort)
		}
	}
	return names, err
}

// ownerOf returns the service that a tool's item seems to name, however damaged it is, or "".
func ownerOf(toolItem store.Item) string {
	m := salvageMapping(toolItem)
	if m == nil {
		return ""
	}
	return m.Service
}

// completeIndex adds the names that an older release has stored. It has work to do once after each gap in the journal.
func (c *Catalog) completeIndex(ctx context.Context) error {
	index, err := c.readIndexState(ctx)
	if err != nil || index.isComplete || index.run == "" {
		return err
	}
	toolItems, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return err
	}
	indexed, err := c.table.Query(ctx, store.Range{Partition: indexPartition})
	if err != nil {
		return err
	}
	isIndexed := make(map[store.Key]bool, len(indexed))
	for _, it := range indexed {
		isIndexed[it.Key] = true
	}

	var missing []store.Key
	for _, it := range toolItems {
		service := ownerOf(it)
		key := indexKey(service, it.Sort)
		if service != "" && !isIndexed[key] {
			missing = append(missing, key)
		}
	}
	if err := c.putIndexed(ctx, missing); err != nil {
		return err
	}

	var tx transaction
	overwrite(&tx, indexMarkKey, indexMark{Run: index.run})
	return c.commitWithoutEvent(ctx, &tx)
}

// readByName returns the item of each name, such as its toolKey's, whether that exists or not.
func (c *Catalog) readByName(ctx context.Context, keyOf func(string) store.Key, names []string) ([]store.Item, error) {
	keys := make([]store.Key, len(names))
	for i, name := range names {
		keys[i] = keyOf(name)
	}
	return c.table.Get(ctx, keys...)
}
