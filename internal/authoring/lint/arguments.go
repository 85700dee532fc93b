package lint

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// stylesByPlace lists the styles in which an argument can be written in each part of a request.
var stylesByPlace = map[contract.Place][]contract.Style{
	contract.InPath:   {contract.StyleSimple, contract.StyleLabel, contract.StyleMatrix},
	contract.InHeader: {contract.StyleSimple, contract.StyleJSON},
	contract.InQuery: {
		contract.StyleForm, contract.StyleSpace, contract.StylePipe, contract.StyleDeep, contract.StyleJSON,
	},
}

// checkArguments checks that each argument which the operation mentions exists, and that each one
// which exists has a place of its own in the request.
func (r *Report) checkArguments(c *contract.Compiled, opAt jsontree.Pointer) {
	for _, argument := range slices.Sorted(maps.Keys(c.Operation.Params)) {
		r.checkDeclared(c, argument, opAt.Child("params", argument))
	}
	for i, argument := range c.Operation.Audit {
		if argument != contract.EveryArgument {
			r.checkDeclared(c, argument, opAt.Child("audit", strconv.Itoa(i)))
		}
	}

	argumentUnder := map[wireName]string{}
	for _, argument := range c.Arguments {
		param, _ := c.Param(argument)
		at := placeOfArgument(c, argument, opAt)
		r.checkParam(c, argument, param, at)

		target := wireNameOf(param)
		other, taken := argumentUnder[target]
		if taken && param.In != contract.InNone {
			r.fault(at, "the arguments %q and %q both go to the %s name %q", other, argument, param.In, param.Name)
		}
		argumentUnder[target] = argument
	}
}

// checkDeclared reports whether the input schema lists an argument, and notes a fault if not.
func (r *Report) checkDeclared(c *contract.Compiled, argument string, at jsontree.Pointer) bool {
	_, declared := c.Param(argument)
	if !declared {
		r.fault(at, "%q is not among the properties of input_schema", argument)
	}
	return declared
}

// placeOfArgument returns where an author would change how an argument is sent: its entry in params
// if it has one, and otherwise its schema.
func placeOfArgument(c *contract.Compiled, argument string, opAt jsontree.Pointer) jsontree.Pointer {
	if _, ok := c.Operation.Params[argument]; ok {
		return opAt.Child("params", argument)
	}
	return opAt.Child("input_schema", "properties", argument)
}

// wireNameOf returns the name that an argument takes up. A header's is folded, because servers read
// X-Id, x-id and X_Id as one.
func wireNameOf(param contract.Param) wireName {
	if param.In == contract.InHeader {
		return wireName{in: param.In, name: contract.FoldName(param.Name)}
	}
	return wireName{in: param.In, name: param.Name}
}

// checkParam notes the first reason why an argument cannot be sent as its param says.
func (r *Report) checkParam(c *contract.Compiled, argument string, param contract.Param, at jsontree.Pointer) {
	nameUse := c.MayUseName(param.In, param.Name)
	styles := stylesIn(param.In, c.BodyType())
	wrongStyle := param.Style != "" && !slices.Contains(styles, param.Style)
	wrongExplode := param.Explode != nil && styles == nil

	switch {
	case !nameUse.Allowed():
		r.fault(at, "the argument %q lands on %s, which the model may not set", argument, nameUse.Reason())
	case wrongStyle || wrongExplode:
		r.fault(at, "this style or explode does not apply to %s; the styles there are %v", param.In, styles)
	case param.Slash && param.In != contract.InPath:
		r.fault(at.Child("slash"), "applies only to a path argument")
	case param.EncodeSlash && param.In != contract.InPath:
		r.fault(at.Child("encode_slash"), "applies only to a path argument")
	case param.EncodeSlash && param.Slash:
		r.fault(at.Child("encode_slash"), "a / is sent either as it is or as %%2F: drop slash or encode_slash")
	case param.Style == contract.StyleJSON && param.Explodes():
		r.fault(at.Child("explode"), "does not apply to the style json, which sends one value")
	case param.In == contract.InPath && !c.Path.Has(param.Name):
		r.fault(at, "the path has no {%s}", param.Name)
	case param.In == contract.InWholeBody && argument != c.WholeBody:
		r.fault(at, "only one argument can be the whole body")
	case param.In == contract.InBody && c.WholeBody != "":
		r.fault(at, "%q is the whole body, so %q needs another place in params", c.WholeBody, argument)
	case param.In == contract.InBody && c.BodyType() == contract.BodyText:
		r.fault(at, "a text/plain body has no fields: make one argument the whole_body")
	case param.In == contract.InHeader:
		r.checkHeaderName(param.Name, at)
	}
}

// stylesIn returns the styles that apply in a place, or nil if none does. The fields of a form are
// written like those of a query.
func stylesIn(place contract.Place, bodyType string) []contract.Style {
	if place == contract.InBody && contract.IsForm(bodyType) {
		return stylesByPlace[contract.InQuery]
	}
	return stylesByPlace[place]
}

// checkPlaceholders makes sure that every call has a value for each {name} in the path.
func (r *Report) checkPlaceholders(c *contract.Compiled, opAt jsontree.Pointer) {
	filled := map[string]bool{}
	for _, inject := range c.Injects() {
		if inject.In == contract.InPath {
			filled[inject.Name] = true
		}
	}

	for _, argument := range c.Arguments {
		param, _ := c.Param(argument)
		if param.In != contract.InPath {
			continue
		}
		if c.Requires(argument) || c.Defaults.Get(argument) != nil {
			filled[param.Name] = true
		}
	}

	var unfilled []string
	for _, name := range c.Path.Names {
		if !filled[name] {
			unfilled = append(unfilled, "{"+name+"}")
		}
	}
	if len(unfilled) > 0 {
		r.fault(opAt.Child("path"), "no required argument or injected value fills %s", strings.Join(unfilled, ", "))
	}
}
