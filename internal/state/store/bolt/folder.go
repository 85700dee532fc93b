package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// The files of a Folder.
const (
	catalogFile = "catalog.db"
	callsFile   = "calls.db"
	// lockFile is locked even while the other two do not exist, or are being replaced.
	lockFile = "store.lock"
)

// lockTries is how often OpenFolder tries the lock within lockTimeout.
const lockTries = 4

// Folder is the gateway's two tables, as files in one folder.
type Folder struct {
	// Catalog is never replaced: an empty one would pass for a gateway that has no tools and no keys.
	Catalog *Table
	Calls   *Spooled

	lock *flock.Flock
}

// OpenFolder opens the tables in a folder that exists, or creates them if it has none. It refuses a
// folder whose catalog is damaged or lost, and leaves that as it is. Its error wraps ErrLocked if another
// process has the folder.
func OpenFolder(ctx context.Context, dir string, log *slog.Logger) (*Folder, error) {
	lock, err := lockFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	catalog, err := openCatalog(ctx, dir)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	calls, err := OpenSpooled(ctx, filepath.Join(dir, callsFile), log)
	if err != nil {
		return nil, errors.Join(err, catalog.Close(), lock.Close())
	}
	return &Folder{Catalog: catalog, Calls: calls, lock: lock}, nil
}

func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()

	lock := flock.New(filepath.Join(dir, lockFile))
	_, err := lock.TryLockContext(ctx, lockTimeout/lockTries)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w", dir, ErrLocked)
	}
	return lock, err
}

// catalogAdvice follows each refusal of a catalog.
const catalogAdvice = "The gateway does not start without its hosts, tools and keys. Restore " + catalogFile +
	" from a backup.\nTo start again with none, move " + catalogFile + ", " + callsFile + " and any " +
	callsFile + spoolSuffix + " out of the folder."

func openCatalog(ctx context.Context, dir string) (*Table, error) {
	path := filepath.Join(dir, catalogFile)

	// The catalog is always made first, so no crash leaves the other file alone in the folder.
	if isMissing(path) && !isMissing(filepath.Join(dir, callsFile)) {
		return nil, fmt.Errorf("%s is missing, but %s shows that the folder was in use.\n%s",
			path, callsFile, catalogAdvice)
	}

	catalog, err := openVerified(ctx, path)
	if errors.Is(err, ErrUnreadable) {
		return nil, fmt.Errorf("%w.\n%s", err, catalogAdvice)
	}
	return catalog, err
}

func openVerified(ctx context.Context, path string) (*Table, error) {
	table, err := Open(path, PowerLoss)
	if err != nil {
		return nil, err
	}
	if err := table.Verify(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), table.Close())
	}

	// The whole file is now mapped into memory, though calls need little of it. Opening it anew gives that back.
	if err := table.Close(); err != nil {
		return nil, err
	}
	return Open(path, PowerLoss)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// CheckRoom fails if either table has no room for more items.
func (f *Folder) CheckRoom(ctx context.Context) error {
	return errors.Join(f.Catalog.CheckRoom(ctx), f.Calls.CheckRoom(ctx))
}

// Close closes both tables, and gives the folder up.
func (f *Folder) Close() error {
	return errors.Join(f.Calls.Close(), f.Catalog.Close(), f.lock.Close())
}
