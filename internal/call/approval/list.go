package approval

import (
	"context"
	"time"

	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

const (
	// listBatch is how many held calls one request reads, and maxBatches bounds the requests for one page.
	listBatch  = 100
	maxBatches = 50
	// maxPageBytes bounds the values on one page, so that it fits a Lambda reply.
	maxPageBytes = 1 << 20
)

// Filter chooses among the held calls.
type Filter struct {
	// Status is "" for all.
	Status Status
	// Visible reports whether the reader may see a call.
	Visible func(*Request) bool
}

// List returns held calls, newest first. It logs and passes over damaged ones. A short or empty page can have a
// next one.
func (d *Desk) List(ctx context.Context, filter Filter, w catalog.Window) (catalog.Page[Approval], error) {
	page, err := d.findPage(ctx, filter, w)
	if err != nil {
		return page, err
	}
	return d.withContents(ctx, page)
}

// findPage returns the calls of one page, without their content.
func (d *Desk) findPage(ctx context.Context, filter Filter, w catalog.Window) (catalog.Page[Approval], error) {
	oldest := time.Now().Add(-contract.MaxApprovalS*time.Second - keptAfterExpiry)
	rest := store.Range{
		Partition:  requestPartition,
		After:      store.TimePrefix(oldest),
		Before:     w.After,
		Descending: true,
		Limit:      listBatch,
	}

	var page catalog.Page[Approval]
	bytes := 0
	for range maxBatches {
		items, err := d.Table.Query(ctx, rest)
		if err != nil {
			return page, err
		}
		found, err := d.matching(ctx, items, filter)
		if err != nil {
			return page, err
		}

		for _, approval := range found {
			if len(page.Items) == w.Limit || bytes >= maxPageBytes {
				page.Next = page.Items[len(page.Items)-1].ID
				return page, nil
			}
			page.Items = append(page.Items, approval)
			bytes += approval.Bytes
		}
		if len(items) < listBatch {
			return page, nil
		}
		rest.Before = items[len(items)-1].Sort
	}
	page.Next = rest.Before
	return page, nil
}

// matching returns the calls among some items that pass a filter, without their content.
func (d *Desk) matching(ctx context.Context, items []store.Item, filter Filter) ([]*Approval, error) {
	var requests []*Request
	var ids []string
	for _, it := range items {
		request, err := decodeRequest(it)
		if !d.isDamaged(ctx, err) && request != nil && filter.Visible(request) {
			requests = append(requests, request)
			ids = append(ids, request.ID)
		}
	}

	standings, err := d.Catalog.Standings(ctx, ids...)
	var found []*Approval
	for i, standing := range standings {
		approval := newApproval(requests[i], standing)
		hasStatus := filter.Status == "" || approval.Status == filter.Status
		if !d.isDamaged(ctx, standing.Damage) && hasStatus {
			found = append(found, approval)
		}
	}
	return found, err
}

func (d *Desk) withContents(ctx context.Context, page catalog.Page[Approval]) (catalog.Page[Approval], error) {
	var keys []store.Key
	for _, approval := range page.Items {
		keys = append(keys, contentKey(approval.ID))
	}
	items, err := d.Table.Get(ctx, keys...)
	if err != nil {
		return page, err
	}

	whole := catalog.Page[Approval]{Next: page.Next}
	for i, approval := range page.Items {
		if !d.isDamaged(ctx, approval.setContent(items[i])) {
			whole.Items = append(whole.Items, approval)
		}
	}
	return whole, nil
}

// isDamaged reports whether there is damage, and logs it.
func (d *Desk) isDamaged(ctx context.Context, damage error) bool {
	if damage != nil {
		d.Log.ErrorContext(ctx, "a damaged item is left out", "error", damage)
	}
	return damage != nil
}
