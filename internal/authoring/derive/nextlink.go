package derive

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// byURL finds the next page's URL in the body.
func (f pageFinder) byURL() paging {
	next := cmp.Or(f.signs.nextURL(), f.nextTextBesideNumbers())
	if next == nil {
		return paging{}
	}

	position := f.arguments.likeliestPosition()
	// Where the link may have either of two numbers, only an example can tell. Counting works without one.
	isEither := f.arguments.countsTwoWays() && f.arguments.cursor() == nil
	if next.shape.wasSeen() || isEither {
		position = f.positionIn(next.shape.Example)
	}

	found := linkRule(position)
	if found.rule == nil {
		return f.byUndeclared(next)
	}
	found.rule.Next = next.at.String()
	if more := f.signs.more(); more != nil && more.isCertain {
		found.rule.More = more.at.String()
	}
	return found
}

var previousNames = setOf(`prev previous prevpage previouspage`)

// nextTextBesideNumbers returns a "next" that is a text, in an envelope that has a "previous" too, or nil. If
// every position is a number, it can only be a URL.
func (f pageFinder) nextTextBesideNumbers() *sign {
	next := f.signs.nextValue()
	position := cmp.Or(f.arguments.page(), f.arguments.offset())
	if next == nil || position == nil || f.arguments.cursor() != nil || f.signs.named(previousNames) == nil {
		return nil
	}
	isPlainText := next.shape.is(Text) && next.shape.Example == "" && !next.has(cursorWords)
	if !isPlainText || !position.takesNumber() {
		return nil
	}
	return next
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
	query := queryOf(address)
	present := slices.DeleteFunc(slices.Clone(f.arguments), func(a *argument) bool {
		return !query.Has(a.Param.Name)
	})
	return present.likeliestPosition()
}

var (
	// pageParameterSigns name the number of a reply whose paginator reads the parameter page.
	pageParameterSigns = setOf(`currentpage page`)
	plainName          = lazy.Regexp(`^[A-Za-z_]{1,32}$`)
)

// byUndeclared is for frameworks whose paginator reads its parameter by itself, so that their specs lack it.
func (f pageFinder) byUndeclared(next *sign) paging {
	wireName := f.undeclaredIn(next)
	isTaken := slices.ContainsFunc(f.arguments, func(a *argument) bool {
		return a.Name == wireName || a.Param.Name == wireName
	})
	// A write that takes no position is no search, and the model must not be told to repeat it.
	if wireName == "" || isTaken || f.isWrite || f.arguments.takesPosition() {
		return paging{}
	}
	if !plainName().MatchString(wireName) {
		const format = "the next link has %.80q, so declare an argument that has this name on the wire"
		return paging{remark: fmt.Sprintf(format, wireName)}
	}

	return paging{
		rule:    &contract.Page{Style: contract.PageLink, Argument: wireName, Next: next.at.String()},
		changes: []Change{newPosition(wireName)},
	}
}

// undeclaredIn returns the name of the position in the next page's URL, as far as anything shows it, or "".
func (f pageFinder) undeclaredIn(next *sign) string {
	for _, wireName := range slices.Sorted(maps.Keys(queryOf(next.shape.Example))) {
		if onlyArgument(wireName).takesPosition() {
			return wireName
		}
	}

	echo := f.signs.named(pageParameterSigns)
	switch {
	case len(queryOf(next.shape.Example)) > 0:
		return ""
	case f.signs.named(setOf("nextcursor")) != nil:
		return "cursor"
	case echo != nil && echo.shape.is(Number):
		return "page"
	default:
		return ""
	}
}

// queryOf returns as much of a URL's query as can be read.
func queryOf(address string) url.Values {
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery)
	return query
}

var (
	nextLink  = lazy.Regexp(`(?i)<([^>]*)>[^<]*\brel="?next\b`)
	otherLink = lazy.Regexp(`(?i)\brel="?(prev|previous|first|last)\b`)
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
	if match := nextLink().FindStringSubmatch(seen); match != nil {
		return linkRule(f.positionIn(match[1]))
	}
	if seen != "" && !otherLink().MatchString(seen) {
		return paging{}
	}

	// Nothing shows which of two kinds of position the link has, and counting works whichever it is.
	counted := cmp.Or(f.arguments.page(), f.arguments.offset())
	cursor := cmp.Or(f.arguments.cursor(), f.arguments.otherPosition())
	switch {
	case cursor != nil && !f.arguments.counts():
		return linkRule(cursor)
	case cursor == nil && !f.arguments.countsTwoWays():
		return linkRule(counted)
	default:
		return paging{}
	}
}

var saysLinkHeader = lazy.Regexp("(?i)\\blink[`*'\"]* (http |response )?header")

// byDescribedLink finds a cursor whose Link header the spec speaks of, and does not declare.
func (f pageFinder) byDescribedLink() paging {
	argumentSaysSo := slices.ContainsFunc(f.arguments, func(a *argument) bool {
		return saysLinkHeader().MatchString(a.Description)
	})
	isDescribed := argumentSaysSo || saysLinkHeader().MatchString(f.description)
	if !isDescribed || f.arguments.counts() {
		return paging{}
	}
	return linkRule(cmp.Or(f.arguments.cursor(), f.arguments.otherPosition()))
}
