// Package storetest gives tests a real embedded table that they can watch and break.
package storetest

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"testing"

	"toolgate/internal/state/store"
	"toolgate/internal/state/store/bolt"
)

// ErrDown is the failure of a table that a test has broken.
var ErrDown = errors.New("the table is down")

// Table is a store.Table that counts its requests, and lets a test step in before each.
type Table struct {
	// Before, if it is set, gets the name of each method that is about to run. If it returns an error, the
	// request fails with that and does nothing.
	Before func(method string) error

	real     store.Table
	requests atomic.Int64
	items    atomic.Int64
}

// Open returns an empty table that lasts as long as the test.
func Open(t testing.TB) *Table {
	t.Helper()
	table, err := bolt.Open(filepath.Join(t.TempDir(), "table.db"), bolt.ProcessKill)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = table.Close()
	})
	return &Table{real: table}
}

// Requests returns how many requests were made during a function.
func (t *Table) Requests(during func()) int {
	before := t.requests.Load()
	during()
	return int(t.requests.Load() - before)
}

// ItemsRead returns how many items were read during a function. A key at which nothing is stored counts too.
func (t *Table) ItemsRead(during func()) int {
	before := t.items.Load()
	during()
	return int(t.items.Load() - before)
}

// Break makes every request fail from now on.
func (t *Table) Break() {
	t.Before = func(string) error {
		return ErrDown
	}
}

// Rewrite changes a stored item behind the product's back, as damage or another release would.
func (t *Table) Rewrite(tb testing.TB, key store.Key, change func(*store.Item)) {
	tb.Helper()
	items, err := t.real.Get(tb.Context(), key)
	if err != nil || !items[0].Exists() {
		tb.Fatalf("there is no item %v: %v", key, err)
	}
	change(&items[0])
	if err := t.real.Put(tb.Context(), items[0]); err != nil {
		tb.Fatal(err)
	}
}

func (t *Table) begin(method string) error {
	t.requests.Add(1)
	if t.Before == nil {
		return nil
	}
	return t.Before(method)
}

// Get implements store.Table.
func (t *Table) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	if err := t.begin("Get"); err != nil {
		return nil, err
	}
	t.items.Add(int64(len(keys)))
	return t.real.Get(ctx, keys...)
}

// Query implements store.Table.
func (t *Table) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	if err := t.begin("Query"); err != nil {
		return nil, err
	}
	items, err := t.real.Query(ctx, r)
	t.items.Add(int64(len(items)))
	return items, err
}

// Put implements store.Table.
func (t *Table) Put(ctx context.Context, items ...store.Item) error {
	if err := t.begin("Put"); err != nil {
		return err
	}
	return t.real.Put(ctx, items...)
}

// Commit implements store.Table.
func (t *Table) Commit(ctx context.Context, changes ...store.Change) error {
	if err := t.begin("Commit"); err != nil {
		return err
	}
	return t.real.Commit(ctx, changes...)
}

// Take implements store.Table.
func (t *Table) Take(ctx context.Context, key store.Key, limit int, expires int64) (bool, error) {
	if err := t.begin("Take"); err != nil {
		return false, err
	}
	return t.real.Take(ctx, key, limit, expires)
}
