package catalog

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// This file holds what an admin does to one name: mapping, unmapping, disabling and enabling it.

// The actions of the events from which mappedByHand reads a name's past.
const (
	actionMap   = "tool.map"
	actionUnmap = "tool.unmap"
)

// toolEvent describes a change to a name. Its detail starts with the version, from which Event.Service
// learns whose the name is.
func toolEvent(by *identity.Principal, action, name string, target *Target) Event {
	return newEvent(by, action, name, target.String()+" "+target.Operation)
}

// MapTool gives a name to an operation of a published version. The operation may be "" if the
// version has only one.
func (c *Catalog) MapTool(
	ctx context.Context,
	by *identity.Principal,
	name string,
	ref Ref,
	operation string,
) (*Tool, error) {
	if err := CheckMapping(name, ref); err != nil {
		return nil, err
	}

	return retryFor(ctx, func() (*Tool, error) {
		v, versionItem, err := c.readVersion(ctx, ref)
		if err != nil {
			return nil, err
		}
		target, stored, err := c.mappableOperation(ctx, v, operation)
		if err != nil {
			return nil, err
		}
		items, err := c.table.Get(ctx, toolKey(name), handKey(name))
		if err != nil {
			return nil, err
		}
		nameItem := itemSet(items).at(toolKey(name))
		old, err := decodeFreeName(nameItem, ref.Service)
		if err != nil {
			return nil, err
		}

		// The very name that the file gives to this operation stays the file's, and goes with its `tool:`.
		hand := c.decodeHandItem(itemSet(items).at(handKey(name)))
		history := hand.historyUnder(old).without(ref.Version)
		if stored.Operation.Tool != name {
			history = history.with(placeOf(target))
		}
		next := mapping{Target: *target, State: mapped, Disabled: old != nil && old.Disabled}

		if err := c.indexNames(ctx, ref.Service, name); err != nil {
			return nil, err
		}
		change := &serviceChange{
			service:  ref.Service,
			event:    toolEvent(by, actionMap, name, target),
			mappedTo: versionItem,
		}
		putMapping(&change.transaction, nameItem, next)
		putHistory(&change.transaction, hand, history)
		change.requireUnchanged(versionItem)

		tool := newTool(name, &next)
		tool.setVersion(v)
		return tool, c.commitChange(ctx, change)
	})
}

// CheckMapping refuses a request to map a name that is wrong whatever the catalog holds.
func CheckMapping(name string, ref Ref) error {
	if !contract.ValidToolName(name) {
		return refusal.New(refusal.InvalidName,
			"%.80q is not a tool name: use at most 64 of a-z, 0-9 and _, starting with a letter", name).About("name")
	}
	missing := refusal.New(refusal.InvalidVersion, "service and version are both required")
	if ref.Service == "" {
		return missing.About("service")
	}
	if ref.Version == "" {
		return missing.About("version")
	}
	return nil
}

