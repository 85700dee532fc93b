// Package bolt is the embedded back end of the store: one table in one bbolt file.
package bolt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"toolgate/internal/state/store"
)

var (
	// ErrLocked means that another process has the file open.
	ErrLocked = errors.New("in use by another process")
	// ErrUnreadable means that the file is not a sound database.
	ErrUnreadable = errors.New("the file is damaged")
)

var bucketName = []byte("items")

// Durability is what an acknowledged write survives.
type Durability bool

// The durabilities.
const (
	PowerLoss   Durability = true
	ProcessKill Durability = false
)

// Table implements store.Table.
type Table struct {
	db *bbolt.DB

	queueMu  sync.Mutex
	queue    []*queuedPut
	commitMu sync.Mutex
}

// Open opens or creates the table at path.
func Open(path string, durability Durability) (*Table, error) {
	t := &Table{}
	err := guard(func() (err error) {
		noSync := durability == ProcessKill
		t.db, err = bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 200 * time.Millisecond, NoSync: noSync, NoGrowSync: noSync, NoStatistics: true})
		if err != nil {
			return err
		}
		if t.db.View(func(tx *bbolt.Tx) error { _, err := bucket(tx); return err }) == nil {
			return nil
		}
		return t.db.Update(func(tx *bbolt.Tx) error { _, err := tx.CreateBucket(bucketName); return err })
	})
	if err == nil {
		return t, nil
	}
	if t.db != nil {
		_ = t.db.Close()
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrLocked
	} else if !isSystemError(err) && !errors.Is(err, ErrUnreadable) {
		err = fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

// Close closes the file.
func (t *Table) Close() error { return errors.Join(t.db.Sync(), t.db.Close()) }

// guard turns the panic or memory fault with which bbolt meets a damaged page into an error.
func guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v", ErrUnreadable, r)
		}
	}()
	return do()
}

func bucket(tx *bbolt.Tx) (*bbolt.Bucket, error) {
	if b := tx.Bucket(bucketName); b != nil {
		return b, nil
	}
	return nil, ErrUnreadable
}

// inBucket runs do in a transaction that begin, t.db.View or t.db.Update, opens.
func inBucket(begin func(func(*bbolt.Tx) error) error, do func(*bbolt.Bucket) error) error {
	return guard(func() error {
		return begin(func(tx *bbolt.Tx) error {
			b, err := bucket(tx)
			if err != nil {
				return err
			}
			return do(b)
		})
	})
}

// Get implements store.Table.
func (t *Table) Get(_ context.Context, keys ...store.Key) ([]store.Item, error) {
	if err := store.CheckKeys(keys...); err != nil {
		return nil, err
	}
	items := make([]store.Item, len(keys))
	return items, inBucket(t.db.View, func(b *bbolt.Bucket) error {
		for i, key := range keys {
			items[i] = get(b, key)
		}
		return nil
	})
}

// Query implements store.Table.
func (t *Table) Query(_ context.Context, r store.Range) (items []store.Item, err error) {
	prefix := encodeKey(store.Key{Partition: r.Partition})
	low := encodeKey(store.Key{Partition: r.Partition, Sort: r.After})
	high := encodeKey(store.Key{Partition: r.Partition, Sort: r.Before})
	if r.Before == "" {
		high[len(high)-1]++
	}
	err = inBucket(t.db.View, func(b *bbolt.Bucket) error {
		cursor := b.Cursor()
		step := cursor.Next
		k, v := cursor.Seek(append(bytes.Clone(low), 0))
		if r.Descending {
			if step = cursor.Prev; !seek(cursor, high) {
				k, v = cursor.Last()
			} else {
				k, v = cursor.Prev()
			}
		}
		for ; bytes.Compare(k, low) > 0 && bytes.Compare(k, high) < 0 && (r.Limit == 0 || len(items) < r.Limit); k, v = step() {
			items = append(items, decodeItem(store.Key{Partition: r.Partition, Sort: string(k[len(prefix):])}, v))
		}
		return nil
	})
	return items, err
}

func seek(cursor *bbolt.Cursor, key []byte) bool {
	k, _ := cursor.Seek(key)
	return k != nil
}

type queuedPut struct {
	items []store.Item
	done  bool
	err   error
}

// Put implements store.Table. Puts that arrive during a commit share the next one, and none
// returns before its own is written.
func (t *Table) Put(_ context.Context, items ...store.Item) error {
	if err := store.CheckItems(items...); err != nil {
		return err
	}
	mine := &queuedPut{items: items}
	t.queueMu.Lock()
	t.queue = append(t.queue, mine)
	t.queueMu.Unlock()
	runtime.Gosched() // under load, other calls join this commit; otherwise it returns at once

	t.commitMu.Lock()
	defer t.commitMu.Unlock()
	if !mine.done {
		t.commitQueue()
	}
	return mine.err
}

func (t *Table) commitQueue() {
	t.queueMu.Lock()
	batch := t.queue
	t.queue = nil
	t.queueMu.Unlock()

	err := inBucket(t.db.Update, func(b *bbolt.Bucket) error {
		for _, queued := range batch {
			for _, it := range queued.items {
				if err := put(b, it); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for _, queued := range batch {
		queued.done, queued.err = true, err
	}
}

// Commit implements store.Table.
func (t *Table) Commit(_ context.Context, changes ...store.Change) error {
	if err := store.CheckCommit(changes); err != nil {
		return err
	}
	return inBucket(t.db.Update, func(b *bbolt.Bucket) (err error) {
		for _, change := range changes {
			switch {
			case !change.Always && get(b, change.Key).Rev != change.Rev:
				err = store.ErrConflict
			case change.Put != nil:
				err = put(b, *change.Put)
			case change.Delete:
				err = b.Delete(encodeKey(change.Key))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Take implements store.Table.
func (t *Table) Take(_ context.Context, key store.Key, limit int, expires int64) (taken bool, err error) {
	if err := store.CheckKeys(key); err != nil {
		return false, err
	}
	err = inBucket(t.db.Update, func(b *bbolt.Bucket) error {
		count, _ := strconv.Atoi(string(get(b, key).Data)) // a new counter is 0
		if taken = count < limit; !taken {
			return nil
		}
		return put(b, store.Item{Key: key, Rev: "counter", Format: store.FirstFormat, Data: []byte(strconv.Itoa(count + 1)), Expires: expires})
	})
	return taken && err == nil, err
}
