package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/store"
)

// Listed is a live tool, ready for tools/list.
type Listed struct {
	Name string
	Rule identity.Rule
	// Definition is the tool as MCP JSON, encoded once.
	Definition []byte
	// QuotedSize is what Definition takes of a Lambda reply.
	QuotedSize int

	content store.Key
}

// listing is every live tool, by name, at one revision.
type listing struct {
	revision string
	tools    []*Listed
}

// List authenticates a caller and returns every live tool, by name. When warm it makes one request
// to the store. The result is shared, and must not be changed.
func (c *Catalog) List(ctx context.Context, cred Credential) (*identity.Caller, []*Listed, error) {
	caller, items, err := c.getAs(ctx, cred, revisionKey)
	if err != nil {
		return nil, nil, err
	}
	revision := items[0].Rev
	if cached := c.listing.Load(); cached != nil && cached.revision == revision {
		return caller, cached.tools, nil
	}
	c.rebuilding.Lock()
	defer c.rebuilding.Unlock()
	built := c.listing.Load()
	if built != nil && built.revision == revision {
		return caller, built.tools, nil
	}
	err = c.atOneRevision(ctx, revision, func(revision string) (err error) {
		built, err = c.buildListing(ctx, revision, built)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	c.listing.Store(built)
	return caller, built.tools, nil
}

// atOneRevision repeats a read of many items until no change has overlapped it. Otherwise it could
// mix two states, and miss a tool that was live in both.
func (c *Catalog) atOneRevision(ctx context.Context, revision string, read func(revision string) error) error {
	_, err := retry(ctx, func() (struct{}, error) {
		if err := read(revision); err != nil {
			return struct{}{}, err
		}
		after, err := c.get(ctx, revisionKey)
		if err == nil && after.Rev != revision {
			revision, err = after.Rev, store.ErrConflict
		}
		return struct{}{}, err
	})
	return err
}

// buildListing reads only the contracts that the previous listing, which may be nil, lacks.
func (c *Catalog) buildListing(ctx context.Context, revision string, previous *listing) (*listing, error) {
	tools, _, err := c.liveTools(ctx)
	if err != nil {
		return nil, err
	}
	known := map[string]*Listed{}
	if previous != nil {
		for _, listed := range previous.tools {
			known[listed.Name] = listed
		}
	}
	missing := slices.DeleteFunc(slices.Clone(tools), func(t *Tool) bool {
		if listed := known[t.Name]; listed != nil && listed.content == contractKey(t.Digest, t.Operation) {
			return true
		}
		delete(known, t.Name)
		return false
	})
	err = c.eachContract(ctx, missing, func(t *Tool, stored *storedContract) {
		definition, err := stored.Definition(t.Name, t.Digest, stored.Only)
		if err != nil {
			c.logDamage(fmt.Errorf("tool %s: %w", t.Name, err))
			return
		}
		known[t.Name] = &Listed{t.Name, identity.RuleOf(&stored.Contract), definition, jsontree.QuotedSize(definition), contractKey(t.Digest, t.Operation)}
	})
	built := &listing{revision: revision}
	for _, t := range tools {
		if listed := known[t.Name]; listed != nil {
			built.tools = append(built.tools, listed)
		}
	}
	return built, err
}

// liveTools returns the live tools by name, and their versions.
func (c *Catalog) liveTools(ctx context.Context) ([]*Tool, map[store.Key]*Version, error) {
	items, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return nil, nil, err
	}
	var tools []*Tool
	for _, it := range items {
		if m, err := decodeMapping(it); err != nil {
			c.logDamage(err)
		} else if m.State == mapped {
			tools = append(tools, &Tool{Name: it.Sort, Target: m.Target})
		}
	}
	versions, err := c.markLive(ctx, tools)
	return slices.DeleteFunc(tools, func(t *Tool) bool { return !t.Live }), versions, err
}

// eachContract visits each tool with its contract, holding one batch in memory at a time. It logs
// and passes over damaged contracts.
func (c *Catalog) eachContract(ctx context.Context, tools []*Tool, visit func(*Tool, *storedContract)) error {
	for batch := range slices.Chunk(tools, 100) {
		byKey := map[store.Key][]*Tool{} // several names can map to one operation
		for _, t := range batch {
			key := contractKey(t.Digest, t.Operation)
			byKey[key] = append(byKey[key], t)
		}
		items, err := c.table.Get(ctx, slices.Collect(maps.Keys(byKey))...)
		if err != nil {
			return err
		}
		for _, it := range items {
			stored, err := decodeContract(it)
			if err != nil {
				c.logDamage(err)
				continue
			}
			for _, t := range byKey[it.Key] {
				visit(t, stored)
			}
		}
	}
	return nil
}
