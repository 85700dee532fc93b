package catalog

import (
	"context"
	"errors"
	"time"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Content is loose while no version has its digest: before its draft is committed, and once that is replaced or
// deleted. An item marks it for all that time, so that it is reclaimed even if the request is cut short.
//
// A digest covers its version's name, and a version that was ever published keeps its digest. So loose content was
// never published, and only that one version could come to have it.

// looseMark is the stored mark of loose content.
type looseMark struct {
	Ref
	// KeepUntil protects content that is still being saved. It is the zero time for content that was discarded.
	KeepUntil time.Time `json:"keep_until,omitzero"`
	// Deleted is how many of the contracts are gone.
	Deleted int `json:"deleted,omitzero"`
}

const (
	// saveTime is far longer than any request to save a draft can take.
	saveTime = time.Hour
	// deletesPerCommit keeps a commit within DynamoDB's 4 MB, even with the largest contracts.
	deletesPerCommit = 25
)

// markSaving comes before a draft's content is written. The draft's commit must delete the item that it returns. That
// fails if any of the content was reclaimed meanwhile, since each step of reclaiming rewrites the item.
func (c *Catalog) markSaving(ctx context.Context, draft *Version, doc *contract.Document) (store.Item, error) {
	it, err := c.get(ctx, looseKey(draft.Digest))
	if err != nil {
		return store.Item{}, err
	}
	// Two who save the same content share a mark, or each would keep undoing the other's.
	mark, _ := store.Decode[looseMark](it) // A damaged or missing mark gives nil.
	if mark != nil && time.Until(mark.KeepUntil) > saveTime/2 {
		return it, nil
	}

	var tx transaction
	written := put(&tx, it, looseMark{Ref: draft.Ref, KeepUntil: time.Now().Add(saveTime).UTC()})
	overwrite(&tx, outlineKey(draft.Digest), outlineOf(doc)) // Reclaiming finds the contracts by it.
	return *written, c.commitWithoutEvent(ctx, &tx)
}

// markDiscarded belongs in the commit that replaces or deletes a draft.
func markDiscarded(tx *transaction, draft *Version) {
	overwrite(tx, looseKey(draft.Digest), looseMark{Ref: draft.Ref})
}

// reclaim deletes all loose content that is not being saved.
func (c *Catalog) reclaim(ctx context.Context) error {
	marks, err := c.table.Query(ctx, store.Range{Partition: loosePartition})
	if err != nil {
		return err
	}
	for _, it := range marks {
		err := store.Retry(ctx, func() error {
			return c.reclaimDigest(ctx, it.Sort)
		})
		if errors.Is(err, store.ErrDamaged) {
			c.logDamage(err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// reclaimDigest deletes in several commits, each on the condition that neither the mark nor the version has changed.
func (c *Catalog) reclaimDigest(ctx context.Context, digest string) error {
	items, err := c.table.Get(ctx, looseKey(digest), outlineKey(digest))
	if err != nil {
		return err
	}
	markItem := itemSet(items).at(looseKey(digest))
	outlineItem := itemSet(items).at(outlineKey(digest))
	mark, err := decodeIfExists[looseMark](markItem)
	if err != nil || mark == nil || time.Now().Before(mark.KeepUntil) {
		return err
	}
	versionItem, err := c.get(ctx, versionKey(mark.Ref))
	if err != nil {
		return err
	}
	v, err := decodeVersion(versionItem)
	if err != nil {
		return err
	}

	// An older release leaves the mark alone when it saves the same content again.
	isInUse := v != nil && v.Digest == digest
	var left []string
	if !isInUse && outlineItem.Exists() {
		ids, err := decodeOutline(outlineItem)
		if err != nil {
			return err
		}
		left = ids[min(max(mark.Deleted, 0), len(ids)):]
	}

	for {
		var tx transaction
		tx.requireUnchanged(versionItem)
		batch := left[:min(deletesPerCommit, len(left))]
		left = left[len(batch):]
		for _, id := range batch {
			tx.deleteAlways(contractKey(digest, id))
		}

		if len(left) == 0 {
			if !isInUse {
				tx.delete(outlineItem)
			}
			tx.delete(markItem)
			return c.commitWithoutEvent(ctx, &tx)
		}
		mark.Deleted += len(batch)
		markItem = *put(&tx, markItem, mark)
		if err := c.commitWithoutEvent(ctx, &tx); err != nil {
			return err
		}
	}
}
