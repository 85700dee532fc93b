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
	return admin.DoFor(ctx, a.Guard, by, "host.list", func() (catalog.Page[catalog.Host], error) {
		return a.Catalog.Hosts(ctx, w)
	})
}

// AllowHost adds a host to the allowlist, or changes its entry.
func (a *Actions) AllowHost(ctx context.Context, by *identity.Principal, host catalog.Host) (*catalog.Host, error) {
	return admin.DoFor(ctx, a.Guard, by, "host.allow", func() (*catalog.Host, error) {
		return a.Catalog.AllowHost(ctx, by, host)
	})
}

// RemoveHost takes a host off the allowlist.
func (a *Actions) RemoveHost(ctx context.Context, by *identity.Principal, host string) error {
	return a.Do(ctx, by, "host.remove", func() error {
		return a.Catalog.RemoveHost(ctx, by, host)
	})
}

// Tools lists the mapped names.
func (a *Actions) Tools(
	ctx context.Context,
	by *identity.Principal,
	w catalog.Window,
) (catalog.Page[catalog.Tool], error) {
	return admin.DoFor(ctx, a.Guard, by, "tool.list", func() (catalog.Page[catalog.Tool], error) {
		return a.Catalog.Tools(ctx, w)
	})
}

// Tool returns one mapped name.
func (a *Actions) Tool(ctx context.Context, by *identity.Principal, name string) (*catalog.Tool, error) {
	return admin.DoFor(ctx, a.Guard, by, "tool.read", func() (*catalog.Tool, error) {
		return a.Catalog.Tool(ctx, name)
	})
}

// MapTool gives a name to an operation of a published version.
func (a *Actions) MapTool(
	ctx context.Context,
	by *identity.Principal,
	name string,
	ref catalog.Ref,
	operation string,
) (*catalog.Tool, error) {
	return admin.DoFor(ctx, a.Guard, by, "tool.map", func() (*catalog.Tool, error) {
		return a.Catalog.MapTool(ctx, by, name, ref, operation)
	})
}

// UnmapTool takes a tool away.
func (a *Actions) UnmapTool(ctx context.Context, by *identity.Principal, name string) error {
	return a.Do(ctx, by, "tool.unmap", func() error {
		return a.Catalog.UnmapTool(ctx, by, name)
	})
}

// Keys lists the keys.
func (a *Actions) Keys(
	ctx context.Context,
	by *identity.Principal,
	w catalog.Window,
) (catalog.Page[catalog.Key], error) {
	return admin.DoFor(ctx, a.Guard, by, "key.list", func() (catalog.Page[catalog.Key], error) {
		return a.Catalog.Keys(ctx, w)
	})
}

// CreateKey makes a key for a grant.
func (a *Actions) CreateKey(ctx context.Context, by *identity.Principal, grant catalog.Grant) (*catalog.NewKey, error) {
	return admin.DoFor(ctx, a.Guard, by, "key.create", func() (*catalog.NewKey, error) {
		return a.Catalog.CreateKey(ctx, by, grant)
	})
}

// RevokeKey deletes a key.
func (a *Actions) RevokeKey(ctx context.Context, by *identity.Principal, id string) error {
	return a.Do(ctx, by, "key.revoke", func() error {
		return a.Catalog.RevokeKey(ctx, by, id)
	})
}
