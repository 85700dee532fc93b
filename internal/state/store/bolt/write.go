package bolt

import (
	"context"
	"strconv"

	"go.etcd.io/bbolt"

	"toolgate/internal/state/store"
)

// counterRev is the revision of every counter. Nothing is ever conditional on a counter's.
const counterRev = "counter"

// denseFill is how full Put leaves the pages that it splits. bbolt's own half suits keys that arrive in no order, but
// records arrive in the order of their keys, and would never fill the other half.
const denseFill = 0.9

// Put implements store.Table.
func (t *Table) Put(_ context.Context, items ...store.Item) error {
	if err := store.CheckItems(items...); err != nil {
		return err
	}
	return t.update(func(bucket *bbolt.Bucket) error {
		bucket.FillPercent = denseFill
		for _, item := range items {
			if err := putItem(bucket, item); err != nil {
				return err
			}
		}
		return nil
	})
}

// Commit implements store.Table.
func (t *Table) Commit(_ context.Context, changes ...store.Change) error {
	if err := store.CheckCommit(changes); err != nil {
		return err
	}
	return t.update(func(bucket *bbolt.Bucket) error {
		for _, change := range changes {
			if err := applyChange(bucket, change); err != nil {
				return err
			}
		}
		return nil
	})
}

// applyChange checks a change's condition, and then makes its write if it has one.
func applyChange(bucket *bbolt.Bucket, change store.Change) error {
	current, err := getItem(bucket, change.Key)
	if err != nil {
		return err
	}
	if !change.Always && current.Rev != change.Rev {
		return store.ErrConflict
	}

	switch {
	case change.Put != nil:
		return putItem(bucket, *change.Put)
	case change.Delete:
		return bucket.Delete(encodeKey(change.Key))
	default:
		return nil
	}
}

// Take implements store.Table.
func (t *Table) Take(_ context.Context, key store.Key, limit int, expires int64) (bool, error) {
	if err := store.CheckKeys(key); err != nil {
		return false, err
	}

	taken := false
	err := t.update(func(bucket *bbolt.Bucket) error {
		counter, err := getItem(bucket, key)
		if err != nil || countIn(counter) >= limit {
			return err
		}
		taken = true
		return putItem(bucket, nextCount(counter, expires))
	})
	if err != nil {
		return false, err
	}
	return taken, nil
}

// countIn reads a counter, which is an item whose data is a number in decimal.
func countIn(counter store.Item) int {
	count, _ := strconv.Atoi(string(counter.Data)) // A new counter has no data, which gives 0.
	return count
}

// nextCount returns a counter with one more.
func nextCount(counter store.Item, expires int64) store.Item {
	return store.Item{
		Key:     counter.Key,
		Rev:     counterRev,
		Format:  store.FirstFormat,
		Data:    []byte(strconv.Itoa(countIn(counter) + 1)),
		Expires: expires,
	}
}
