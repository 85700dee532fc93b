// Package bolt is the embedded back end of the store: one table in one bbolt file.
package bolt

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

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

// Table implements store.Table. It is safe for concurrent use.
//
// Once a request has met damage, all later ones fail with the same error. bbolt meets damage with a
// panic, which can leave its locks held, so it is never entered again.
type Table struct {
	db *bbolt.DB
	// file is the one that db has open, and path is where that lies now.
	file *os.File
	path string

	// damage is the first error that wrapped ErrUnreadable.
	damage atomic.Pointer[error]
	// lastCommit is the id of the newest transaction that the file is known to hold.
	lastCommit atomic.Int64
	// mayBeFull is whether a write has failed since CheckRoom last found room.
	mayBeFull atomic.Bool

	// These make requests wait here and not in bbolt, where another's panic would leave them waiting for
	// ever. beginMu is held while a transaction begins, and writeMu throughout one that writes.
	beginMu sync.Mutex
	writeMu sync.Mutex
}

// Close writes what is pending to the disk, and closes the file.
func (t *Table) Close() error {
	// With the lock, a request that is beginning either gets its transaction or learns of the damage.
	t.beginMu.Lock()
	damage := t.damage.Load()
	t.beginMu.Unlock()
	if damage == nil {
		return errors.Join(t.db.Sync(), t.db.Close())
	}

	// This may wait for ever for one of bbolt's locks, and there is nothing left to save.
	go func() {
		_ = t.db.Close()
	}()
	return nil
}

// view runs do in a transaction that only reads.
func (t *Table) view(do func(*bbolt.Bucket) error) error {
	return t.transact(false, func(_ *bbolt.Tx, bucket *bbolt.Bucket) error {
		return do(bucket)
	})
}

// update runs do in a transaction that writes. If do fails, nothing is written.
func (t *Table) update(do func(*bbolt.Bucket) error) error {
	t.writeMu.Lock()
	defer t.writeMu.Unlock()

	return t.transact(true, func(tx *bbolt.Tx, bucket *bbolt.Bucket) error {
		if err := do(bucket); err != nil {
			return err
		}
		if _, err := t.checkFreeList(tx); err != nil {
			return err
		}

		id := tx.ID()
		if err := tx.Commit(); err != nil {
			t.mayBeFull.Store(true)
			return err
		}
		t.lastCommit.Store(int64(id))
		return nil
	})
}

// transact runs do in a transaction, and rolls that back unless do has committed it.
func (t *Table) transact(writable bool, do func(*bbolt.Tx, *bbolt.Bucket) error) error {
	leastID := t.lastCommit.Load()
	if writable {
		leastID++
	}
	tx, err := t.begin(writable)
	if err != nil {
		return err
	}

	return t.guard(func() error {
		defer func() {
			_ = tx.Rollback() // It fails only if the transaction is over.
		}()

		// If the newer of the file's two headers is damaged, bbolt silently goes back to the older.
		if int64(tx.ID()) < leastID {
			return fmt.Errorf("%w: it has lost its last change", ErrUnreadable)
		}
		bucket := tx.Bucket(bucketName)
		if bucket == nil {
			return fmt.Errorf("%w: it has lost its items", ErrUnreadable)
		}
		return do(tx, bucket)
	})
}

func (t *Table) begin(writable bool) (*bbolt.Tx, error) {
	t.beginMu.Lock()
	defer t.beginMu.Unlock()

	damage := t.damage.Load()
	if damage != nil {
		return nil, *damage
	}

	var tx *bbolt.Tx
	err := t.guard(func() error {
		var err error
		tx, err = t.db.Begin(writable)
		return err
	})
	return tx, err
}

// guard runs a step that enters bbolt, and remembers the damage that it meets.
func (t *Table) guard(step func() error) error {
	err := catchDamage(step)
	if err == nil {
		return nil
	}
	return t.noteFailure(err)
}

// noteFailure returns the error of a failed step, and keeps it if it is the first sign of damage.
func (t *Table) noteFailure(err error) error {
	if errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrInvalidMapping) {
		err = fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if errors.Is(err, ErrUnreadable) {
		t.damage.CompareAndSwap(nil, &err)
	}
	return err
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
