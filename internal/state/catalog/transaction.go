package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"toolgate/internal/base/refusal"
	"toolgate/internal/state/store"
)

// Every change has the same shape: read the items that it depends on, decide, and commit on the
// condition that those items are still as they were read. If one is not, retry starts it again.

// transaction collects the steps of a change. Each step takes an item as it was read.
type transaction struct {
	changes []store.Change
	// err is any failure to encode a value. It keeps the transaction from being committed.
	err error
}

// put replaces an item with a value, and returns the very item that the commit will write.
func put[T any](tx *transaction, read store.Item, value T) *store.Item {
	next, err := store.NewItem(read.Key, value)
	tx.err = errors.Join(tx.err, err)
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev, Put: &next})
	return &next
}

// create writes an item that must not exist yet.
func create[T any](tx *transaction, key store.Key, value T) {
	put(tx, store.Item{Key: key}, value)
}

func (tx *transaction) delete(read store.Item) {
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev, Delete: true})
}

// requireUnchanged makes the change depend on an item that it does not write.
func (tx *transaction) requireUnchanged(read store.Item) {
	tx.changes = append(tx.changes, store.Change{Key: read.Key, Rev: read.Rev})
}

// overwrite writes an item, whatever it holds now.
func overwrite[T any](tx *transaction, key store.Key, value T) {
	next, err := store.NewItem(key, value)
	tx.err = errors.Join(tx.err, err)
	tx.changes = append(tx.changes, store.Change{Key: key, Always: true, Put: &next})
}

// deleteAlways deletes an item, whatever it holds now.
func (tx *transaction) deleteAlways(key store.Key) {
	tx.changes = append(tx.changes, store.Change{Key: key, Always: true, Delete: true})
}

// clone returns a transaction with the same steps, to which more can be added.
func (tx *transaction) clone() *transaction {
	return &transaction{changes: slices.Clone(tx.changes), err: tx.err}
}

// commitWithoutEvent is for a transaction that changes nothing which an admin or a caller can see.
func (c *Catalog) commitWithoutEvent(ctx context.Context, tx *transaction) error {
	if tx.err != nil {
		return tx.err
	}
	return c.table.Commit(ctx, tx.changes...)
}

// commit applies a transaction together with its event. The event also goes to the log, which keeps a copy
// that whoever can write to the table cannot change.
func (c *Catalog) commit(ctx context.Context, tx *transaction, event Event) error {
	create(tx, eventKey(event.ID), event)
	if err := c.commitWithoutEvent(ctx, tx); err != nil {
		return err
	}

	c.log.InfoContext(ctx, "event",
		"event_id", event.ID,
		"actor", event.Actor,
		"action", event.Action,
		"target", event.Target,
		"detail", cmp.Or(event.loggedDetail, event.Detail),
	)
	return nil
}

// remove deletes an item on which nothing else depends, with the event that describe makes of it.
func (c *Catalog) remove(ctx context.Context, key store.Key, describe func(store.Item) Event) error {
	return retry(ctx, func() error {
		it, err := c.get(ctx, key)
		if err != nil {
			return err
		}
		if !it.Exists() {
			return refusal.New(refusal.NotFound, "there is no %s %s", key.Partition, key.Sort)
		}

		var tx transaction
		tx.delete(it)
		return c.commit(ctx, &tx, describe(it))
	})
}

// retry is store.Retry, with a refusal for an admin in place of the last conflict.
func retry(ctx context.Context, attempt func() error) error {
	err := store.Retry(ctx, attempt)
	if errors.Is(err, store.ErrConflict) {
		return busy()
	}
	return err
}

func busy() error {
	return refusal.New(refusal.Busy, "other changes kept getting in the way; try again")
}

// retryFor is retry for an attempt that has a result.
func retryFor[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	var result T
	err := retry(ctx, func() error {
		var err error
		result, err = attempt()
		return err
	})
	return result, err
}
