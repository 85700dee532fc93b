package derive

import (
	"cmp"
	"slices"

	"toolgate/internal/contract"
)

// A page rule that is wrong loses records without a word, and one that is missing only keeps the model to
// its own devices. So each way of paging is written only where the arguments and the reply agree on it.

// paging is the outcome of the search for a list's way of paging.
type paging struct {
	// rule is nil if none was found.
	rule *contract.Page
	// changes are those that the rule needs.
	changes []Change
	// remark says what was assumed, or why there is no rule. It may be "".
	remark string
}

// pageFinder holds all the evidence.
type pageFinder struct {
	arguments arguments
	signs     signs
	headers   []Header
	// description and isWrite are the operation's.
	description string
	isWrite     bool
	record      *Shape
	// envelope holds the members of the reply's root.
	envelope []field
}

// find tries the ways of paging in turn. Those in which the upstream names the next page come first.
func (f pageFinder) find() paging {
	ways := []func() paging{f.byCursor, f.byURL, f.byHeader, f.byLinkHeader, f.byCounting, f.byLastID}
	var remark string
	for _, way := range ways {
		found := way()
		if found.rule != nil {
			return found
		}
		remark = cmp.Or(remark, found.remark)
	}
	return paging{remark: cmp.Or(remark, f.whyNone())}
}

// whyNone explains a list that shows signs of paging and has no rule. It is "" if there is no such sign.
func (f pageFinder) whyNone() string {
	position := f.arguments.possiblePosition()
	next := cmp.Or(f.signs.nextURL(), f.signs.nextValue(), f.signs.named(plainCursors), f.signs.more())
	holder := f.arguments.holderOfPosition()
	switch {
	case holder != nil:
		return "the position lies within the argument " + holder.Name + ", and a rule can set only a whole one"
	case position != nil:
		return "nothing shows where the next value of " + position.Name + " comes from"
	case next != nil:
		return "the reply has " + next.at.String() + ", but no argument is known to take the next position"
	case f.arguments.named(sizeNames) != nil:
		return "an argument limits the list, but none is known to choose a page"
	case slices.ContainsFunc(f.envelope, field.tellsOfPages):
		return "the reply tells of pages, but no argument is known to choose one"
	default:
		return ""
	}
}

var nextHeaders = setOf(`nextpage nextcursor nextpagetoken nexttoken nextoffset nextmarker cursor continuation
	continuationtoken mscontinuation`)

// byHeader finds the next position in a header of the reply.
func (f pageFinder) byHeader() paging {
	for _, header := range f.headers {
		// Two such words may go first, as in X-Pagination-Next-Page.
		called := newName(header.Name).without(groupWords).without(groupWords)
		if !called.is(nextHeaders) {
			continue
		}

		var found paging
		switch {
		case called.joined == "nextpage" && f.arguments.page() != nil:
			found = f.byPageNumber(f.arguments.page())
		case called.joined == "nextoffset" && f.arguments.offset() != nil:
			found = f.byOffset(f.arguments.offset())
		case f.arguments.cursor() != nil:
			found.rule = &contract.Page{Style: contract.PageCursor, Argument: f.arguments.cursor().Name}
		}
		if found.rule != nil && found.rule.Next == "" {
			found.rule.Pages = ""
			found.rule.NextHeader = header.Name
			return found
		}
	}
	return paging{}
}
