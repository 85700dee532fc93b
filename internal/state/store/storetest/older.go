package storetest

import (
	"context"
	"slices"
	"strings"

	"toolgate/internal/state/store"
)

// Older makes a catalog write only what an older release does: no journal, index, pack or mark of loose content. It
// lets a test step in anywhere, which the older release's own binary does not.
type Older struct {
	store.Table
}

var revisionKey = store.Key{Partition: "revision", Sort: "tools"}

func isUnknownToOlder(key store.Key) bool {
	isJournal := key.Partition == revisionKey.Partition && key != revisionKey
	isPack := strings.HasPrefix(key.Sort, "pack#")
	return isJournal || isPack || key.Partition == "service_name" || key.Partition == "loose"
}

// Put implements store.Table.
func (o Older) Put(ctx context.Context, items ...store.Item) error {
	return o.Table.Put(ctx, slices.DeleteFunc(items, func(it store.Item) bool {
		return isUnknownToOlder(it.Key)
	})...)
}

// Query implements store.Table. It hides the marks, so that no content is reclaimed.
func (o Older) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	if r.Partition == "loose" {
		return nil, nil
	}
	return o.Table.Query(ctx, r)
}

// Commit implements store.Table.
func (o Older) Commit(ctx context.Context, changes ...store.Change) error {
	var kept []store.Change
	for _, change := range changes {
		if change.Key == revisionKey {
			change.Put.Data = []byte("{}")
		}
		if !isUnknownToOlder(change.Key) {
			kept = append(kept, change)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return o.Table.Commit(ctx, kept...)
}
