package derive

import (
	"cmp"
	"regexp"
	"strconv"

	"toolgate/internal/contract"
)

// byCounting finds a list whose next position follows from this one: a page's number or an offset.
func (f pageFinder) byCounting() paging {
	page := f.arguments.page()
	offset := f.arguments.offset()
	counted := cmp.Or(offset, page)
	cursor := f.arguments.cursor()
	switch {
	case counted != nil && counted.IsDeprecated && cursor != nil && !cursor.IsDeprecated:
		return paging{}
	case page != nil && offset != nil && !page.IsDeprecated && page.keyword("default") != nil:
		return f.byPageNumber(page)
	case offset != nil:
		return f.byOffset(offset)
	case page != nil:
		return f.byPageNumber(page)
	default:
		return paging{}
	}
}

func (f pageFinder) byPageNumber(position *argument) paging {
	first, isKnown := f.firstPage(position)
	if !isKnown && position.has(setOf("index idx")) {
		return paging{remark: "nothing shows whether " + position.Name + " counts from 0 or from 1"}
	}

	found := paging{
		rule:    &contract.Page{Style: contract.PageNumber, Argument: position.Name},
		changes: startAt(position, first, 1),
	}
	if !isKnown {
		found.remark = "pages are taken to count from 1; if they count from 0, " +
			"say so in the default of " + position.Name
	}

	// The gateway reads where pages start only from a number, and needs that to compare with any figure.
	canUseFigures := first == 1 || position.takesNumber()
	// A page past the end is an error in some frameworks, and the last one again in others. So any likely sign
	// of the end is worth having.
	f.addEnd(found.rule, canUseFigures, func(s *sign) bool {
		return !s.isOptional
	})

	pages := f.signs.pageCount(first)
	if pages != nil && canUseFigures && found.rule.Next == "" && found.rule.More == "" {
		found.rule.Pages = pages.at.String()
		found.rule.Total = ""
	}
	return found
}

var (
	mayCountFromOne = setOf(`startindex startposition startrow`)
	// scimNames are those of the envelope in which startIndex counts from 1.
	scimNames = setOf(`itemsperpage`)
)

func (f pageFinder) byOffset(position *argument) paging {
	first, isKnown := position.firstNumber()
	isInDoubt := !isKnown && position.is(mayCountFromOne)
	if isInDoubt && f.signs.named(scimNames) != nil {
		first = 1
		isInDoubt = false
	}

	found := paging{
		rule:    &contract.Page{Style: contract.PageOffset, Argument: position.Name},
		changes: startAt(position, first, 0),
	}
	if isInDoubt {
		found.remark = position.Name + " is taken to count from 0; if it counts from 1, one record comes twice " +
			"until you give it that default"
	}

	// An offset past the end gives an empty page, which costs less than a sign that turns out to be missing.
	f.addEnd(found.rule, first == 0 && !isInDoubt, func(s *sign) bool {
		return s.isCertain
	})
	return found
}

var totalSwitches = setOf(`total count totals`)

// addEnd adds to a rule the signs that tell the last page, as far as they can be relied on.
func (f pageFinder) addEnd(rule *contract.Page, canUseTotal bool, isReliable func(*sign) bool) {
	next := f.signs.nextValue()
	if next != nil && next.shape.is(Number) && next.shape.may(Null) {
		rule.Next = next.at.String()
		return
	}

	more := f.signs.more()
	if more != nil {
		// An upstream that has this sign may keep no exact total.
		if isReliable(more) {
			rule.More = more.at.String()
		}
		return
	}

	isOnRequest := f.arguments.first(func(a *argument) bool {
		return a.has(totalSwitches) && a.takes("boolean")
	}) != nil
	total := f.signs.total()
	if total != nil && isReliable(total) && canUseTotal && !isOnRequest {
		rule.Total = total.at.String()
	}
}

var (
	// springNames are those of the envelope in which pages count from 0.
	springNames = setOf(`totalelements numberofelements`)
	pageEcho    = setOf(`page currentpage pagenumber pageindex`)
)

// firstPage returns the number of the first page, and whether anything shows it. If nothing does, that is 1.
func (f pageFinder) firstPage(position *argument) (int, bool) {
	if first, ok := position.firstNumber(); ok {
		return first, true
	}
	if f.signs.named(springNames) != nil {
		return 0, true
	}

	// An example of the first page shows its number.
	if echo := f.signs.named(pageEcho); echo != nil {
		number, err := strconv.Atoi(echo.shape.Example)
		if err == nil && (number == 0 || number == 1) {
			return number, true
		}
	}

	// This may only mean that the number has no sign. But to start too early repeats a page, and loses none.
	if minimum, ok := position.number("minimum"); ok && minimum == 0 {
		return 0, true
	}
	return 1, false
}

// saysStart returns a pattern for the ways to say that counting starts at a digit, which is also given as a word.
func saysStart(digit, word string) *regexp.Regexp {
	number := `(` + digit + `|` + word + `)`
	return regexp.MustCompile(`(?i)\b` + number + `[- ]?(based|indexed|relative)|` +
		`\b(start|begin|count|index|number)\w* (at|from|with) (page |index )?` + number + `\b|` +
		`\bfirst (page|record|item|result) (is |has )?(page |index |number )?` + number + `\b|` +
		`\(` + digit + `\.\.|从\s*` + digit + `\s*开始`)
}

var (
	saysFromZero = saysStart("0", "zero")
	saysFromOne  = saysStart("1", "one")
)

// firstNumber returns 0 or 1 as the argument's first value, if its description or its schema says which.
func (a *argument) firstNumber() (int, bool) {
	byDefault, hasDefault := a.number("default")
	minimum, _ := a.number("minimum")
	above, isExclusive := a.number("exclusiveMinimum")

	switch {
	case saysFromZero.MatchString(a.Description):
		return 0, true
	case saysFromOne.MatchString(a.Description):
		return 1, true
	case hasDefault && (byDefault == 0 || byDefault == 1):
		return byDefault, true
	case minimum == 1 || (isExclusive && above == 0):
		return 1, true
	default:
		return 0, false
	}
}
