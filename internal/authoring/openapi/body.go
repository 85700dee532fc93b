package openapi

import (
	"cmp"
	"errors"
	"mime"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// requestBody returns an operation's body in OpenAPI 3's form, or nil.
func (s *spec) requestBody(op *operation, parameters []*node) (*node, error) {
	if !s.swagger {
		return s.follow(op.body.Get("requestBody"))
	}
	consumes := cmp.Or(op.body.Get("consumes"), s.root.Get("consumes")).Strings()
	describe := func(p, schema *node, types ...string) *node {
		content := jsontree.NewObject()
		for _, mediaType := range types {
			content.Set(mediaType, jsontree.NewObject().Add("schema", schema))
		}
		return p.Copy().Set("content", content)
	}
	fields, required := jsontree.NewObject(), jsontree.NewArray()
	for _, p := range parameters {
		switch name := scalarText(p.Get("name")); p.Get("in").Str() {
		case "body":
			if consumes == nil {
				consumes = []string{contract.BodyJSON}
			}
			return describe(p, p.Get("schema"), consumes...), nil
		case "formData":
			if fields.Set(name, p); p.Get("required").IsTrue() {
				required.Items = append(required.Items, str(name))
			}
		}
	}
	if len(fields.Keys) == 0 {
		return nil, nil
	}
	form := contract.BodyForm
	if slices.Contains(consumes, contract.BodyMultipart) && !slices.Contains(consumes, form) {
		form = contract.BodyMultipart
	}
	return describe(jsontree.NewObject(), jsontree.NewObject().Add("properties", fields).Add("required", required), form), nil
}

// chooseMediaType returns the type that the gateway sends best, and its key in content.
func chooseMediaType(content *node) (bodyType, key string) {
	// A merge patch comes before other +json types as it, unlike a JSON Patch, is the object described.
	preferred := []string{contract.BodyJSON, "application/merge-patch+json", "+json", "*", contract.BodyForm, contract.BodyMultipart, contract.BodyText}
	for _, wanted := range preferred {
		for _, key := range content.Names() {
			offered, _, _ := mime.ParseMediaType(key)
			switch wildcard := offered == "*/*" || offered == "application/*" || offered == "application/*+json"; {
			case wildcard && wanted == "*":
				return contract.BodyJSON, key
			case !wildcard && (offered == wanted || wanted == "+json" && strings.HasSuffix(offered, wanted)):
				return offered, key
			}
		}
	}
	return "", ""
}

func (s *spec) addBody(in *input, op *operation, parameters []*node) error {
	body, err := s.requestBody(op, parameters)
	if err != nil || len(body.Get("content").Names()) == 0 {
		return err
	}
	bodyType, key := chooseMediaType(body.Get("content"))
	if bodyType == "" {
		return errors.New("its body is " + strings.Join(body.Get("content").Keys, " or ") + ", which the gateway cannot send")
	}
	if _, params, _ := mime.ParseMediaType(key); len(params) > 1 || len(params) == 1 && !strings.EqualFold(params["charset"], "utf-8") {
		in.leaveOut("the parameters of the body's type, %q", key)
	}
	media, err := s.follow(body.Get("content").Get(key))
	if err != nil {
		return err
	}
	flat, err := s.flatten(media.Get("schema"))
	required := body.Get("required").IsTrue()
	switch hasFields := len(flat.Get("properties").Names()) > 0; {
	case err != nil:
		return err
	case bodyType != contract.BodyText && s.isFile(flat):
		return errors.New("its body is a file, which the gateway cannot send")
	case !hasFields && flat.Get("additionalProperties").String() == "false" && flat.Get("anyOf") == nil:
		if required { // an empty one
			in.bodyType = bodyType
		}
		return nil
	case hasFields && bodyType != contract.BodyText && !s.hasOtherShapes(flat):
		err = s.addFields(in, flat, media.Get("encoding"), bodyType)
	default:
		whole := &argument{schema: media.Get("schema"), description: body.Get("description").Str(), required: required}
		if whole.In, whole.Name = contract.InWholeBody, "body"; bodyType == contract.BodyText {
			whole.schema = anyString
		}
		in.args = append(in.args, whole)
	}
	if bodyType != contract.BodyJSON || required && !slices.ContainsFunc(in.args, (*argument).inBody) {
		in.bodyType = bodyType
	}
	return err
}

func (arg *argument) inBody() bool {
	return arg.In == contract.InBody || arg.In == contract.InWholeBody
}

// hasOtherShapes reports whether an object's alternatives hold what its own fields cannot express.
func (s *spec) hasOtherShapes(flat *node) bool {
	return slices.ContainsFunc(flat.Get("anyOf").Elements(), func(branch *node) bool {
		branch, err := s.flatten(branch)
		return err != nil || slices.ContainsFunc(branch.Get("properties").Names(), func(name string) bool { return flat.Get("properties").Get(name) == nil })
	})
}

func (s *spec) isFile(flat *node) bool {
	items, _ := s.flatten(flat.Get("items")) // a broken reference is reported when the schema is written
	return slices.ContainsFunc([]*node{flat, items}, func(v *node) bool {
		return v.Get("type").Str() == "file" || v.Get("format").Str() == "binary" ||
			v.Get("contentMediaType").Str() == "application/octet-stream" && v.Get("contentEncoding") == nil
	})
}

func (s *spec) addFields(in *input, object, encoding *node, bodyType string) error {
	isForm := bodyType == contract.BodyForm || bodyType == contract.BodyMultipart
	required, before, files := object.Get("required").Strings(), len(in.args), false
	for name, schema := range object.Get("properties").Members() {
		arg := &argument{schema: schema, required: slices.Contains(required, name)}
		arg.In, arg.Name = contract.InBody, name
		flat, err := s.flatten(schema)
		switch {
		case err != nil || flat.Get("readOnly").IsTrue():
		case isForm && s.isFile(flat):
			files, err = true, in.without(arg.required, "the file %q, and the gateway sends only text fields", name)
		default:
			if in.args = append(in.args, arg); isForm {
				err = s.setFormStyle(arg, flat, encoding.Get(name), bodyType)
			}
		}
		if err != nil {
			return err
		}
	}
	if files && len(in.args) == before {
		return errors.New("its body is a file, which the gateway cannot send")
	}
	if extra := object.Get("additionalProperties"); extra.IsTrue() || extra.Is(jsontree.Object) {
		in.leaveOut("body fields that the file does not name; to allow them, set additionalProperties: true")
	}
	for _, name := range required {
		if object.Get("properties").Get(name) == nil { // required, though nothing describes it
			in.args = append(in.args, &argument{Param: contract.Param{In: contract.InBody, Name: name}, required: true})
		}
	}
	return nil
}

func (s *spec) setFormStyle(arg *argument, flat, encoding *node, bodyType string) error {
	isObject := slices.Contains(typesOf(flat), "object")
	switch asJSON := strings.Contains(encoding.Get("contentType").Str(), "json"); {
	case s.swagger:
		arg.setCollectionFormat(flat)
	case encoding.Get("style") == nil && (asJSON && flat.Get("type").Str() != "string" || isObject && bodyType == contract.BodyMultipart):
		arg.schema, arg.description = anyString, "Written as application/json. "+flat.Get("description").Str()
	default:
		return s.setStyle(arg, encoding)
	}
	return nil
}
