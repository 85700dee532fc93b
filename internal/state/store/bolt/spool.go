package bolt

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"toolgate/internal/state/store"
)

// spoolSuffix makes the spool's path of the table's.
const spoolSuffix = ".spool"

// maxSpoolBytes is the size from which the spool's items move into the table. It holds some 1,000 records.
const maxSpoolBytes = 512 << 10

// Spooled is a store.Table for many small writes. Each is appended to a file, the spool, before it is acknowledged, so
// it survives a killed process as a write to the table would. The items move into the table together, as a
// transaction there rewrites several pages, and the list of all that are free.
//
// Reads see the items in both places. It is safe for concurrent use.
type Spooled struct {
	table *Renewing

	// mu is held throughout every write, and guards the rest.
	mu    sync.Mutex
	spool *spoolFile
	// waiting holds the items that are in the spool.
	waiting map[store.Key]store.Item
}

// OpenSpooled opens or creates the table at path, with its spool beside it.
func OpenSpooled(ctx context.Context, path string, log *slog.Logger) (*Spooled, error) {
	table, err := OpenRenewing(ctx, path, log)
	if err != nil {
		return nil, err
	}
	spool, items, err := openSpoolFile(path+spoolSuffix, log)
	if err != nil {
		return nil, errors.Join(err, table.Close())
	}

	s := &Spooled{table: table, spool: spool, waiting: map[store.Key]store.Item{}}
	for _, it := range items {
		s.waiting[it.Key] = it
	}
	return s, nil
}

// Close moves all into the table and removes the spool, so that an older release finds every item.
func (s *Spooled) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()

	err := s.drain(context.Background())
	return errors.Join(err, s.table.Close(), s.spool.close())
}

// drain moves the spool's items into the table. If the process dies before the spool is emptied, they only move
// again. The caller must hold mu.
func (s *Spooled) drain(ctx context.Context) error {
	if len(s.waiting) == 0 {
		return nil
	}
	// The items must not move into a file that has been deleted.
	if err := s.table.CheckRoom(ctx); err != nil {
		return err
	}
	if err := s.table.Put(ctx, sortedItems(s.waiting)...); err != nil {
		return err
	}
	if err := s.spool.empty(); err != nil {
		return err
	}
	clear(s.waiting)
	return nil
}

func sortedItems(items map[store.Key]store.Item) []store.Item {
	return slices.SortedFunc(maps.Values(items), func(a, b store.Item) int {
		return cmp.Or(strings.Compare(a.Partition, b.Partition), strings.Compare(a.Sort, b.Sort))
	})
}

// add writes items to the spool. The caller must hold mu.
func (s *Spooled) add(ctx context.Context, items ...store.Item) error {
	if s.spool.size >= maxSpoolBytes {
		if err := s.drain(ctx); err != nil {
			return err
		}
	}
	if err := s.spool.append(items); err != nil {
		return err
	}
	for _, it := range items {
		s.waiting[it.Key] = it
	}
	return nil
}

// current returns one item. The caller must hold mu.
func (s *Spooled) current(ctx context.Context, key store.Key) (store.Item, error) {
	if it, isWaiting := s.waiting[key]; isWaiting {
		return it, nil
	}
	items, err := s.table.Get(ctx, key)
	if err != nil {
		return store.Item{}, err
	}
	return items[0], nil
}

// Put implements store.Table.
func (s *Spooled) Put(ctx context.Context, items ...store.Item) error {
	if err := store.CheckItems(items...); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(ctx, items...)
}

// Commit implements store.Table. Only the creation of one item goes through the spool.
func (s *Spooled) Commit(ctx context.Context, changes ...store.Change) error {
	if err := store.CheckCommit(changes); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()

	created, isCreation := store.SoleCreation(changes)
	if !isCreation {
		if err := s.drain(ctx); err != nil {
			return err
		}
		return s.table.Commit(ctx, changes...)
	}

	current, err := s.current(ctx, created.Key)
	if err != nil {
		return err
	}
	if current.Exists() {
		return store.ErrConflict
	}
	return s.add(ctx, created)
}

// Take implements store.Table.
func (s *Spooled) Take(ctx context.Context, key store.Key, limit int, expires int64) (bool, error) {
	if err := store.CheckKeys(key); err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()

	counter, err := s.current(ctx, key)
	if err != nil || countIn(counter) >= limit {
		return false, err
	}
	err = s.add(ctx, nextCount(counter, expires))
	return err == nil, err
}

// Get implements store.Table. It looks in the spool first, as an item leaves that only once it is in the table.
func (s *Spooled) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	spooled := make([]store.Item, len(keys))
	s.mu.Lock()
	for i, key := range keys {
		spooled[i] = s.waiting[key]
	}
	s.mu.Unlock()

	items, err := s.table.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	for i, it := range spooled {
		if it.Exists() {
			items[i] = it
		}
	}
	return items, nil
}

// Query implements store.Table. Like Get, it looks in the spool first.
func (s *Spooled) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	found := map[store.Key]store.Item{}
	s.mu.Lock()
	for key, it := range s.waiting {
		if r.Has(key) {
			found[key] = it
		}
	}
	s.mu.Unlock()

	items, err := s.table.Query(ctx, r)
	if err != nil || len(found) == 0 {
		return items, err
	}
	for _, it := range items {
		if !found[it.Key].Exists() {
			found[it.Key] = it
		}
	}

	items = sortedItems(found)
	if r.Descending {
		slices.Reverse(items)
	}
	if r.Limit > 0 {
		items = items[:min(r.Limit, len(items))]
	}
	return items, nil
}

// Sweep removes the items that have expired by now, and shrinks the file if that leaves it nearly empty.
func (s *Spooled) Sweep(ctx context.Context, now time.Time) error {
	s.mu.Lock()
	drained := s.drain(ctx)
	s.mu.Unlock()

	// Even if the disk is too full for the spool's items, this may free pages for them.
	if err := errors.Join(drained, s.table.Sweep(ctx, now)); err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	return s.table.shrink()
}

// CheckRoom fails if no more items can be kept. It starts anew a file that has been deleted.
func (s *Spooled) CheckRoom(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	if err := s.table.CheckRoom(ctx); err != nil {
		return err
	}
	if err := s.drain(ctx); err != nil {
		return err
	}
	return s.spool.checkRoom()
}
