package catalog

import (
	"context"
	"errors"

	"toolgate/internal/base/identity"
	"toolgate/internal/state/store"
)

// Arrival is how an assistant's request comes in. Nothing in it has been checked but the toolset's spelling.
type Arrival struct {
	Proof identity.Proof
	// Toolset is "" at the endpoint that has every tool.
	Toolset string
}

// Caller is an Arrival that has been checked.
type Caller struct {
	Principal *identity.Principal
	// Toolset is nil at the endpoint that has every tool.
	Toolset *Toolset
}

// ErrNoToolset comes with a Caller who has a Principal, since only someone who is known may learn it.
var ErrNoToolset = errors.New("there is no such toolset")

// Admit checks an arrival. Its error is identity.ErrUnauthenticated, ErrNoToolset or a failure of the store.
func (c *Catalog) Admit(ctx context.Context, arrival Arrival) (Caller, error) {
	caller, _, err := c.admitAndGet(ctx, arrival)
	return caller, err
}

// admitAndGet checks an arrival and reads items, in one request to the store.
func (c *Catalog) admitAndGet(ctx context.Context, arrival Arrival, keys ...store.Key) (Caller, itemSet, error) {
	if arrival.Toolset != "" {
		keys = append(keys, toolsetKey(arrival.Toolset))
	}
	principal, items, err := c.authenticateAndGet(ctx, arrival.Proof, keys...)
	caller := Caller{Principal: principal}
	if err != nil || arrival.Toolset == "" {
		return caller, items, err
	}

	caller.Toolset, err = c.decoders.toolsets.decode(items.at(toolsetKey(arrival.Toolset)))
	if err == nil && caller.Toolset == nil {
		err = ErrNoToolset
	}
	return caller, items, err
}
