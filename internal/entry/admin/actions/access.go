package actions

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
)

// Hosts lists the allowed hosts.
func (a *Actions) Hosts(
	ctx context.Context,
	by *identity.Principal,
	w catalog.Window,
) (catalog.Page[catalog.Host], error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("host.list"), func() (catalog.Page[catalog.Host], error) {
		return a.Catalog.Hosts(ctx, w)
	})
}

// AllowHost adds a host to the allowlist, or changes its entry.
func (a *Actions) AllowHost(ctx context.Context, by *identity.Principal, host catalog.Host) (*catalog.Host, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("host.allow"), func() (*catalog.Host, error) {
		if err := a.requireRoot(by, "allows hosts"); err != nil {
			return nil, err
		}
		return a.Catalog.AllowHost(ctx, by, host)
	})
}

// RemoveHost takes a host off the allowlist.
func (a *Actions) RemoveHost(ctx context.Context, by *identity.Principal, host string) error {
	return a.Do(ctx, by, admin.Managing("host.remove"), func() error {
		return a.Catalog.RemoveHost(ctx, by, host)
	})
}

// Keys lists the keys.
func (a *Actions) Keys(
	ctx context.Context,
	by *identity.Principal,
	w catalog.Window,
) (catalog.Page[catalog.Key], error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("key.list"), func() (catalog.Page[catalog.Key], error) {
		return a.Catalog.Keys(ctx, w)
	})
}

// CreateKey makes a key for a grant.
func (a *Actions) CreateKey(ctx context.Context, by *identity.Principal, grant catalog.Grant) (*catalog.NewKey, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("key.create"), func() (*catalog.NewKey, error) {
		if grant.Admin || grant.Approver {
			if err := a.requireRoot(by, "makes an admin's key or an approver's"); err != nil {
				return nil, err
			}
		}
		return a.Catalog.CreateKey(ctx, by, grant)
	})
}

// RevokeKey deletes a key.
func (a *Actions) RevokeKey(ctx context.Context, by *identity.Principal, id string) error {
	return a.Do(ctx, by, admin.Managing("key.revoke"), func() error {
		return a.Catalog.RevokeKey(ctx, by, id)
	})
}
