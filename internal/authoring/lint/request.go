package lint

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// slot is a wire name in one part of a request.
type slot struct {
	in   contract.Place
	name string
}

func (r *Report) checkInjects(c *contract.Compiled, op jsontree.Pointer) {
	taken := map[slot]bool{}
	query, _ := url.ParseQuery(c.Path.Query)
	for name := range query {
		taken[slot{contract.InQuery, strings.ToLower(name)}] = true
	}
	if in, name := c.Service.Auth.Place(); name != "" {
		if taken[slot{in, strings.ToLower(name)}] {
			r.fault(op.Child("path"), "its fixed query sets %q, which carries the credential", name)
		}
		taken[slot{in, strings.ToLower(name)}] = true
	}
	for i, inject := range c.Injects() {
		at, shared := jsontree.Pointer{"inject", strconv.Itoa(i)}, i < len(c.Service.Inject)
		if !shared {
			at = op.Child("inject", strconv.Itoa(i-len(c.Service.Inject)))
		}
		lands := slot{inject.In, strings.ToLower(inject.Name)}
		switch {
		case (inject.From == "") == (inject.Value == nil):
			r.fault(at, "needs either from or value")
		case taken[lands]:
			r.fault(at.Child("name"), "the %s name %q is set twice in operation %q", inject.In, inject.Name, c.Operation.ID)
		case inject.In == contract.InPath && !c.Path.Has(inject.Name):
			// Passing over it would send the request without the identity that was meant to scope it.
			r.fault(op.Child("path"), "has no {%s} for the injected value", inject.Name)
		case inject.In == contract.InBody && c.BodyType() == contract.BodyText:
			r.fault(at.Child("in"), "the text/plain body of operation %q has no fields", c.Operation.ID)
		case inject.Value != nil && (inject.In == contract.InHeader || inject.In == contract.InPath) &&
			(!inject.Value.IsScalar() || strings.ContainsFunc(inject.Value.Text, unicode.IsControl)):
			r.fault(at.Child("value"), "a %s takes a string, number or boolean, on one line", inject.In)
		case inject.In == contract.InHeader:
			r.checkHeaderName(inject.Name, at.Child("name"))
		}
		taken[lands] = true
	}
}

func (r *Report) checkArguments(c *contract.Compiled, op jsontree.Pointer) {
	for _, name := range slices.Sorted(maps.Keys(c.Operation.Params)) {
		r.needArgument(c, name, op.Child("params", name))
	}
	for i, name := range c.Operation.Audit {
		r.needArgument(c, name, op.Child("audit", strconv.Itoa(i)))
	}
	taken := map[slot]string{}
	for _, name := range c.Arguments {
		p, _ := c.Param(name)
		at := op.Child("input_schema", "properties", name)
		if _, explicit := c.Operation.Params[name]; explicit {
			at = op.Child("params", name)
		}
		r.checkParam(c, name, p, at)
		lands := slot{p.In, p.Name}
		if p.In == contract.InHeader {
			lands.name = contract.FoldName(p.Name)
		}
		if other, twice := taken[lands]; twice && p.In != contract.InNone {
			r.fault(at, "the arguments %q and %q both go to the %s name %q", other, name, p.In, p.Name)
		}
		taken[lands] = name
	}
	for _, f := range c.Input.Validate(c.Defaults) {
		if len(f.At) > 0 && c.Defaults.Get(f.At[0]) != nil {
			r.fault(op.Child("input_schema", "properties", f.At[0], "default"), "the default breaks its own schema: %s", f.Message)
		}
	}
}

// needArgument reports whether name is a declared argument, and notes a fault if not.
func (r *Report) needArgument(c *contract.Compiled, name string, at jsontree.Pointer) bool {
	_, declared := c.Param(name)
	if !declared {
		r.fault(at, "%q is not among the properties of input_schema", name)
	}
	return declared
}

var stylesOf = map[contract.Place][]contract.Style{
	contract.InPath:   {contract.StyleSimple, contract.StyleLabel, contract.StyleMatrix},
	contract.InHeader: {contract.StyleSimple},
	contract.InQuery:  {contract.StyleForm, contract.StyleSpace, contract.StylePipe, contract.StyleDeep},
}

func (r *Report) checkParam(c *contract.Compiled, argument string, p contract.Param, at jsontree.Pointer) {
	styles := stylesOf[p.In]
	if p.In == contract.InBody && (c.BodyType() == contract.BodyForm || c.BodyType() == contract.BodyMultipart) {
		styles = stylesOf[contract.InQuery]
	}
	switch use := c.MayUseName(p.In, p.Name); {
	case !use.Allowed():
		r.fault(at, "the argument %q lands on %s, which the model may not set", argument, use.Reason())
	case p.Style != "" && !slices.Contains(styles, p.Style), p.Explode != nil && styles == nil:
		r.fault(at, "this style or explode does not apply to %s; the styles there are %v", p.In, styles)
	case p.Slash && p.In != contract.InPath:
		r.fault(at.Child("slash"), "applies only to a path argument")
	case p.In == contract.InPath && !c.Path.Has(p.Name):
		r.fault(at, "the path has no {%s}", p.Name)
	case p.In == contract.InWholeBody && argument != c.WholeBody:
		r.fault(at, "only one argument can be the whole body")
	case p.In == contract.InBody && c.WholeBody != "":
		r.fault(at, "%q is the whole body, so %q needs another place in params", c.WholeBody, argument)
	case p.In == contract.InBody && c.BodyType() == contract.BodyText:
		r.fault(at, "a text/plain body has no fields: make one argument the whole_body")
	case p.In == contract.InHeader:
		r.checkHeaderName(p.Name, at)
	}
}

func (r *Report) checkPlaceholders(c *contract.Compiled, op jsontree.Pointer) {
	filled := map[string]bool{}
	for _, inject := range c.Injects() {
		filled[inject.Name] = filled[inject.Name] || inject.In == contract.InPath
	}
	required := c.Input.Source.Get("required").Strings()
	for _, name := range c.Arguments {
		if p, _ := c.Param(name); p.In == contract.InPath && (slices.Contains(required, name) || c.Defaults.Get(name) != nil) {
			filled[p.Name] = true
		}
	}
	unfilled := slices.DeleteFunc(slices.Clone(c.Path.Names), func(name string) bool { return filled[name] })
	if len(unfilled) > 0 {
		r.fault(op.Child("path"), "no required argument or injected value fills {%s}", strings.Join(unfilled, "}, {"))
	}
}
