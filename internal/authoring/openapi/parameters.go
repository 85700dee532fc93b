package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/contract"
)

// Swagger 2.0 describes a body as parameters in these two places.
const (
	swaggerBody      = "body"
	swaggerFormField = "formData"
)

// automaticHeaders are those that the gateway sends by itself, in lower case.
var automaticHeaders = []string{"accept", "content-type", "content-length", "x-request-id"}

// parametersOf returns an operation's parameters with their references followed: those of its path,
// then its own, which replace any of the same name. A {name} in the path that the spec forgot to
// describe becomes a string.
func (s *spec) parametersOf(op *operation) ([]*node, error) {
	var parameters []*node
	seen := map[parameterKey]bool{}
	for _, parameterOrRef := range slices.Backward(op.listedParameters()) {
		parameter, err := s.follow(parameterOrRef)
		if err != nil {
			return nil, err
		}

		key := keyOf(parameter)
		if variable, ok := op.route.variable(key.name); ok && key.in == "path" {
			key.name = variable.name
		}
		if !seen[key] {
			seen[key] = true
			parameters = append(parameters, parameter)
		}
	}
	slices.Reverse(parameters)

	for _, variable := range op.route.variables {
		key := parameterKey{in: "path", name: variable.name}
		if !seen[key] {
			seen[key] = true
			parameters = append(parameters, newPathParameter(variable))
		}
	}
	return parameters, nil
}

func (op *operation) listedParameters() []*node {
	return slices.Concat(op.pathItem.Get("parameters").Elements(), op.source.Get("parameters").Elements())
}

// pathParameterNames returns the names of the path parameters that an operation declares.
func (s *spec) pathParameterNames(op *operation) map[string]bool {
	names := map[string]bool{}
	for _, parameterOrRef := range op.listedParameters() {
		// parametersOf reports a broken reference.
		parameter, _ := s.follow(parameterOrRef)
		key := keyOf(parameter)
		if key.in == "path" {
			names[key.name] = true
		}
	}
	return names
}

// parameterKey is what tells one parameter from another. A header's name is in lower case.
type parameterKey struct {
	in   string
	name string
}

func keyOf(parameter *node) parameterKey {
	key := parameterKey{in: parameter.Get("in").Str(), name: scalarText(parameter.Get("name"))}
	if key.in == "header" {
		key.name = strings.ToLower(key.name)
	}
	return key
}

// addParameter makes a parameter of the path, the query or the headers into an argument, unless it is
// one that the model has no business setting.
func (s *spec) addParameter(in *input, op *operation, parameter *node) error {
	place := parameter.Get("in").Str()
	if place == swaggerBody || place == swaggerFormField {
		// addBody reads these.
		return nil
	}

	name := scalarText(parameter.Get("name"))
	arg := &argument{
		param:       contract.Param{In: contract.Place(place), Name: name},
		schema:      parameter.Get("schema"),
		description: parameter.Get("description").Str(),
		required:    parameter.Get("required").IsTrue(),

		isDeprecated: parameter.Get("deprecated").IsTrue(),
	}

	switch arg.param.In {
	case contract.InQuery:
		return s.addArgument(in, arg, parameter)
	case contract.InPath:
		return s.addPathArgument(in, arg, parameter, op.route)
	case contract.InHeader:
		return s.addHeaderArgument(in, arg, parameter)
	default:
		part := fmt.Sprintf("the %s parameter %q, which the gateway cannot send", place, name)
		return in.cannotSend(part, arg.required)
	}
}

// addHeaderArgument passes over the headers that the gateway sends, with a note where the reviewer
// may have to act.
func (s *spec) addHeaderArgument(in *input, arg *argument, parameter *node) error {
	name := strings.ToLower(arg.param.Name)
	switch {
	case name == "accept" && arg.required && in.accept == "":
		in.leaveOut("the header %s; if the service needs a certain value, inject it", arg.param.Name)
		return nil
	case name == "authorization":
		in.leaveOut("the header %s, which belongs in auth", arg.param.Name)
		return nil
	case slices.Contains(automaticHeaders, name):
		return nil
	default:
		return s.addArgument(in, arg, parameter)
	}
}

// addArgument adds the argument that stands for a parameter, and works out how it is written.
func (s *spec) addArgument(in *input, arg *argument, parameter *node) error {
	in.args = append(in.args, arg)

	// A parameter with content is a document of some media type, such as JSON in a query.
	content := parameter.Get("content")
	if content != nil {
		return s.setContent(arg, content)
	}

	if s.isSwagger {
		// Swagger 2.0 puts the schema's keywords in the parameter itself.
		arg.schema = cmp.Or(arg.schema, parameter)
		arg.setCollectionFormat(parameter)
		return nil
	}
	return s.setStyle(arg, parameter)
}

// setContent gives an argument the schema of its JSON, which the gateway then writes out. Any other
// type, and JSON in a path, the model must write out itself.
func (s *spec) setContent(arg *argument, content *node) error {
	index := slices.IndexFunc(content.Names(), isJSONType)
	if index < 0 || arg.param.In == contract.InPath {
		arg.takeAsText("Written as " + strings.Join(content.Names(), " or ") + ". " + arg.description)
		return nil
	}

	media, err := s.follow(content.Items[index])
	if err != nil {
		return err
	}
	flat, err := s.flatten(media.Get("schema"))
	if err != nil {
		return err
	}

	arg.schema = media.Get("schema")
	if !isJSONText(flat) {
		arg.param.Style = contract.StyleJSON
	}
	return nil
}
