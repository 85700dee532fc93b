package catalog

import (
	"context"
	"maps"
	"slices"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// This file works out what activating a version does to each of its service's names. It changes nothing.

// move is the change to one name.
type move struct {
	name string
	// item is the name's item as it was read, and from its content. From is nil for a new name.
	item store.Item
	from *mapping
	// to is the contract that the name will have. It is nil if the name is dropped.
	to *contract.Contract
	// target is where to lies. It is set, if to is, once the version's stored content is known.
	target *Target

	// hand is the name's history as it was read, and history what that will be.
	hand    handItem
	history handHistory
}

// isDisabled reports whether the name is off, which no move changes.
func (m *move) isDisabled() bool {
	return m.from != nil && m.from.Disabled
}

// staysIn reports whether the name is already mapped to the contract that it will have.
func (m *move) staysIn(digest string) bool {
	if m.to == nil || !m.from.isMapped() {
		return false
	}
	return m.from.Digest == digest && m.from.Operation == m.to.Operation.ID
}

// isGivenWhereItIs reports whether the document gives the name to the very place that it has or had last.
func (m *move) isGivenWhereItIs() bool {
	return m.to != nil && m.from.Version == m.to.Service.Version && m.from.Operation == m.to.Operation.ID
}

// namePlan is where a service's names should point once a document is active.
type namePlan struct {
	// moves has every name that is or will be mapped, in order.
	moves []*move
	// refusals says why the document cannot be activated. The names that they concern have no move.
	refusals []*refusal.Error
	// disabledAt holds a disabled name of the service for each operation that has or had one, by its id.
	disabledAt map[string]string
}

func (c *Catalog) planNames(ctx context.Context, doc *contract.Document, rules ActivationRules) (namePlan, error) {
	contractOf := map[string]*contract.Contract{}
	given := map[string]*contract.Contract{}
	for i, op := range doc.Operations {
		contractOf[op.ID] = doc.Contract(i)
		if op.Tool != "" {
			given[op.Tool] = contractOf[op.ID]
		}
	}

	read, err := c.readNames(ctx, doc, given)
	if err != nil {
		return namePlan{}, err
	}
	if err := c.completeHistories(ctx, read.moves); err != nil {
		return namePlan{}, err
	}

	plan := namePlan{refusals: read.refusals, disabledAt: read.disabledAt}
	for _, m := range read.moves {
		if m.to == nil {
			m.followByHand(doc.Version, contractOf, rules)
		}

		switch {
		case m.to != nil && !m.to.Mappable():
			plan.refusals = append(plan.refusals, notMappable(m.to))
		case m.to != nil || m.from.isMapped():
			plan.moves = append(plan.moves, m)
		}
	}
	return plan, nil
}

// followByHand finds the operation for a name that the version does not give. That is the one which it had
// there by hand, so that a rollback is exact. Otherwise a name that is now mapped by hand follows its
// operation. Any other name has none.
func (m *move) followByHand(version string, contractOf map[string]*contract.Contract, rules ActivationRules) {
	m.to = contractOf[m.history.operationIn(version)]
	isByHand := m.from.isMapped() && m.history.has(&m.from.Target)
	if m.to != nil || !isByHand {
		return
	}

	next := contractOf[m.from.Operation]
	if next == nil {
		return
	}
	if rules.FollowOnlyTools && next.Operation.Tool == "" {
		return
	}
	m.to = next
	m.history = m.history.with(handPlace{Version: version, Operation: next.Operation.ID})
}

// readNames returns, in order, the names that activating a document may concern: those that it gives, and those
// of its service that are mapped or may come back. Only the first kind have a destination yet.
func (c *Catalog) readNames(
	ctx context.Context,
	doc *contract.Document,
	given map[string]*contract.Contract,
) (namePlan, error) {
	names, err := c.namesOf(ctx, doc.Name)
	if err != nil {
		return namePlan{}, err
	}
	names = slices.AppendSeq(names, maps.Keys(given))
	slices.Sort(names)
	names = slices.Compact(names)

	toolItems, err := c.readByName(ctx, toolKey, names)
	if err != nil {
		return namePlan{}, err
	}
	handItems, err := c.readByName(ctx, handKey, names)
	if err != nil {
		return namePlan{}, err
	}

	plan := namePlan{disabledAt: map[string]string{}}
	for i, name := range names {
		it := toolItems[i]
		current, _ := decodeMapping(it) // A damaged item gives nil, and so is no service's.
		isOurs := current != nil && current.Service == doc.Name
		isGiven := given[name] != nil
		if isGiven && it.Exists() && !isOurs {
			plan.refusals = append(plan.refusals, nameTaken(name, current))
			continue
		}
		if !isGiven && !isOurs {
			continue
		}

		if isOurs && current.Disabled {
			plan.disabledAt[current.Operation] = name
		}

		m := &move{name: name, item: it, from: current, to: given[name], hand: c.decodeHandItem(handItems[i])}
		m.history = m.hand.historyUnder(current)
		if isGiven || m.mayFollowInto(doc.Version) {
			plan.moves = append(plan.moves, m)
		}
	}
	return plan, nil
}

// mayFollowInto rules out, without any further read, the names that are long gone.
func (m *move) mayFollowInto(version string) bool {
	if m.from.State == dropped {
		return m.from.Version == version || m.history.operationIn(version) != ""
	}
	return m.from.State == mapped
}
