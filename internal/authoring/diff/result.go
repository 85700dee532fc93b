package diff

import (
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// compareResultFields lists the fields that the model stops or starts seeing. A result with no list
// of fields passes the whole reply on.
func (l *changeList) compareResultFields(old, next *contract.Result) {
	switch {
	case old.Fields == nil && next.Fields != nil:
		l.add(Breaks, "result fields outside the new allowlist are gone")
	case old.Fields != nil && next.Fields == nil:
		l.add(Widens, "the allowlist of result fields is gone, so the whole reply is passed on")
	default:
		for _, field := range uncovered(old.Fields, next.Fields) {
			l.add(Breaks, "the result field %s is gone", field)
		}
		for _, field := range uncovered(next.Fields, old.Fields) {
			l.add(Widens, "the result field %s is new", field)
		}
	}

	if old.Lookup != next.Lookup {
		l.add(Breaks, "the result's fields move, as lookup changes")
	}

	// With no list on either side, only the schema names the fields.
	if old.Fields == nil && next.Fields == nil {
		for _, name := range without(propertyNames(old.Schema), propertyNames(next.Schema)) {
			l.add(Breaks, "the result field /%s is gone from result.schema", name)
		}
	}
}

// propertyNames returns the names that a schema's root lists. An absent schema lists none.
func propertyNames(schemaText []byte) []string {
	root, _ := jsontree.Parse(schemaText)
	return root.Get("properties").Names()
}

// uncovered returns the fields that none of the others keeps whole.
func uncovered(fields, others []string) []string {
	var rest []string
	for _, field := range fields {
		if !isCovered(field, others) {
			rest = append(rest, field)
		}
	}
	return rest
}

func isCovered(field string, others []string) bool {
	inner, _ := jsontree.ParsePointer(field)
	for _, other := range others {
		outer, _ := jsontree.ParsePointer(other)
		if covers(outer, inner) {
			return true
		}
	}
	return false
}

// covers reports whether keeping the outer field keeps all of the inner one, as /a and /*/b both do
// for /a/b.
func covers(outer, inner jsontree.Pointer) bool {
	if len(outer) > len(inner) {
		return false
	}
	for i, token := range outer {
		if token != "*" && token != inner[i] {
			return false
		}
	}
	return true
}

// compareResultLimits lists the ways in which more of a reply can reach the model.
func (l *changeList) compareResultLimits(old, next *contract.Contract) {
	oldResult := &old.Operation.Result
	nextResult := &next.Operation.Result

	// A max_records of zero means that there is no limit.
	hadRecordLimit := oldResult.MaxRecords > 0
	allowsMoreRecords := nextResult.MaxRecords == 0 || nextResult.MaxRecords > oldResult.MaxRecords
	if hadRecordLimit && allowsMoreRecords {
		l.add(Widens, "more records than %d may be returned", oldResult.MaxRecords)
	}

	if next.MaxBytes() > old.MaxBytes() {
		l.add(Widens, "max_bytes rises from %d to %d", old.MaxBytes(), next.MaxBytes())
	}
	if nextResult.Error != nil && !sameJSON(oldResult.Error, nextResult.Error) {
		l.add(Widens, "error messages at %q are passed on", *nextResult.Error)
	}
}
