package lint

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

func (r *Report) checkResult(c *contract.Compiled, at jsontree.Pointer) {
	res := &c.Operation.Result
	r.place(res.Records, at.Child("records"))
	r.place(res.Error, at.Child("error"))
	if res.Fresh != nil {
		r.place(&res.Fresh.At, at.Child("fresh", "at"))
	}
	if res.MaxRecords > 0 && res.Records == nil {
		r.fault(at.Child("max_records"), `needs records, to say what is counted ("" is the root)`)
	}
	if c.Output != nil {
		r.checkOutput(c, at.Child("schema"))
	}
	if res.Select != "" {
		r.checkSelect(c, at.Child("select"))
	}
	if res.Page != nil {
		r.checkPage(c, at.Child("page"))
	}
}

func (r *Report) checkOutput(c *contract.Compiled, at jsontree.Pointer) {
	if c.Output.Source.Get("type").Str() != "object" {
		r.fault(at, "its root must be type: object")
		return
	}
	if miss, _ := jsontree.Parse([]byte(contract.LookupMiss)); c.Operation.Result.Lookup && c.Output.Validate(miss) != nil {
		r.warn(at, "it refuses %s, so every miss would be a contract_violation: describe the whole result, with the record under item", contract.LookupMiss)
	}
	r.checkOutputClients(c.Output.Source, at)
}

// place checks a pointer to one value.
func (r *Report) place(text *string, at jsontree.Pointer) {
	if text != nil && slices.Contains(r.pointer(*text, at), "*") {
		r.fault(at, "must point to one place: * works only in fields")
	}
}

func (r *Report) checkSelect(c *contract.Compiled, at jsontree.Pointer) {
	name := c.Operation.Result.Select
	if !r.needArgument(c, name, at) {
		return
	}
	if len(c.Selectable) == 0 {
		r.fault(at, "the argument %q must be an array whose items are an enum of strings", name)
	}
	for _, value := range c.Selectable {
		if !slices.ContainsFunc(c.Fields, func(f jsontree.Pointer) bool { return len(f) > 0 && f[len(f)-1] == value }) {
			r.fault(at, "%q can be asked for, but none of result.fields ends in it", value)
		}
	}
}

func (r *Report) checkPage(c *contract.Compiled, at jsontree.Pointer) {
	res := &c.Operation.Result
	page := res.Page
	r.needArgument(c, page.Argument, at.Child("argument"))
	if page.LimitArgument != "" {
		r.needArgument(c, page.LimitArgument, at.Child("limit_argument"))
	}
	r.place(&page.Next, at.Child("next"))
	r.place(&page.Total, at.Child("total"))
	r.place(&page.More, at.Child("more"))
	r.place(page.Last, at.Child("last"))
	switch p, _ := c.Param(page.Argument); {
	case res.Records == nil:
		r.fault(at, `needs result.records, to say what is paged ("" is the root)`)
	case res.Lookup:
		r.fault(at, "a lookup has no pages")
	case p.In == contract.InNone:
		r.fault(at.Child("argument"), "%q is never sent to the upstream", page.Argument)
	case page.Style == contract.PageCursor && (page.Next == "") == (page.Last == nil):
		r.fault(at, "the cursor style needs either next or last")
	case page.Last != nil && (page.Style != contract.PageCursor || page.More == ""):
		r.fault(at.Child("last"), "works only with the cursor style, beside more")
	case page.Style == contract.PageLink && (page.Next != "" || p.In != contract.InQuery):
		r.fault(at, "the link style takes a query argument's next value from the Link header, not from next")
	}
}
