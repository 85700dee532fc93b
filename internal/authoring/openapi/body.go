package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/contract"
)

var errFileBody = errors.New("its body is a file, which the gateway cannot send")

// requestBody is an operation's body, in the one media type that the gateway will send.
type requestBody struct {
	bodyType    string
	required    bool
	description string
	// schema is as the spec has it, and flat is what flattenWithSubtypes makes of it.
	schema *node
	flat   *node
	// encoding says how each field of a form is written.
	encoding *node
}

// addBody adds the arguments that make up an operation's body. An object's fields become arguments
// of their own, and any other body becomes one argument.
func (s *spec) addBody(in *input, op *operation, parameters []*node) error {
	source, err := s.bodySource(op, parameters)
	if err != nil {
		return err
	}
	if len(source.Get("content").Names()) == 0 {
		return nil
	}

	body, err := s.readBody(in, source)
	if err != nil {
		return err
	}

	isText := body.bodyType == contract.BodyText
	if !isText && s.isFile(body.flat) {
		return errFileBody
	}
	if takesOnlyEmptyObject(body.flat) {
		if body.required {
			in.bodyType = body.bodyType
		}
		return nil
	}

	if body.flat.Get(unlistedSubtypes) != nil {
		in.leaveOut("the fields of the body's subtypes, which are too many or cannot be read; they pass unchecked")
	}
	if !isText && s.isListOfFields(body.flat) {
		if err := s.addFields(in, body); err != nil {
			return err
		}
		if !body.required {
			makeBodyOptional(in)
		}
	} else {
		addWholeBody(in, body)
	}

	// JSON is the default type. Naming it all the same makes the gateway send a body when no argument
	// goes there.
	needsEmptyBody := body.required && !in.hasBodyArgument()
	if body.bodyType != contract.BodyJSON || needsEmptyBody {
		in.bodyType = body.bodyType
	}
	return nil
}

// bodySource returns an operation's body in the form of OpenAPI 3's requestBody, or nil.
func (s *spec) bodySource(op *operation, parameters []*node) (*node, error) {
	if s.isSwagger {
		return s.swaggerRequestBody(op, parameters), nil
	}
	return s.follow(op.source.Get("requestBody"))
}

// readBody chooses one of the media types that a requestBody offers, and returns the body in it.
func (s *spec) readBody(in *input, source *node) (*requestBody, error) {
	content := source.Get("content")
	choice, ok := chooseMediaType(content.Names())
	if !ok {
		offered := strings.Join(content.Names(), " or ")
		return nil, fmt.Errorf("its body is %s, which the gateway cannot send", offered)
	}
	if hasMeaningfulParameters(choice.key) {
		in.leaveOut("the parameters of the body's type, %q", choice.key)
	}

	media, err := s.follow(content.Get(choice.key))
	if err != nil {
		return nil, err
	}
	flat, err := s.flattenWithSubtypes(media.Get("schema"))
	if err != nil {
		return nil, err
	}

	return &requestBody{
		bodyType:    choice.bodyType,
		required:    source.Get("required").IsTrue(),
		description: source.Get("description").Str(),
		schema:      media.Get("schema"),
		flat:        flat,
		encoding:    media.Get("encoding"),
	}, nil
}

// isFile reports whether a flat schema describes raw bytes, or a list of files.
func (s *spec) isFile(flat *node) bool {
	// A broken reference is reported when the schema is written.
	items, _ := s.flatten(flat.Get("items"))
	return isBinary(flat) || isBinary(items)
}

// isBinary knows the three ways in which Swagger 2.0, OpenAPI 3.0 and 3.1 describe raw bytes.
func isBinary(flat *node) bool {
	if flat.Get("type").Str() == "file" || flat.Get("format").Str() == "binary" {
		return true
	}
	return flat.Get("contentMediaType").Str() == "application/octet-stream" && flat.Get("contentEncoding") == nil
}

func takesOnlyEmptyObject(flat *node) bool {
	hasFields := len(flat.Get("properties").Names()) > 0
	return !hasFields && flat.Get("additionalProperties").IsFalse() && flat.Get("anyOf") == nil
}

// isListOfFields reports whether a flat schema has properties, and none of its alternatives adds
// another. Only then can arguments for those properties express every body that it takes.
func (s *spec) isListOfFields(flat *node) bool {
	properties := flat.Get("properties")
	if len(properties.Names()) == 0 || flat.Get(unlistedSubtypes) != nil {
		return false
	}

	for _, branch := range flat.Get("anyOf").Elements() {
		flatBranch, err := s.flatten(branch)
		if err != nil {
			return false
		}
		for _, name := range flatBranch.Get("properties").Names() {
			if properties.Get(name) == nil {
				return false
			}
		}
	}
	return true
}

// makeBodyOptional lets a call leave out all the fields of a body, the required ones too.
func makeBodyOptional(in *input) {
	for _, arg := range in.args {
		if arg.goesInBody() && arg.required {
			arg.required = false
			arg.requiredInBody = true
			arg.addHint("Required unless the whole body is left out.")
		}
	}
}

func addWholeBody(in *input, body *requestBody) {
	arg := &argument{
		param:       contract.Param{In: contract.InWholeBody, Name: "body"},
		schema:      body.schema,
		description: body.description,
		required:    body.required,
	}
	if body.bodyType == contract.BodyText {
		arg.schema = anyString
	}
	in.args = append(in.args, arg)
}

// addFields adds an argument for each field of an object body that a client may set.
func (s *spec) addFields(in *input, body *requestBody) error {
	properties := body.flat.Get("properties")
	required := body.flat.Get("required").Strings()

	argsBefore := len(in.args)
	hasFile := false
	for name, schema := range properties.Members() {
		arg := newFieldArgument(name, schema, slices.Contains(required, name))
		isFile, err := s.addField(in, arg, body)
		if err != nil {
			return err
		}
		hasFile = hasFile || isFile
	}
	if hasFile && len(in.args) == argsBefore {
		return errFileBody
	}

	if contract.TakesUnlisted(body.flat) {
		in.leaveOut("body fields that the file does not name; to allow them, set additionalProperties: true")
	}

	// A field that is required but not described takes any value.
	for _, name := range required {
		if properties.Get(name) == nil {
			in.args = append(in.args, newFieldArgument(name, nil, true))
		}
	}
	return nil
}

func newFieldArgument(name string, schema *node, required bool) *argument {
	return &argument{
		param:    contract.Param{In: contract.InBody, Name: name},
		schema:   schema,
		required: required,
	}
}

// addField adds the argument for one field, unless only the server sets it or it is a file in a form.
// It reports whether the field is such a file.
func (s *spec) addField(in *input, arg *argument, body *requestBody) (bool, error) {
	flat, err := s.flatten(arg.schema)
	if err != nil {
		return false, err
	}
	if flat.Get("readOnly").IsTrue() {
		return false, nil
	}

	isForm := contract.IsForm(body.bodyType)
	if isForm && s.isFile(flat) {
		part := fmt.Sprintf("the file %q, and the gateway sends only text fields", arg.param.Name)
		return true, in.cannotSend(part, arg.required)
	}

	in.args = append(in.args, arg)
	if isForm {
		return false, s.setFormFieldStyle(arg, flat, body.encoding.Get(arg.param.Name), body.bodyType)
	}
	return false, nil
}
