package derive

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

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
	// description is the operation's.
	description string
	record      *Shape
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
	backward := f.arguments.first(func(a *argument) bool {
		return a.joined == "before" && !a.isTime()
	})
	position := cmp.Or(f.arguments.cursor(), backward)
	next := cmp.Or(f.signs.nextURL(), f.signs.nextValue(), f.signs.named(plainCursors), f.signs.more())
	switch {
	case position != nil:
		return "nothing shows where the next value of " + position.Name + " comes from"
	case next != nil:
		return "the reply has " + next.at.String() + ", but no argument is known to take the next position"
	case f.arguments.named(sizeNames) != nil:
		return "an argument limits the list, but none is known to choose a page"
	default:
		return ""
	}
}

var (
	// endCursors name the position of a page's last record, which the last page has too.
	endCursors = setOf(`endcursor aftercursor lastcursor lastid after`)
	// plainCursors name the next position without saying "next".
	plainCursors = setOf(`cursor continue continuation continuationtoken scrollid bookmark paginationtoken`)
	startWords   = setOf(`start starting`)
	saysEcho     = regexp.MustCompile(`(?i)\b(current|this|requested) (page|request|cursor)\b|\becho`)
	saysNext     = regexp.MustCompile(`(?i)\b(next|more|subsequent|following|continue)\b`)
)

// byCursor finds a position in the body that is to be sent back as it is.
func (f pageFinder) byCursor() paging {
	// An object about the next page may have several members, of which the cursor is named as its argument is.
	cursor := f.arguments.cursor()
	namesake := f.signs.first(func(s *sign) bool {
		return cursor != nil && s.joined == cursor.joined && s.isNext() && !s.isURL(f.signs)
	})
	next := cmp.Or(namesake, f.signs.nextValue())
	position := cmp.Or(f.cursorFor(next), f.plainToken())
	if position == nil {
		return paging{}
	}
	if needed := f.arguments.switchFor(position); needed != nil {
		return paging{remark: position.Name + " works only beside " + needed.Name}
	}

	// A link is surer than a cursor that does not say which way it leads.
	if next == nil && f.signs.nextURL() == nil {
		next = f.unnamedNext(position)
	}
	if next == nil {
		return paging{}
	}

	rule := &contract.Page{Style: contract.PageCursor, Argument: position.Name, Next: next.at.String()}
	more := f.signs.more()
	if more != nil && (more.isCertain || (!more.isOptional && !next.isNext())) {
		rule.More = more.at.String()
	}

	// A number that cannot be null ends with 0 or -1, which would be taken for a position.
	if next.shape.is(Number) && !next.shape.may(Null) && rule.More == "" {
		return paging{}
	}
	return paging{rule: rule}
}

// cursorFor returns the argument that takes the next position, which may be nil, as a cursor.
func (f pageFinder) cursorFor(next *sign) *argument {
	if next == nil {
		// An offset that is a string, and that the reply has as a string too, is a cursor in all but name.
		return cmp.Or(f.arguments.cursor(), f.arguments.first(func(a *argument) bool {
			echo := f.signs.named(setOf(a.joined))
			return a.is(offsetNames) && !a.takesNumber() && echo != nil && echo.shape.is(Text)
		}))
	}

	namesake := f.arguments.first(func(a *argument) bool {
		return a.isScalar() && (a.joined == next.joined || a.joined == next.without(nextWord).joined)
	})
	if namesake == nil {
		return cmp.Or(f.arguments.cursor(), f.arguments.otherPosition())
	}

	isCounted := namesake == f.arguments.page() || namesake == f.arguments.offset()
	if isCounted && (namesake.takesNumber() || !next.shape.is(Text)) {
		return nil
	}
	return namesake
}

// plainToken returns an argument that is called just token, if the reply has the token of a page for it.
// One that is required is a credential, as no first page could be asked for otherwise.
func (f pageFinder) plainToken() *argument {
	if f.signs.named(pagingTokens) == nil {
		return nil
	}
	return f.arguments.first(func(a *argument) bool {
		return a.joined == "token" && !a.IsRequired && a.Param.In != contract.InHeader
	})
}

// unnamedNext returns the next position in a reply that does not call it "next", or nil.
func (f pageFinder) unnamedNext(position *argument) *sign {
	// Beside a first, a last is the end of this page.
	isEnd := func(s *sign) bool {
		isBesideFirst := s.joined == "last" && s.shape.is(Text) && f.signs.named(setOf("first")) != nil
		return isBesideFirst || s.is(endCursors)
	}
	isNamesake := func(s *sign) bool {
		isSameName := s.joined == position.joined && !s.has(startWords)
		return isSameName || s.is(plainCursors)
	}

	for _, isNamedSo := range []func(*sign) bool{isEnd, isNamesake} {
		found := f.signs.first(func(s *sign) bool {
			isEcho := saysEcho.MatchString(s.shape.Description) && !saysNext.MatchString(s.shape.Description)
			return isNamedSo(s) && !isEcho && !s.shape.is(Boolean) && !s.isURL(f.signs)
		})
		if found != nil {
			return found
		}
	}
	return nil
}

