package diff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
)

func (d *operationDiff) compareResults(at finding.Pair) {
	d.compareFields(at, rules{
		"fields":      d.compareResultFields,
		"select":      d.compareSelects,
		"records":     d.compareRecords,
		"max_records": d.compareMaxRecords,
		"max_bytes":   d.compareMaxBytes,
		"max_text":    d.compareMaxText,
		"fresh":       d.compareFresh,
		"schema":      d.compareResultSchemas,
		"lookup":      d.compareLookups,
		"error":       d.compareErrors,
		"fails_if":    d.compareFailsIf,
		"headers":     d.compareHeaders,
		"page":        d.comparePages,
	})
}

// compareRecords minds that records is not only a check: it also lets null pass fields and schema as an empty list.
func (d *operationDiff) compareRecords(at finding.Pair) {
	next := &d.next.Operation.Result
	excusesNull := next.Fields != nil || next.Schema != nil
	d.addEdit(at, breaks.If(at.Next != nil)|widens.If(at.Old != nil)|both.If(excusesNull))
}

func (d *operationDiff) compareResultSchemas(at finding.Pair) {
	switch {
	case !at.Differs():
		return
	case at.Old == nil:
		d.add(at, breaks, "a result that does not fit the new result.schema is refused")
	case at.Next == nil:
		d.add(at, both, "result.schema is gone, so the result is neither checked nor sent as structured content")
	default:
		d.findings = append(d.findings, schemadiff.Results(at, d.old.hides, d.next.hides)...)
	}

	// With no list on either side, only the schema names the fields.
	if d.old.Fields == nil && d.next.Fields == nil {
		for _, property := range at.Child("properties").Members() {
			if property.Next == nil {
				d.add(property, breaks, "the result field /%s is gone from result.schema", property.Name())
			}
		}
	}
}

func (d *operationDiff) compareLookups(at finding.Pair) {
	if !at.Differs() {
		return
	}
	d.add(at, breaks, "the result's fields move, as lookup changes")
	if d.next.Operation.Result.Lookup {
		d.add(at, widens, "a 404 now tells the model that there is no such record")
	} else {
		d.add(at, widens, "a reply with no record is now passed on")
	}
}

// compareErrors minds that beside fields or records, a message at result.error can make a failure of a 2xx.
func (d *operationDiff) compareErrors(at finding.Pair) {
	next := &d.next.Operation.Result
	switch {
	case !at.Differs():
	case next.Error != nil:
		if next.Fields != nil || next.Records != nil {
			d.add(at, breaks, "a 2xx with a message at %q and no answer is now a failure", *next.Error)
		}
		d.add(at, widens, "error messages at %q are passed on", *next.Error)
	case next.Fields == nil:
		d.add(at, widens, "result.error is gone, so the start of an error's whole body is passed on")
	default:
		d.add(at, widens, "result.error is gone, so a 2xx that holds only an error passes as a result")
	}
}

// compareFailsIf counts a sign of failure that is lost as widening, as such a reply then passes as a result.
func (d *operationDiff) compareFailsIf(at finding.Pair) {
	next := &d.next.Operation.Result
	switch {
	case !at.Differs():
	case at.Old == nil:
		d.add(at, breaks, "a 2xx that meets fails_if is now a failure")
		if next.Fields == nil && next.Error == nil {
			d.add(at, widens, "the start of such a failure's body is passed on, whatever the other rules say")
		}
	case at.Next == nil:
		d.add(at, widens, "fails_if is gone, so a reply that was a failure is passed on")
	default:
		for _, field := range at.Members() {
			if field.Differs() {
				d.add(field, breaks, "%s, so a reply that passed may be a failure", describeEdit(field))
				d.add(field, widens, "fails_if changes, so a reply that was a failure may be passed on")
			}
		}
	}
}

func (d *operationDiff) compareHeaders(at finding.Pair) {
	old := &d.old.Operation.Result
	next := &d.next.Operation.Result
	for _, name := range old.Headers {
		if !next.ListsHeader(name) {
			d.add(at, breaks, "the reply header %s is gone", name)
		}
	}
	for _, name := range next.Headers {
		if !old.ListsHeader(name) {
			d.add(at, widens, "the reply header %s is new", name)
		}
	}
}
