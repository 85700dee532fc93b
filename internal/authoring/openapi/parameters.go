package openapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Swagger 2.0 describes a body as parameters in these two places.
const (
	swaggerBody      = "body"
	swaggerFormField = "formData"
)

// placeholder matches a {name} in a path.
var placeholder = regexp.MustCompile(`\{[^{}/]+\}`)

// automaticHeaders are those that the gateway sends by itself, in lower case.
var automaticHeaders = []string{"accept", "content-type", "content-length", "x-request-id"}

// parametersOf returns an operation's parameters with their references followed: those of its path,
// then its own, which replace any of the same name. A {name} in the path that the spec forgot to
// describe becomes a string.
func (s *spec) parametersOf(op *operation) ([]*node, error) {
	listed := slices.Concat(op.pathItem.Get("parameters").Elements(), op.source.Get("parameters").Elements())

	var parameters []*node
	for _, parameterOrRef := range listed {
		parameter, err := s.follow(parameterOrRef)
		if err != nil {
			return nil, err
		}

		isReplaced := isParameter(parameter.Get("in").Str(), scalarText(parameter.Get("name")))
		parameters = slices.DeleteFunc(parameters, isReplaced)
		parameters = append(parameters, parameter)
	}

	for _, inBraces := range placeholder.FindAllString(op.pathTemplate(), -1) {
		name := strings.Trim(inBraces, "{}")
		if !slices.ContainsFunc(parameters, isParameter("path", name)) {
			parameters = append(parameters, newPathParameter(name))
		}
	}
	return parameters, nil
}

// isParameter returns a test for the parameter with a place and a name. A header's name matches in
// any case.
func isParameter(in, name string) func(parameter *node) bool {
	return func(parameter *node) bool {
		if parameter.Get("in").Str() != in {
			return false
		}
		if scalarText(parameter.Get("name")) == name {
			return true
		}
		return in == "header" && strings.EqualFold(parameter.Get("name").Str(), name)
	}
}

func newPathParameter(name string) *node {
	parameter := jsontree.NewObject()
	addString(parameter, "in", "path")
	addString(parameter, "name", name)
	return parameter.Add("schema", anyString)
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
	}

	switch arg.param.In {
	case contract.InQuery:
		return s.addArgument(in, arg, parameter)
	case contract.InPath:
		return s.addPathArgument(in, arg, parameter, op.pathTemplate())
	case contract.InHeader:
		return s.addHeaderArgument(in, arg, parameter)
	default:
		part := fmt.Sprintf("the %s parameter %q, which the gateway cannot send", place, name)
		return in.cannotSend(part, arg.required)
	}
}

// addPathArgument passes over a parameter for which the path has no {name}.
func (s *spec) addPathArgument(in *input, arg *argument, parameter *node, pathTemplate string) error {
	if !strings.Contains(pathTemplate, "{"+arg.param.Name+"}") {
		return nil
	}

	arg.required = true
	// OpenAPI has no one way to say that a value may hold slashes, so vendors have their own.
	arg.param.Slash = parameter.Get("x-multi-segment").IsTrue() ||
		parameter.Get("allowReserved").IsTrue() ||
		strings.HasSuffix(arg.param.Name, "+")
	return s.addArgument(in, arg, parameter)
}

// addHeaderArgument passes over the headers that the gateway sends, with a note where the reviewer
// may have to act.
func (s *spec) addHeaderArgument(in *input, arg *argument, parameter *node) error {
	name := strings.ToLower(arg.param.Name)
	switch {
	case name == "accept" && arg.required:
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
		arg.takeAsText("Written as " + strings.Join(content.Names(), " or ") + ". " + arg.description)
		return nil
	}

	if s.isSwagger {
		// Swagger 2.0 puts the schema's keywords in the parameter itself.
		arg.schema = cmp.Or(arg.schema, parameter)
		arg.setCollectionFormat(parameter)
		return nil
	}
	return s.setStyle(arg, parameter)
}
