package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// activationStep is how many names change in one transaction.
const activationStep = 80

// Activation is what activating a version changed, by tool name.
type Activation struct {
	Ref
	Digest   string   `json:"digest"`
	Mapped   []string `json:"mapped"`
	Moved    []string `json:"moved"`
	Unmapped []string `json:"unmapped"`
}

// move is the change to one name.
type move struct {
	item store.Item
	old  *mapping // nil for a new name
	// to is nil if the name is unmapped.
	to *contract.Contract
}

// Activate makes a published version the one behind its service's tools. All is checked before
// anything changes. More than activationStep names change in several steps, and repeating an
// activation that was cut short completes it.
func (c *Catalog) Activate(ctx context.Context, actor string, ref Ref, allowBreaking bool) (*Activation, error) {
	done := &Activation{Ref: ref}
	return retry(ctx, func() (*Activation, error) {
		revision, err := c.get(ctx, revisionKey)
		if err != nil {
			return nil, err
		}
		v, err := c.Version(ctx, ref)
		if err != nil {
			return nil, err
		}
		done.Digest = v.Digest
		moves, err := c.planActivation(ctx, v)
		if err == nil && !allowBreaking {
			err = c.refuseBreaking(ctx, v, moves)
		}
		if err != nil {
			return nil, err
		}
		for step := range slices.Chunk(moves, activationStep) {
			if revision, err = c.commitMoves(ctx, actor, v, step, revision); err != nil {
				return nil, err
			}
			done.add(step)
		}
		return done, nil
	})
}

func (a *Activation) add(moves []move) {
	for _, m := range moves {
		switch {
		case m.to == nil:
			a.Unmapped = append(a.Unmapped, m.item.Sort)
		case m.wasMapped():
			a.Moved = append(a.Moved, m.item.Sort)
		default:
			a.Mapped = append(a.Mapped, m.item.Sort)
		}
	}
}

func (m *move) wasMapped() bool { return m.old != nil && m.old.State == mapped }

// planActivation returns the names that must change, in order.
func (c *Catalog) planActivation(ctx context.Context, v *Version) ([]move, error) {
	if err := v.requirePublished(); err != nil {
		return nil, err
	}
	doc, err := c.Document(ctx, v)
	if err != nil {
		return nil, err
	}
	items, err := c.table.Query(ctx, store.Range{Partition: toolPartition})
	if err != nil {
		return nil, err
	}
	byID, moves := map[string]*contract.Contract{}, map[string]move{}
	for i, op := range doc.Operations {
		if byID[op.ID] = doc.Contract(i); op.Tool != "" {
			moves[op.Tool] = move{item: store.Item{Key: toolKey(op.Tool)}, to: byID[op.ID]}
		}
	}
	for _, it := range items {
		m, named := moves[it.Sort]
		old, _ := decodeMapping(it) // nil if damaged
		switch ours := old != nil && old.Service == v.Service; {
		case named && !ours:
			return nil, nameTaken(it.Sort, old)
		case named:
		case ours && (old.State == mapped || old.State == dropped && old.Digest == v.Digest):
			m.to = byID[old.Operation]
		default:
			continue
		}
		m.item, m.old = it, old
		moves[it.Sort] = m
	}
	var plan []move
	for _, name := range slices.Sorted(maps.Keys(moves)) {
		m := moves[name]
		if m.to != nil {
			if m.wasMapped() && m.old.same(new(v.target(m.to.Operation.ID))) {
				continue
			}
			if err := requireMappable(m.to); err != nil {
				return nil, err
			}
		}
		plan = append(plan, m)
	}
	return plan, nil
}

// commitMoves returns the revision that it wrote, for the next step to rely on.
func (c *Catalog) commitMoves(ctx context.Context, actor string, v *Version, moves []move, revision store.Item) (store.Item, error) {
	var tx transaction
	for _, m := range moves {
		if m.to == nil {
			put(&tx, m.item, mapping{m.old.Target, dropped})
		} else {
			put(&tx, m.item, mapping{v.target(m.to.Operation.ID), mapped})
		}
	}
	revision = tx.bumpRevision(revision)
	var step Activation
	step.add(moves)
	e := v.event(actor, "version.activate")
	e.Detail += fmt.Sprintf(", mapped: %v, moved: %v, unmapped: %v", step.Mapped, step.Moved, step.Unmapped)
	return revision, c.commit(ctx, &tx, e)
}

// refuseBreaking compares each live tool with what it would become.
func (c *Catalog) refuseBreaking(ctx context.Context, v *Version, moves []move) error {
	var tools []*Tool
	becomes := map[string]*contract.Contract{}
	for _, m := range moves {
		if m.wasMapped() {
			tools, becomes[m.item.Sort] = append(tools, &Tool{Name: m.item.Sort, Target: m.old.Target}), m.to
		}
	}
	if _, err := c.markLive(ctx, tools); err != nil {
		return err
	}
	tools = slices.DeleteFunc(tools, func(t *Tool) bool { return !t.Live })
	var breaks []contract.Finding
	err := c.eachContract(ctx, tools, func(tool *Tool, old *storedContract) {
		for _, change := range diff.Contracts(&old.Contract, becomes[tool.Name]) {
			if change.Kind == diff.Breaks {
				breaks = append(breaks, contract.Finding{Place: tool.Name, Message: change.Message})
			}
		}
	})
	if err != nil || len(breaks) == 0 {
		return err
	}
	slices.SortStableFunc(breaks, func(a, b contract.Finding) int { return strings.Compare(a.Place, b.Place) })
	refusal := refuse(CodeBreakingChange, "activating %s would break live tools, so nothing changed", v.Ref)
	refusal.Details = breaks
	return refusal
}
