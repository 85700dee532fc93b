package derive

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// list is where a reply has its records.
type list struct {
	at jsontree.Pointer
	// called is the name of the member that holds them. It has no words if they are the root.
	called name
	// record is the flat shape of one.
	record *Shape
}

var (
	// recordNames are the usual names of the member that holds the records.
	recordNames = setOf(`data items results records content value values elements entries edges nodes hits
		list rows member hydramember resources docs documents objects result collection`)
	// listWrappers hold that member, as in {"data": {"items": []}}.
	listWrappers = setOf(`data result results response payload embedded hits page d body meta`)
	// besideRecords name the arrays that an envelope has beside its records.
	besideRecords = setOf(`errors warnings links included includes sort sorts orders facets schemas aggregations
		filters unreachable`)
)

// listFinder looks for the records in a reply.
type listFinder struct {
	// path is the operation's, whose words often name the records.
	path name
	// takesPosition is whether the operation has an argument that chooses a page.
	takesPosition bool
	// seen holds the objects that were looked into and hold no list, as a shape may lead back to itself.
	seen map[*Shape]bool
}

// maxListDepth is how far below the root the records are looked for.
const maxListDepth = 3

// find returns the reply's list. It returns nil if the reply is one record, or if several could be meant.
func (finder listFinder) find(reply *Shape) *list {
	if reply.is(Array) {
		return &list{record: reply.Element.flat()}
	}
	finder.seen = map[*Shape]bool{}
	return finder.findBelow(nil, reply)
}

func (finder listFinder) findBelow(at jsontree.Pointer, object *Shape) *list {
	if !object.is(Object) || len(at) == maxListDepth || finder.seen[object] {
		return nil
	}
	finder.seen[object] = true

	var candidates []list
	var rest []field
	for _, f := range object.fields() {
		isBesideErrors := f.joined == "messages" && object.member("errors") != nil
		isBeside := f.is(besideRecords) || isBesideErrors
		if isBeside && !finder.isInPath(f.name) {
			continue
		}
		found := finder.candidateAt(at.Child(f.key), f)
		if found == nil {
			rest = append(rest, f)
			continue
		}
		candidates = append(candidates, *found)
	}

	chosen := finder.choose(candidates)
	if chosen == nil || !finder.isEnvelope(rest, chosen) {
		return nil
	}
	delete(finder.seen, object)
	return chosen
}

// candidateAt returns the list that a member is or wraps, or nil.
func (finder listFinder) candidateAt(at jsontree.Pointer, f field) *list {
	// An object that is a page in its own right has the usual name for its records.
	isPage := finder.takesPosition && f.shape.member("items") != nil && f.shape.member("id") == nil
	// An envelope that many operations share may let its payload be anything, and this one a list.
	mayBeRecords := finder.takesPosition && f.is(recordNames) && f.shape.may(Array) && f.shape.Element != nil
	switch {
	case contract.IsFieldToken(f.key):
		return nil
	case f.shape.is(Array) || mayBeRecords:
		return &list{at: at, called: f.name, record: f.shape.Element.flat()}
	case isPage || f.is(listWrappers) || finder.isInPath(f.name):
		return finder.findBelow(at, f.shape)
	default:
		return nil
	}
}

// choose returns the only candidate that passes the first test which any of them passes, or nil.
func (finder listFinder) choose(candidates []list) *list {
	tests := []func(list) bool{
		func(l list) bool { return l.called.is(recordNames) },
		func(l list) bool { return finder.isInPath(l.called) },
		func(l list) bool { return !l.record.is(Scalar) },
		func(list) bool { return true },
	}

	for _, passes := range tests {
		passing := slices.DeleteFunc(slices.Clone(candidates), func(l list) bool {
			return !passes(l)
		})
		if len(passing) == 1 {
			return &passing[0]
		}
		if len(passing) > 1 {
			candidates = passing
		}
	}
	return nil
}

func (finder listFinder) isInPath(n name) bool {
	return n.joined != "" && strings.Contains(finder.path.joined, n.joined)
}

// isEnvelope reports whether the members beside a list leave it the answer. If not, the object is a record
// that merely has a list, as an order has its lines.
func (finder listFinder) isEnvelope(beside []field, l *list) bool {
	isRecord := slices.ContainsFunc(beside, func(f field) bool {
		return f.key == "id"
	})
	if finder.takesPosition || slices.ContainsFunc(beside, field.tellsOfPages) {
		return !isRecord || l.called.is(recordNames) || finder.isInPath(l.called)
	}

	// A few texts beside a status are as likely to be the messages or the tags of a record.
	isPlainList := l.record.is(Scalar) && !l.called.is(recordNames) && !finder.isInPath(l.called)
	if isPlainList && len(beside) > 0 {
		return false
	}
	isCounted := l.called.is(recordNames) && slices.ContainsFunc(beside, func(f field) bool {
		return f.is(countNames)
	})
	if isCounted {
		return !isRecord
	}
	return !slices.ContainsFunc(beside, isAnswer)
}

// holdsLists reports whether a flat shape has an array among its members, or an object with items.
func (s *Shape) holdsLists() bool {
	return slices.ContainsFunc(s.fields(), func(f field) bool {
		return f.shape.is(Array) || f.shape.member("items") != nil
	})
}
