package request

import (
	"bytes"
	"errors"
	"fmt"
	"mime/multipart"
	"net/url"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// field is one member of the body.
type field struct {
	param contract.Param
	value *jsontree.Value
}

func isJSON(bodyType string) bool {
	return bodyType == contract.BodyJSON || strings.HasSuffix(bodyType, "+json")
}

// addWholeBody adds the argument that stands for the whole body.
func (b *builder) addWholeBody(value *jsontree.Value) error {
	bodyType := b.contract.BodyType()
	if value.IsNull() && !isJSON(bodyType) {
		return nil // Only JSON can express null.
	}
	b.wholeBodyGiven = true

	isText := bodyType == contract.BodyText
	switch {
	case value.Is(jsontree.Object) && !isText:
		return b.addMembersAsFields(value)
	case b.contract.HasBodyFields || b.contract.SendsForm():
		return errors.New("must be an object")
	case isText && !value.IsScalar():
		return errors.New("must be text")
	default:
		b.bareBody = value
		return nil
	}
}

// addMembersAsFields takes a whole body apart, so that injected fields can join its own.
func (b *builder) addMembersAsFields(object *jsontree.Value) error {
	for key, value := range object.Members() {
		if err := b.checkChosenName(contract.InBody, key); err != nil {
			return err
		}
		param := contract.Param{In: contract.InBody, Name: key}
		b.fields = append(b.fields, field{param: param, value: value})
	}
	return nil
}

// needsBody reports whether the request has a body, even an empty one.
func (b *builder) needsBody() bool {
	if b.wholeBodyGiven || len(b.fields) > 0 {
		return true
	}

	// Servers refuse a missing body, so one that has fields is sent even when all are omitted.
	if b.contract.HasBodyFields {
		return true
	}

	// A body_type asks for a body too, unless it describes an argument that was omitted.
	return b.contract.Operation.BodyType != "" && b.contract.WholeBody == ""
}

// encodeBody returns the body, if there is one, and sets its Content-Type.
func (b *builder) encodeBody() ([]byte, error) {
	if !b.needsBody() {
		return nil, nil
	}

	bodyType := b.contract.BodyType()
	switch {
	case bodyType == contract.BodyText:
		return b.encodeText(), nil
	case b.bareBody != nil || isJSON(bodyType):
		return b.encodeJSON(), nil
	case bodyType == contract.BodyForm:
		return b.encodeForm()
	default:
		return b.encodeMultipart()
	}
}

func (b *builder) encodeText() []byte {
	b.header.Set("Content-Type", contract.BodyText+"; charset=utf-8")
	if b.bareBody == nil {
		return nil
	}
	return []byte(b.bareBody.Text)
}

func (b *builder) encodeJSON() []byte {
	b.header.Set("Content-Type", b.contract.BodyType())
	if b.bareBody != nil {
		return b.bareBody.Append(nil)
	}

	object := jsontree.NewObject()
	for _, f := range b.fields {
		object.Add(f.param.Name, f.value)
	}
	return object.Append(nil)
}

func (b *builder) encodeForm() ([]byte, error) {
	pairs, err := b.formPairs()
	if err != nil {
		return nil, err
	}

	b.header.Set("Content-Type", contract.BodyForm)
	return []byte(encodePairs(pairs, url.QueryEscape)), nil
}

func (b *builder) encodeMultipart() ([]byte, error) {
	pairs, err := b.formPairs()
	if err != nil {
		return nil, err
	}

	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for _, p := range pairs {
		if err := writer.WriteField(p.name, strings.Join(p.values, ",")); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}

	b.header.Set("Content-Type", writer.FormDataContentType())
	return body.Bytes(), nil
}

// formPairs writes each field in its style, as it would be written in a query.
func (b *builder) formPairs() ([]pair, error) {
	var pairs []pair
	for _, f := range b.fields {
		var err error
		pairs, err = appendPairs(pairs, f.param, f.value)
		if err != nil {
			return nil, fmt.Errorf("a field of the form: %w", err)
		}
	}
	return pairs, nil
}
