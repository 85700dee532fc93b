package contract

import (
	"cmp"
	"net/http"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// bindArguments fills in the fields that follow from the input schema. Input and Path must be set.
func (c *Compiled) bindArguments() {
	root := c.Input.Source
	properties := root.Get("properties")

	c.Arguments = properties.Names()
	c.Open = TakesUnlisted(root)
	c.Defaults = jsontree.NewObject()
	c.params = map[string]Param{}
	c.declaredNames = map[string]bool{}
	for argument, property := range properties.Members() {
		c.bindArgument(argument, property)
	}

	for _, inject := range c.Injects() {
		if inject.In == InBody {
			c.HasBodyFields = true
		}
	}

	if c.Operation.Result.Select != "" {
		items := c.Keyword(c.Operation.Result.Select, "items")
		c.Selectable = schema.Keyword(root, items, "enum").Strings()
	}
}

// bindArgument notes where a declared argument goes, and its default. property is its schema.
func (c *Compiled) bindArgument(argument string, property *jsontree.Value) {
	param := c.completeParam(argument, c.Operation.Params[argument])
	c.params[argument] = param
	if param.In == InQuery || param.In == InBody {
		c.declaredNames[FoldName(param.Name)] = true
	}

	// In the body, a default would overwrite what an update leaves out. There only a required field gets
	// its default, from schema.Canonical.
	switch param.In {
	case InBody:
		c.HasBodyFields = true
		if c.SendsBodyDefaults() {
			c.addDefault(argument, property)
		}
		if RequiresItself(c.Input.Source, argument) {
			c.BodyIsOptional = true
		}
	case InWholeBody:
		c.WholeBody = argument
	default:
		c.addDefault(argument, property)
	}
}

func (c *Compiled) addDefault(argument string, property *jsontree.Value) {
	value := schema.Keyword(c.Input.Source, property, "default")
	if !value.IsNull() {
		c.Defaults.Add(argument, value)
	}
}

// SendsBodyDefaults is true for an MCP server's read. That updates nothing, and has no query to take its defaults.
func (c *Contract) SendsBodyDefaults() bool {
	return c.Service.IsMCP() && c.Effect() == ReadOnly
}

// RequiresItself reports whether an object's dependentRequired lists a member under its own name. That asks
// nothing of a call, so it can mark a required field of a body that may be left out as a whole.
func RequiresItself(object *jsontree.Value, name string) bool {
	return slices.Contains(object.Get("dependentRequired").Get(name).Strings(), name)
}

// completeParam fills in the wire name and the place, if the author left them out.
func (c *Compiled) completeParam(argument string, param Param) Param {
	param.Name = cmp.Or(param.Name, argument)
	if param.In == "" {
		param.In = c.defaultPlace(param.Name)
	}
	return param
}

func (c *Compiled) defaultPlace(wireName string) Place {
	if c.Path.Has(wireName) {
		return InPath
	}
	return DefaultPlace(c.Operation.Method)
}

// DefaultPlace is where a method puts an argument that neither params nor the path gives a place.
func DefaultPlace(method string) Place {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodDelete:
		return InQuery
	default:
		return InBody
	}
}

// TakesUnlisted reports whether an input schema takes arguments that its root does not list. Unlike
// in JSON Schema, a root that is silent about them does not.
func TakesUnlisted(root *jsontree.Value) bool {
	additional := root.Get("additionalProperties")
	return additional.IsTrue() || additional.Is(jsontree.Object)
}

// Param returns how an argument goes on the wire, and whether the argument is a declared one.
func (c *Compiled) Param(argument string) (Param, bool) {
	if param, ok := c.params[argument]; ok {
		return param, true
	}
	return c.completeParam(argument, Param{}), false
}

// Shadows reports whether a name that appears only at call time could be read as that of a
// declared argument, whose schema it would then get around.
func (c *Compiled) Shadows(name string) bool {
	return c.declaredNames[FoldName(name)]
}

// Keyword returns a keyword of a declared argument's schema, or nil.
func (c *Compiled) Keyword(argument, keyword string) *jsontree.Value {
	root := c.Input.Source
	property := root.Get("properties").Get(argument)
	return schema.Keyword(root, property, keyword)
}

// Types returns the types that a declared argument's schema names, itself or in its alternatives. An optional
// argument is often a choice of a type and null.
func (c *Compiled) Types(argument string) []string {
	types := c.Keyword(argument, "type").Strings()
	for _, keyword := range []string{"anyOf", "oneOf"} {
		for _, alternative := range c.Keyword(argument, keyword).Elements() {
			types = append(types, alternative.Get("type").Strings()...)
		}
	}
	return types
}

// Requires reports whether the root of the input schema lists an argument as required.
func (c *Compiled) Requires(argument string) bool {
	return slices.Contains(c.Input.Source.Get("required").Strings(), argument)
}
