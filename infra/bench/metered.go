package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"toolgate/internal/state/store"
)

// meteredTable is an embedded table as one instance reaches it. It counts what that reads and leaves stored, and can
// take as long as DynamoDB would.
type meteredTable struct {
	store.Table

	// roundTrip is added to each request that DynamoDB would need.
	roundTrip time.Duration
	itemsRead atomic.Int64

	// stored holds the size of each item that was written through this table and is still there. mu guards it.
	mu     sync.Mutex
	stored map[store.Key]int
}

// How much DynamoDB takes in one request.
const (
	itemsPerPut   = 25
	keysPerGet    = 100
	bytesPerQuery = 1 << 20
)

func newMeteredTable(table store.Table, roundTrip time.Duration) *meteredTable {
	return &meteredTable{Table: table, roundTrip: roundTrip, stored: map[store.Key]int{}}
}

func (m *meteredTable) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	m.itemsRead.Add(int64(len(keys)))
	m.wait((len(keys) + keysPerGet - 1) / keysPerGet)
	return m.Table.Get(ctx, keys...)
}

func (m *meteredTable) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	items, err := m.Table.Query(ctx, r)
	bytes := 0
	for _, it := range items {
		bytes += len(it.Data)
	}
	m.itemsRead.Add(int64(len(items)))

	// A full page takes DynamoDB far longer than a small request does.
	const roundTripsPerPage = 20
	m.wait(1 + roundTripsPerPage*bytes/bytesPerQuery)
	return items, err
}

func (m *meteredTable) Put(ctx context.Context, items ...store.Item) error {
	m.wait((len(items) + itemsPerPut - 1) / itemsPerPut)
	if err := m.Table.Put(ctx, items...); err != nil {
		return err
	}
	for _, it := range items {
		m.note(it.Key, len(it.Data))
	}
	return nil
}

func (m *meteredTable) Commit(ctx context.Context, changes ...store.Change) error {
	m.wait(1)
	if err := m.Table.Commit(ctx, changes...); err != nil {
		return err
	}
	for _, change := range changes {
		if change.Put != nil {
			m.note(change.Key, len(change.Put.Data))
		} else if change.Delete {
			m.note(change.Key, 0)
		}
	}
	return nil
}

func (m *meteredTable) wait(requests int) {
	time.Sleep(time.Duration(requests) * m.roundTrip)
}

func (m *meteredTable) note(key store.Key, bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stored[key] = bytes
}

func (m *meteredTable) storedBytes() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	total := 0
	for _, bytes := range m.stored {
		total += bytes
	}
	return total
}
