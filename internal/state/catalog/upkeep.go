package catalog

import (
	"context"
	"errors"
	"time"

	"toolgate/internal/state/store"
)

// upkeepLimit is how long a request spends on upkeep.
const upkeepLimit = 8 * time.Second

// upkeep does work that follows a change, and on which nothing depends but costs. So a failure is only logged. The
// work must keep its progress, for the next such change to go on from.
func (c *Catalog) upkeep(ctx context.Context, what string, work func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, upkeepLimit)
	defer cancel()
	if err := work(ctx); err != nil {
		c.log.WarnContext(ctx, "upkeep is left for a later change", "work", what, "error", err)
	}
}

// fillGaps writes what an older release has not: the index of its names, and the packs of its versions. It has work
// to do only once after each gap in the journal.
func (c *Catalog) fillGaps(ctx context.Context) error {
	index, err := c.readIndexState(ctx)
	if err != nil || index.isComplete || index.run == "" {
		return err
	}
	toolItems, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return err
	}
	if err := c.completeIndex(ctx, toolItems); err != nil {
		return err
	}
	if err := c.completePacks(ctx, toolItems); err != nil {
		return err
	}

	mark, err := store.NewItem(indexMarkKey, indexMark{Run: index.run})
	if err != nil {
		return err
	}
	return c.table.Put(ctx, mark)
}

// completePacks packs the versions that a list would read so, and that have no packs.
func (c *Catalog) completePacks(ctx context.Context, toolItems []store.Item) error {
	var tools []*Tool
	for _, it := range toolItems {
		if tool := toolOf(it); tool != nil && !tool.Damaged {
			tools = append(tools, tool)
		}
	}
	if err := c.markLive(ctx, tools); err != nil {
		return err
	}

	for _, v := range worthUnpacking(onlyLive(tools)) {
		first, err := c.get(ctx, packKey(v.Digest, 0))
		if err != nil {
			return err
		}
		if first.Exists() {
			continue
		}
		read, err := c.readContent(ctx, v)
		if errors.Is(err, store.ErrDamaged) {
			continue
		}
		if err != nil {
			return err
		}
		if err := c.putPacks(ctx, read); err != nil {
			return err
		}
	}
	return nil
}
