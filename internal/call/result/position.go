package result

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/redact"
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
	case p.isNumbered() && p.rule.Next == "" && p.rule.NextHeader == "":
		return p.countedPosition()
	case p.isNumbered():
		return p.statedNumber()
	case p.rule.Style == contract.PageLink:
		return p.linkedPosition()
	case p.rule.Last != nil:
		return p.lastPosition()
	default:
		return p.statedPosition()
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
	if p.isLastCounted() {
		return nil, nil
	}
	return p.asArgument(jsontree.NewInt(p.followingNumber()))
}

// isLastCounted reports whether no page follows this one. A reply that says there is more is believed over
// its own figures.
func (p *page) isLastCounted() bool {
	if p.rule.Pages != "" && !p.reply.records.absent {
		// Some upstreams put 0 or -1 for a number of pages that they have not worked out.
		pages, ok := wholeNumber(findScalar(p.reply.body, p.rule.Pages))
		if ok && pages > 0 {
			return p.number-p.firstNumber()+1 >= pages && !p.saysMore
		}
	}
	if p.reply.records.count == 0 {
		return true
	}
	return p.reachesTotal() && !p.saysMore
}

// statedNumber returns the next number as the reply states it, if that is the right one.
func (p *page) statedNumber() (*jsontree.Value, *toolerr.Error) {
	next, err := p.statedPosition()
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

// statedPosition returns the position at the rule's Next or NextHeader, or nil at the end.
func (p *page) statedPosition() (*jsontree.Value, *toolerr.Error) {
	if p.rule.NextHeader == "" {
		return p.asArgument(findScalar(p.reply.body, p.rule.Next))
	}

	values, err := p.nextHeader()
	if err != nil {
		return nil, err
	}
	position, err := p.onlyValue(values)
	if err != nil {
		return nil, err
	}
	return p.asArgument(jsontree.NewString(position))
}

// nextHeader returns the values of the rule's NextHeader.
func (p *page) nextHeader() ([]string, *toolerr.Error) {
	if !p.contract.MayShowHeader(p.rule.NextHeader) {
		return nil, toolerr.Violation("next_header names a cookie or a credential")
	}
	return p.reply.header.Values(p.rule.NextHeader), nil
}

// echoesCredential reports whether a position has a whole secret in it. It cannot be hidden there, as the
// position would no longer work.
func (p *page) echoesCredential(position string) bool {
	const minSecretBytes = 6 // A shorter one is in many cursors by chance.

	// A long secret in the body has been replaced already.
	if len(p.reply.secrets) > 0 && strings.Contains(position, redact.Placeholder) {
		return true
	}

	// A short one counts only where the contract could not have shown it as a field.
	isFromURL := p.rule.Style == contract.PageLink && p.rule.Next != ""
	if p.rule.NextHeader == "" && !isFromURL {
		return false
	}
	return slices.ContainsFunc(p.reply.secrets, func(secret string) bool {
		return len(secret) >= minSecretBytes && strings.Contains(position, secret)
	})
}

// onlyValue returns what a header or a query parameter says, or "". It may repeat, but not differ.
func (p *page) onlyValue(values []string) (string, *toolerr.Error) {
	if len(values) == 0 {
		return "", nil
	}
	for _, value := range values {
		if value != values[0] {
			return "", toolerr.Violation("the reply names more than one next %s", p.rule.Argument)
		}
	}
	return values[0], nil
}

// lastPosition takes the next position from the last record. Only an empty page has none.
func (p *page) lastPosition() (*jsontree.Value, *toolerr.Error) {
	if p.reply.records.count == 0 {
		return nil, nil
	}

	next, err := p.asArgument(findScalar(p.reply.records.last, *p.rule.Last))
	if err == nil && next == nil {
		return nil, toolerr.Violation("the last record has no next %s at %q", p.rule.Argument, *p.rule.Last)
	}
	return next, err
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
	if !utf8.ValidString(position.Text) {
		return nil, toolerr.Violation("the next %s is not UTF-8, so the model could not send it back", p.rule.Argument)
	}

	types := p.contract.Types(p.rule.Argument)
	takesNumber := slices.Contains(types, "integer") || slices.Contains(types, "number")
	takesString := slices.Contains(types, "string")

	if takesString && !takesNumber {
		return jsontree.NewString(position.Text), nil
	}
	if takesNumber && !takesString {
		if number, ok := wholeNumber(position); ok {
			return jsontree.NewInt(number), nil
		}
		// A URL or a header has only text, even for a cursor such as -1 or 1700000000.25.
		number, err := jsontree.Parse([]byte(position.Text))
		if err == nil && number.Is(jsontree.Number) {
			return number, nil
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
