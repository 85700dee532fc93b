package diff

import (
	"net/http"
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// comparePages counts nearly every edit as both: paging checks a reply, and it passes on a value of the reply
// whatever result.fields lists.
func (d *operationDiff) comparePages(at finding.Pair) {
	old := &d.old.Operation.Result
	next := &d.next.Operation.Result

	switch {
	case old.Page == nil && next.Page == nil:
	case old.Page == nil && next.Slices():
		if offset := next.Page.Argument; d.old.takes(offset) || !startsAtZero(d.next, offset) {
			d.add(at, breaks, "the argument %s is now an offset, which must lie within the reply", offset)
		}
		d.add(at, widens, "a reply over max_records or max_bytes can now be read whole, in slices")
	case old.Page == nil:
		d.add(at, breaks, "a reply that does not page as result.page says is now refused")
		d.add(at, widens, "the next page's position is passed on from %s", positionSource(next.Page))
	case next.Page == nil && old.Slices():
		d.add(at, breaks, "the reply is no longer sliced, so a large one is refused")
		if offset := old.Page.Argument; d.next.takes(offset) || !startsAtZero(d.old, offset) {
			d.add(at, widens, "the argument %s no longer keeps a result to one slice", offset)
		}
	case next.Page == nil:
		d.add(at, both, "result.page is gone, so pages are not checked and the model is not told of the next")
	default:
		for _, field := range at.Members() {
			d.comparePageField(field, next.Page)
		}
		d.comparePositions(next.Page)
	}
}

func (d *operationDiff) comparePageField(at finding.Pair, next *contract.Page) {
	isSource := at.Name() == "next" || at.Name() == "next_header"
	if !isSource || !at.Differs() {
		d.addEdit(at, both)
		return
	}
	d.addEdit(at, breaks)
	d.add(at, widens, "the next page's position is passed on from %s", positionSource(next))
}

// startsAtZero reports whether a call that leaves out the offset gets the first slice.
func startsAtZero(s side, offset string) bool {
	value := s.Defaults.Get(offset)
	return value == nil || isZero(value)
}

// positionSource names the part of a reply from which the model gets the next position.
func positionSource(page *contract.Page) string {
	switch {
	case page.NextHeader != "":
		return "the header " + http.CanonicalHeaderKey(page.NextHeader)
	case page.Style == contract.PageLink && page.Next != "":
		return "the URL at " + page.Next
	case page.Style == contract.PageLink:
		return "the header Link"
	case page.Next != "":
		return page.Next
	case page.Last != nil:
		return "the last record"
	default:
		return "the number of records"
	}
}

// comparePositions compares what paging reads in the schemas of its two arguments.
func (d *operationDiff) comparePositions(page *contract.Page) {
	keyword := func(argument, name string) finding.Pair {
		return finding.Pair{Old: d.old.Keyword(argument, name), Next: d.next.Keyword(argument, name)}
	}
	report := func(argument, name string, effect finding.Effect, consequence string) {
		at := d.written.Child("input_schema", "properties", argument)
		d.add(firstEdited(at.Child(name), at), effect, "the %s of the argument %s %s", name, argument, consequence)
	}

	if keyword(page.Argument, "default").Differs() {
		report(page.Argument, "default", both, "changes the page that a call starts at")
	}
	if !slices.Equal(positionTypes(d.old, page.Argument), positionTypes(d.next, page.Argument)) {
		report(page.Argument, "type", both, "changes which next positions a reply may give")
	}

	minimum := keyword(page.Argument, "minimum")
	if page.Style == contract.PageNumber && isZero(minimum.Old) != isZero(minimum.Next) {
		report(page.Argument, "minimum", both, "changes the number of the first page")
	}

	limit := keyword(page.LimitArgument, "default")
	maxRecords := d.next.Operation.Result.MaxRecords
	size, isKnown := limit.Next.Int()
	mayBeOver := !isKnown || size > int64(maxRecords)
	if limit.Differs() && maxRecords > 0 && mayBeOver {
		report(page.LimitArgument, "default", breaks, "no longer keeps a page within max_records")
	}
}

// positionTypes returns the types that an argument names other than null, sorted and each once.
func positionTypes(s side, argument string) []string {
	types := s.Types(argument)
	slices.Sort(types)
	return finding.Without(slices.Compact(types), []string{"null"})
}

func isZero(value *jsontree.Value) bool {
	number, ok := value.Int()
	return ok && number == 0
}
