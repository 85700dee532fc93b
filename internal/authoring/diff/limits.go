package diff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// A lower limit breaks, and a higher one widens.

// ofLimit returns the effect of changing a limit, where 0 stands for none.
func ofLimit(old, next int) finding.Effect {
	switch {
	case old == next:
		return neither
	case old == 0:
		return breaks
	case next == 0 || next > old:
		return widens
	default:
		return breaks
	}
}

// compareLimits compares a limit that both versions have, if only by default. besides is what else a change does.
func (r *report) compareLimits(at finding.Pair, old, next int, besides finding.Effect) {
	if old != next {
		edit := finding.Edit(at.Name(), jsontree.NewInt(int64(old)), jsontree.NewInt(int64(next)))
		r.add(at, ofLimit(old, next)|besides, "%s", edit)
	}
}

func (d *operationDiff) compareTimeouts(at finding.Pair) {
	d.compareLimits(at, int(d.old.Timeout().Milliseconds()), int(d.next.Timeout().Milliseconds()), neither)
}

func (d *operationDiff) compareMaxBytes(at finding.Pair) {
	d.compareLimits(at, d.old.MaxBytes(), d.next.MaxBytes(), d.ofOtherSlices())
}

func (d *operationDiff) compareMaxRecords(at finding.Pair) {
	old := d.old.Operation.Result.MaxRecords
	next := d.next.Operation.Result.MaxRecords

	switch ofLimit(old, next) {
	case widens:
		d.add(at, widens|d.ofOtherSlices(), "more records than %d may be returned", old)
	case breaks:
		d.add(at, breaks|d.ofOtherSlices(), "no more than %d records may be returned", next)
	}
}

// ofOtherSlices returns what it does besides that slices end elsewhere: result.schema judges each slice by itself.
func (d *operationDiff) ofOtherSlices() finding.Effect {
	return both.If(d.next.Operation.Result.Slices() && d.next.Output != nil)
}

func (d *operationDiff) compareMaxText(at finding.Pair) {
	old := d.old.Operation.Result.MaxText
	next := d.next.Operation.Result.MaxText

	// result.schema judges a string as it was cut, with its marker.
	besides := both.If(d.next.Output != nil && readsStrings(d.next.Output.Source))
	switch {
	case old == next:
	case next == 0:
		d.add(at, widens|besides, "strings are no longer cut to %d characters", old)
	case old == 0 || next < old:
		d.add(at, breaks|besides, "strings are now cut to %d characters", next)
	default:
		d.compareLimits(at, old, next, besides)
	}
}

// readsStrings reports whether a schema may tell one string from another.
func readsStrings(root *jsontree.Value) bool {
	reads := false
	schema.Walk(root, func(_ jsontree.Pointer, node *jsontree.Value) {
		for _, keyword := range []string{"minLength", "maxLength", "pattern", "enum", "const", "uniqueItems"} {
			if node.Get(keyword) != nil {
				reads = true
			}
		}
	})
	return reads
}

func (d *operationDiff) compareFresh(at finding.Pair) {
	old := d.old.Operation.Result.Fresh
	next := d.next.Operation.Result.Fresh

	switch {
	case !at.Differs():
	case old == nil:
		d.add(at, breaks, "data that is older than %d seconds is now refused", next.MaxAgeS)
	case next == nil:
		d.add(at, widens, "data that is older than %d seconds is no longer refused", old.MaxAgeS)
	default:
		d.compareFields(at, rules{
			"at": d.always(both),
			"max_age_s": func(age finding.Pair) {
				d.compareLimits(age, old.MaxAgeS, next.MaxAgeS, neither)
			},
		})
	}
}
