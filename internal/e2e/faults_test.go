package e2e

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"

	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

// faultOf decides the fate of one request to a table.
func (w *world) faultOf(table string) rig.Fault {
	decide := w.fault.Load()
	if decide == nil {
		return rig.NoFault
	}
	return (*decide)(table)
}

// breakTable makes every request to one table fail, and every request to the other succeed.
func (w *world) breakTable(broken string) {
	decide := func(table string) rig.Fault {
		if table == broken {
			return rig.Throttle
		}
		return rig.NoFault
	}
	w.fault.Store(&decide)
}

// failAtRandom gives six in 26 requests to the store a fault. The other twenty get the zero value, NoFault.
func (w *world) failAtRandom(seed uint64) {
	fates := append(make([]rig.Fault, 20),
		rig.Throttle, rig.Conflict, rig.Conflict, rig.Unprocessed, rig.Unprocessed, rig.LostReply)

	var dice sync.Mutex
	r := rand.New(rand.NewPCG(seed, 0))
	w.fault.Store(new(func(string) rig.Fault {
		dice.Lock()
		defer dice.Unlock()
		return pick(r, fates...)
	}))
}

// faultyTable applies a world's faults to an embedded table, as rig.DynamoProxy does to DynamoDB.
// Take is passed on untouched.
type faultyTable struct {
	store.Table
	world *world
	name  string
}

var errInjected = errors.New("an injected fault")

// do makes a request, fails without making it, or makes it and then reports a failure.
func (f faultyTable) do(request func() error) error {
	switch f.world.faultOf(f.name) {
	case rig.Throttle:
		return errInjected
	case rig.LostReply:
		_ = request()
		return errInjected
	default:
		return request()
	}
}

func (f faultyTable) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	var items []store.Item
	err := f.do(func() error {
		var err error
		items, err = f.Table.Get(ctx, keys...)
		return err
	})
	return items, err
}

func (f faultyTable) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	var items []store.Item
	err := f.do(func() error {
		var err error
		items, err = f.Table.Query(ctx, r)
		return err
	})
	return items, err
}

func (f faultyTable) Put(ctx context.Context, items ...store.Item) error {
	return f.do(func() error {
		return f.Table.Put(ctx, items...)
	})
}

func (f faultyTable) Commit(ctx context.Context, changes ...store.Change) error {
	if f.world.faultOf(f.name) == rig.Conflict {
		return store.ErrConflict
	}
	return f.do(func() error {
		return f.Table.Commit(ctx, changes...)
	})
}
