package derive

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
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
	listWrappers = setOf(`data result results response payload embedded hits page d body`)
	// besideRecords name the arrays that an envelope has beside its records.
	besideRecords = setOf(`errors warnings links included includes sort sorts orders facets schemas aggregations
		filters unreachable`)

	// pagingParts hold an envelope's figures and links.
	pagingParts = setOf(`meta metadata responsemetadata links paging pagination page pageinfo pageable sort
		cursor cursors hydraview view hydrasearch nextpage`)
	// envelopeWords are those of which the other names in an envelope are made.
	envelopeWords = setOf(`ok success status code message msg error kind api version object took request trace
		timestamp context type hydra odata incomplete warning`)
	// pagingWords are those of the names that say where a page lies.
	pagingWords = setOf(`page pages paging total count offset limit size next prev previous first last more
		cursor start end skip take per current continuation marker empty truncated elements from to`)
)

// isOfEnvelope reports whether a member is of the kind that lies around an answer, and is no part of it.
func (f field) isOfEnvelope() bool {
	isBareLink := len(f.words) == 1 && f.isLink()
	return f.has(envelopeWords) || f.has(pagingWords) || f.is(pagingParts) || isBareLink || f.isPlumbing()
}

// listFinder looks for the records in a reply.
type listFinder struct {
	// path is the operation's, whose words often name the records.
	path name
	// takesPosition is whether the operation has an argument that chooses a page.
	takesPosition bool
}

// maxListDepth is how far below the root the records are looked for.
const maxListDepth = 3

// find returns the reply's list. It returns nil if the reply is one record, or if several could be meant.
func (finder listFinder) find(reply *Shape) *list {
	if reply.is(Array) {
		return &list{record: reply.Element.flat()}
	}
	return finder.findBelow(nil, reply)
}

func (finder listFinder) findBelow(at jsontree.Pointer, object *Shape) *list {
	members := object.fields()
	if !object.is(Object) || len(at) == maxListDepth {
		return nil
	}

	var candidates []list
	var rest []field
	for _, f := range members {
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
	return chosen
}

// candidateAt returns the list that a member is or wraps, or nil.
func (finder listFinder) candidateAt(at jsontree.Pointer, f field) *list {
	isBeside := f.is(besideRecords) && !finder.isInPath(f.name)
	switch {
	case isWildcard(f.key) || isBeside:
		return nil
	case f.shape.is(Array):
		return &list{at: at, called: f.name, record: f.shape.Element.flat()}
	case f.is(listWrappers) || finder.isInPath(f.name):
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
	if finder.takesPosition {
		return !isRecord || l.called.is(recordNames) || finder.isInPath(l.called)
	}
	return !slices.ContainsFunc(beside, func(f field) bool {
		return !f.isOfEnvelope()
	})
}
