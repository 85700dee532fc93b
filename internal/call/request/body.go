package request

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/url"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

func isJSON(bodyType string) bool {
	return bodyType == contract.BodyJSON || strings.HasSuffix(bodyType, "+json")
}

// encodeBody returns the body, if there is one, and sets its Content-Type. An operation whose
// body has fields sends one even when all are omitted, as servers refuse a missing body.
func (b *builder) encodeBody() ([]byte, error) {
	c := b.contract
	if !b.hasBody && len(b.fields) == 0 && !c.HasBodyFields && (c.Operation.BodyType == "" || c.WholeBody != "") {
		return nil, nil
	}
	bodyType := c.BodyType()
	b.header.Set("Content-Type", bodyType)
	switch {
	case bodyType == contract.BodyText:
		b.header.Set("Content-Type", bodyType+"; charset=utf-8")
		if b.whole == nil {
			return nil, nil
		}
		return []byte(b.whole.Text), nil
	case b.whole != nil:
		return b.whole.Append(nil), nil
	case isJSON(bodyType):
		object := jsontree.NewObject()
		for _, f := range b.fields {
			object.Add(f.param.Name, f.value)
		}
		return object.Append(nil), nil
	}
	pairs, err := b.formPairs()
	if err != nil {
		return nil, err
	}
	if bodyType == contract.BodyForm {
		return []byte(encodePairs(pairs, url.QueryEscape)), nil
	}
	return b.encodeMultipart(pairs)
}

func (b *builder) formPairs() (pairs []pair, err error) {
	for _, f := range b.fields {
		if pairs, err = appendPairs(pairs, f.param, f.value); err != nil {
			return nil, fmt.Errorf("a field of the form: %w", err)
		}
	}
	return pairs, nil
}

func (b *builder) encodeMultipart(pairs []pair) ([]byte, error) {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for _, p := range pairs {
		if err := w.WriteField(p.name, strings.Join(p.values, ",")); err != nil {
			return nil, err
		}
	}
	b.header.Set("Content-Type", w.FormDataContentType())
	err := w.Close()
	return body.Bytes(), err
}
