package actions

import (
	"context"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
)

// Toolsets lists the toolsets.
func (a *Actions) Toolsets(
	ctx context.Context,
	by *identity.Principal,
	w catalog.Window,
) (catalog.Page[catalog.Toolset], error) {
	action := admin.Managing("toolset.list")
	return admin.DoFor(ctx, a.Guard, by, action, func() (catalog.Page[catalog.Toolset], error) {
		return a.Catalog.Toolsets(ctx, w)
	})
}

// Toolset returns one toolset.
func (a *Actions) Toolset(ctx context.Context, by *identity.Principal, name string) (*catalog.Toolset, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("toolset.read"), func() (*catalog.Toolset, error) {
		return a.Catalog.Toolset(ctx, name)
	})
}

// Existence is what a change expects of the thing that it sets.
type Existence int

// A form that makes something must not replace it, and one that edits something must not bring it back.
const (
	NewOrExisting Existence = iota
	OnlyNew
	OnlyExisting
)

// SetToolset creates or replaces a toolset.
func (a *Actions) SetToolset(
	ctx context.Context,
	by *identity.Principal,
	toolset catalog.Toolset,
	expected Existence,
) (*catalog.Toolset, error) {
	permit := func(old *catalog.Toolset) error {
		switch {
		case old != nil && expected == OnlyNew:
			return refusal.New(refusal.NameTaken, "there is a toolset of this name already").About("name")
		case old == nil && expected == OnlyExisting:
			return refusal.New(refusal.NotFound, "the toolset has been removed")
		default:
			return a.requireRootForInstructions(by, old, toolset.Instructions)
		}
	}
	return admin.DoFor(ctx, a.Guard, by, admin.Managing("toolset.set"), func() (*catalog.Toolset, error) {
		return a.Catalog.PutToolset(ctx, by, toolset, permit)
	})
}

// RemoveToolset deletes a toolset.
func (a *Actions) RemoveToolset(ctx context.Context, by *identity.Principal, name string) error {
	return a.Do(ctx, by, admin.Managing("toolset.remove"), func() error {
		return a.Catalog.RemoveToolset(ctx, by, name)
	})
}

// LiveTools returns the live tools of an admin's services, in the order of their names. They are shared between
// requests, and must not be changed.
func (a *Actions) LiveTools(ctx context.Context, by *identity.Principal) ([]*catalog.Listed, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Reading("tool.list"), func() ([]*catalog.Listed, error) {
		live, err := a.Catalog.Live(ctx)
		isVisible := admin.VisibleServices(by)
		return slices.DeleteFunc(slices.Clone(live), func(tool *catalog.Listed) bool {
			return !isVisible(tool.Service)
		}), err
	})
}
