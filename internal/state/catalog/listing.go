package catalog

import (
	"context"
	"fmt"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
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

// listing is every live tool at one revision, in the order of their names.
type listing struct {
	revision string
	tools    []*Listed
}

// isAt is false for the nil listing of a catalog that has built none yet.
func (l *listing) isAt(revision string) bool {
	return l != nil && l.revision == revision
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

// rebuildListing returns the listing at a revision, or at a later one.
func (c *Catalog) rebuildListing(ctx context.Context, revision string) (*listing, error) {
	if err := c.rebuilding.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.rebuilding.Release(1)

	// The request that went before may have done the work.
	built := c.listing.Load()
	if built.isAt(revision) {
		return built, nil
	}

	err := c.atOneRevision(ctx, revision, func(revision string) error {
		var err error
		built, err = c.buildListing(ctx, revision, built)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.listing.Store(built)
	return built, nil
}

// atOneRevision repeats a read of many items until no change has overlapped it. Otherwise the read
// could mix two states, and miss a tool that was live in both.
func (c *Catalog) atOneRevision(ctx context.Context, before string, read func(revision string) error) error {
	return retry(ctx, func() error {
		if err := read(before); err != nil {
			return err
		}
		after, err := c.get(ctx, revisionKey)
		if err != nil {
			return err
		}
		if after.Rev != before {
			before = after.Rev
			return store.ErrConflict
		}
		return nil
	})
}

// buildListing reads only the contracts that the previous listing lacks. That one may be nil.
func (c *Catalog) buildListing(ctx context.Context, revision string, previous *listing) (*listing, error) {
	tools, err := c.liveTools(ctx)
	if err != nil {
		return nil, err
	}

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

	err = c.eachContract(ctx, toRead, func(tool *Tool, stored *storedContract) {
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

	built := &listing{revision: revision}
	for _, tool := range tools {
		if listed, ok := ready[tool.Name]; ok {
			built.tools = append(built.tools, listed)
		}
	}
	return built, nil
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

// liveTools returns the live tools in the order of their names.
func (c *Catalog) liveTools(ctx context.Context) ([]*Tool, error) {
	items, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return nil, err
	}

	var tools []*Tool
	for _, it := range items {
		m, err := decodeMapping(it)
		if err != nil {
			c.logDamage(err)
			continue
		}
		if m.isMapped() {
			tools = append(tools, newTool(it.Sort, m))
		}
	}

	if err := c.markLive(ctx, tools); err != nil {
		return nil, err
	}
	return onlyLive(tools), nil
}

// onlyLive filters, in place, tools that markLive has seen.
func onlyLive(tools []*Tool) []*Tool {
	return slices.DeleteFunc(tools, func(tool *Tool) bool {
		return !tool.Live
	})
}
