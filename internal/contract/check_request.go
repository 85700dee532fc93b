package contract

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"toolgate/internal/jsontree"
)

func (r *Report) checkInjects(c *Compiled, op jsontree.Pointer) {
	taken := map[slot]bool{}
	query, _ := url.ParseQuery(c.Path.Query)
	for name := range query {
		taken[slot{InQuery, strings.ToLower(name)}] = true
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
		case inject.In == InPath && !c.Path.Has(inject.Name):
			// Passing over it would send the request without the identity that was meant to scope it.
			r.fault(op.Child("path"), "has no {%s} for the injected value", inject.Name)
		case inject.In == InBody && c.BodyType() == BodyText:
			r.fault(at.Child("in"), "the text/plain body of operation %q has no fields", c.Operation.ID)
		case inject.Value != nil && (inject.In == InHeader || inject.In == InPath) &&
			(!inject.Value.IsScalar() || strings.ContainsFunc(inject.Value.Text, unicode.IsControl)):
			r.fault(at.Child("value"), "a %s takes a string, number or boolean, on one line", inject.In)
		case inject.In == InHeader:
			r.checkHeaderName(inject.Name, at.Child("name"))
		}
		taken[lands] = true
	}
}

func (r *Report) checkArguments(c *Compiled, op jsontree.Pointer) {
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
		if p.In == InHeader {
			lands.name = fold(p.Name)
		}
		if other, twice := taken[lands]; twice && p.In != InNone {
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
func (r *Report) needArgument(c *Compiled, name string, at jsontree.Pointer) bool {
	_, declared := c.Param(name)
	if !declared {
		r.fault(at, "%q is not among the properties of input_schema", name)
	}
	return declared
}

var stylesOf = map[Place][]Style{
	InPath:   {StyleSimple, StyleLabel, StyleMatrix},
	InHeader: {StyleSimple},
	InQuery:  {StyleForm, StyleSpace, StylePipe, StyleDeep},
}

func (r *Report) checkParam(c *Compiled, argument string, p Param, at jsontree.Pointer) {
	styles := stylesOf[p.In]
	if p.In == InBody && (c.BodyType() == BodyForm || c.BodyType() == BodyMultipart) {
		styles = stylesOf[InQuery]
	}
	switch by := c.Reserved(p.In, p.Name); {
	case by != "":
		r.fault(at, "the argument %q lands on %s, which the model may not set", argument, by)
	case p.Style != "" && !slices.Contains(styles, p.Style), p.Explode != nil && styles == nil:
		r.fault(at, "this style or explode does not apply to %s; the styles there are %v", p.In, styles)
	case p.Slash && p.In != InPath:
		r.fault(at.Child("slash"), "applies only to a path argument")
	case p.In == InPath && !c.Path.Has(p.Name):
		r.fault(at, "the path has no {%s}", p.Name)
	case p.In == InWholeBody && argument != c.WholeBody:
		r.fault(at, "only one argument can be the whole body")
	case p.In == InBody && c.WholeBody != "":
		r.fault(at, "%q is the whole body, so %q needs another place in params", c.WholeBody, argument)
	case p.In == InBody && c.BodyType() == BodyText:
		r.fault(at, "a text/plain body has no fields: make one argument the whole_body")
	case p.In == InHeader:
		r.checkHeaderName(p.Name, at)
	}
}

func (r *Report) checkPlaceholders(c *Compiled, op jsontree.Pointer) {
	filled := map[string]bool{}
	for _, inject := range c.Injects() {
		filled[inject.Name] = filled[inject.Name] || inject.In == InPath
	}
	required := c.Input.Source.Get("required").Strings()
	for _, name := range c.Arguments {
		if p, _ := c.Param(name); p.In == InPath && (slices.Contains(required, name) || c.Defaults.Get(name) != nil) {
			filled[p.Name] = true
		}
	}
	unfilled := slices.DeleteFunc(slices.Clone(c.Path.Names), func(name string) bool { return filled[name] })
	if len(unfilled) > 0 {
		r.fault(op.Child("path"), "no required argument or injected value fills {%s}", strings.Join(unfilled, "}, {"))
	}
}
