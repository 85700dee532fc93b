package catalog

import (
	"context"

	"toolgate/internal/base/glob"
	"toolgate/internal/state/store"
)

// Window asks for one page of a list.
type Window struct {
	// After is the Next of the page before, or "" for the first page.
	After string
	// Limit is the most items that the page may hold. It must be at least 1.
	Limit int
	// Services, unless it is nil, keeps only the versions, tools or events of the services that it accepts.
	// It is asked about "" for an item that belongs to none.
	Services func(service string) bool
	// Search keeps only the tools, toolsets, keys or hosts that hold each of its words, whatever their case.
	Search string
	// MaxRead, unless it is 0, ends the page once that many items have been read. A short or empty page
	// can then have a next one.
	MaxRead int
}

// Within returns the window without the services that accepts refuses.
func (w Window) Within(accepts func(service string) bool) Window {
	narrowed := w
	narrowed.Services = func(service string) bool {
		return accepts(service) && w.shows(service)
	}
	return narrowed
}

func (w Window) finds(texts ...string) bool {
	return glob.HasWords(w.Search, texts...)
}

func (w Window) shows(service string) bool {
	return w.Services == nil || w.Services(service)
}

// Page is a part of a list.
type Page[T any] struct {
	Items []*T
	// Next is the After of the following page, or "" at the end.
	Next string
}

// maxBatch bounds how far the requests of readPage grow while it passes over items.
const maxBatch = 1000

// readPage reads a window's worth of values from a range. It passes over the items for which decode gives
// nil, and logs and passes over those for which it gives an error.
func readPage[T any](
	ctx context.Context,
	c *Catalog,
	rest store.Range,
	w Window,
	decode func(store.Item) (*T, error),
) (Page[T], error) {
	var page Page[T]
	lastOnPage := ""
	read := 0

	// One value more than the page holds shows whether there is a next page.
	rest.Limit = w.Limit + 1
	for {
		items, err := c.table.Query(ctx, rest)
		if err != nil {
			return Page[T]{}, err
		}

		for _, it := range items {
			value, err := decode(it)
			if err != nil {
				c.logDamage(err)
				continue
			}
			if value == nil {
				continue
			}
			if len(page.Items) == w.Limit {
				page.Next = lastOnPage
				return page, nil
			}
			page.Items = append(page.Items, value)
			lastOnPage = it.Sort
		}

		if len(items) < rest.Limit {
			return page, nil
		}
		lastRead := items[len(items)-1].Sort
		read += len(items)
		if w.MaxRead > 0 && read >= w.MaxRead {
			page.Next = lastRead
			return page, nil
		}
		if rest.Descending {
			rest.Before = lastRead
		} else {
			rest.After = lastRead
		}
		rest.Limit = min(4*rest.Limit, maxBatch)
	}
}
