package bolt

import (
	"bytes"
	"context"
	"fmt"

	"toolgate/internal/state/store"
)

// roomBytes is the free space that CheckRoom asks for. It is more than any record takes, since a full
// file can still have a free page for a small write.
const roomBytes = 256 << 10

// CheckRoom fails if the file cannot keep more items: it has been deleted, or has no room. If a write has
// failed since it last found room, it writes a large item, and removes it again.
func (t *Table) CheckRoom(ctx context.Context) error {
	// Writes to a deleted file succeed, and are lost when it is closed.
	if isMissing(t.path) {
		return fmt.Errorf("%w: %s has been deleted", ErrUnreadable, t.path)
	}
	if !t.mayBeFull.Load() {
		return nil
	}

	filler := newFiller()
	if err := t.Commit(ctx, store.Change{Key: filler.Key, Always: true, Put: &filler}); err != nil {
		return err
	}
	if err := t.Commit(ctx, store.Change{Key: filler.Key, Always: true, Delete: true}); err != nil {
		return err
	}
	t.mayBeFull.Store(false)
	return nil
}

// newFiller returns an item of roomBytes.
func newFiller() store.Item {
	return store.Item{
		Key:     store.Key{Partition: "room", Sort: "filler"},
		Rev:     "filler",
		Data:    bytes.Repeat([]byte(" "), roomBytes),
		Expires: 1, // If a crash leaves it behind, a sweep removes it.
	}
}
