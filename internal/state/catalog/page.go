package catalog

import (
	"context"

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

// readPage reads the first limit values of a range. It passes over the items for which decode gives
// nil, and logs and passes over those for which it gives an error.
func readPage[T any](
	ctx context.Context,
	c *Catalog,
	rest store.Range,
	limit int,
	decode func(store.Item) (*T, error),
) (Page[T], error) {
	var page Page[T]
	lastOnPage := ""

	// One value more than the page holds shows whether there is a next page.
	rest.Limit = limit + 1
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
			if len(page.Items) == limit {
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
		if rest.Descending {
			rest.Before = lastRead
		} else {
			rest.After = lastRead
		}
		rest.Limit = min(4*rest.Limit, maxBatch)
	}
}
