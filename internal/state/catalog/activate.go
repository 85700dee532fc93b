package catalog

import (
	"context"
	"errors"
	"fmt"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// itemsPerCommit leaves room in store.MaxCommitItems for the revision, the journal and the event. A name takes
// one item, and another if its history changes.
const itemsPerCommit = 80

// Activation is what activating a version changed, by tool name.
type Activation struct {
	Ref
	Digest string
	// Mapped holds the names that were not mapped before.
	Mapped []string
	// Moved holds the names that were mapped to another version or operation.
	Moved []string
	// Unmapped holds the names that the version's file no longer gives, or whose operation it lacks.
	Unmapped []string
	// Disabled holds those of the mapped and moved names that stay off.
	Disabled []string
}

// ActivationRules holds what an activation takes from whoever asks for it.
type ActivationRules struct {
	// FindBreaks describes each way in which going from one contract to another would break a caller. The new
	// contract is nil if the tool goes away. It is passed in so that the catalog, which every function links,
	// need not link the diff.
	FindBreaks func(from, to *contract.Contract) []string
	// AllowBreaks lets the activation break tools. Without it, FindBreaks must be set.
	AllowBreaks bool
	// FollowOnlyTools keeps a name that was mapped by hand from following its operation into a version where
	// that has no `tool:`.
	FollowOnlyTools bool
}

// Activate makes a published version the one behind its service's tools. Their names are then those of its
// file, and those mapped by hand. It refuses if a live tool would break, unless the rules allow that.
//
// All is checked before anything changes. Many names change in several commits, and repeating an activation
// that was cut short completes it.
func (c *Catalog) Activate(
	ctx context.Context,
	by *identity.Principal,
	ref Ref,
	rules ActivationRules,
) (*Activation, error) {
	// What was committed before a conflict is not planned again, so this gathers over all attempts.
	done := &Activation{Ref: ref}

	err := retry(ctx, func() error {
		since, err := c.readRevision(ctx)
		if err != nil {
			return err
		}
		v, versionItem, err := c.readVersion(ctx, ref)
		if err != nil {
			return err
		}
		done.Digest = v.Digest

		moves, err := c.prepareActivation(ctx, v, rules)
		if err != nil {
			return err
		}

		for _, batch := range inBatches(moves) {
			since, err = c.commitSince(ctx, since, changeOf(by, v, versionItem, batch))
			if err != nil {
				return err
			}
			done.add(batch)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.upkeep(ctx, "indexing an older release's tools", c.completeIndex)
	return done, nil
}

func (a *Activation) add(moves []*move) {
	for _, m := range moves {
		switch {
		case m.to == nil:
			a.Unmapped = append(a.Unmapped, m.name)
			continue
		case m.staysIn(a.Digest):
			// Only its item is brought up to date, which callers cannot tell.
			continue
		case m.from.isMapped():
			a.Moved = append(a.Moved, m.name)
		default:
			a.Mapped = append(a.Mapped, m.name)
		}
		if m.isDisabled() {
			a.Disabled = append(a.Disabled, m.name)
		}
	}
}

// prepareActivation returns the moves that activating a version must write, in the order of their names. Once all is
// checked, it writes what must be there before them: the version's packs, and the new names in the index.
func (c *Catalog) prepareActivation(ctx context.Context, v *Version, rules ActivationRules) ([]*move, error) {
	if err := v.RequirePublished(); err != nil {
		return nil, err
	}
	read, err := c.readContent(ctx, v)
	if err != nil {
		return nil, err
	}
	doc, err := read.document()
	if err != nil {
		return nil, err
	}
	plan, err := c.planNames(ctx, doc, rules)
	if err != nil {
		return nil, err
	}
	if len(plan.refusals) > 0 {
		return nil, plan.refusals[0]
	}
	if !rules.AllowBreaks {
		if err := c.refuseBreaks(ctx, v, plan, rules); err != nil {
			return nil, err
		}
	}

	var moves []*move
	var newNames []string
	for _, m := range plan.moves {
		if m.to != nil {
			m.target = read.target(m.to.Operation.ID)
		}
		if !m.isStored() {
			moves = append(moves, m)
		}
		if m.from == nil {
			newNames = append(newNames, m.name)
		}
	}
	if err := c.putPacks(ctx, read); err != nil {
		return nil, err
	}
	return moves, c.indexNames(ctx, v.Service, newNames...)
}

// isStored reports whether the name's item already says all that the move would write there.
func (m *move) isStored() bool {
	if m.target == nil || !m.from.isMapped() {
		return false
	}
	return m.from.sameAs(m.target) && m.from.checksum == m.target.checksum
}

func (c *Catalog) refuseBreaks(ctx context.Context, v *Version, plan namePlan, rules ActivationRules) error {
	if rules.FindBreaks == nil {
		return errors.New("the activation has no check for breaks")
	}
	breaks, err := c.breaksOf(ctx, plan, v.Digest, rules)
	if err != nil || len(breaks) == 0 {
		return err
	}
	refused := refusal.New(refusal.BreakingChange, "activating %s would break live tools, so nothing changed", v.Ref)
	refused.Details = breaks
	return refused
}

// inBatches splits moves so that each part fits one commit.
func inBatches(moves []*move) [][]*move {
	return splitBySize(moves, itemsPerCommit, func(m *move) int {
		if m.hand.differsFrom(m.history) {
			return 2
		}
		return 1
	})
}

// changeOf returns the commit that makes some moves to a version.
func changeOf(by *identity.Principal, v *Version, versionItem store.Item, moves []*move) *serviceChange {
	change := &serviceChange{service: v.Service, event: v.event(by, "version.activate"), mappedTo: versionItem}
	for _, m := range moves {
		next := mapping{State: dropped, Disabled: m.isDisabled()}
		if m.to == nil {
			next.Target = m.from.Target
		} else {
			next.Target = *m.target
			next.State = mapped
		}
		putMapping(&change.transaction, m.item, next)
		putHistory(&change.transaction, m.hand, m.history)
	}

	names := Activation{Digest: v.Digest}
	names.add(moves)
	change.event.Detail += fmt.Sprintf(", mapped: %v, moved: %v, unmapped: %v",
		names.Mapped, names.Moved, names.Unmapped)
	return change
}
