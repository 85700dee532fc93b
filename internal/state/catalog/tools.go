package catalog

import (
	"context"
	"maps"
	"slices"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Tool is a mapped name, as an admin sees it.
type Tool struct {
	Name string
	Target
	// Live is whether it can be called: its version is published, and it is not disabled.
	Live     bool
	Disabled bool
	// Damaged is whether its item cannot be read. Such a tool has no Target, and is shown so that an
	// admin can unmap it.
	Damaged bool

	// version is set together with Live. It is nil if the version is absent or damaged.
	version *Version
	// rev is that of its item.
	rev string
}

// newTool leaves Live unset.
func newTool(name string, m *mapping) *Tool {
	return &Tool{Name: name, Target: m.Target, Disabled: m.Disabled, rev: m.rev}
}

// setVersion takes nil for a version that is absent or damaged.
func (t *Tool) setVersion(v *Version) {
	t.version = v
	t.Live = t.isPublishedUnder(v) && !t.Disabled
}

// toolOf returns the tool in an item, with Live not yet set. It returns nil if the name is not mapped.
func toolOf(it store.Item) *Tool {
	m, err := decodeMapping(it)
	switch {
	case err != nil:
		return &Tool{Name: it.Sort, Damaged: true}
	case m.isMapped():
		return newTool(it.Sort, m)
	default:
		return nil
	}
}

// Tools lists the mapped names.
func (c *Catalog) Tools(ctx context.Context, w Window) (Page[Tool], error) {
	tools := store.Range{Partition: toolPartition, After: w.After}
	page, err := readPage(ctx, c, tools, w, func(it store.Item) (*Tool, error) {
		tool := toolOf(it)
		if tool == nil || !w.shows(tool.Service) {
			return nil, nil
		}
		if !w.finds(tool.Name, tool.String(), tool.Operation) {
			return nil, nil
		}
		return tool, nil
	})
	if err != nil {
		return Page[Tool]{}, err
	}
	return page, c.markLive(ctx, page.Items)
}

// Tool returns one mapped name.
func (c *Catalog) Tool(ctx context.Context, name string) (*Tool, error) {
	tool, _, err := c.readTool(ctx, name)
	if err != nil {
		return nil, err
	}
	return tool, c.markLive(ctx, []*Tool{tool})
}

// ServiceOf returns the service that a name belongs to, whether or not it is mapped now. It returns "" if the
// name's item is damaged.
func (c *Catalog) ServiceOf(ctx context.Context, name string) (string, error) {
	it, err := c.readNameItem(ctx, name)
	if err != nil {
		return "", err
	}
	m, _ := decodeMapping(it) // A damaged item gives nil.
	if m == nil {
		return "", nil
	}
	return m.Service, nil
}

// readTool also returns the tool's item, for a change to depend on.
func (c *Catalog) readTool(ctx context.Context, name string) (*Tool, store.Item, error) {
	it, err := c.readNameItem(ctx, name)
	if err != nil {
		return nil, store.Item{}, err
	}
	tool := toolOf(it)
	if tool == nil {
		return nil, store.Item{}, noSuchTool(name)
	}
	return tool, it, nil
}

// readNameItem returns the item of a name that is or was mapped.
func (c *Catalog) readNameItem(ctx context.Context, name string) (store.Item, error) {
	if !contract.ValidToolName(name) {
		return store.Item{}, noSuchTool(name)
	}
	it, err := c.get(ctx, toolKey(name))
	if err == nil && !it.Exists() {
		return store.Item{}, noSuchTool(name)
	}
	return it, err
}

func noSuchTool(name string) error {
	return refusal.New(refusal.NotFound, "there is no tool %.80q", name)
}

// markLive sets each tool's Live.
func (c *Catalog) markLive(ctx context.Context, tools []*Tool) error {
	versions, err := c.readVersionsOf(ctx, tools)
	if err != nil {
		return err
	}
	for _, tool := range tools {
		tool.setVersion(versions[versionKey(tool.Ref)])
	}
	return nil
}

// onlyLive filters, in place, tools that markLive has seen.
func onlyLive(tools []*Tool) []*Tool {
	return slices.DeleteFunc(tools, func(tool *Tool) bool {
		return !tool.Live
	})
}

// readVersionsOf returns the versions that tools point at, with nil for one that is absent or damaged.
func (c *Catalog) readVersionsOf(ctx context.Context, tools []*Tool) (map[store.Key]*Version, error) {
	versions := map[store.Key]*Version{}
	for _, tool := range tools {
		versions[versionKey(tool.Ref)] = nil
	}
	items, err := c.table.Get(ctx, slices.Collect(maps.Keys(versions))...)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		versions[it.Key] = c.versionOrNil(it)
	}
	return versions, nil
}
