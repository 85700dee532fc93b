// Package bolt is the embedded back end of the store: one table in one bbolt file.
package bolt

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var (
	// ErrLocked means that another process has the file open.
	ErrLocked = errors.New("in use by another process")
	// ErrUnreadable means that the file is not a sound database.
	ErrUnreadable = errors.New("the file is damaged")
)

// bucketName names the file's one bucket, which holds every item.
var bucketName = []byte("items")

// lockTimeout is how long Open waits for another process to close the file.
const lockTimeout = 200 * time.Millisecond

// Durability is what an acknowledged write survives.
type Durability bool

// The durabilities.
const (
	// PowerLoss makes each write wait for the disk.
	PowerLoss Durability = true
	// ProcessKill leaves writes to the operating system. A loss of power can then damage the file.
	ProcessKill Durability = false
)

// Table implements store.Table. It is safe for concurrent use.
type Table struct {
	db *bbolt.DB

	// queue holds the puts that wait for a transaction, and queueMu guards it.
	queueMu sync.Mutex
	queue   []*queuedPut
	// commitMu is held by the one Put that is writing the queue. It guards each put's outcome.
	commitMu sync.Mutex
}

// Open opens or creates the table at path. Its error wraps ErrLocked, ErrUnreadable or an error of
// the operating system.
func Open(path string, durability Durability) (*Table, error) {
	table := &Table{}
	err := catchDamage(func() error {
		return table.open(path, durability)
	})
	if err == nil {
		return table, nil
	}

	if table.db != nil {
		_ = table.db.Close() // The first error says more.
	}
	return nil, fmt.Errorf("%s: %w", path, classifyOpenError(err))
}

// open sets t.db, and gives a new file its bucket.
func (t *Table) open(path string, durability Durability) error {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout:      lockTimeout,
		NoSync:       durability == ProcessKill,
		NoGrowSync:   durability == ProcessKill,
		NoStatistics: true,
	})
	if err != nil {
		return err
	}
	t.db = db

	// Looking first spares an existing file a write.
	hasBucket := false
	err = db.View(func(tx *bbolt.Tx) error {
		hasBucket = tx.Bucket(bucketName) != nil
		return nil
	})
	if err != nil || hasBucket {
		return err
	}

	return db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucket(bucketName)
		return err
	})
}

// classifyOpenError tells a locked or damaged file from a full disk or a missing permission.
func classifyOpenError(err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return ErrLocked
	}

	_, isSystemError := errors.AsType[syscall.Errno](err)
	if isSystemError || errors.Is(err, ErrUnreadable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, err)
}

// Close writes what is pending to the disk, and closes the file.
func (t *Table) Close() error {
	return errors.Join(t.db.Sync(), t.db.Close())
}

// view runs do in a transaction that only reads.
func (t *Table) view(do func(*bbolt.Bucket) error) error {
	return catchDamage(func() error {
		return t.db.View(func(tx *bbolt.Tx) error {
			return withBucket(tx, do)
		})
	})
}

// update runs do in a transaction that writes. If do fails, nothing is written.
func (t *Table) update(do func(*bbolt.Bucket) error) error {
	return catchDamage(func() error {
		return t.db.Update(func(tx *bbolt.Tx) error {
			return withBucket(tx, do)
		})
	})
}

func withBucket(tx *bbolt.Tx, do func(*bbolt.Bucket) error) error {
	bucket := tx.Bucket(bucketName)
	if bucket == nil {
		return ErrUnreadable
	}
	return do(bucket)
}

// catchDamage runs do, and turns the panic or memory fault with which bbolt meets a damaged page
// into ErrUnreadable. The result is named so that it can be set after a panic.
func catchDamage(do func() error) (afterPanic error) {
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)

	defer func() {
		cause := recover()
		if cause != nil {
			afterPanic = fmt.Errorf("%w: %v", ErrUnreadable, cause)
		}
	}()
	return do()
}
