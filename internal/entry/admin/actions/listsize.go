package actions

import (
	"context"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// ListGrowth is the size of the tool list before and after an activation.
type ListGrowth struct {
	Before ListSize
	After  ListSize
}

// ListSize is the size of a tool list. Bytes is what its definitions take of a Lambda reply.
type ListSize struct {
	Tools int
	Bytes int
}

// add counts a definition of some size once more, or once less for -1.
func (s *ListSize) add(times, bytes int) {
	s.Tools += times
	s.Bytes += times * (bytes + len(","))
}

// listTimeout keeps a large catalog from using up the time of a plan, which is of use without these figures.
const listTimeout = 10 * time.Second

// listGrowth returns nil if the live tools cannot be read.
func (a *Actions) listGrowth(
	ctx context.Context,
	by *identity.Principal,
	doc *contract.Document,
	plan *Plan,
) *ListGrowth {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	live, err := a.LiveTools(ctx, by)
	if err != nil {
		a.Log.WarnContext(ctx, "a plan lacks the size of the tool list", "error", err)
		return nil
	}

	var growth ListGrowth
	sizes := map[string]int{}
	for _, tool := range live {
		sizes[tool.Name] = tool.QuotedSize
		growth.Before.add(1, tool.QuotedSize)
	}

	growth.After = growth.Before
	for _, change := range plan.Names {
		if size, isLive := sizes[change.Name]; isLive {
			growth.After.add(-1, size)
		}
		next := doc.Find(change.Operation)
		if next == nil || change.Disabled {
			continue
		}
		// An operation that has no definition is among the plan's obstacles.
		definition, _ := next.Definition(change.Name, plan.Digest, len(doc.Operations) == 1)
		growth.After.add(1, jsontree.QuotedSize(definition))
	}
	return &growth
}
