package contract

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// Compiled is a contract made ready for calls. It never changes, so it can be shared and cached.
type Compiled struct {
	*Contract
	Input     *schema.Schema
	Output    *schema.Schema // nil without result.schema
	Base      string         // the base URL, percent-encoded, with no slash at the end
	Path      Template
	Endpoints []Endpoint
	// Arguments are the names that the root's properties list, in order.
	Arguments []string
	// Open is whether the root takes other arguments too.
	Open bool
	// Defaults fill omitted arguments.
	Defaults *jsontree.Value
	// WholeBody names the argument that is the whole body, if one is.
	WholeBody string
	// HasBodyFields is whether a declared argument or an injection is a field of the body.
	HasBodyFields bool
	// Fields is result.fields, and Selectable the values of result.select's enum.
	Fields     []jsontree.Pointer
	Selectable []string

	declared map[string]Param
	// parameters holds the folded wire names of the declared query and body arguments.
	parameters map[string]bool
	reserved   reserved
}

// Compile prepares a stored contract. It applies none of Parse's rules beyond what a call needs,
// so that a stricter release still serves what an earlier one published.
func Compile(c *Contract) (*Compiled, error) {
	compiled, faults := CompileAll(c)
	if len(faults) > 0 {
		return nil, fmt.Errorf("%s: %s", faults[0].At, faults[0].Message)
	}
	return compiled, nil
}

// CompileAll is Compile for lint: it returns every fault, and as much of the contract as it could
// prepare. That is nil if the input schema or the path is unusable.
func CompileAll(c *Contract) (*Compiled, []schema.Fault) {
	r := &compiler{}
	compiled := r.compile(c, nil)
	return compiled, r.faults
}

type compiler struct{ faults []schema.Fault }

func (r *compiler) fault(at jsontree.Pointer, format string, args ...any) {
	r.faults = append(r.faults, schema.Fault{At: at, Message: fmt.Sprintf(format, args...)})
}

// compile returns nil if the input schema or the path is unusable.
func (r *compiler) compile(c *Contract, at jsontree.Pointer) *Compiled {
	op := &c.Operation
	out := &Compiled{Contract: c, Endpoints: c.Service.Endpoints(), Defaults: jsontree.NewObject()}
	if base, err := url.Parse(c.Service.BaseURL); err == nil {
		out.Base = strings.TrimRight(base.String(), "/")
	}
	out.Input = r.compileSchema(c.InputSchema(), at.Child("input_schema"))
	if op.Result.Schema != nil {
		out.Output = r.compileSchema(op.Result.Schema, at.Child("result", "schema"))
	}
	for i, field := range op.Result.Fields {
		out.Fields = append(out.Fields, r.pointer(field, at.Child("result", "fields", fmt.Sprint(i))))
	}
	var err error
	if out.Path, err = ParseTemplate(op.Path); err != nil {
		r.fault(at.Child("path"), "%v", err)
	}
	if err != nil || out.Input == nil {
		return nil
	}
	out.reserved = reserve(c, out.Path)
	out.bindArguments()
	return out
}

func (r *compiler) compileSchema(text []byte, at jsontree.Pointer) *schema.Schema {
	source, err := jsontree.Parse(text)
	if err != nil {
		r.fault(at, "%v", err)
		return nil
	}
	compiled, faults := schema.Compile(source)
	for _, f := range faults {
		r.fault(at.Child(f.At...), "not valid JSON Schema: %s", f.Message)
	}
	return compiled
}

func (r *compiler) pointer(text string, at jsontree.Pointer) jsontree.Pointer {
	p, ok := jsontree.ParsePointer(text)
	if !ok {
		r.fault(at, "%q is not a JSON Pointer, such as /items/0/id", text)
	}
	return p
}

func (c *Compiled) bindArguments() {
	root := c.Input.Source
	c.declared, c.parameters = map[string]Param{}, map[string]bool{}
	c.Open = TakesUnlisted(root)
	c.Arguments = root.Get("properties").Names()
	for name, property := range root.Get("properties").Members() {
		p := c.complete(name, c.Operation.Params[name])
		c.declared[name] = p
		if p.In == InQuery || p.In == InBody {
			c.parameters[FoldName(p.Name)] = true
		}
		switch fallback := schema.Keyword(root, property, "default"); {
		case p.In == InBody:
			c.HasBodyFields = true
		case p.In == InWholeBody:
			c.WholeBody = name
		case !fallback.IsNull():
			c.Defaults.Add(name, fallback)
		}
	}
	for _, inject := range c.Injects() {
		c.HasBodyFields = c.HasBodyFields || inject.In == InBody
	}
	if name := c.Operation.Result.Select; name != "" {
		c.Selectable = schema.Keyword(root, c.Keyword(name, "items"), "enum").Strings()
	}
}

// TakesUnlisted reports whether an input schema takes arguments that its root does not list.
func TakesUnlisted(root *jsontree.Value) bool {
	extra := root.Get("additionalProperties")
	return extra.IsTrue() || extra.Is(jsontree.Object)
}

// complete fills in a param's wire name and place.
func (c *Compiled) complete(argument string, p Param) Param {
	p.Name = cmp.Or(p.Name, argument)
	switch method := c.Operation.Method; {
	case p.In != "":
	case c.Path.Has(p.Name):
		p.In = InPath
	case method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete:
		p.In = InQuery
	default:
		p.In = InBody
	}
	return p
}

// Param returns how an argument goes on the wire, and whether the schema's root lists it.
func (c *Compiled) Param(argument string) (p Param, declared bool) {
	if p, declared = c.declared[argument]; declared {
		return p, true
	}
	return c.complete(argument, Param{}), false
}

// Shadows reports whether a name that appears only at call time could be read as that of a
// declared argument, whose schema it would then get around.
func (c *Compiled) Shadows(name string) bool { return c.parameters[FoldName(name)] }

// Keyword returns a keyword of a declared argument's schema, or nil.
func (c *Compiled) Keyword(argument, keyword string) *jsontree.Value {
	root := c.Input.Source
	return schema.Keyword(root, root.Get("properties").Get(argument), keyword)
}
