package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/glob"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Toolset is a part of the tools, which is served at an endpoint of its own. It only ever narrows what a caller has.
type Toolset struct {
	Name string `json:"name"`
	// Tools holds names, and patterns in which * stands for any text.
	Tools []string `json:"tools"`
	// Instructions is what a client is told when it connects.
	Instructions string `json:"instructions,omitzero"`
	// Search is whether the model finds its tools by searching, and not in a list.
	Search bool `json:"search,omitzero"`
}

// maxToolsetBytes keeps small an item that each request to the toolset reads.
const maxToolsetBytes = 16 << 10

// Has reports whether a tool is in the toolset. The nil toolset has every tool.
func (t *Toolset) Has(tool string) bool {
	return t == nil || glob.AnyMatches(t.Tools, tool)
}

// Mark returns what Has says of each of some tools, which must be in the order of their names. It tries a pattern
// only on the names that start as it does, so many patterns cost little more than one.
func (t *Toolset) Mark(tools []*Listed) []bool {
	if t == nil {
		return slices.Repeat([]bool{true}, len(tools))
	}

	marks := make([]bool, len(tools))
	for _, pattern := range t.Tools {
		prefix, _, _ := strings.Cut(pattern, "*")
		start, _ := slices.BinarySearchFunc(tools, prefix, func(tool *Listed, name string) int {
			return strings.Compare(tool.Name, name)
		})
		for i := start; i < len(tools) && strings.HasPrefix(tools[i].Name, prefix); i++ {
			marks[i] = marks[i] || glob.Match(pattern, tools[i].Name)
		}
	}
	return marks
}

func (t *Toolset) check() error {
	if !contract.ValidToolset(t.Name) {
		return refusal.New(refusal.InvalidName, contract.ToolsetNameRule).About("name")
	}
	if t.Tools == nil {
		return refusal.New(refusal.InvalidToolset,
			"tools: give names, or patterns such as tasks_*; * stands for every tool").About("tools")
	}
	if err := checkToolPatterns(t.Tools); err != nil {
		return refusal.New(refusal.InvalidToolset, "%v", err).About("tools")
	}

	data, err := json.Marshal(t)
	if err != nil {
		return refusal.New(refusal.InvalidToolset, "instructions: the text is not UTF-8").About("instructions")
	}
	if len(data) > maxToolsetBytes {
		return refusal.New(refusal.InvalidToolset, "the tools and instructions together are over the limit of 16 KiB")
	}
	return nil
}

// describe holds all of the toolset, so that the events show what a model was told at any time.
func (t *Toolset) describe() string {
	return fmt.Sprintf("tools: %v, search: %t, instructions: %q", t.Tools, t.Search, t.Instructions)
}

// decodeToolset gives nil for a toolset that does not exist.
func decodeToolset(it store.Item) (*Toolset, error) {
	toolset, err := decodeIfExists[Toolset](it)
	if toolset != nil && toolset.Name != it.Sort {
		return nil, store.Damaged(it, "it names another toolset")
	}
	return toolset, err
}

// PutToolset creates or replaces a toolset. If permit returns an error for the toolset that would be replaced,
// which is nil for a new one, nothing changes.
func (c *Catalog) PutToolset(
	ctx context.Context,
	by *identity.Principal,
	toolset Toolset,
	permit func(old *Toolset) error,
) (*Toolset, error) {
	if err := toolset.check(); err != nil {
		return nil, err
	}

	return retryFor(ctx, func() (*Toolset, error) {
		it, err := c.get(ctx, toolsetKey(toolset.Name))
		if err != nil {
			return nil, err
		}
		old, err := decodeToolset(it)
		if err != nil {
			return nil, fmt.Errorf("%w; remove the toolset, and then set it again", err)
		}
		if err := permit(old); err != nil {
			return nil, err
		}
		if old != nil && old.describe() == toolset.describe() {
			return old, nil
		}

		var tx transaction
		put(&tx, it, toolset)
		return &toolset, c.commit(ctx, &tx, newEvent(by, "toolset.set", toolset.Name, toolset.describe()))
	})
}

// RemoveToolset deletes a toolset, which stops the very next request to it.
func (c *Catalog) RemoveToolset(ctx context.Context, by *identity.Principal, name string) error {
	if !contract.ValidToolset(name) {
		return noSuchToolset(name)
	}
	return c.remove(ctx, toolsetKey(name), func(store.Item) Event {
		return newEvent(by, "toolset.remove", name, "")
	})
}

// Toolset returns one toolset.
func (c *Catalog) Toolset(ctx context.Context, name string) (*Toolset, error) {
	if !contract.ValidToolset(name) {
		return nil, noSuchToolset(name)
	}
	it, err := c.get(ctx, toolsetKey(name))
	if err != nil {
		return nil, err
	}
	if !it.Exists() {
		return nil, noSuchToolset(name)
	}
	return decodeToolset(it)
}

func noSuchToolset(name string) error {
	return refusal.New(refusal.NotFound, "there is no toolset %.80q", name)
}

// Toolsets lists the toolsets.
func (c *Catalog) Toolsets(ctx context.Context, w Window) (Page[Toolset], error) {
	toolsets := store.Range{Partition: toolsetPartition, After: w.After}
	return readPage(ctx, c, toolsets, w, func(it store.Item) (*Toolset, error) {
		if !w.finds(it.Sort) {
			return nil, nil
		}
		return decodeToolset(it)
	})
}
