package result

import (
	"net/url"
	"slices"
	"strconv"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

const (
	// maxPositionBytes bounds the next position, which reaches the model whatever result.fields lists.
	maxPositionBytes = 4096
	// maxWholeNumber leaves room to add a page's records to a number without overflow.
	maxWholeNumber = 1<<62 - 1
)

// nextPosition returns the position of the next page, or nil if there is none.
func (p *page) nextPosition() (*jsontree.Value, *toolerr.Error) {
	switch {
	case p.saysEnd:
		return nil, nil
	case p.isNumbered() && p.rule.Next == "":
		return p.countedPosition()
	case p.isNumbered():
		return p.statedNumber()
	case p.rule.Style == contract.PageLink:
		return p.linkedPosition()
	case p.rule.Last != nil:
		return p.asArgument(findScalar(p.reply.records.last, *p.rule.Last))
	default:
		return p.asArgument(findScalar(p.reply.body, p.rule.Next))
	}
}

// followingNumber returns the only next position that neither skips nor repeats a record.
func (p *page) followingNumber() int64 {
	if p.rule.Style == contract.PageOffset {
		return p.number + p.reply.records.count
	}
	return p.number + 1
}

// countedPosition works out the next number for an upstream that does not state it.
func (p *page) countedPosition() (*jsontree.Value, *toolerr.Error) {
	if p.reply.records.count == 0 {
		return nil, nil
	}
	// A reply that says there is more is believed over its own total.
	if p.reachesTotal() && !p.saysMore {
		return nil, nil
	}
	return p.asArgument(jsontree.NewInt(p.followingNumber()))
}

// statedNumber returns the next number as the reply states it, if that is the right one.
func (p *page) statedNumber() (*jsontree.Value, *toolerr.Error) {
	next, err := p.asArgument(findScalar(p.reply.body, p.rule.Next))
	if err != nil || next == nil {
		return nil, err
	}

	stated, ok := wholeNumber(next)
	follows := ok && stated == p.followingNumber()
	standsStill := p.rule.Style == contract.PageOffset && p.reply.records.count == 0
	if !follows || standsStill {
		return nil, toolerr.Violation("the next %s would skip or repeat records", p.rule.Argument)
	}
	return next, nil
}

// linkedPosition takes the next position from the query of the Link header's rel="next" URL.
func (p *page) linkedPosition() (*jsontree.Value, *toolerr.Error) {
	link, found := findNextLink(p.reply.header)
	if !found {
		return nil, nil
	}

	param, _ := p.contract.Param(p.rule.Argument)
	position := queryValue(link, param.Name)
	if position == "" {
		return nil, toolerr.Violation("the next link has no %s", param.Name)
	}
	return p.asArgument(jsontree.NewString(position))
}

// queryValue returns a parameter of a URL's query. It is "" if that is missing or the URL malformed.
func queryValue(rawURL, name string) string {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return parsed.Query().Get(name)
}

// asArgument checks a next position, and gives it the type that its argument takes, so that the
// model can send it back as it is. One that is absent, null or "" marks the end, and gives nil.
func (p *page) asArgument(position *jsontree.Value) (*jsontree.Value, *toolerr.Error) {
	isEmptyString := position.Is(jsontree.String) && position.Text == ""
	if position.IsNull() || isEmptyString {
		return nil, nil
	}

	isStringOrNumber := position.Is(jsontree.String) || position.Is(jsontree.Number)
	if !isStringOrNumber || len(position.Text) > maxPositionBytes {
		return nil, toolerr.Violation("the next %s is not a number or a string of at most %d bytes",
			p.rule.Argument, maxPositionBytes)
	}

	types := p.contract.Keyword(p.rule.Argument, "type").Strings()
	takesNumber := slices.Contains(types, "integer") || slices.Contains(types, "number")
	takesString := slices.Contains(types, "string")

	if takesString && !takesNumber {
		return jsontree.NewString(position.Text), nil
	}
	if takesNumber && !takesString {
		if number, ok := wholeNumber(position); ok {
			return jsontree.NewInt(number), nil
		}
	}
	return position, nil
}

// wholeNumber reads a number that is whole and not negative. Digits in a string count as one.
func wholeNumber(v *jsontree.Value) (int64, bool) {
	number, ok := v.Int()
	if v.Is(jsontree.String) {
		parsed, err := strconv.ParseInt(v.Text, 10, 64)
		number = parsed
		ok = err == nil
	}

	if !ok || number < 0 || number > maxWholeNumber {
		return 0, false
	}
	return number, true
}
