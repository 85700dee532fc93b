package contract

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// Compiled is a contract made ready for calls. It never changes, so it can be shared and cached.
type Compiled struct {
	*Contract
	// Input validates the arguments.
	Input *schema.Schema
	// Output validates the final result. It is nil without result.schema.
	Output *schema.Schema

	// Base is the base URL, percent-encoded. It has no slash at the end, unless it is an MCP server's.
	Base string
	// Path is what follows Base.
	Path Template
	// Endpoints lists the hosts that a call reaches, in the order of Service.Endpoints.
	Endpoints []Endpoint

	// Arguments holds the declared arguments, in order: the names in the properties of the input
	// schema's root.
	Arguments []string
	// Open is whether the root takes other arguments too.
	Open bool
	// Defaults is an object of the values that fill omitted arguments.
	Defaults *jsontree.Value
	// WholeBody names the argument that is the whole body, if one is.
	WholeBody string
	// HasBodyFields is whether a declared argument or an injection is a field of the body.
	HasBodyFields bool
	// BodyIsOptional is whether the body is left out when none of its fields is given.
	BodyIsOptional bool

	// Fields is result.fields.
	Fields []jsontree.Pointer
	// Selectable holds the values that the argument named by result.select can ask for.
	Selectable []string

	// RuleGuards holds the condition of each of the operation's rules, at the same index.
	RuleGuards []*Guard
	// Exemptions is approval.unless.
	Exemptions []*Guard
	// GuardedTree holds what all of those read of the arguments. It is nil if there are none.
	GuardedTree *NameTree

	// params holds the Param of each declared argument, with its place and wire name filled in.
	params map[string]Param
	// declaredNames holds the folded wire names of the declared query and body arguments.
	declaredNames map[string]bool
	reserved      reservedNames
	// guardedNames is keyed by the folded name.
	guardedNames map[string][]GuardedName
}

// Compile prepares a stored contract. It applies none of lint's rules beyond what a call needs, so
// that a stricter release still serves what an earlier one published.
func Compile(c *Contract) (*Compiled, error) {
	compiled, faults := CompileAll(c)
	if len(faults) > 0 {
		first := faults[0]
		return nil, fmt.Errorf("%s: %s", first.At, first.Message)
	}
	return compiled, nil
}

// CompileAll is Compile for lint: it returns every fault, and as much of the contract as it could
// prepare. That is nil if the input schema or the path is unusable. The places of the faults are
// relative to the operation.
func CompileAll(c *Contract) (*Compiled, []schema.Fault) {
	var parts compiler
	input := parts.schema(c.InputSchema(), jsontree.Pointer{"input_schema"})
	output := parts.outputSchema(c.Operation.Result.Schema)
	fields := parts.fields(c.Operation.Result.Fields)
	path, pathIsUsable := parts.path(c.Operation.Path)
	if input == nil || !pathIsUsable {
		return nil, parts.faults
	}

	compiled := &Compiled{
		Contract:  c,
		Input:     input,
		Output:    output,
		Base:      encodeBase(&c.Service),
		Path:      path,
		Endpoints: c.Service.Endpoints(),
		Fields:    fields,
		reserved:  reserveNames(c, path),

		RuleGuards: parts.ruleGuards(c.Operation.Rules),
		Exemptions: parts.exemptions(c.Operation.Approval),
	}
	compiled.bindArguments()
	compiled.guardNames()
	return compiled, parts.faults
}

// Weight is the schema.Schema.Weight of all its schemas together.
func (c *Compiled) Weight() int {
	weight := c.Input.Weight() + c.Output.Weight()
	for _, guard := range c.Guards() {
		weight += guard.Check.Weight()
	}
	return weight
}

// encodeBase returns a service's base URL in the form of Compiled.Base, or "" if it is no URL.
func encodeBase(service *Service) string {
	base, err := url.Parse(service.BaseURL)
	if err != nil {
		return ""
	}
	base.RawPath = escapeLiteral(base.EscapedPath())
	if service.IsMCP() {
		return base.String() // Many servers answer only one of /mcp and /mcp/, and redirect the other.
	}
	return strings.TrimRight(base.String(), "/")
}

// compiler compiles the parts of an operation that can be at fault. It carries on after a fault,
// so that an author learns of all of them at once.
type compiler struct {
	faults []schema.Fault
}

func (c *compiler) addFault(at jsontree.Pointer, message string) {
	c.faults = append(c.faults, schema.Fault{At: at, Message: message})
}

// schema compiles the JSON Schema that stands at a place. It returns nil after a fault.
func (c *compiler) schema(text []byte, at jsontree.Pointer) *schema.Schema {
	source, err := jsontree.Parse(text)
	if err != nil {
		c.addFault(at, err.Error())
		return nil
	}

	compiled, faults := schema.Compile(source)
	for _, fault := range faults {
		c.addFault(at.Child(fault.At...), "not valid JSON Schema: "+fault.Message)
	}
	return compiled
}

// outputSchema compiles result.schema, if there is one.
func (c *compiler) outputSchema(text []byte) *schema.Schema {
	if text == nil {
		return nil
	}
	return c.schema(text, jsontree.Pointer{"result", "schema"})
}

// fields reads result.fields. One at fault becomes nil, so that the others keep their indexes.
func (c *compiler) fields(texts []string) []jsontree.Pointer {
	var fields []jsontree.Pointer
	for i, text := range texts {
		field, err := ParsePointer(text)
		if err != nil {
			at := jsontree.Pointer{"result", "fields", strconv.Itoa(i)}
			c.addFault(at, err.Error())
		}
		fields = append(fields, field)
	}
	return fields
}

// path reads the operation's path, and reports whether it is usable.
func (c *compiler) path(text string) (Template, bool) {
	template, err := ParseTemplate(text)
	if err != nil {
		c.addFault(jsontree.Pointer{"path"}, err.Error())
		return Template{}, false
	}
	return template, true
}
