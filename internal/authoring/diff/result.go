package diff

import (
	"net/http"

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

// covers reports whether keeping the outer field keeps all of the inner one, as /a and /{*}/b both do
// for /a/b.
func covers(outer, inner jsontree.Pointer) bool {
	if len(outer) > len(inner) {
		return false
	}
	for i, token := range outer {
		if !coversToken(token, inner[i]) {
			return false
		}
	}
	return true
}

func coversToken(outer, inner string) bool {
	_, isIndex := jsontree.Index(inner)
	switch outer {
	case inner:
		return true
	case contract.EveryElement:
		return isIndex
	case contract.EveryMember:
		return !isIndex && !contract.IsFieldToken(inner)
	default:
		return false
	}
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

// compareMaxText compares two values of max_text, where 0 means that no string is cut.
func (l *changeList) compareMaxText(old, next int) {
	switch {
	case old == next:
	case next == 0:
		l.add(Widens, "strings are no longer cut to %d characters", old)
	case old == 0 || next < old:
		l.add(Changes, "strings are now cut to %d characters", next)
	default:
		l.add(Widens, "max_text rises from %d to %d", old, next)
	}
}

func (l *changeList) compareResultHeaders(old, next *contract.Result) {
	for _, name := range old.Headers {
		if !next.ListsHeader(name) {
			l.add(Breaks, "the reply header %s is gone", name)
		}
	}
	for _, name := range next.Headers {
		if !old.ListsHeader(name) {
			l.add(Widens, "the reply header %s is new", name)
		}
	}
}

// compareFailsIf counts a sign of failure that is lost as widening, as such a reply then passes as a result.
func (l *changeList) compareFailsIf(old, next *contract.FailsIf) {
	switch {
	case sameJSON(old, next):
	case old == nil:
		l.add(Changes, "a 2xx that meets fails_if is now a failure")
	case next == nil:
		l.add(Widens, "fails_if is gone, so a reply that was a failure is passed on")
	default:
		l.add(Widens, "fails_if changes, so a reply that was a failure may be passed on")
	}
}

// comparePages lists the ways in which paging shows the model more or less of a reply.
func (l *changeList) comparePages(old, next *contract.Result) {
	switch {
	case !old.Slices() && next.Slices():
		l.add(Widens, "a reply over max_records or max_bytes can now be read whole, in slices")
	case old.Slices() && next.Page == nil:
		l.add(Breaks, "the reply is no longer sliced, so a large one is refused")
	case old.Slices() && !next.Slices():
		l.add(Changes, "the upstream pages the reply, which is no longer sliced")
	}

	source := positionSource(next.Page)
	if source != "" && source != positionSource(old.Page) {
		l.add(Widens, "the next page's position is passed on from %s", source)
	}
}

// positionSource names the header or the URL in the body from which the model gets a value, or is "".
func positionSource(page *contract.Page) string {
	switch {
	case page == nil:
		return ""
	case page.NextHeader != "":
		return "the header " + http.CanonicalHeaderKey(page.NextHeader)
	case page.Style == contract.PageLink && page.Next != "":
		return "the URL at " + page.Next
	default:
		return ""
	}
}
