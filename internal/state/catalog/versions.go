package catalog

import (
	"context"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Ref names a version.
type Ref struct {
	Service string `json:"service"`
	Version string `json:"version"`
}

// String returns the name as people write it, such as tasks@1.
func (r Ref) String() string {
	return r.Service + "@" + r.Version
}

// Status is where a version stands.
type Status string

// The statuses. A version that has left Draft never returns to it.
const (
	Draft       Status = "draft"
	Published   Status = "published"
	Unpublished Status = "unpublished"
)

// Version is the small stored item that holds a version's status. Its content lies under its digest.
//
// It must never gain a member. The unpublish function of an older release has to read and rewrite it,
// and would refuse a member that it does not know. A new fact about a version gets an item of its own.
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

// decodeVersion gives nil for a version that does not exist.
func decodeVersion(it store.Item) (*Version, error) {
	v, err := decodeIfExists[Version](it)
	if err != nil || v == nil {
		return nil, err
	}

	knownStatus := v.Status == Draft || v.Status == Published || v.Status == Unpublished
	if versionKey(v.Ref) != it.Key || !knownStatus {
		return nil, store.Damaged(it, "it names another version, or has a status that this release does not know")
	}
	return v, nil
}

// versionOrNil logs a damaged item, and gives nil for it as for one that does not exist.
func (c *Catalog) versionOrNil(it store.Item) *Version {
	v, err := decodeVersion(it)
	if err != nil {
		c.noteDamage(err)
	}
	return v
}

// event describes a change to the version.
func (v *Version) event(by *identity.Principal, action string) Event {
	return newEvent(by, action, v.String(), "digest: "+v.Digest)
}

// RequirePublished refuses a version that is not published.
func (v *Version) RequirePublished() error {
	if v.Status == Published {
		return nil
	}
	return refusal.New(refusal.VersionNotPublished,
		"%s is not published (status: %s); publish it first", v.Ref, v.Status).About("version")
}

// RequireDigest refuses a version whose content has another digest. The digest "" stands for any.
func (v *Version) RequireDigest(digest string) error {
	if digest == "" || digest == v.Digest {
		return nil
	}
	return refusal.New(refusal.DigestMismatch, "%s now has the digest %s; review it again", v.Ref, v.Digest)
}

// frozen is the refusal of new content for a version that has been published.
func frozen(ref Ref) *refusal.Error {
	return refusal.New(refusal.VersionFrozen,
		"%s has been published, so its content cannot change; give the new content a new version", ref)
}

// Version returns one version.
func (c *Catalog) Version(ctx context.Context, ref Ref) (*Version, error) {
	v, _, err := c.readVersion(ctx, ref)
	return v, err
}

// readVersion also returns the version's item, for a change to depend on.
func (c *Catalog) readVersion(ctx context.Context, ref Ref) (*Version, store.Item, error) {
	notFound := refusal.New(refusal.NotFound, "there is no version %.80q", ref.String()).About("version")
	if !contract.ValidService(ref.Service) || !contract.ValidVersion(ref.Version) {
		return nil, store.Item{}, notFound
	}

	it, err := c.get(ctx, versionKey(ref))
	if err != nil {
		return nil, store.Item{}, err
	}
	if !it.Exists() {
		return nil, store.Item{}, notFound
	}
	v, err := decodeVersion(it)
	return v, it, err
}

// Versions lists the versions of one service, or of all if service is "".
func (c *Catalog) Versions(ctx context.Context, service string, w Window) (Page[Version], error) {
	versions := store.Range{Partition: versionPartition}
	if service != "" {
		if !contract.ValidService(service) {
			return Page[Version]{}, nil
		}
		versions = versionsOf(service)
	}
	versions.After = max(versions.After, w.After)
	return readPage(ctx, c, versions, w, func(it store.Item) (*Version, error) {
		v, err := decodeVersion(it)
		if err != nil || !w.shows(v.Service) {
			return nil, err
		}
		return v, nil
	})
}

// Publish approves a version and freezes its content. Unless digest is "", it approves only the
// content with that digest.
func (c *Catalog) Publish(ctx context.Context, by *identity.Principal, ref Ref, digest string) (*Version, error) {
	return retryFor(ctx, func() (*Version, error) {
		v, it, err := c.readVersion(ctx, ref)
		if err != nil {
			return nil, err
		}
		if err := v.RequireDigest(digest); err != nil {
			return nil, err
		}
		if _, err := c.readContent(ctx, v); err != nil {
			return nil, err
		}
		if v.Status == Published {
			return v, nil
		}

		change := &serviceChange{service: v.Service, event: v.event(by, "version.publish")}
		if err := c.requireHosts(ctx, &change.transaction, v.Endpoints); err != nil {
			return nil, err
		}
		v.Status = Published
		v.PublishedAt = time.Now().UTC()
		v.PublishedBy = by.Name()
		put(&change.transaction, it, v)
		return v, c.commitChange(ctx, change)
	})
}

// Unpublish stops a version's tools. It is one commit however many tools there are, because each call
// reads its version's status. It reads no content, so damage there cannot keep it from working.
func (c *Catalog) Unpublish(ctx context.Context, by *identity.Principal, ref Ref) (*Version, error) {
	return retryFor(ctx, func() (*Version, error) {
		v, it, err := c.readVersion(ctx, ref)
		if err != nil {
			return nil, err
		}
		if v.Status != Published {
			return v, nil
		}

		change := &serviceChange{service: v.Service, event: v.event(by, "version.unpublish")}
		v.Status = Unpublished
		put(&change.transaction, it, v)
		return v, c.commitStop(ctx, change)
	})
}