// byURL finds the next page's URL in the body.
func (f pageFinder) byURL() paging {
	next := f.signs.nextURL()
	if next == nil {
		return paging{}
	}

	position := f.arguments.likeliestPosition()
	if next.shape.IsSample && next.shape.Example != "" {
		position = f.positionIn(next.shape.Example)
	}

	found := linkRule(position)
	if found.rule == nil {
		return f.byUndeclaredPage(next)
	}
	found.rule.Next = next.at.String()
	if more := f.signs.more(); more != nil && more.isCertain {
		found.rule.More = more.at.String()
	}
	return found
}

// linkRule returns the rule that takes an argument's next value from a URL, if the argument can be in one.
func linkRule(position *argument) paging {
	// In OData, $top ends the list and not the page, so that no link follows. Counting $skip works anyway.
	if position == nil || position.Param.In != contract.InQuery || position.Param.Name == "$skip" {
		return paging{}
	}
	return paging{rule: &contract.Page{Style: contract.PageLink, Argument: position.Name}}
}

// positionIn returns the argument that chooses the page in a URL, or nil.
func (f pageFinder) positionIn(address string) *argument {
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // What can be read of it is enough.
	present := slices.DeleteFunc(slices.Clone(f.arguments), func(a *argument) bool {
		return !query.Has(a.Param.Name)
	})
	return present.likeliestPosition()
}

var pageEchoes = setOf(`currentpage`)

// byUndeclaredPage is for frameworks whose paginator reads ?page= by itself, so that their specs lack it.
func (f pageFinder) byUndeclaredPage(next *sign) paging {
	isNumbered := f.signs.named(pageEchoes) != nil || strings.Contains(next.shape.Example, "?page=")
	if !isNumbered || f.arguments.takesPosition() || f.arguments.named(pageNames) != nil {
		return paging{}
	}
	return paging{
		rule:    &contract.Page{Style: contract.PageLink, Argument: "page", Next: next.at.String()},
		changes: []Change{newPageArgument()},
	}
}

var nextHeaders = setOf(`nextpage nextcursor nextpagetoken nexttoken nextoffset nextmarker cursor continuation
	continuationtoken mscontinuation`)

// byHeader finds the next position in a header of the reply.
func (f pageFinder) byHeader() paging {
	for _, header := range f.headers {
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

var (
	nextLink  = regexp.MustCompile(`(?i)<([^>]*)>[^<]*\brel="?next\b`)
	otherLink = regexp.MustCompile(`(?i)\brel="?(prev|previous|first|last)\b`)
)

// byLinkHeader finds the next page's URL in the Link header.
func (f pageFinder) byLinkHeader() paging {
	index := slices.IndexFunc(f.headers, func(header Header) bool {
		return strings.EqualFold(header.Name, "Link")
	})
	if index < 0 {
		return f.byDescribedLink()
	}

	seen := f.headers[index].Value
	if match := nextLink.FindStringSubmatch(seen); match != nil {
		return linkRule(f.positionIn(match[1]))
	}
	if seen != "" && !otherLink.MatchString(seen) {
		return paging{}
	}

	// Nothing shows which of two kinds of position the link has, and counting works whichever it is.
	counted := cmp.Or(f.arguments.page(), f.arguments.offset())
	cursor := cmp.Or(f.arguments.cursor(), f.arguments.otherPosition())
	switch {
	case counted == nil || (counted.IsDeprecated && cursor != nil):
		return linkRule(cursor)
	case cursor == nil && (f.arguments.page() == nil || f.arguments.offset() == nil):
		return linkRule(counted)
	default:
		return paging{}
	}
}

var saysLinkHeader = regexp.MustCompile("(?i)\\blink[`*'\"]* (http |response )?header")

// byDescribedLink finds a cursor whose Link header the spec speaks of, and does not declare.
func (f pageFinder) byDescribedLink() paging {
	isDescribed := saysLinkHeader.MatchString(f.description) || f.arguments.first(func(a *argument) bool {
		return saysLinkHeader.MatchString(a.Description)
	}) != nil
	counted := cmp.Or(f.arguments.page(), f.arguments.offset())
	if !isDescribed || (counted != nil && !counted.IsDeprecated) {
		return paging{}
	}
	return linkRule(cmp.Or(f.arguments.cursor(), f.arguments.otherPosition()))
}

// byLastID finds a list that goes on after the id of the last record.
func (f pageFinder) byLastID() paging {
	position := f.arguments.first(func(a *argument) bool {
		return a.is(afterNames) && a.isScalar() && !a.isTime()
	})
	id := f.record.member("id")
	if position == nil || id == nil {
		return paging{}
	}

	hasFormatOfID := id.Format != "" && id.Format == position.keyword("format").Str() && id.is(Text)
	isOpaque := saysOpaque.MatchString(position.Description) && f.signs.more() == nil
	isNamedForID := position.joined == "afterid" || (position.joined == "startingafter" && !isOpaque)
	if !hasFormatOfID && !isNamedForID && !saysID.MatchString(position.Description) {
		return paging{}
	}

	rule := &contract.Page{Style: contract.PageCursor, Argument: position.Name, Last: new("/id")}
	if more := f.signs.more(); more != nil && !more.isOptional {
		rule.More = more.at.String()
		return paging{rule: rule}
	}

	// Beside "before", "after" may mean later in time, while the list has the newest first.
	goesBothWays := f.arguments.first(func(a *argument) bool {
		return a.has(backwardWords)
	}) != nil
	if goesBothWays && position.joined != "startingafter" {
		return paging{remark: "the records' order is not known, so " + position.Name + " may lead either way"}
	}
	return paging{rule: rule}
}
