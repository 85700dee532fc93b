package catalog

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"toolgate/internal/state/store"
)

// olderTable makes a catalog write only what an older release does: no journal, index, pack or mark.
type olderTable struct {
	store.Table
}

func (f *fixture) olderRelease() *fixture {
	return &fixture{Catalog: New(olderTable{Table: f.table}, slog.New(slog.DiscardHandler)), t: f.t, table: f.table}
}

func isUnknownToOlder(key store.Key) bool {
	isJournal := key.Partition == revisionKey.Partition && key != revisionKey
	isPack := strings.HasPrefix(key.Sort, "pack#")
	return isJournal || isPack || key.Partition == indexPartition || key.Partition == loosePartition
}

func (o olderTable) Put(ctx context.Context, items ...store.Item) error {
	return o.Table.Put(ctx, slices.DeleteFunc(items, func(it store.Item) bool {
		return isUnknownToOlder(it.Key)
	})...)
}

func (o olderTable) Commit(ctx context.Context, changes ...store.Change) error {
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