// mappableOperation finds an operation, and refuses one that cannot be a tool.
func (c *Catalog) mappableOperation(
	ctx context.Context,
	v *Version,
	operation string,
) (*Target, *storedContract, error) {
	if err := v.RequirePublished(); err != nil {
		return nil, nil, err
	}
	read, err := c.readContent(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	target, err := read.findOperation(operation)
	if err != nil {
		return nil, nil, err
	}
	stored, err := read.contract(target.Operation)
	if err != nil {
		return nil, nil, err
	}
	if !stored.Mappable() {
		return nil, nil, notMappable(&stored.Contract).About("operation")
	}
	return target, stored, nil
}

// decodeFreeName returns the mapping of a name that a service may map: one of its own that is not mapped
// now, or nil for one that was never used.
func decodeFreeName(it store.Item, service string) (*mapping, error) {
	if !it.Exists() {
		return nil, nil
	}
	holder, err := decodeMapping(it)
	if err != nil || holder.isMapped() || holder.Service != service {
		return nil, nameTaken(it.Sort, holder).About("name")
	}
	return holder, nil
}

// IsActiveTool reports whether an operation has a `tool:` in its service's active version. That is the
// version to which activation has mapped this `tool:`, provided that no name of the service uses another.
func (c *Catalog) IsActiveTool(ctx context.Context, ref Ref, operation string) (bool, error) {
	v, err := c.Version(ctx, ref)
	if err != nil {
		return false, err
	}
	_, stored, err := c.mappableOperation(ctx, v, operation)
	if err != nil {
		return false, err
	}
	names, err := c.namesOf(ctx, ref.Service)
	if err != nil {
		return false, err
	}
	items, err := c.readByName(ctx, toolKey, names)
	if err != nil {
		return false, err
	}

	wasActivated := false
	for _, it := range items {
		m, _ := decodeMapping(it) // A damaged item gives nil, and so is no service's.
		if m == nil || m.Service != ref.Service {
			continue
		}
		if m.isMapped() && m.Ref != ref {
			return false, nil
		}
		if it.Sort == stored.Operation.Tool {
			wasActivated = m.Ref == ref && m.State != dropped
		}
	}
	return wasActivated, nil
}

// Unmapped is the outcome of UnmapTool.
type Unmapped struct {
	// ComesBack is whether the next activation makes the name live again, as far as its version's file tells.
	ComesBack bool
}

// UnmapTool stops a tool. Its name stays its service's, unless the tool was damaged.
func (c *Catalog) UnmapTool(ctx context.Context, by *identity.Principal, name string) (Unmapped, error) {
	tool, err := retryFor(ctx, func() (*Tool, error) {
		tool, it, err := c.readTool(ctx, name)
		if err != nil {
			return nil, err
		}

		change := &serviceChange{service: tool.Service}
		if tool.Damaged {
			change.delete(it)
			change.event = newEvent(by, actionUnmap, name, "")
		} else {
			putMapping(&change.transaction, it, mapping{Target: tool.Target, State: unmapped, Disabled: tool.Disabled})
			change.event = toolEvent(by, actionUnmap, name, &tool.Target)
		}
		return tool, c.commitStop(ctx, change)
	})
	if err != nil || tool.Damaged || tool.Disabled {
		return Unmapped{}, err
	}
	return Unmapped{ComesBack: c.mayBeFromFile(ctx, tool)}, nil
}

// mayBeFromFile reports whether a tool's name is its operation's `tool:`, or whether that cannot be read. It
// returns no error, which would look like a failure to stop the tool.
func (c *Catalog) mayBeFromFile(ctx context.Context, tool *Tool) bool {
	it, err := c.get(ctx, tool.contractKey())
	return err != nil || toolNameIn(it) == tool.Name
}

// SetDisabled turns a name off or on again. A name that is off stays so whatever is activated or mapped, so
// this also takes a name that is not mapped now.
func (c *Catalog) SetDisabled(ctx context.Context, by *identity.Principal, name string, disabled bool) (*Tool, error) {
	action := "tool.enable"
	commit := c.commitChange
	if disabled {
		action = "tool.disable"
		commit = c.commitStop
	}

	return retryFor(ctx, func() (*Tool, error) {
		it, err := c.readNameItem(ctx, name)
		if err != nil {
			return nil, err
		}
		m, err := decodeMapping(it)
		if err != nil {
			return nil, err
		}
		changes := m.Disabled != disabled
		m.Disabled = disabled

		tool := newTool(name, m)
		if m.isMapped() {
			if err := c.markLive(ctx, []*Tool{tool}); err != nil {
				return nil, err
			}
		}
		if !changes {
			return tool, nil
		}

		change := &serviceChange{service: m.Service, event: toolEvent(by, action, name, &m.Target)}
		putMapping(&change.transaction, it, *m)
		return tool, commit(ctx, change)
	})
}
