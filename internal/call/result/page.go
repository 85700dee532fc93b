package result

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// maxPositionBytes bounds the one value that passes the field allowlist unlisted.
const maxPositionBytes = 4096

// pager holds what one reply says about its place among the pages. Nil means not known.
type pager struct {
	*contract.Page
	contract *contract.Compiled
	header   http.Header
	body     jsontext.Value
	records  records
	sent     *jsontree.Value
	limit    *int64
	total    *int64
	more     *bool
	// seen counts the records up to the end of this page.
	seen *int64
}

// nextPage returns the arguments that give the next page, or null at the end.
func nextPage(c *contract.Compiled, args *jsontree.Value, header http.Header, body jsontext.Value, found records) (*jsontree.Value, *toolerr.Error) {
	p := &pager{Page: c.Operation.Result.Page, contract: c, header: header, body: body, records: found}
	if err := p.read(args); err != nil {
		return nil, err
	}
	next, err := p.next()
	switch {
	case err != nil:
		return nil, err
	case next != nil && p.sent != nil && next.Text == p.sent.Text:
		return nil, toolerr.Violation("the pages loop: the next %s is the one that was sent", p.Argument)
	case next != nil:
		return jsontree.NewObject().Add(p.Argument, next), nil
	case p.more != nil && *p.more:
		return nil, toolerr.Violation("the reply says that there is more, but not where")
	case p.total != nil && p.seen != nil && *p.seen < *p.total:
		return nil, toolerr.Violation("the pages end before the total is reached")
	}
	return jsontree.NewNull(), nil
}

func (p *pager) read(args *jsontree.Value) *toolerr.Error {
	if sent := args.Get(p.Argument); !sent.IsNull() {
		p.sent = sent
	}
	if limit, ok := whole(args.Get(p.LimitArgument)); ok && p.LimitArgument != "" {
		if p.limit = &limit; p.records.count > limit {
			return toolerr.Violation("there are more records than %s asked for", p.LimitArgument)
		}
	}
	if p.Total != "" {
		total, ok := whole(scalar(p.body, p.Total))
		if p.total = &total; !ok {
			return toolerr.Violation("there is no whole number at %q", p.Total)
		}
	}
	if p.More != "" {
		more := scalar(p.body, p.More)
		if p.more = new(more.IsTrue()); !more.Is(jsontree.Bool) {
			return toolerr.Violation("there is no boolean at %q", p.More)
		}
	}
	return nil
}

// next returns the argument's next value, or nil at the end.
func (p *pager) next() (*jsontree.Value, *toolerr.Error) {
	if p.Style == contract.PageOffset || p.Style == contract.PageNumber {
		return p.nextNumber()
	}
	if p.sent == nil {
		p.seen = &p.records.count
	}
	switch {
	case p.more != nil && !*p.more:
		return nil, nil
	case p.Style == contract.PageLink:
		return p.nextLink()
	case p.Last != nil:
		return p.position(scalar(p.records.last, *p.Last))
	default:
		return p.position(scalar(p.body, p.Next))
	}
}

func (p *pager) nextNumber() (*jsontree.Value, *toolerr.Error) {
	want, err := p.count()
	if err != nil || p.more != nil && !*p.more {
		return nil, err
	}
	if p.Next == "" {
		if p.records.count == 0 || p.more == nil && p.total != nil && p.seen != nil && *p.seen >= *p.total {
			return nil, nil
		}
		return p.position(jsontree.NewInt(want))
	}
	next, err := p.position(scalar(p.body, p.Next))
	if next == nil {
		return nil, err
	}
	if got, ok := whole(next); !ok || got != want || p.Style == contract.PageOffset && p.records.count == 0 {
		return nil, toolerr.Violation("the next %s would skip or repeat records", p.Argument)
	}
	return next, nil
}

// count works out p.seen where it can, and returns the only next value that loses no record.
func (p *pager) count() (int64, *toolerr.Error) {
	var first int64
	if p.Style == contract.PageNumber && !p.argumentSays("minimum", 0) && !p.argumentSays("default", 0) {
		first = 1
	}
	sent, ok := whole(p.sent)
	if p.sent == nil {
		sent = first
	} else if !ok {
		return 0, toolerr.Invalid("the page's position is not a whole number", "/%s: must be a whole number, 0 or more.", p.Argument)
	}
	switch {
	case p.Style == contract.PageOffset:
		p.seen = new(sent + p.records.count)
		return *p.seen, nil
	case sent <= first:
		p.seen = &p.records.count
	case p.limit != nil && *p.limit < 1<<20 && sent < 1<<40: // so that the product cannot overflow
		p.seen = new((sent-first)**p.limit + p.records.count)
	}
	return sent + 1, nil
}

func (p *pager) argumentSays(keyword string, want int64) bool {
	got, ok := p.contract.Keyword(p.Argument, keyword).Int()
	return ok && got == want
}

// position checks a next value from the reply, and gives it the type that the argument takes.
func (p *pager) position(v *jsontree.Value) (*jsontree.Value, *toolerr.Error) {
	if v.IsNull() || v.Is(jsontree.String) && v.Text == "" {
		return nil, nil
	}
	if !v.Is(jsontree.String) && !v.Is(jsontree.Number) || len(v.Text) > maxPositionBytes {
		return nil, toolerr.Violation("the next %s is not a number or a string of at most %d bytes", p.Argument, maxPositionBytes)
	}
	types := p.contract.Keyword(p.Argument, "type").Strings()
	numeric, text := slices.Contains(types, "integer") || slices.Contains(types, "number"), slices.Contains(types, "string")
	if n, ok := whole(v); ok && numeric && !text {
		return jsontree.NewInt(n), nil
	} else if text && !numeric {
		return jsontree.NewString(v.Text), nil
	}
	return v, nil
}

var (
	linkValue = regexp.MustCompile(`<([^>]*)>((?:[^<"]|"[^"]*")*)`)
	linkRel   = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
)

// nextLink takes the argument's value from the Link header's rel="next" URL.
func (p *pager) nextLink() (*jsontree.Value, *toolerr.Error) {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(p.header.Values("Link"), ","), -1) {
		rel := linkRel.FindStringSubmatch(link[2])
		if rel == nil || !slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), "next") {
			continue
		}
		param, _ := p.contract.Param(p.Argument)
		target, err := url.Parse(link[1])
		if err != nil || target.Query().Get(param.Name) == "" {
			return nil, toolerr.Violation("the next link has no %s", param.Name)
		}
		return p.position(jsontree.NewString(target.Query().Get(param.Name)))
	}
	return nil, nil
}

// whole reads a count, given as a number or as digits in a string.
func whole(v *jsontree.Value) (int64, bool) {
	n, ok := v.Int()
	if v.Is(jsontree.String) {
		var err error
		n, err = strconv.ParseInt(v.Text, 10, 64)
		ok = err == nil
	}
	return n, ok && n >= 0 && n < 1<<62
}
