package catalog

import (
	"context"
	"fmt"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Listed is a live tool, ready for tools/list.
type Listed struct {
	Name         string
	Service      string
	Requirements contract.Requirements
	// Definition is the tool as MCP's JSON. It is encoded once, for all the lists that show it.
	Definition []byte
	// QuotedSize is how many bytes Definition takes in a Lambda reply.
	QuotedSize int

	// source is the contract that Definition was made from.
	source contractID
}

// listing is every live tool, in the order of their names.
type listing struct {
	tools []*Listed
	// isExact and revision are those of the snapshot that it was made from, and began is when that was asked for.
	isExact  bool
	revision string
	began    time.Time
}

// isAt is false for the nil listing of a catalog that has built none yet.
func (l *listing) isAt(revision string) bool {
	return l != nil && l.isExact && l.revision == revision
}

// List admits a caller and returns every live tool, whoever may use it and whatever the toolset, in the order of
// their names. The tools are shared between requests, and must not be changed. A tool that has not changed is
// the very same Listed as before.
//
// While no tool or version changes, it makes one request to the store.
func (c *Catalog) List(ctx context.Context, arrival Arrival) (Caller, []*Listed, error) {
	caller, items, err := c.admitAndGet(ctx, arrival, revisionKey)
	if err != nil {
		return caller, nil, err
	}
	tools, err := c.listAt(ctx, items.at(revisionKey).Rev)
	return caller, tools, err
}

// Live returns the tools of List, for an admin.
func (c *Catalog) Live(ctx context.Context) ([]*Listed, error) {
	revision, err := c.get(ctx, revisionKey)
	if err != nil {
		return nil, err
	}
	return c.listAt(ctx, revision.Rev)
}

func (c *Catalog) listAt(ctx context.Context, revision string) ([]*Listed, error) {
	if current := c.listing.Load(); current.isAt(revision) {
		return current.tools, nil
	}
	rebuilt, err := c.rebuildListing(ctx, revision)
	if err != nil {
		return nil, err
	}
	return rebuilt.tools, nil
}

// rebuildListing returns the listing at a revision that has just been read, or at a later one.
func (c *Catalog) rebuildListing(ctx context.Context, revision string) (*listing, error) {
	asked := time.Now()
	if err := c.rebuilding.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.rebuilding.Release(1)

	// The request that went before may have done the work.
	previous := c.listing.Load()
	beganSince := previous != nil && previous.began.After(asked)
	if beganSince || previous.isAt(revision) {
		return previous, nil
	}

	began := time.Now()
	if err := c.refreshSnapshot(ctx); err != nil {
		return nil, err
	}
	tools, err := c.listedOf(ctx, c.snapshot.live(), previous)
	if err != nil {
		return nil, err
	}
	built := &listing{tools: tools, isExact: c.snapshot.isExact, revision: c.snapshot.revision.item.Rev, began: began}
	c.listing.Store(built)
	return built, nil
}

// refreshSnapshot reads all tools only if the journal does not tell what has changed.
func (c *Catalog) refreshSnapshot(ctx context.Context) error {
	if c.hasSeenDamage.Swap(false) {
		c.snapshot = nil
	}
	if c.snapshot != nil && c.snapshot.isExact {
		if err := c.catchUp(ctx, c.snapshot); err != nil || c.snapshot.isExact {
			return err
		}
	}
	fresh, err := c.readSnapshot(ctx)
	if err == nil {
		c.snapshot = fresh
	}
	return err
}

// listedOf reads only the contracts that the previous listing lacks. That one may be nil.
func (c *Catalog) listedOf(ctx context.Context, tools []*Tool, previous *listing) ([]*Listed, error) {
	earlier := map[string]*Listed{}
	if previous != nil {
		for _, listed := range previous.tools {
			earlier[listed.Name] = listed
		}
	}
	ready := make(map[string]*Listed, len(tools))
	var toRead []*Tool
	for _, tool := range tools {
		listed := earlier[tool.Name]
		if listed != nil && listed.source == tool.contractID() {
			ready[tool.Name] = listed
		} else {
			toRead = append(toRead, tool)
		}
	}

	err := c.eachListedContract(ctx, toRead, func(tool *Tool, stored *storedContract) {
		listed, err := newListed(tool, stored)
		if err != nil {
			c.logDamage(err)
			return
		}
		ready[tool.Name] = listed
	})
	if err != nil {
		return nil, err
	}

	inOrder := make([]*Listed, 0, len(ready))
	for _, tool := range tools {
		if listed, ok := ready[tool.Name]; ok {
			inOrder = append(inOrder, listed)
		}
	}
	return inOrder, nil
}

func newListed(tool *Tool, stored *storedContract) (*Listed, error) {
	definition, err := stored.Definition(tool.Name, tool.Digest, stored.Only)
	if err != nil {
		return nil, fmt.Errorf("tool %s: %w", tool.Name, err)
	}
	return &Listed{
		Name:         tool.Name,
		Service:      tool.Service,
		Requirements: stored.Requirements(),
		Definition:   definition,
		QuotedSize:   jsontree.QuotedSize(definition),
		source:       tool.contractID(),
	}, nil
}
