package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/state/store"
)

// snapshot is every mapped name, with the versions that those point at.
type snapshot struct {
	tools map[string]*Tool
	// versions has nil for one that is absent or damaged.
	versions map[store.Key]*Version

	// isExact is whether all of it is as it stood at revision. If not, each tool is as it stood at some moment of
	// the read.
	isExact  bool
	revision revision
}

// maxScans is how often all tools are read in the hope of an exact snapshot.
const maxScans = 3

// readSnapshot reads every tool. Changes that overlap the read do not disturb it, since the journal has them. Only
// if gaps keep coming, the snapshot is not exact.
func (c *Catalog) readSnapshot(ctx context.Context) (*snapshot, error) {
	var s *snapshot
	for range maxScans {
		var err error
		s, err = c.scan(ctx)
		if err != nil {
			return nil, err
		}
		if err := c.catchUp(ctx, s); err != nil || s.isExact {
			return s, err
		}
	}
	return s, c.recheckStopped(ctx, s)
}

// scan returns a snapshot that has all changes up to its revision, and perhaps some later ones.
func (c *Catalog) scan(ctx context.Context) (*snapshot, error) {
	before, err := c.readRevision(ctx)
	if err != nil {
		return nil, err
	}
	items, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return nil, err
	}

	s := &snapshot{tools: make(map[string]*Tool, len(items)), revision: before}
	for _, it := range items {
		c.note(s, it)
	}
	s.versions, err = c.readVersionsOf(ctx, slices.Collect(maps.Values(s.tools)))
	return s, err
}

// catchUp brings a snapshot to the present revision. Where the journal has a gap, it only clears isExact.
func (c *Catalog) catchUp(ctx context.Context, s *snapshot) error {
	now, err := c.readRevision(ctx)
	if err != nil {
		return err
	}
	missed, err := c.readHistory(ctx, s.revision, now)
	if err != nil {
		return err
	}

	for _, entry := range missed.entries {
		for _, copied := range entry.Items {
			c.note(s, copied.item())
		}
	}
	s.isExact = missed.isWhole
	s.revision = now
	return nil
}

// note puts a tool's or a version's item into a snapshot. It logs a damaged one, which then counts as absent.
func (c *Catalog) note(s *snapshot, it store.Item) {
	if it.Partition == versionPartition {
		s.versions[it.Key] = c.versionOrNil(it)
		return
	}

	m, err := decodeMapping(it)
	if err != nil {
		c.noteDamage(err)
	}
	if m.isMapped() {
		s.tools[it.Sort] = newTool(it.Sort, m)
	} else {
		delete(s.tools, it.Sort)
	}
}

// recheckStopped keeps a snapshot that is not exact from missing a tool that was live throughout. Such a tool may
// have moved on after it was read, and its version been unpublished before that was.
func (c *Catalog) recheckStopped(ctx context.Context, s *snapshot) error {
	suspects := slices.Collect(maps.Values(s.tools))
	return retry(ctx, func() error {
		var keys []store.Key
		for _, tool := range suspects {
			if !tool.isPublishedUnder(s.versions[versionKey(tool.Ref)]) {
				keys = append(keys, toolKey(tool.Name))
			}
		}
		items, err := c.table.Get(ctx, keys...)
		if err != nil {
			return err
		}

		suspects = nil
		for _, it := range items {
			before := s.tools[it.Sort]
			c.note(s, it)
			if now := s.tools[it.Sort]; now != nil && now.rev != before.rev {
				suspects = append(suspects, now)
			}
		}
		if len(suspects) == 0 {
			return nil
		}
		versions, err := c.readVersionsOf(ctx, suspects)
		if err != nil {
			return err
		}
		// A version that was seen as published stays so here, or its other tools would become suspects too.
		for key, v := range versions {
			if seen := s.versions[key]; seen == nil || seen.Status != Published {
				s.versions[key] = v
			}
		}
		return store.ErrConflict
	})
}

// live returns the live tools in the order of their names.
func (s *snapshot) live() []*Tool {
	tools := make([]*Tool, 0, len(s.tools))
	for _, tool := range s.tools {
		tool.setVersion(s.versions[versionKey(tool.Ref)])
		if tool.Live {
			tools = append(tools, tool)
		}
	}
	slices.SortFunc(tools, func(a, b *Tool) int {
		return strings.Compare(a.Name, b.Name)
	})
	return tools
}
