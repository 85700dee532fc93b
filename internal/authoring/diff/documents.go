package diff

import (
	"slices"
	"strconv"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Documents lists what changes between two versions of a service: first in what the operations
// share, then in each old operation, then the new operations.
func Documents(old, next *contract.Document) []Change {
	service := newServiceDiff(&old.Service, &next.Service)
	before := newIndex(old)
	after := newIndex(next)

	var changes []Change
	for _, op := range old.Operations {
		changes = append(changes, service.follow(before.byID[op.ID], after)...)
		if kept := after.byID[op.ID]; kept != nil {
			changes = append(changes, additions(before.byID[op.ID], kept)...)
		}
	}
	for _, op := range next.Operations {
		if before.byID[op.ID] == nil {
			changes = append(changes, additions(nil, after.byID[op.ID])...)
		}
	}
	return slices.Concat(service.compare(), compareOrder(old, next), changes)
}

// index finds the contracts of a document.
type index struct {
	byID   map[string]*contract.Contract
	byTool map[string]*contract.Contract
}

// newIndex accepts nil, which has no contracts.
func newIndex(doc *contract.Document) index {
	found := index{byID: map[string]*contract.Contract{}, byTool: map[string]*contract.Contract{}}
	if doc == nil {
		return found
	}
	for i, op := range doc.Operations {
		found.byID[op.ID] = doc.Contract(i)
		if op.Tool != "" {
			found.byTool[op.Tool] = found.byID[op.ID]
		}
	}
	return found
}

// follow lists what becomes of an old operation. Its tool goes to the operation that has that name now, and a
// name that was mapped by hand to the one that has its id.
func (d *serviceDiff) follow(old *contract.Contract, after index) []Change {
	op := &old.Operation
	sameID := after.byID[op.ID]
	sameTool := after.byTool[op.Tool]

	var r report
	switch {
	case sameID == nil && sameTool == nil:
		return Contracts(old, nil)
	case sameID == nil:
		r.add(finding.Pair{Old: jsontree.From(op)}, neither, "the operation is gone, and its tool %s moves to %s",
			op.Tool, sameTool.Operation.ID)
		return append(r.changes(op.ID), d.compareOperations(old, sameTool)...)
	case op.Tool == "" || sameTool == sameID:
		return d.compareOperations(old, sameID)
	case sameTool == nil:
		r.add(toolsOf(old, sameID), breaks, "the tool %s is gone", op.Tool)
		return append(d.compareOperations(old, sameID), r.changes(op.ID)...)
	default:
		r.add(toolsOf(old, sameID), neither, "the tool %s moves to %s", op.Tool, sameTool.Operation.ID)
		moved := withPrefix(movePrefix(op.Tool, sameTool), d.compareOperations(old, sameTool))
		return slices.Concat(d.compareOperations(old, sameID), r.changes(op.ID), moved)
	}
}

// movePrefix sets the changes that a tool meets in another operation apart from those of the operation that it leaves.
func movePrefix(tool string, to *contract.Contract) string {
	return "as the tool " + tool + " moves to " + to.Operation.ID + ": "
}

func withPrefix(prefix string, changes []Change) []Change {
	for i := range changes {
		changes[i].Message = prefix + changes[i].Message
	}
	return changes
}

// toolsOf returns the field tool of two contracts. Either may be nil.
func toolsOf(old, next *contract.Contract) finding.Pair {
	name := func(c *contract.Contract) *jsontree.Value {
		if c == nil || c.Operation.Tool == "" {
			return nil
		}
		return jsontree.NewString(c.Operation.Tool)
	}
	return finding.Pair{Place: jsontree.Pointer{"tool"}, Old: name(old), Next: name(next)}
}

// additions lists an operation that is new, in which case old is nil, or that has a new tool name.
func additions(old, next *contract.Contract) []Change {
	op := &next.Operation
	var r report
	switch {
	case old == nil:
		r.add(finding.Pair{Next: jsontree.From(op)}, widens,
			"a new %s: %s%s", readOrWrite(next), op.Route(), describeSafeguards(op))
	case op.Tool != "" && op.Tool != old.Operation.Tool:
		r.add(toolsOf(old, next), widens, "a new tool for this %s: %s", readOrWrite(next), op.Tool)
	}
	return r.changes(op.ID)
}

func readOrWrite(c *contract.Contract) string {
	if c.Effect() == contract.Write {
		return "write"
	}
	return "read"
}

// compareOrder reports operations that have changed places, at the first index that has another one.
func compareOrder(old, next *contract.Document) []Change {
	oldIDs := idsOf(old)
	nextIDs := idsOf(next)
	if !finding.IsReordered(oldIDs, nextIDs) {
		return nil
	}

	i := 0
	for oldIDs[i] == nextIDs[i] {
		i++
	}
	at := finding.Pair{
		Place: jsontree.Pointer{"operations", strconv.Itoa(i), "id"},
		Old:   jsontree.NewString(oldIDs[i]),
		Next:  jsontree.NewString(nextIDs[i]),
	}
	var r report
	r.add(at, neither, "the operations are reordered")
	return r.changes("")
}

func idsOf(doc *contract.Document) []string {
	var ids []string
	for _, op := range doc.Operations {
		ids = append(ids, op.ID)
	}
	return ids
}
