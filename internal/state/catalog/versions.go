package catalog

import (
	"context"
	"time"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Ref names a version.
type Ref struct {
	Service string `json:"service"`
	Version string `json:"version"`
}

func (r Ref) String() string { return r.Service + "@" + r.Version }

// Status is where a version stands.
type Status string

// The statuses. A version that has left Draft never returns to it.
const (
	Draft       Status = "draft"
	Published   Status = "published"
	Unpublished Status = "unpublished"
)

// Version is the small item that holds a version's status. Its content lies under its digest.
type Version struct {
	Ref
	Status         Status              `json:"status"`
	Digest         string              `json:"digest"`
	OperationCount int                 `json:"operation_count"`
	Endpoints      []contract.Endpoint `json:"hosts"`
	CreatedAt      time.Time           `json:"created_at"`
	CreatedBy      string              `json:"created_by"`
	PublishedAt    time.Time           `json:"published_at,omitzero"`
	PublishedBy    string              `json:"published_by,omitzero"`
}

// SaveDraft stores a valid document, and reports whether the version is new. The content is
// written before the version's item, so a half-written draft is invisible.
func (c *Catalog) SaveDraft(ctx context.Context, actor string, doc *contract.Document) (v *Version, created bool, err error) {
	data, err := doc.Encode()
	if err != nil {
		return nil, false, err
	}
	draft := &Version{
		Ref: Ref{doc.Name, doc.Version}, Status: Draft, Digest: contract.Digest(data), OperationCount: len(doc.Operations),
		Endpoints: doc.Endpoints(), CreatedAt: time.Now().UTC(), CreatedBy: actor,
	}
	v, err = retry(ctx, func() (*Version, error) {
		it, err := c.get(ctx, versionKey(draft.Ref))
		if err != nil {
			return nil, err
		}
		old, err := decodeIfExists[Version](it)
		if created = !it.Exists(); err != nil || old != nil && old.Digest == draft.Digest {
			return old, err
		}
		if old != nil && old.Status != Draft {
			return nil, refuse(CodeVersionFrozen, "%s has been published, so its content cannot change; give the new content a new version", old.Ref)
		}
		if err := c.putContent(ctx, draft.Digest, doc); err != nil {
			return nil, err
		}
		var tx transaction
		put(&tx, it, draft)
		return draft, c.commit(ctx, &tx, draft.event(actor, "version.draft"))
	})
	return v, created, err
}

func (v *Version) event(actor, action string) Event {
	return Event{Actor: actor, Action: action, Target: v.String(), Detail: "digest: " + v.Digest}
}

// Version returns one version.
func (c *Catalog) Version(ctx context.Context, ref Ref) (*Version, error) {
	v, _, err := c.readVersion(ctx, ref)
	return v, err
}

func (c *Catalog) readVersion(ctx context.Context, ref Ref) (*Version, store.Item, error) {
	var it store.Item
	if contract.ValidService(ref.Service) && contract.ValidVersion(ref.Version) {
		var err error
		if it, err = c.get(ctx, versionKey(ref)); err != nil {
			return nil, it, err
		}
	}
	if !it.Exists() {
		return nil, it, refuse(CodeNotFound, "there is no version %.80q", ref.String())
	}
	v, err := store.Decode[Version](it)
	return v, it, err
}

// Versions lists the versions of one service, or of all.
func (c *Catalog) Versions(ctx context.Context, service string, w Window) (Page[Version], error) {
	r := store.Range{Partition: versionPartition, After: w.After}
	if service != "" {
		if !contract.ValidService(service) {
			return Page[Version]{}, nil
		}
		r.After, r.Before = max(w.After, service+"#"), service+"$"
	}
	return list(ctx, c, r, w.Limit, store.Decode[Version])
}

// changeVersion runs a change on a version as it is now, again after each conflict.
func (c *Catalog) changeVersion(ctx context.Context, ref Ref, change func(*Version, store.Item) error) (*Version, error) {
	return retry(ctx, func() (*Version, error) {
		v, it, err := c.readVersion(ctx, ref)
		if err != nil {
			return nil, err
		}
		return v, change(v, it)
	})
}

// DeleteDraft removes a version that was never published.
func (c *Catalog) DeleteDraft(ctx context.Context, actor string, ref Ref) error {
	_, err := c.changeVersion(ctx, ref, func(v *Version, it store.Item) error {
		if v.Status != Draft {
			return refuse(CodeVersionFrozen, "%s has been published, so it stays on record; unpublish it to stop its calls", ref)
		}
		var tx transaction
		tx.delete(it)
		return c.commit(ctx, &tx, v.event(actor, "version.delete"))
	})
	return err
}

// Publish approves a version and freezes its content. A digest other than "" approves only that content.
func (c *Catalog) Publish(ctx context.Context, actor string, ref Ref, digest string) (*Version, error) {
	return c.changeVersion(ctx, ref, func(v *Version, it store.Item) error {
		if digest != "" && digest != v.Digest {
			return refuse(CodeDigestMismatch, "%s now has the digest %s; review it again", ref, v.Digest)
		}
		if v.Status == Published {
			return nil
		}
		var tx transaction
		if err := c.requireHosts(ctx, &tx, v.Endpoints); err != nil {
			return err
		}
		v.Status, v.PublishedAt, v.PublishedBy = Published, time.Now().UTC(), actor
		put(&tx, it, v)
		tx.forceRevision()
		return c.commit(ctx, &tx, v.event(actor, "version.publish"))
	})
}

func (c *Catalog) requireHosts(ctx context.Context, tx *transaction, endpoints []contract.Endpoint) error {
	items, err := c.table.Get(ctx, hostKeys(endpoints)...)
	if err != nil {
		return err
	}
	hosts, err := decodeHosts(items)
	if err != nil {
		return err
	}
	for _, e := range endpoints {
		if refusal := hosts[e.Host].Refusal(e); refusal != "" {
			return refuse(CodeHostNotAllowed, "%s; allow it with `%s`", refusal, allowCommand(e))
		}
	}
	for _, it := range items {
		tx.unchanged(it)
	}
	return nil
}

// Unpublish stops a version's tools with one write, however many there are.
func (c *Catalog) Unpublish(ctx context.Context, actor string, ref Ref) (*Version, error) {
	return c.changeVersion(ctx, ref, func(v *Version, it store.Item) error {
		if v.Status != Published {
			return nil
		}
		v.Status = Unpublished
		var tx transaction
		put(&tx, it, v)
		tx.forceRevision()
		return c.commit(ctx, &tx, v.event(actor, "version.unpublish"))
	})
}
