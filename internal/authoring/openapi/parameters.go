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

// argument is one top-level argument, with its place and name on the wire.
type argument struct {
	contract.Param
	name        string
	schema      *node // as the file has it
	description string
	required    bool
}

// input is all that an operation takes.
type input struct {
	args     []*argument
	bodyType string
	// leftOut names each optional part that cannot be offered, with the reason.
	leftOut []string
}

// without leaves out a part that is optional, and fails for one that is required.
func (in *input) without(required bool, format string, args ...any) error {
	if required {
		return fmt.Errorf("it needs "+format, args...)
	}
	in.leaveOut(format, args...)
	return nil
}

func (in *input) leaveOut(format string, args ...any) {
	in.leftOut = append(in.leftOut, fmt.Sprintf(format, args...))
}

var (
	placeholder = regexp.MustCompile(`\{([^{}/]+)\}`)
	anyString   = jsontree.NewObject().Add("type", str("string"))
)

func (s *spec) input(op *operation, auth *node) (*input, error) {
	parameters, err := s.parameters(op)
	if err != nil {
		return nil, err
	}
	in := &input{}
	for _, match := range placeholder.FindAllStringSubmatch(op.template(), -1) {
		if !slices.ContainsFunc(parameters, func(p *node) bool { return isParameter(p, "path", match[1]) }) {
			parameters = append(parameters, jsontree.NewObject().Add("in", str("path")).Add("name", str(match[1])).Add("schema", anyString))
		}
	}
	for _, p := range parameters {
		if err := s.addParameter(in, op, p); err != nil {
			return nil, err
		}
	}
	if err := s.addBody(in, op, parameters); err != nil {
		return nil, err
	}
	in.args = slices.DeleteFunc(in.args, func(arg *argument) bool { // the credential is never an argument
		return auth.Get("name") != nil && string(arg.In) == auth.Get("type").Str() && strings.EqualFold(arg.Name, auth.Get("name").Str())
	})
	nameArguments(in.args)
	return in, nil
}

func isParameter(p *node, in, name string) bool {
	return p.Get("in").Str() == in && (scalarText(p.Get("name")) == name || in == "header" && strings.EqualFold(p.Get("name").Str(), name))
}

// parameters returns those of the path item and of the operation, whose own replace the others.
func (s *spec) parameters(op *operation) (all []*node, err error) {
	for _, p := range slices.Concat(op.item.Get("parameters").Elements(), op.body.Get("parameters").Elements()) {
		if p, err = s.follow(p); err != nil {
			return nil, err
		}
		all = append(slices.DeleteFunc(all, func(other *node) bool { return isParameter(other, p.Get("in").Str(), scalarText(p.Get("name"))) }), p)
	}
	return all, nil
}

func (s *spec) addParameter(in *input, op *operation, p *node) error {
	arg := &argument{schema: p.Get("schema"), description: p.Get("description").Str(), required: p.Get("required").IsTrue()}
	arg.In, arg.Name = contract.Place(p.Get("in").Str()), scalarText(p.Get("name"))
	switch lower := strings.ToLower(arg.Name); {
	case arg.In == "body" || arg.In == "formData":
		return nil
	case arg.In == contract.InPath && !strings.Contains(op.template(), "{"+arg.Name+"}"):
		return nil
	case arg.In == contract.InPath:
		arg.required = true
		arg.Slash = p.Get("x-multi-segment").IsTrue() || p.Get("allowReserved").IsTrue() || strings.HasSuffix(arg.Name, "+")
	case arg.In == contract.InHeader && lower == "accept" && arg.required:
		return in.without(false, "the header %s; if the service needs a certain value, inject it", arg.Name)
	case arg.In == contract.InHeader && slices.Contains([]string{"accept", "content-type", "content-length", "x-request-id"}, lower):
		return nil // the gateway sends these itself
	case arg.In == contract.InHeader && lower == "authorization":
		return in.without(false, "the header %s, which belongs in auth", arg.Name)
	case arg.In != contract.InHeader && arg.In != contract.InQuery:
		return in.without(arg.required, "the %s parameter %q, which the gateway cannot send", arg.In, arg.Name)
	}
	in.args = append(in.args, arg)
	if p.Get("content") != nil {
		arg.schema, arg.description = anyString, "Written as "+strings.Join(p.Get("content").Names(), " or ")+". "+arg.description
		return nil
	}
	if s.swagger {
		arg.schema = cmp.Or(arg.schema, p)
		arg.setCollectionFormat(p)
		return nil
	}
	return s.setStyle(arg, p)
}

// setStyle copies OpenAPI 3's style and explode, where they differ from what the gateway does unasked.
func (s *spec) setStyle(arg *argument, rules *node) error {
	flat, err := s.flatten(arg.schema)
	style, explode, types := contract.Style(rules.Get("style").Str()), rules.Get("explode"), typesOf(flat)
	scalar := len(types) > 0 && !slices.Contains(types, "array") && !slices.Contains(types, "object")
	isObject := slices.Contains(types, "object")
	switch {
	case style == contract.StyleLabel || style == contract.StyleMatrix:
		arg.Style = style
	case scalar, style == contract.StyleDeep && slices.Equal(types, []string{"object"}):
		return err
	case isObject && (arg.In == contract.InQuery || arg.In == contract.InBody && (style != "" || explode != nil)):
		arg.Style = cmp.Or(style, contract.StyleForm)
	case style != contract.StyleForm && style != contract.StyleSimple:
		arg.Style = style
	}
	if explode.Is(jsontree.Bool) && explode.IsTrue() != arg.Explodes() && arg.Style != contract.StyleDeep {
		arg.Explode = new(explode.IsTrue())
	}
	return err
}

// setCollectionFormat does the same for Swagger 2.0, where an array is joined by commas unasked.
func (arg *argument) setCollectionFormat(p *node) {
	if p.Get("type").Str() != "array" {
		return
	}
	switch format, inForm := cmp.Or(p.Get("collectionFormat").Str(), "csv"), arg.In == contract.InQuery || arg.In == contract.InBody; {
	case format == "multi", format == "csv" && !inForm:
	case format == "csv":
		arg.Explode = new(false)
	case format == "ssv" && inForm:
		arg.Style = contract.StyleSpace
	case format == "pipes" && inForm:
		arg.Style = contract.StylePipe
	default:
		arg.schema, arg.description = anyString, "A list written as "+format+". "+arg.description
	}
}
