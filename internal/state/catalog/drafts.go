package catalog

import (
	"cmp"
	"context"
	"errors"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Saved is the outcome of SaveDraft.
type Saved struct {
	Version *Version
	// Created is whether there was no version of that name before.
	Created bool
}

// SaveDraft stores a document that lint has accepted. It replaces an earlier draft of the same name, and deletes that
// one's content. Saving the content that a version already has changes nothing, whatever its status, unless the stored
// content is damaged: then it repairs that.
func (c *Catalog) SaveDraft(ctx context.Context, by *identity.Principal, doc *contract.Document) (Saved, error) {
	digest, err := doc.Digest()
	if err != nil {
		return Saved{}, err
	}
	draft := &Version{
		Ref:            Ref{Service: doc.Name, Version: doc.Version},
		Status:         Draft,
		Digest:         digest,
		OperationCount: len(doc.Operations),
		Endpoints:      doc.Endpoints(),
		CreatedAt:      time.Now().UTC(),
		CreatedBy:      by.Name(),
	}

	saved, err := retryFor(ctx, func() (Saved, error) {
		it, err := c.get(ctx, versionKey(draft.Ref))
		if err != nil {
			return Saved{}, err
		}
		old, err := decodeVersion(it)
		if err != nil {
			return Saved{}, err
		}
		if old != nil && old.Digest == draft.Digest {
			return Saved{Version: old}, c.repairContent(ctx, by, old, doc)
		}
		if old != nil && old.Status != Draft {
			return Saved{}, frozen(old.Ref)
		}
		return Saved{Version: draft, Created: old == nil}, c.putDraft(ctx, by, draft, doc, it, old)
	})
	if err == nil {
		c.upkeep(ctx, "reclaiming content", c.reclaim)
	}
	return saved, err
}

// putDraft stores a draft in place of a version's item, as that was read. Old is that item's draft, or nil.
func (c *Catalog) putDraft(
	ctx context.Context,
	by *identity.Principal,
	draft *Version,
	doc *contract.Document,
	read store.Item,
	old *Version,
) error {
	// The content goes first, so that a draft that is cut short is invisible.
	mark, err := c.markSaving(ctx, draft, doc)
	if err != nil {
		return err
	}
	if err := c.putContent(ctx, draft.Digest, doc); err != nil {
		return err
	}

	var tx transaction
	put(&tx, read, draft)
	tx.delete(mark)
	if old != nil {
		markDiscarded(&tx, old)
	}
	err = c.commit(ctx, &tx, draft.event(by, "version.draft"))
	if errors.Is(err, store.ErrConflict) {
		// Whoever came first may have taken the mark away, before all of the content was written.
		_, marked := c.markSaving(ctx, draft, doc)
		return cmp.Or(marked, err)
	}
	return err
}

// DeleteDraft removes a version that was never published, with its content.
func (c *Catalog) DeleteDraft(ctx context.Context, by *identity.Principal, ref Ref) error {
	err := retry(ctx, func() error {
		v, it, err := c.readVersion(ctx, ref)
		if err != nil {
			return err
		}
		if v.Status != Draft {
			return refusal.New(refusal.VersionFrozen,
				"%s has been published, so it stays on record; unpublish it to stop its calls", ref)
		}

		var tx transaction
		tx.delete(it)
		markDiscarded(&tx, v)
		return c.commit(ctx, &tx, v.event(by, "version.delete"))
	})
	if err == nil {
		c.upkeep(ctx, "reclaiming content", c.reclaim)
	}
	return err
}

// explainDamage takes the damage that was found in a version's content. If the version is a draft that has been
// replaced or deleted since it was read, its content was only reclaimed. The error is then both a refusal and a
// conflict, so that a change starts again.
func (c *Catalog) explainDamage(ctx context.Context, v *Version, damage error) error {
	if v.Status != Draft {
		return damage
	}
	it, err := c.get(ctx, versionKey(v.Ref))
	if err != nil {
		return err
	}
	now, _ := decodeVersion(it) // A damaged item gives nil.
	if now != nil && now.CreatedAt.Equal(v.CreatedAt) {
		return damage
	}
	refused := refusal.New(refusal.Busy, "%s was replaced or deleted while it was read; try again", v.Ref)
	return errors.Join(refused, store.ErrConflict)
}
