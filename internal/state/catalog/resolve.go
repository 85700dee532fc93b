package catalog

import (
	"context"
	"errors"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Resolution is all that one call needs of the catalog, as it stood after the call arrived.
type Resolution struct {
	// Target is what the name is mapped to. It is nil if the name is not mapped.
	Target *Target
	// Contract is nil unless the tool is live.
	Contract *contract.Compiled
	// Hosts is the part of the allowlist that concerns the contract.
	Hosts contract.Allowlist
	// Damage is set if Contract is nil only because of a damaged item.
	Damage *Damage
	// WhyNotLive says, for the record, why else Contract is nil.
	WhyNotLive string
}

// Resolve admits a caller and finds a tool by its name. A tool that is absent, unpublished, damaged or not
// in the toolset is no error: its resolution has no Contract.
//
// A warm call makes one request to the store. Which version and hosts to read is known only from the
// tool's item, so Resolve guesses them from the tool's last call, and reads again if the guess was wrong.
func (c *Catalog) Resolve(ctx context.Context, arrival Arrival, name string) (Caller, *Resolution, error) {
	if !contract.ValidToolName(name) {
		caller, err := c.Admit(ctx, arrival)
		return caller, &Resolution{WhyNotLive: "no tool can have this name"}, err
	}

	guess, _ := c.lastTargets.Get(name)
	for range store.MaxAttempts {
		keys := []store.Key{toolKey(name)}
		var cached *contract.Compiled
		if guess != nil {
			cached = c.contracts.get(guess.contractID())
			keys = append(keys, versionKey(guess.Ref))
			keys = append(keys, contentKeys(guess, cached)...)
		}
		caller, items, err := c.admitAndGet(ctx, arrival, keys...)
		if err != nil {
			return caller, nil, err
		}
		if !caller.Toolset.Has(name) {
			return caller, outsideToolset(caller.Toolset, items.at(toolKey(name))), nil
		}

		// Even a damaged tool is followed as far as it can be, to learn who would have had it.
		m, toolDamage := c.decoders.tools.decode(items.at(toolKey(name)))
		if toolDamage != nil {
			m = salvageMapping(items.at(toolKey(name)))
			if m == nil {
				return caller, c.damaged(toolDamage, nil, contract.Requirements{}), nil
			}
		}
		if !m.isMapped() {
			c.lastTargets.Remove(name)
			return caller, &Resolution{WhyNotLive: "the name is not mapped"}, nil
		}
		if m.Disabled {
			return caller, &Resolution{Target: &m.Target, WhyNotLive: "the tool is disabled"}, nil
		}
		if guess != nil && guess.sameAs(&m.Target) && guess.checksum == m.checksum {
			return caller, c.resolveIfLive(guess, toolDamage, cached, items), nil
		}

		guess = &m.Target
		c.lastTargets.Add(name, guess)
	}
	return Caller{}, nil, errors.New("the tool kept moving while it was read")
}

// outsideToolset resolves a tool that a toolset lacks. It has its Target, so that the record names the service.
func outsideToolset(toolset *Toolset, it store.Item) *Resolution {
	found := &Resolution{WhyNotLive: "the toolset " + toolset.Name + " does not include it"}
	if m, err := decodeMapping(it); err == nil && m.isMapped() {
		found.Target = &m.Target
	}
	return found
}

// contentKeys lists a target's hosts, and its contract unless that is cached.
func contentKeys(target *Target, cached *contract.Compiled) []store.Key {
	keys := hostKeys(target.Endpoints)
	if cached == nil {
		keys = append(keys, target.contractKey())
	}
	return keys
}

// resolveIfLive needs the items of the target's version and of contentKeys. If the tool's own item is
// damaged, toolDamage says how.
func (c *Catalog) resolveIfLive(
	target *Target,
	toolDamage error,
	cached *contract.Compiled,
	items itemSet,
) *Resolution {
	damaged := func(damage error) *Resolution {
		return c.damaged(damage, target, salvageNeeds(cached, items.at(target.contractKey())))
	}

	versionItem := items.at(versionKey(target.Ref))
	v, err := c.decoders.versions.decode(versionItem)
	isLive := target.isPublishedUnder(v)
	switch {
	case !isLive && seemsStopped(versionItem):
		return &Resolution{Target: target, WhyNotLive: "its version is not published"}
	case toolDamage != nil:
		return damaged(toolDamage)
	case err != nil:
		return damaged(err)
	case !isLive:
		// A version that was ever published is never deleted, and keeps its digest.
		return damaged(store.Damaged(versionItem, "it is missing, or has another digest than its tool"))
	}

	resolution, err := c.resolveContent(target, v, cached, items)
	if err != nil {
		return damaged(err)
	}
	return resolution
}

// resolveContent needs the items of contentKeys. Its error wraps store.ErrDamaged.
func (c *Catalog) resolveContent(
	target *Target,
	v *Version,
	cached *contract.Compiled,
	items itemSet,
) (*Resolution, error) {
	compiled := cached
	if compiled == nil {
		var err error
		compiled, err = c.contracts.compile(target, v, items.at(target.contractKey()))
		if err != nil {
			return nil, err
		}
	}

	hosts, err := c.decodeAllowlist(items)
	if err != nil {
		return nil, err
	}
	return &Resolution{Target: target, Contract: compiled, Hosts: hosts}, nil
}

// ResolveOperation finds an operation of a version in any status, for an admin's trial. The
// resolution always has a Contract.
func (c *Catalog) ResolveOperation(ctx context.Context, v *Version, operation string) (*Resolution, error) {
	read, err := c.readContent(ctx, v)
	if err != nil {
		return nil, err
	}
	target, err := read.findOperation(operation)
	if err != nil {
		return nil, err
	}

	items, err := c.table.Get(ctx, contentKeys(target, nil)...)
	if err != nil {
		return nil, err
	}
	return c.resolveContent(target, v, nil, items)
}
