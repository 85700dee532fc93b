package request

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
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

	if b.contract.BodyIsOptional {
		return false
	}

	// Servers refuse a missing body, so one that has fields is sent even when all are omitted.
	if b.contract.HasBodyFields {
		return true
	}

	// A body_type asks for a body too, unless it describes an argument that was omitted.
	return b.contract.Operation.BodyType != "" && b.contract.WholeBody == ""
}

// writeBody writes the body, if there is one, and sets its Content-Type.
func (b *builder) writeBody() error {
	if !b.needsBody() {
		return nil
	}

	bodyType := b.contract.BodyType()
	switch {
	case bodyType == contract.BodyText:
		return b.writeText()
	case b.bareBody != nil || isJSON(bodyType):
		return b.writeJSON()
	case bodyType == contract.BodyForm:
		b.header.Set("Content-Type", contract.BodyForm)
		return b.writeFields(encodedPairs(&b.body, url.QueryEscape))
	default:
		return b.writeMultipart()
	}
}

func (b *builder) writeText() error {
	b.header.Set("Content-Type", contract.BodyText+"; charset=utf-8")
	if b.bareBody == nil {
		return nil
	}
	return b.body.add(b.bareBody.Text)
}

func (b *builder) writeJSON() error {
	b.header.Set("Content-Type", b.contract.BodyType())
	if b.bareBody != nil {
		return b.body.add(b.bareBody.String())
	}
	return b.body.add(b.fieldsAsObject().String())
}

func (b *builder) fieldsAsObject() *jsontree.Value {
	object := jsontree.NewObject()
	for _, f := range b.fields {
		object.Add(f.param.Name, f.value)
	}
	return object
}

func (b *builder) writeMultipart() error {
	form := multipart.NewWriter(&b.body)
	b.header.Set("Content-Type", form.FormDataContentType())

	err := b.writeFields(func(p pair) error {
		return writePart(form, p)
	})
	if err != nil {
		return err
	}
	return form.Close()
}

// quotedName escapes a name for a part's header, as multipart.Writer does for its own.
var quotedName = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")

func writePart(form *multipart.Writer, p pair) error {
	header := textproto.MIMEHeader{}
	header.Set("Content-Disposition", `form-data; name="`+quotedName.Replace(p.name)+`"`)
	if p.isJSON {
		header.Set("Content-Type", contract.BodyJSON)
	}

	part, err := form.CreatePart(header)
	if err != nil {
		return err
	}
	_, err = io.WriteString(part, strings.Join(p.values, ","))
	return err
}

// writeFields writes each field of a form in its style, as it would be written in a query.
func (b *builder) writeFields(write pairWriter) error {
	for _, f := range b.fields {
		if err := write.value(f.param, f.value); err != nil {
			return fmt.Errorf("a field of the form: %w", err)
		}
	}
	return nil
}
