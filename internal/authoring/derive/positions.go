package derive

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// This file finds the arguments that choose a page and its size.

var (
	sizeNames = setOf(`perpage pagesize limit pagelimit maxresults maxitems maxrecords maxresultcount maxcount
		itemsperpage resultsperpage recordsperpage rowsperpage pageperpage pagelen pagelength maxpagesize maxkeys
		take top hitsperpage`)
	// vagueSizeNames are taken only if there is no better one, as they may well be filters.
	vagueSizeNames = setOf(`size count per max first rows n num results length items`)

	pageNames = setOf(`page pagenumber pagenum pageno pagenr pageindex pageidx currentpage pagepage`)

	offsetNames = setOf(`offset skip skipcount pageoffset pageskip pagestart startat firstresult`)
	// vagueOffsetNames are offsets only beside a page size, and only if they do not begin a range.
	vagueOffsetNames = setOf(`start startindex startposition startrow from first`)
	rangeEnds        = setOf(`end to until stop endindex endrow`)

	cursorNames = setOf(`pagetoken nexttoken nextpagetoken continuationtoken continuation continue marker
		paginationtoken skiptoken scrollid pageinfo starttoken startingtoken bookmark nextpage next pagekey
		nextkey startkey pageafter mscontinuation exclusivestartkey`)
	cursorEndings = setOf(`cursor iterator`)
	backwardWords = setOf(`before prev previous end ending`)
	// afterNames take a cursor in some APIs, and the id of the last record in others.
	afterNames = setOf(`after afterid startingafter startafter lastid`)
)

// size returns the argument that says how many records a page may hold, or nil.
func (all arguments) size() *argument {
	named := all.first(func(a *argument) bool {
		return a.is(sizeNames) && a.isScalar()
	})
	if named != nil {
		return named
	}

	return all.first(func(a *argument) bool {
		// Beside max, first is an offset.
		isOffset := a.joined == "first" && all.named(setOf("max")) != nil
		return a.is(vagueSizeNames) && a.isScalar() && !isOffset && a.mayBeSize()
	})
}

var (
	saysSize = lazy.Regexp(`(?i)\b(pag(e|es|ing|ination)|results?|records?|items?|rows?|entries|` +
		`return\w*|fetch|retrieve|limit|how many|number of)\b`)
	inEnglish = lazy.Regexp(`[A-Za-z]{3}`)
	// usualSizes are the vague names that frameworks give a page's size without a word of description.
	usualSizes = setOf(`size count per max first rows`)
)

// mayBeSize tells a page's size from a filter of the same name, such as the size of a shoe. A default on
// that would hide most of the list.
func (a *argument) mayBeSize() bool {
	if inEnglish().MatchString(a.Description) {
		return saysSize().MatchString(a.Description)
	}
	return a.is(usualSizes) && a.takesNumber() && a.keyword("enum") == nil
}

// sizeFor is size for one way of paging. An upstream that takes both offsets and pages may refuse a mixture
// of their arguments, so an offset gets the size that does not speak of pages, and a page the one that does.
func (all arguments) sizeFor(rule *contract.Page) *argument {
	position := all.first(func(a *argument) bool {
		return rule != nil && a.Name == rule.Argument
	})
	if position == nil {
		return all.size()
	}

	partner := all.first(func(a *argument) bool {
		return a.is(sizeNames) && a.isScalar() && !a.IsDeprecated && a.has(pageWords) == position.has(pageWords)
	})
	size := cmp.Or(partner, all.size())

	// In OData, $top ends the list and not the page, so that only counting gets past it.
	if size != nil && size.joined == "top" && rule.Style != contract.PageOffset {
		return nil
	}
	return size
}

// page returns the argument that takes a page's number, or nil.
func (all arguments) page() *argument {
	return all.first(func(a *argument) bool {
		isVague := a.joined == "current" || a.joined == "p"
		isBesideSize := isVague && a.takesNumber() && all.size() != nil
		isNamedSo := a.is(pageNames) || isBesideSize
		return isNamedSo && a.mayCount()
	})
}

// offset returns the argument that says how many records to skip, or nil.
func (all arguments) offset() *argument {
	size := all.size()
	isRange := all.named(rangeEnds) != nil
	return all.first(func(a *argument) bool {
		isVague := a.is(vagueOffsetNames) && size != nil && a != size && !isRange
		if !a.is(offsetNames) && !isVague {
			return false
		}
		if !a.mayCount() || a.isTime() || saysPage().MatchString(a.Description) {
			return false
		}
		if !isVague {
			return true
		}
		isNumber := a.takesNumber() || saysOffset().MatchString(a.Description)
		return isNumber && !saysID().MatchString(a.Description)
	})
}

