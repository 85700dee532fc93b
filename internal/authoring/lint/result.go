package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// checkResult checks an operation's result, which says what of a reply the model may see.
func (r *Report) checkResult(c *contract.Compiled, at jsontree.Pointer) {
	result := &c.Operation.Result

	if result.Records != nil {
		r.checkPointer(*result.Records, at.Child("records"))
	}
	if result.Error != nil {
		r.checkPointer(*result.Error, at.Child("error"))
	}
	if result.Fresh != nil {
		r.checkPointer(result.Fresh.At, at.Child("fresh", "at"))
	}
	if result.MaxRecords > 0 && result.Records == nil {
		r.fault(at.Child("max_records"), `needs records, to say what is counted ("" is the root)`)
	}

	if c.Output != nil {
		r.checkResultSchema(c, at.Child("schema"))
	}
	if result.Select != "" {
		r.checkSelect(c, at.Child("select"))
	}
	if result.Page != nil {
		r.checkPage(c, at)
	}
	if result.FailsIf != nil {
		r.checkFailsIf(result.FailsIf, at.Child("fails_if"))
	}
	r.checkFields(c, at.Child("fields"))
	r.checkHeaders(c, at.Child("headers"))
}

func (r *Report) checkFields(c *contract.Compiled, at jsontree.Pointer) {
	for i, field := range c.Fields {
		position := slices.Index(field, contract.OnlyScalar)
		if position >= 0 && position < len(field)-1 {
			r.fault(at.Child(strconv.Itoa(i)), "%s must be the last token, as nothing lies within a scalar",
				contract.OnlyScalar)
		}
	}
}

func (r *Report) checkFailsIf(rule *contract.FailsIf, at jsontree.Pointer) {
	hasPlace := rule.At != nil
	hasHeader := rule.Header != ""

	switch {
	case hasPlace == hasHeader:
		r.fault(at, "needs either at or header, as in {at: /ok, equals: false}, {at: /errors} or {header: X-Error}")
	case hasPlace:
		r.checkPointer(*rule.At, at.Child("at"))
	case rule.Equals != nil:
		r.fault(at.Child("equals"), "works only beside at: a header means a failure whatever it says")
	case !httpguts.ValidHeaderFieldName(rule.Header):
		r.fault(at.Child("header"), "%q is not a valid header name", rule.Header)
	}
}

func (r *Report) checkHeaders(c *contract.Compiled, at jsontree.Pointer) {
	isListed := map[string]bool{}
	for i, name := range c.Operation.Result.Headers {
		nameAt := at.Child(strconv.Itoa(i))
		r.checkShownHeader(c, name, nameAt)
		if isListed[strings.ToLower(name)] {
			r.fault(nameAt, "the header %q is listed twice", name)
		}
		isListed[strings.ToLower(name)] = true
	}
}

// checkShownHeader checks the name of a reply's header whose value would reach the model.
func (r *Report) checkShownHeader(c *contract.Compiled, name string, at jsontree.Pointer) {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		r.fault(at, "%q is not a valid header name", name)
	case !c.MayShowHeader(name):
		r.fault(at, "the header %s can hold a cookie or a credential, which the model may never read", name)
	}
}

// checkPointer checks a JSON Pointer that must name one value of a reply.
func (r *Report) checkPointer(text string, at jsontree.Pointer) {
	pointer, err := contract.ParsePointer(text)
	if err != nil {
		r.fault(at, "%v", err)
		return
	}
	for _, token := range pointer {
		if contract.IsFieldToken(token) {
			r.fault(at, "must point to one place: %s works only in fields", token)
		}
	}
}

func (r *Report) checkResultSchema(c *contract.Compiled, at jsontree.Pointer) {
	if c.Output.Source.Get("type").Str() != "object" {
		r.fault(at, "its root must be type: object")
		return
	}

	if c.Operation.Result.Lookup && !acceptsLookupMiss(c) {
		r.warn(at, "it refuses %s, so every miss would be a contract_violation: "+
			"describe the whole result, with the record under item", contract.LookupMiss)
	}
	r.checkOwnMembers(c, at)
	r.checkRoomForCuts(c, at)
	r.checkOutputForClients(c.Output.Source, at)
}

// checkOwnMembers looks at what keeps result.schema from making room for the gateway's own members.
func (r *Report) checkOwnMembers(c *contract.Compiled, at jsontree.Pointer) {
	root := c.Output.Source
	for _, name := range contract.ReservedMembers {
		if root.Get("properties").Get(name) != nil {
			r.warn(at.Child("properties", name), "this name is the gateway's own, so the upstream's member is dropped")
		}
	}

	addsMembers := c.Operation.Result.Page != nil || c.PublishesHeaders()
	if addsMembers && !contract.HasPlainReferences(root) {
		r.warn(at, "clients are told only that the result is an object: "+
			`use no anchor and no inner $id or $schema, and refer to schemas as "#/$defs/NAME"`)
	}
}

// checkRoomForCuts warns of the keywords of result.schema that would refuse a string once max_text has cut it.
func (r *Report) checkRoomForCuts(c *contract.Compiled, at jsontree.Pointer) {
	maxText := c.Operation.Result.MaxText
	if maxText == 0 {
		return
	}
	longestCut := maxText + utf8.RuneCountInString(fmt.Sprintf(contract.CutMarker, contract.MaxReplyBytes))
	isCut := func(text string) bool {
		return utf8.RuneCountInString(text) > maxText
	}

	schema.Walk(c.Output.Source, func(place jsontree.Pointer, node *jsontree.Value) {
		maxLength, ok := node.Get("maxLength").Int()
		if ok && maxLength >= int64(maxText) && maxLength < int64(longestCut) {
			r.warn(at.Child(place...).Child("maxLength"),
				"it can refuse a string that max_text has cut, as the marker counts: allow %d characters", longestCut)
		}
		if slices.ContainsFunc(node.Get("enum").Strings(), isCut) || isCut(node.Get("const").Str()) {
			r.warn(at.Child(place...), "it lists a value that max_text would cut, and would then refuse it")
		}
	})
}

// acceptsLookupMiss reports whether result.schema takes what a lookup returns when it finds nothing.
func acceptsLookupMiss(c *contract.Compiled) bool {
	// The text is a constant, and is valid JSON.
	miss, _ := jsontree.Parse([]byte(contract.LookupMiss))
	return c.Output.Validate(miss) == nil
}

// checkSelect checks the argument with which the model chooses among the result's fields.
func (r *Report) checkSelect(c *contract.Compiled, at jsontree.Pointer) {
	argument := c.Operation.Result.Select
	if !r.checkDeclared(c, argument, at) {
		return
	}

	if len(c.Selectable) == 0 {
		r.fault(at, "the argument %q must be an array whose items are an enum of strings", argument)
	}
	for _, choice := range c.Selectable {
		if !anyEndsIn(c.Fields, choice) {
			r.fault(at, "%q can be asked for, but none of result.fields ends in it", choice)
		}
	}
}

func anyEndsIn(fields []jsontree.Pointer, name string) bool {
	for _, field := range fields {
		place := contract.SelectedPlace(field)
		if len(place) > 0 && place[len(place)-1] == name {
			return true
		}
	}
	return false
}
