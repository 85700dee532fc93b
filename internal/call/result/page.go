package result

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// A position is a value of the argument that chooses a page: an offset, a page number or a cursor.
// The model follows the positions that it is given and trusts that it has then seen every record.
// So a reply is refused if following it would loop, skip or repeat records, or end too soon.

// Beyond these bounds, multiplying a page number by a page's size could overflow.
const (
	maxCountablePage  = 1 << 40
	maxCountableLimit = 1 << 20
)

// pageReply holds the parts of a reply that can tell of its place among the pages.
type pageReply struct {
	header http.Header
	// body is nil if the reply has none.
	body    jsontext.Value
	records recordSummary
	// secrets holds the request's credential.
	secrets []string
}

// count is a number of records that may not be known. The zero value is unknown.
type count struct {
	value int64
	known bool
}

func knownCount(value int64) count {
	return count{value: value, known: true}
}

// page is all that a call and its reply say about one page.
type page struct {
	contract *contract.Compiled
	rule     *contract.Page
	reply    pageReply

	// sent is the position that the call asked for. It is nil if the call named none.
	sent *jsontree.Value
	// number is that position as a number, or the first one if none was sent. It is set only for
	// the numbered styles.
	number int64

	// limit is the most records that the call asked for.
	limit count
	// total counts the records of all pages.
	total count
	// seen counts the records of this page and all before it. For PageNumber it is the most that there can
	// have been.
	seen count

	// saysMore and saysEnd hold what the reply has at the rule's More. Without More both are false.
	saysMore bool
	saysEnd  bool
}

// nextPage returns the arguments to change in order to get the next page, or null at the end.
func nextPage(c *contract.Compiled, args *jsontree.Value, reply pageReply) (*jsontree.Value, *toolerr.Error) {
	p := page{contract: c, rule: c.Operation.Result.Page, reply: reply}
	if err := p.readArguments(args); err != nil {
		return nil, err
	}
	if err := p.readBody(); err != nil {
		return nil, err
	}
	if err := p.locate(); err != nil {
		return nil, err
	}

	next, err := p.nextPosition()
	if err != nil {
		return nil, err
	}
	if next == nil {
		if err := p.checkIsLast(); err != nil {
			return nil, err
		}
		return jsontree.NewNull(), nil
	}

	if reply.records.absent {
		return nil, toolerr.Violation("the reply names a next page, but has no array of records at %q",
			*c.Operation.Result.Records)
	}
	if p.echoesCredential(next.Text) {
		return nil, toolerr.Violation("the next %s holds the gateway's credential", p.rule.Argument)
	}
	if p.sent != nil && next.Text == p.sent.Text {
		return nil, toolerr.Violation("the pages loop: the next %s is the one that was sent", p.rule.Argument)
	}
	return jsontree.NewObject().Add(p.rule.Argument, next), nil
}

// readArguments sets sent and limit, and refuses a page that is over that limit.
func (p *page) readArguments(args *jsontree.Value) *toolerr.Error {
	sent := args.Get(p.rule.Argument)
	if !sent.IsNull() {
		p.sent = sent
	}

	if p.rule.LimitArgument == "" {
		return nil
	}
	limit, ok := wholeNumber(args.Get(p.rule.LimitArgument))
	if !ok {
		return nil
	}
	if p.reply.records.count > limit {
		return toolerr.Violation("there are more records than %s asked for", p.rule.LimitArgument)
	}
	p.limit = knownCount(limit)
	return nil
}

// readBody sets total, saysMore and saysEnd. A place that the rule names must be in the body, unless there
// are no records: many services leave out 0 and false.
func (p *page) readBody() *toolerr.Error {
	if found, ok := p.findStated(p.rule.Total); ok {
		total, ok := wholeNumber(found)
		if !ok {
			return toolerr.Violation("there is no whole number at %q", p.rule.Total)
		}
		p.total = knownCount(total)
	}

	if more, ok := p.findStated(p.rule.More); ok {
		// A service that leaves out false leaves out the cursor too, and the two agree on the end.
		hasCursor := p.rule.Style == contract.PageCursor && p.rule.Next != ""
		if more == nil && hasCursor && findScalar(p.reply.body, p.rule.Next) == nil {
			return nil
		}
		if !more.Is(jsontree.Bool) {
			return toolerr.Violation("there is no boolean at %q", p.rule.More)
		}
		p.saysMore = more.IsTrue()
		p.saysEnd = !more.IsTrue()
	}
	return nil
}

