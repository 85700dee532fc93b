package openapi

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

// newPathParameter stands in for the parameter of a variable that the spec forgot to describe.
func newPathParameter(variable pathVariable) *node {
	parameter := jsontree.NewObject()
	addString(parameter, "in", "path")
	addString(parameter, "name", variable.name)
	if variable.isInteger {
		return parameter.Add("schema", schemaOfType("integer"))
	}
	return parameter.Add("schema", anyString)
}

// addPathArgument passes over a parameter for which the path has no variable.
func (s *spec) addPathArgument(in *input, arg *argument, parameter *node, r route) error {
	variable, ok := r.variable(arg.param.Name)
	if !ok {
		return nil
	}

	arg.param.Name = variable.name
	arg.required = true
	if err := s.addArgument(in, arg, parameter); err != nil {
		return err
	}

	flat, err := s.flatten(arg.schema)
	if err != nil {
		return err
	}
	types := typesOf(flat)
	takesText := types == nil || slices.Contains(types, "string")
	if takesText && variable.pattern != "" {
		// A pattern of the parameter's own comes first, and so is the one that is kept.
		rule := jsontree.NewObject()
		addString(rule, "pattern", variable.pattern)
		arg.schema = allOf(flat, rule)
	}

	switch {
	case variable.holdsSlashes || allowsSlashes(parameter):
		arg.param.Slash = true
	case takesText && asksForEncodedSlashes(arg.description+" "+flat.Get("description").Str()):
		arg.param.EncodeSlash = true
		arg.addHint("Write any / as it is, not as %2F.")
	default:
		arg.param.Slash = s.showsSlashes(flat)
	}
	return nil
}

// allowsSlashes reads the vendors' ways to say that a value may hold slashes, as OpenAPI long had none.
func allowsSlashes(parameter *node) bool {
	return parameter.Get("allowReserved").IsTrue() ||
		parameter.Get("x-multi-segment").IsTrue() ||
		parameter.Get("x-ms-skip-url-encoding").IsTrue()
}

// encodedSlashes matches a description which says that a value's slashes must be percent-encoded.
var encodedSlashes = lazy.Regexp(
	`(?i)(url|uri|percent)[- ]?encoded (\w+ )?path|(encod|escap|replac)[^\n]{0,80}%2F|%2F[^\n]{0,80}(encod|escap)`)

func asksForEncodedSlashes(description string) bool {
	// Few descriptions have either, and looking for them spares the rest the regular expression.
	mayMatch := strings.Contains(description, "ncoded") || strings.Contains(description, "%2")
	return mayMatch && encodedSlashes().MatchString(description)
}

// showsSlashes reports whether the pattern or the values of a flat schema, or of one of its
// alternatives, have a slash in them. A pattern that merely lets one pass, such as .+, does not count:
// with slashes, an argument can reach the paths below its own.
func (s *spec) showsSlashes(flat *node) bool {
	for _, schema := range s.withAlternatives(flat) {
		values := slices.Concat(schema.Get("enum").Strings(), schema.Get("const").Strings())
		pattern, _ := splitLiteral(schema.Get("pattern").Str())
		if namesSlash(pattern) || strings.Contains(strings.Join(values, ""), "/") {
			return true
		}
	}
	return false
}
