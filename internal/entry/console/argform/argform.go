// Package argform builds a form from an operation's input schema, and turns what is typed there into arguments.
//
// It checks only that a value can be read. Whether the value is allowed is for the gateway to say, as it would to a
// model.
package argform

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// A schema past these limits is edited as JSON, whole or for that argument.
const (
	maxInputs  = 100
	maxOptions = 100
	// maxOptionBytes bounds all the options of one argument together.
	maxOptionBytes = 2 << 10
)

// Kind is how an argument is entered.
type Kind string

// The kinds of input.
const (
	// Line and Text are strings, on one line or several.
	Line Kind = "line"
	Text Kind = "text"
	// Number is sent with exactly the digits that were typed.
	Number Kind = "number"
	// Choice is one of the Options, and Choices an array of any of them.
	Choice  Kind = "choice"
	Choices Kind = "choices"
	// JSON is any other value.
	JSON Kind = "json"
)

// Input is one argument. If it is left empty, the argument is left out.
type Input struct {
	Argument    string
	Kind        Kind
	Required    bool
	Description string
	// Default is what the schema says stands for an argument that is left out, or "".
	Default string
	Options []Option
}

// Name is that of the input within a form.
func (i Input) Name() string {
	return "argument." + i.Argument
}

// Option is one value of an enum.
type Option struct {
	// Value is JSON, so that the string "1" and the number 1 stay apart.
	Value string
	Label string
}

// Form holds an input for each declared argument.
type Form struct {
	Inputs []Input
}

// New returns the form of a contract, or nil if it can have none.
func New(c *contract.Compiled) *Form {
	if len(c.Arguments) > maxInputs {
		return nil
	}
	form := &Form{}
	for _, argument := range c.Arguments {
		// A browser would not send such a name back as it is.
		if strings.ContainsFunc(argument, unicode.IsControl) {
			return nil
		}
		form.Inputs = append(form.Inputs, newInput(c, argument))
	}
	return form
}

func newInput(c *contract.Compiled, argument string) Input {
	root := c.Input.Source
	input := Input{
		Argument:    argument,
		Kind:        JSON,
		Required:    slices.Contains(root.Get("required").Strings(), argument),
		Description: c.Keyword(argument, "description").Str(),
	}
	if value := c.Keyword(argument, "default"); value != nil {
		input.Default = label(value)
	}

	ownOptions := options(c.Keyword(argument, "enum").Elements())
	itemOptions := options(schema.Keyword(root, c.Keyword(argument, "items"), "enum").Elements())
	typeName := onlyType(c.Keyword(argument, "type"))
	switch {
	case ownOptions != nil:
		input.Kind = Choice
		input.Options = ownOptions
	case typeName == "boolean":
		input.Kind = Choice
		input.Options = options([]*jsontree.Value{jsontree.NewBool(true), jsontree.NewBool(false)})
	case typeName == "array" && itemOptions != nil:
		input.Kind = Choices
		input.Options = itemOptions
	case typeName == "integer", typeName == "number":
		input.Kind = Number
	case typeName == "string" && goesInBody(c, argument):
		input.Kind = Text
	case typeName == "string":
		input.Kind = Line
	}
	return input
}

// onlyType returns the one type that a schema's "type" allows beside null, or "".
func onlyType(keyword *jsontree.Value) string {
	names := slices.DeleteFunc(keyword.Strings(), func(name string) bool {
		return name == "null"
	})
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func goesInBody(c *contract.Compiled, argument string) bool {
	param, _ := c.Param(argument)
	return param.In == contract.InBody || param.In == contract.InWholeBody
}

// options returns nil for values that are too many or too long to choose among.
func options(values []*jsontree.Value) []Option {
	if len(values) > maxOptions {
		return nil
	}
	var offered []Option
	size := 0
	for _, value := range values {
		option := Option{Value: value.String(), Label: label(value)}
		size += len(option.Value)
		if size > maxOptionBytes {
			return nil
		}
		offered = append(offered, option)
	}
	return offered
}

// label writes a string without its quotes, unless nothing would be left.
func label(value *jsontree.Value) string {
	return cmp.Or(value.Str(), value.String())
}
