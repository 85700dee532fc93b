package words

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// Argument is a value that the model chooses.
type Argument struct {
	Name string
	// Type is "" if the schema names none.
	Type     string
	Required bool
	// Goes says where in the request it goes.
	Goes Sentence
	// Description is what the model reads about it.
	Description string
}

func request(c *contract.Compiled) []Sentence {
	sentences := []Sentence{say("%s", c.Operation.Method+" "+c.Base+c.Operation.Path)}
	if c.Service.IsMCP() {
		sentences[0] = say("A call of the tool %s, to the MCP server at %s.", c.Operation.Remote, c.Base)
	}
	for _, endpoint := range slices.Compact(slices.Clone(c.Endpoints)) {
		if endpoint.HTTP {
			sentences = append(sentences, caution("What goes to %s is not encrypted.", endpoint.Host))
		}
	}
	for _, inject := range c.Injects() {
		sentences = append(sentences, injection(c, inject))
	}

	if c.Open {
		place := string(placeIn(c, contract.DefaultPlace(c.Operation.Method)))
		more := caution("The model may add arguments that are not listed. They go in the " + place + ".")
		sentences = append(sentences, more)
	} else if len(c.Arguments) == 0 {
		sentences = append(sentences, say("The model gives no arguments."))
	}
	return sentences
}

// inToolArguments is how the words name the body of an MCP server's operation.
const inToolArguments contract.Place = "tool's arguments"

func placeIn(c *contract.Compiled, in contract.Place) contract.Place {
	if in == contract.InBody && c.Service.IsMCP() {
		return inToolArguments
	}
	return in
}

func injection(c *contract.Compiled, inject contract.Inject) Sentence {
	s := say("The gateway sets ").thenPlace(placeIn(c, inject.In), inject.Name)
	switch {
	case inject.From == "":
		return s.then(" to %s.", inject.Value.String())
	case inject.Format == "":
		return s.then(" to the caller's %s.", inject.From)
	default:
		return s.then(" to %s, with the caller's %s in place of the braces.", inject.Format, inject.From)
	}
}

// thenPlace returns the sentence with a part of the request after it.
func (s Sentence) thenPlace(in contract.Place, name string) Sentence {
	switch in {
	case contract.InPath:
		return s.then("the path's %s", "{"+name+"}")
	case contract.InQuery:
		return s.then("the query's %s", name)
	case contract.InHeader:
		return s.then("the header %s", name)
	case contract.InWholeBody:
		return s.then("the whole body")
	case inToolArguments:
		return s.then("the tool's argument %s", name)
	default:
		return s.then("the body's %s", name)
	}
}

// destination ends a sentence that starts with an argument's name. Its types are empty if its schema names none.
func destination(param contract.Param, types []string) Sentence {
	mayBeObject := len(types) == 0 || slices.Contains(types, "object")
	switch {
	case param.In == contract.InNone:
		return say("is not sent.")
	case param.Slash:
		return caution("becomes ").thenPlace(param.In, param.Name).then(", and may span several of its segments.")
	case mayBeObject && param.KeysBecomeNames():
		return caution("is spread out: each of its keys becomes a name of its own in the " + string(param.In) + ".")
	default:
		return say("becomes ").thenPlace(param.In, param.Name).then(".")
	}
}

// maxSharedDefault bounds the bytes of a default behind a $ref that is quoted. Thousands of arguments can share one.
const maxSharedDefault = 40

// thenDefault adds what is sent for an argument that is left out. The value is nil if nothing is.
func (s Sentence) thenDefault(value, property *jsontree.Value) Sentence {
	if value == nil {
		return s
	}
	text := value.String()
	if property.Get("default") == nil && len(text) > maxSharedDefault {
		return s.then(" If it is left out, the default in the exact definition is used.")
	}
	return s.then(" If it is left out, it is %s.", text)
}

func arguments(c *contract.Compiled) []Argument {
	required := map[string]bool{}
	for _, name := range c.Input.Source.Get("required").Strings() {
		required[name] = true
	}

	var described []Argument
	for name, property := range c.Input.Source.Get("properties").Members() {
		param, _ := c.Param(name)
		param.In = placeIn(c, param.In)
		types := schema.Keyword(c.Input.Source, property, "type").Strings()
		described = append(described, Argument{
			Name:     name,
			Type:     strings.Join(types, " or "),
			Required: required[name],
			Goes:     destination(param, types).thenDefault(c.Defaults.Get(name), property),
			// One behind a $ref is among the SchemaTexts, or a long one could be shown thousands of times.
			Description: property.Get("description").Str(),
		})
	}
	return described
}
