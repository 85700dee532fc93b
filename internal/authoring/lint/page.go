package lint

import (
	"net/http"
	"slices"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// checkPage checks result.page. at is the place of the result.
func (r *Report) checkPage(c *contract.Compiled, at jsontree.Pointer) {
	r.checkPageFields(c, at.Child("page"))

	switch {
	case c.Operation.Result.Lookup:
		r.fault(at.Child("page"), "a lookup has no pages")
	case c.Operation.Result.Slices():
		r.checkSlice(c, at.Child("page"))
		r.checkRulesBesideSlice(c, at)
	default:
		r.checkPageStyle(c, at.Child("page"))
	}
}

// checkPageFields checks each field of result.page by itself.
func (r *Report) checkPageFields(c *contract.Compiled, at jsontree.Pointer) {
	page := c.Operation.Result.Page

	r.checkDeclared(c, page.Argument, at.Child("argument"))
	if page.LimitArgument != "" {
		r.checkDeclared(c, page.LimitArgument, at.Child("limit_argument"))
	}

	r.checkPointer(page.Next, at.Child("next"))
	r.checkPointer(page.Total, at.Child("total"))
	r.checkPointer(page.Pages, at.Child("pages"))
	r.checkPointer(page.More, at.Child("more"))
	if page.Last != nil {
		r.checkPointer(*page.Last, at.Child("last"))
	}
	if page.NextHeader != "" {
		r.checkShownHeader(c, page.NextHeader, at.Child("next_header"))
	}
}

// checkPageStyle notes the first reason why the gateway could not find the upstream's next page.
func (r *Report) checkPageStyle(c *contract.Compiled, at jsontree.Pointer) {
	result := &c.Operation.Result
	page := result.Page
	param, _ := c.Param(page.Argument)

	statesNext := page.Next != "" || page.NextHeader != ""
	hasLast := page.Last != nil
	countsPages := page.Style == contract.PageNumber && !statesNext

	switch {
	case result.Records == nil:
		r.fault(at, `needs result.records, to say what is paged ("" is the root)`)
	case param.In == contract.InNone:
		r.fault(at.Child("argument"), "%q is never sent to the upstream: "+
			"send it, or write style: slice to have the gateway page the reply", page.Argument)
	case page.Next != "" && page.NextHeader != "":
		r.fault(at.Child("next_header"), "the next value is in the body or in a header: drop next or next_header")
	case page.Style == contract.PageCursor && statesNext == hasLast:
		r.fault(at, "the cursor style needs exactly one of next, next_header and last")
	case hasLast && page.Style != contract.PageCursor:
		r.fault(at.Child("last"), "works only with the cursor style")
	case page.Pages != "" && !countsPages:
		r.fault(at.Child("pages"), "works only with the page style, where the gateway counts the pages itself")
	case page.Style == contract.PageLink && param.In != contract.InQuery:
		r.fault(at, "the link style takes the next value from a URL's query, so %q must be in: query", page.Argument)
	}
}

// checkSlice checks the operation and the argument of a page that the gateway cuts itself.
func (r *Report) checkSlice(c *contract.Compiled, at jsontree.Pointer) {
	argument := c.Operation.Result.Page.Argument
	param, _ := c.Param(argument)
	types := c.Keyword(argument, "type").Strings()
	isInteger := slices.Equal(slices.DeleteFunc(types, isNullType), []string{"integer"})

	switch {
	case c.Effect() != contract.ReadOnly:
		r.fault(at, "each slice repeats the request, so only a read can have them: "+
			"drop page, or write effect: read_only if this changes nothing")
	case c.Operation.Method == http.MethodHead:
		r.fault(at, "the reply to a HEAD has no body to slice: drop page")
	case param.In != contract.InNone:
		r.fault(at.Child("argument"), "only the gateway reads a slice's offset: "+
			"write params: {%s: {in: none}}", argument)
	case !isInteger:
		r.fault(at.Child("argument"), "a slice's offset is a whole number: "+
			"give %q the schema {type: integer, minimum: 0}", argument)
	}
}

func isNullType(name string) bool {
	return name == "null"
}

// checkRulesBesideSlice refuses the rules that a slice would ignore. at is the place of the result.
func (r *Report) checkRulesBesideSlice(c *contract.Compiled, at jsontree.Pointer) {
	result := &c.Operation.Result
	page := result.Page

	const isForUpstream = "is for an upstream that pages: drop it, as max_records and max_bytes say where a slice ends"
	r.refuseUses(at.Child("page"), isForUpstream, []ruleUse{
		{name: "limit_argument", isSet: page.LimitArgument != ""},
		{name: "next", isSet: page.Next != ""},
		{name: "next_header", isSet: page.NextHeader != ""},
		{name: "total", isSet: page.Total != ""},
		{name: "pages", isSet: page.Pages != ""},
		{name: "more", isSet: page.More != ""},
		{name: "last", isSet: page.Last != nil},
	})
	if result.Records != nil {
		return
	}

	const isForLists = `does not apply to slices of a text: drop it, or add records to slice a list ("" is the root)`
	r.refuseUses(at, isForLists, []ruleUse{
		{name: "fields", isSet: result.Fields != nil},
		{name: "schema", isSet: result.Schema != nil},
		{name: "fresh", isSet: result.Fresh != nil},
		{name: "fails_if", isSet: result.FailsByBody()},
		{name: "max_text", isSet: result.MaxText > 0},
	})
	if c.MaxBytes() < utf8.UTFMax {
		r.fault(at.Child("max_bytes"), "must be at least %d, so that a slice can hold any character", utf8.UTFMax)
	}
}