// findStated returns what is at one of the rule's places. It reports false if nothing need be there.
func (p *page) findStated(pointer string) (*jsontree.Value, bool) {
	if pointer == "" {
		return nil, false
	}
	found := findScalar(p.reply.body, pointer)
	isLeftOut := found.IsNull() && p.reply.records.count == 0
	return found, !isLeftOut
}

// locate sets number and seen, as far as the position that was sent tells them.
func (p *page) locate() *toolerr.Error {
	if !p.isNumbered() {
		// A cursor does not say how many records came before it, so only the first page is placed.
		if p.sent == nil {
			p.seen = knownCount(p.reply.records.count)
		}
		return nil
	}

	first := p.firstNumber()
	p.number = first
	if p.sent != nil {
		number, ok := wholeNumber(p.sent)
		if !ok {
			return toolerr.Invalid("the page's position is not a whole number",
				"/%s: must be a whole number, 0 or more.", p.rule.Argument)
		}
		p.number = number
	}

	before := p.recordsBefore(first)
	if before.known {
		p.seen = knownCount(before.value + p.reply.records.count)
	}
	return nil
}

// isNumbered reports whether positions are numbers, each of which follows from the one before.
func (p *page) isNumbered() bool {
	return p.rule.Style == contract.PageOffset || p.rule.Style == contract.PageNumber
}

// firstNumber returns the position of the first page, for the numbered styles.
func (p *page) firstNumber() int64 {
	if p.rule.Style == contract.PageOffset || p.argumentHasZero("minimum") || p.argumentHasZero("default") {
		return 0
	}
	return 1
}

// argumentHasZero reports whether a keyword in the schema of the position's argument is 0.
func (p *page) argumentHasZero(keyword string) bool {
	value, ok := p.contract.Keyword(p.rule.Argument, keyword).Int()
	return ok && value == 0
}

// recordsBefore counts the records of the earlier pages, for the numbered styles.
func (p *page) recordsBefore(first int64) count {
	if p.rule.Style == contract.PageOffset {
		return knownCount(p.number)
	}

	earlierPages := p.number - first
	if earlierPages <= 0 {
		return knownCount(0)
	}

	// The earlier pages are taken to have been full.
	countable := p.limit.known && p.limit.value < maxCountableLimit && p.number < maxCountablePage
	if !countable {
		return count{}
	}
	return knownCount(earlierPages * p.limit.value)
}

// reachesTotal reports whether all records are known to have been seen by the end of this page.
func (p *page) reachesTotal() bool {
	if !p.total.known || !p.seen.known || p.seen.value < p.total.value {
		return false
	}
	if p.rule.Style != contract.PageNumber {
		return true
	}

	// An upstream may give smaller pages than it was asked for, but none before this one was smaller than it.
	pages := max(p.number-p.firstNumber(), 0) + 1
	if pages*p.reply.records.count >= p.total.value {
		return true
	}
	return p.seen.value == p.total.value && !p.mayBeCapped()
}

// mayBeCapped reports whether the call asked for larger pages than the upstream is known to give.
func (p *page) mayBeCapped() bool {
	if p.contract.Keyword(p.rule.LimitArgument, "maximum") != nil {
		return false
	}
	usual, ok := wholeNumber(p.contract.Keyword(p.rule.LimitArgument, "default"))
	return ok && p.limit.value > usual
}

// checkIsLast refuses a page that has no next position although records remain.
func (p *page) checkIsLast() *toolerr.Error {
	if p.saysMore {
		return toolerr.Violation("the reply says that there is more, but not where")
	}
	if p.total.known && p.seen.known && p.seen.value < p.total.value {
		return toolerr.Violation("the pages end before the total is reached")
	}
	return nil
}
