package derive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// byCounting finds a list whose next position follows from this one: a page's number or an offset.
func (f pageFinder) byCounting() paging {
	page := f.arguments.page()
	offset := f.arguments.offset()
	cursor := f.arguments.cursor()
	switch {
	case !f.arguments.counts() && cursor != nil && !cursor.IsDeprecated:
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
	if !isKnown && first == 1 && position.has(setOf("index idx")) {
		return paging{remark: "nothing shows whether " + position.Name + " counts from 0 or from 1"}
	}

	rule := &contract.Page{Style: contract.PageNumber, Argument: position.Name}
	found := paging{rule: rule, changes: startAt(position, first, 1)}
	if !isKnown {
		const format = "pages are taken to count from %d; if they count from %d, give %s that minimum and default"
		found.remark = fmt.Sprintf(format, first, 1-first, position.Name)
	}

	// A page past the end is an error in some frameworks, and the last one again in others. So a sign of the
	// end is worth having even if the spec does not promise it.
	next := f.nullableNext()
	more := f.signs.more()
	pages := f.signs.pageCount(first)

	// The gateway compares a page's number with a figure only if it can read that pages start at 0. And if that
	// is a wrong guess, the figure would end the list a page early.
	startsAtZero := isKnown && position.takesNumber()
	canCompare := first == 1 || startsAtZero

	switch {
	case next != nil:
		rule.Next = next.at.String()
	case more != nil && !more.isOptional:
		rule.More = more.at.String()
	case !canCompare:
	case pages != nil:
		rule.Pages = pages.at.String()
	case f.arguments.sizeFor(rule).isBounded():
		rule.Total = f.exactTotal()
	}
	return found
}

// isBounded reports whether the spec shows how large a page the upstream really gives. Otherwise it may give
// smaller ones than it is asked for, and then no total can tell the last. It is false for nil.
func (a *argument) isBounded() bool {
	return a != nil && cmp.Or(a.keyword("maximum"), a.keyword("default")) != nil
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
	next := f.nullableNext()
	more := f.signs.more()
	switch {
	case next != nil:
		found.rule.Next = next.at.String()
	case more != nil && more.isCertain:
		found.rule.More = more.at.String()
	case first == 0 && !isInDoubt:
		found.rule.Total = f.exactTotal()
	}
	return found
}

// nullableNext returns the next position's number, or nil. One that cannot be null ends with 0 or -1.
func (f pageFinder) nullableNext() *sign {
	next := f.signs.nextValue()
	if next == nil || !next.shape.is(Number) || !next.shape.may(Null) {
		return nil
	}
	return next
}

var totalSwitches = setOf(`total count totals`)

// exactTotal returns the place of a total that every reply has, and that can be relied on, or "".
func (f pageFinder) exactTotal() string {
	isOnRequest := slices.ContainsFunc(f.arguments, func(a *argument) bool {
		return a.has(totalSwitches) && a.takes("boolean")
	})

	// An upstream that says whether there is more may keep no exact total.
	total := f.signs.total()
	if total == nil || !total.isCertain || isOnRequest || f.signs.more() != nil {
		return ""
	}
	return total.at.String()
}

var (
	// springNames are those of the envelope in which pages count from 0.
	springNames = setOf(`totalelements numberofelements`)
	// pageNumberEchoes are those under which a reply gives its own number.
	pageNumberEchoes = setOf(`page currentpage pagenumber pageindex`)
)

// firstPage returns the number of the first page, and whether that is more than a guess.
func (f pageFinder) firstPage(position *argument) (int, bool) {
	if first, ok := position.firstNumber(); ok {
		return first, true
	}
	pageable := f.signs.first(func(s *sign) bool {
		return s.is(springNames) || s.parent.joined == "pageable"
	})
	if pageable != nil {
		return 0, true
	}

	// An example of the first page shows its number.
	if echo := f.signs.named(pageNumberEchoes); echo != nil {
		number, err := strconv.Atoi(echo.shape.Example)
		if err == nil && isStart(number) {
			return number, true
		}
	}

	// This may only mean that the number has no sign. But to start too early repeats a page, and loses none.
	if minimum, ok := position.number("minimum"); ok && minimum == 0 {
		return 0, false
	}
	return 1, false
}

// saysStart returns a pattern for the ways to say that counting starts at a digit, which is also given as a word.
func saysStart(digit, word string) func() *regexp.Regexp {
	number := `(` + digit + `|` + word + `)`
	return lazy.Regexp(`(?i)\b` + number + `[- ]?(based|indexed|relative)|` +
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
	case saysFromZero().MatchString(a.Description):
		return 0, true
	case saysFromOne().MatchString(a.Description):
		return 1, true
	case hasDefault && isStart(byDefault):
		return byDefault, true
	case minimum == 1, isExclusive && above == 0:
		return 1, true
	default:
		return 0, false
	}
}

func isStart(number int) bool {
	return number == 0 || number == 1
}
