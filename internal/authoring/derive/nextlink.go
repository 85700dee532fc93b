package derive

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/contract"
)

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