// cursor returns the argument that takes a position which only the upstream can give, or nil.
func (all arguments) cursor() *argument {
	named := all.first(func(a *argument) bool {
		isCursor := a.endsIn(cursorEndings) && !a.has(backwardWords)
		isNamedSo := isCursor || a.is(cursorNames)
		return isNamedSo && a.isScalar()
	})
	if named != nil {
		return named
	}

	return all.first(func(a *argument) bool {
		isNamedAsNumber := a.is(pageNames) || a.is(offsetNames)
		isOpaqueNumber := isNamedAsNumber && !a.mayCount()
		isAfter := a.is(afterNames) && !a.isTime()
		mayBeCursor := isOpaqueNumber || isAfter
		return mayBeCursor && a.isScalar()
	})
}

// sinceNames take the id of a record, or a position of some other kind.
var sinceNames = setOf(`since sinceid maxid last idafter fromid startid`)

// otherPosition returns an argument that may choose a page if there is no usual one, or nil. It is of use only
// where the reply states its next value.
func (all arguments) otherPosition() *argument {
	if all.page() != nil || all.offset() != nil {
		return nil
	}
	return all.first(func(a *argument) bool {
		isSize := a.is(sizeNames) || a.is(vagueSizeNames)
		isDescribedSo := saysPaging().MatchString(a.Description) && !a.has(otherWords) && !a.has(backwardWords)
		isCandidate := a.is(sinceNames) || a.is(vagueOffsetNames) || isDescribedSo
		return isCandidate && !isSize && a.isScalar() && !a.isTime() && a.keyword("enum") == nil
	})
}

// otherWords name the arguments that are described beside paging, and choose no page.
var otherWords = setOf(`sort order direction filter query q fields size limit`)

// likeliestPosition returns the argument that a link to the next page most likely sets, or nil.
func (all arguments) likeliestPosition() *argument {
	cursor := all.cursor()
	if cursor != nil && all.switchFor(cursor) != nil {
		cursor = nil
	}
	return cmp.Or(cursor, all.page(), all.offset(), all.otherPosition())
}

// switchFor returns the boolean without which a cursor is not used, as usemarker is for marker, or nil.
func (all arguments) switchFor(cursor *argument) *argument {
	return all.first(func(a *argument) bool {
		return a.takes("boolean") && strings.Contains(a.joined, cursor.joined) && !a.keyword("default").IsTrue()
	})
}

// counts reports whether there is a page's number or an offset that is not deprecated.
func (all arguments) counts() bool {
	return slices.ContainsFunc(arguments{all.page(), all.offset()}, func(a *argument) bool {
		return a != nil && !a.IsDeprecated
	})
}

func (all arguments) countsTwoWays() bool {
	return all.page() != nil && all.offset() != nil
}

// takesPosition reports whether any argument chooses a page.
func (all arguments) takesPosition() bool {
	return all.page() != nil || all.offset() != nil || all.cursor() != nil
}

var positionWords = setOf(`offset cursor iterator marker`)

// possiblePosition returns an argument that may choose a page, although no rule was found for it, or nil.
func (all arguments) possiblePosition() *argument {
	return cmp.Or(all.cursor(), all.page(), all.offset(), all.first(func(a *argument) bool {
		isNamedSo := a.joined == "before" || a.endsIn(positionWords)
		return isNamedSo && a.isScalar() && !a.isTime() && !a.has(timeZoneWords)
	}))
}

var timeZoneWords = setOf(`time timezone tz utc`)

// holderOfPosition returns an argument that is an object with a page's position in it, or nil.
func (all arguments) holderOfPosition() *argument {
	return all.first(func(a *argument) bool {
		return slices.ContainsFunc(a.keyword("properties").Names(), func(member string) bool {
			return onlyArgument(member).takesPosition()
		})
	})
}

// onlyArgument returns the arguments of an operation that has one, of which only the name is known.
func onlyArgument(wireName string) arguments {
	return newArguments([]Argument{{Name: wireName, Param: contract.Param{In: contract.InQuery, Name: wireName}}})
}

// IsPaging reports whether a name on the wire is that of a page's position or size.
func IsPaging(wireName string) bool {
	all := onlyArgument(wireName)
	return all.takesPosition() || all.size() != nil
}
