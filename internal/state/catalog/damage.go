package catalog

import (
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// Damage is what keeps a tool from being called, when that is a damaged item.
type Damage struct {
	// Reason names the item, and says what is wrong with it.
	Reason string
	// Needs is what the tool asks of its callers, as far as that can still be read. It grants nothing: it
	// only shows from whom the tool must stay hidden.
	Needs contract.Requirements
}

// damaged resolves a tool that depends on a damaged item. The target is nil if it is not known.
func (c *Catalog) damaged(damage error, target *Target, needs contract.Requirements) *Resolution {
	c.noteDamage(damage)
	return &Resolution{Target: target, Damage: &Damage{Reason: damage.Error(), Needs: needs}}
}

// noteDamage is logDamage for an item on which the list of tools may depend.
func (c *Catalog) noteDamage(damage error) {
	c.logDamage(damage)
	c.hasSeenDamage.Store(true)
}

// salvageNeeds returns what a contract asks of its callers, from the cache or from its item, however
// damaged that is. If nothing can be read, it asks for nothing.
func salvageNeeds(cached *contract.Compiled, it store.Item) contract.Requirements {
	if cached != nil {
		return cached.Requirements()
	}
	stored := store.Salvage[storedContract](it)
	if stored == nil {
		return contract.Requirements{}
	}
	if stored.Operation.Method == "" && stored.Operation.Remote == "" {
		return contract.Requirements{}
	}
	return stored.Requirements()
}

// salvageMapping returns where a damaged tool seems to point, or nil if that cannot be read.
func salvageMapping(it store.Item) *mapping {
	m := store.Salvage[mapping](it)
	if m == nil || !m.isWellFormed() {
		return nil
	}
	return m
}

// seemsStopped reports whether a version's item, however damaged, says that the version is not published.
func seemsStopped(it store.Item) bool {
	v := store.Salvage[Version](it)
	if v == nil {
		return false
	}
	return v.Status == Draft || v.Status == Unpublished
}
