package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"

	"toolgate/internal/state/store"
)

// verifyLimit bounds how long OpenRenewing looks for damage. The first sweep sees the rest of a large file.
const verifyLimit = 200 * time.Millisecond

// Renewing is a store.Table that outlives damage to its file. It keeps the damaged file under another
// name, starts an empty one, and repeats there the request that met the damage. That suits the records
// of calls, on which no later call depends. It is safe for concurrent use.
type Renewing struct {
	path string
	log  *slog.Logger

	current atomic.Pointer[Table]
	// renewing is held while current is being replaced.
	renewing sync.Mutex
}

// OpenRenewing opens or creates the table at path, with the durability ProcessKill.
func OpenRenewing(ctx context.Context, path string, log *slog.Logger) (*Renewing, error) {
	r := &Renewing{path: path, log: log}
	table, err := Open(path, ProcessKill)
	if errors.Is(err, ErrUnreadable) {
		table, err = r.startAnew(err)
	}
	if err != nil {
		return nil, err
	}
	r.current.Store(table)

	ctx, cancel := context.WithTimeout(ctx, verifyLimit)
	defer cancel()
	err = r.use(func(t *Table) error {
		return t.Verify(ctx)
	})
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// use runs a request, and runs it again on a new file if it meets damage, or a table that shrink has just closed.
func (r *Renewing) use(request func(*Table) error) error {
	table := r.current.Load()
	err := request(table)
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return request(r.current.Load())
	}
	if !errors.Is(err, ErrUnreadable) {
		return err
	}

	if err := r.replace(table, err); err != nil {
		return fmt.Errorf("a damaged file could not be replaced: %w", err)
	}
	return request(r.current.Load())
}

// replace does nothing if another request has replaced the table first. If it fails, as it does on a
// full disk, the damaged table stays current, and so the next request tries again.
func (r *Renewing) replace(damaged *Table, damage error) error {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	if r.current.Load() != damaged {
		return nil
	}

	table, err := r.startAnew(damage)
	if err != nil {
		return err
	}
	r.current.Store(table)
	return damaged.Close()
}

// startAnew sets the file aside, unless an earlier try has, and opens a new one.
func (r *Renewing) startAnew(damage error) (*Table, error) {
	aside := damagedName(r.path)
	err := os.Rename(r.path, aside)
	switch {
	case err == nil:
		r.log.Error("the call log is damaged, so a new one is started", "error", damage, "kept_as", aside)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	return Open(r.path, ProcessKill)
}

// damagedName returns a name under which to keep a damaged file.
func damagedName(path string) string {
	return fmt.Sprintf("%s.damaged-%d", path, time.Now().UnixNano())
}

// Close is Table.Close.
func (r *Renewing) Close() error {
	return r.current.Load().Close()
}

// Sweep is Table.Sweep.
func (r *Renewing) Sweep(ctx context.Context, now time.Time) error {
	return r.use(func(t *Table) error {
		return t.Sweep(ctx, now)
	})
}

// CheckRoom is Table.CheckRoom.
func (r *Renewing) CheckRoom(ctx context.Context) error {
	return r.use(func(t *Table) error {
		return t.CheckRoom(ctx)
	})
}

// Get implements store.Table.
func (r *Renewing) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	return useFor(r, func(t *Table) ([]store.Item, error) {
		return t.Get(ctx, keys...)
	})
}

// Query implements store.Table.
func (r *Renewing) Query(ctx context.Context, items store.Range) ([]store.Item, error) {
	return useFor(r, func(t *Table) ([]store.Item, error) {
		return t.Query(ctx, items)
	})
}

// Put implements store.Table.
func (r *Renewing) Put(ctx context.Context, items ...store.Item) error {
	return r.use(func(t *Table) error {
		return t.Put(ctx, items...)
	})
}

// Commit implements store.Table.
func (r *Renewing) Commit(ctx context.Context, changes ...store.Change) error {
	return r.use(func(t *Table) error {
		return t.Commit(ctx, changes...)
	})
}

// Take implements store.Table.
func (r *Renewing) Take(ctx context.Context, key store.Key, limit int, expires int64) (bool, error) {
	return useFor(r, func(t *Table) (bool, error) {
		return t.Take(ctx, key, limit, expires)
	})
}

// useFor is Renewing.use for a request that has a result.
func useFor[T any](r *Renewing, request func(*Table) (T, error)) (T, error) {
	var result T
	err := r.use(func(t *Table) error {
		var err error
		result, err = request(t)
		return err
	})
	return result, err
}
