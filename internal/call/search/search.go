// Package search finds tools by what a model says that it wants to do. It does no I/O.
package search

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"toolgate/internal/state/catalog"
)

// Finder keeps the index of the tools that it was last given. That grants nothing, since each search says anew
// which tools there are and which may be found. It is safe for concurrent use.
type Finder struct {
	last atomic.Pointer[index]
	// indexing lets one request do that work for all that wait.
	indexing *semaphore.Weighted
}

// NewFinder returns a finder that has indexed nothing yet.
func NewFinder() *Finder {
	f := &Finder{indexing: semaphore.NewWeighted(1)}
	f.last.Store(&index{})
	return f
}

// Find returns at most limit tools, best first, from among those for which isVisible is true. The other tools have
// no effect on the result. It fails only if the context ends while it waits for the index.
func (f *Finder) Find(
	ctx context.Context,
	tools []*catalog.Listed,
	isVisible []bool,
	query string,
	limit int,
) ([]*catalog.Listed, error) {
	current, err := f.indexOf(ctx, tools)
	if err != nil {
		return nil, err
	}
	return current.search(query, isVisible, limit), nil
}

func (f *Finder) indexOf(ctx context.Context, tools []*catalog.Listed) (*index, error) {
	if last := f.last.Load(); slices.Equal(last.tools, tools) {
		return last, nil
	}

	if err := f.indexing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer f.indexing.Release(1)

	// The request that went before may have done the work.
	last := f.last.Load()
	if !slices.Equal(last.tools, tools) {
		last = newIndex(tools, last)
		f.last.Store(last)
	}
	return last, nil
}
