package diff

import (
	"cmp"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/contract"
)

// The rules in this file concern where and how a request goes. To change that widens, as the upstream is asked for
// something that no review has seen. Whether it also breaks is left to refusals.go and names.go.

// compareRoutes compares the method, the path or the name of an MCP server's tool.
func (d *operationDiff) compareRoutes(at finding.Pair) {
	if at.Differs() {
		d.add(at, widens, "%s becomes %s", d.old.Operation.Route(), d.next.Operation.Route())
	}
}

func (d *operationDiff) compareRemoteDigests(at finding.Pair) {
	for _, part := range at.Members() {
		if part.Differs() {
			d.add(part, neither, "it was imported with another %s at the server", part.Name())
		}
	}
}

// compareBodyTypes minds that a body_type asks for a body, even the default one, where nothing else does.
func (d *operationDiff) compareBodyTypes(at finding.Pair) {
	hasBodyAnyway := d.next.HasBodyFields || d.next.WholeBody != ""
	switch {
	case d.old.BodyType() != d.next.BodyType():
		d.add(at, widens, "body_type changes from %s to %s", d.old.BodyType(), d.next.BodyType())
	case !hasBodyAnyway:
		d.addEdit(at, widens)
	}
}

func (d *operationDiff) compareParams(at finding.Pair) {
	for _, param := range at.Members() {
		d.apply(d.compareParam, param)
	}
}

func (d *operationDiff) compareParam(at finding.Pair) {
	argument := at.Name()
	old, wasDeclared := d.old.Param(argument)
	next, isDeclared := d.next.Param(argument)
	if !isDeclared {
		d.addEdit(at, neither)
		return
	}

	// setting returns the rule for a field whose edit widens, unless it leaves the value that applies as it is.
	setting := func(isSame bool) func(finding.Pair) {
		return func(field finding.Pair) {
			if !isSame || !wasDeclared {
				d.addEdit(field, widens)
			}
		}
	}
	slashes := func(field finding.Pair) {
		d.compareSlashes(field, argument, old, next)
	}
	styles := func(field finding.Pair) {
		if field.Differs() && !d.hasSameStyle(argument, old, next) {
			d.add(field, widens, "the style of the argument %s becomes %s", argument, cmp.Or(next.Style, "the default"))
		}
	}

	d.compareFields(at, rules{
		"in":           setting(old.In == next.In),
		"name":         setting(old.Name == next.Name),
		"explode":      setting(old.Explodes() == next.Explodes()),
		"style":        styles,
		"slash":        slashes,
		"encode_slash": slashes,
	})
}

// hasSameStyle reports whether one version names the style that the other has by default. In a query or a form that
// is so only for a scalar or a list of them, as anything else goes in brackets by default.
func (d *operationDiff) hasSameStyle(argument string, old, next contract.Param) bool {
	if old.Style != "" && next.Style != "" {
		return false
	}
	named := cmp.Or(old.Style, next.Style)
	isFlat := d.next.traitsOf(argument)&(isObject|hasNested) == 0
	if named == contract.StyleForm {
		return isFlat
	}
	return named == contract.StyleSimple
}

// compareSlashes compares slash or encode_slash.
func (d *operationDiff) compareSlashes(at finding.Pair, argument string, old, next contract.Param) {
	switch {
	case !at.Differs():
	case !next.Slash && !next.EncodeSlash && next.In == contract.InPath:
		d.add(at, breaks, "the argument %s may no longer hold /", argument)
	case at.Next == nil:
		d.addEdit(at, neither) // The field that takes its place has the effect.
	case !old.Slash && !old.EncodeSlash:
		d.add(at, widens, "the argument %s may now hold /", argument)
	case next.Slash:
		d.add(at, widens, "a / in the argument %s is no longer encoded, so it can span several segments", argument)
	default:
		d.add(at, widens, "a / in the argument %s is now sent as %%2F", argument)
	}
}
