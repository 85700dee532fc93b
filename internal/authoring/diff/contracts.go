package diff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Contracts lists what changes for a tool that keeps its name and moves from one contract to another: first in
// the service, then in the operation. Their id and tool are not compared. If next is nil, the tool has nowhere
// to move.
func Contracts(old, next *contract.Contract) []Change {
	if next == nil {
		var r report
		r.add(finding.Pair{Old: jsontree.From(&old.Operation)}, breaks, "the tool is gone")
		return r.changes(old.Operation.ID)
	}

	service := newServiceDiff(&old.Service, &next.Service)
	ofOperation := service.compareOperations(old, next)
	return append(service.compare(), ofOperation...)
}

// operationDiff compares two operations.
type operationDiff struct {
	report
	old  side
	next side
	// written holds the two operations as JSON.
	written finding.Pair
}

// side is one version of an operation.
type side struct {
	*contract.Compiled
	// arguments says what a call may give.
	arguments schemadiff.Shape
}

func compileSide(c *contract.Contract) (side, bool) {
	compiled, err := contract.Compile(c)
	if err != nil {
		return side{}, false
	}
	return side{Compiled: compiled, arguments: schemadiff.NewShape(compiled.Input.Source)}, true
}

// compareOperations lists the changes between two operations of these services, but for their names.
func (d *serviceDiff) compareOperations(old, next *contract.Contract) []Change {
	written := finding.Pair{Old: jsontree.From(&old.Operation), Next: jsontree.From(&next.Operation)}
	for _, name := range []string{"id", "tool"} {
		written.Old.Delete(name)
		written.Next.Delete(name)
	}
	if !written.Differs() && !d.concernsOperations() {
		return nil
	}

	oldSide, oldCompiles := compileSide(old)
	nextSide, nextCompiles := compileSide(next)
	operation := &operationDiff{old: oldSide, next: nextSide, written: written}
	if oldCompiles && nextCompiles {
		operation.compare()
	} else {
		operation.compareFields(written, rules{})
	}

	for _, field := range inheritedFields {
		if !written.Child(field).Differs() {
			d.inherited[field] |= operation.effectAt(field)
		}
	}
	return operation.changes(old.Operation.ID)
}

func (d *operationDiff) compare() {
	d.compareFields(d.written, rules{
		"purpose":        d.always(neither),
		"examples":       d.compareWording,
		"method":         d.compareMethods,
		"path":           d.compareRoutes,
		"remote":         d.compareRoutes,
		"remote_digests": d.compareRemoteDigests,
		"effect":         d.compareEffects,
		"destructive":    d.compareHints,
		"roles":          d.compareRoles,
		"audit":          d.compareAudits,
		"timeout_ms":     d.compareTimeouts,
		"inject":         d.compareInjects,
		"body_type":      d.compareBodyTypes,
		"input_schema":   d.compareInputSchemas,
		"params":         d.compareParams,
		"result":         d.compareResults,
		"rules":          d.compareRules,
		"approval":       d.compareApprovals,
	})
	d.compareRefusals()
	d.compareChosenNames()
}

func (d *operationDiff) compareInputSchemas(at finding.Pair) {
	if !at.Differs() {
		return
	}
	d.findings = append(d.findings, schemadiff.Arguments(at, d.old.Compiled, d.next.Compiled)...)

	wasMappable := d.old.Mappable()
	isMappable := d.next.Mappable()
	switch {
	case wasMappable && !isMappable:
		d.add(at.Child("type"), breaks, "the input schema has no object root, so the operation cannot be a tool")
	case !wasMappable && isMappable:
		d.add(at.Child("type"), widens, "the input schema has an object root, so the operation can be a tool")
	}
}

// takes reports whether a call may give an argument.
func (s side) takes(argument string) bool {
	_, isDeclared := s.Param(argument)
	return isDeclared || s.Open
}

// firstEdited returns the first of some fields that differs, or else the last. A finding that follows from several
// fields is reported there.
func firstEdited(fields ...finding.Pair) finding.Pair {
	for _, field := range fields {
		if field.Differs() {
			return field
		}
	}
	return fields[len(fields)-1]
}
