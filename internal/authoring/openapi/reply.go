package openapi

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
)

// jsonBody is what a spec says of the body of one reply, if that is JSON.
type jsonBody struct {
	// schema is nil if there are only examples.
	schema   *node
	examples []*node
}

// replyShape returns what the spec's schemas and examples say of an operation's successful replies. It is
// nil if they say nothing, or if one of those replies is not JSON.
func (s *spec) replyShape(op *operation) *derive.Shape {
	var shapes []*derive.Shape
	for _, response := range s.successes(op) {
		body, isJSON := s.bodyOf(op, response)
		if !isJSON {
			return nil
		}
		shapes = append(shapes, s.shapeOfBody(body))
	}
	return derive.AnyOf(shapes...)
}

func (s *spec) shapeOfBody(body jsonBody) *derive.Shape {
	shapes := []*derive.Shape{s.shapeOf(body.schema)}
	for _, example := range body.examples {
		// An example that is too varied to read adds nothing.
		sample, _ := derive.Sample(example.Append(nil))
		shapes = append(shapes, sample)
	}
	return derive.AnyOf(shapes...)
}

// responsesWith returns an operation's responses whose status starts with a prefix, in the spec's order.
// One with a broken reference is nil.
func (s *spec) responsesWith(op *operation, prefix string) []*node {
	responses, _ := s.follow(op.source.Get("responses"))
	var found []*node
	for status, responseOrRef := range responses.Members() {
		if strings.HasPrefix(strings.ToLower(status), prefix) {
			response, _ := s.follow(responseOrRef)
			found = append(found, response)
		}
	}
	return found
}

// successes returns the responses that stand for success. The default one does if there is no other.
func (s *spec) successes(op *operation) []*node {
	successes := s.responsesWith(op, "2")
	if successes == nil {
		return s.responsesWith(op, "default")
	}
	return successes
}

// bodyOf returns a response's body. It reports false if there is one that the gateway does not get as JSON.
func (s *spec) bodyOf(op *operation, response *node) (jsonBody, bool) {
	if s.isSwagger {
		return s.swaggerBodyOf(op, response)
	}

	content := response.Get("content")
	key, isJSON := jsonTypeAmong(content.Names())
	if !isJSON {
		return jsonBody{}, len(content.Names()) == 0
	}

	media, _ := s.follow(content.Get(key))
	body := jsonBody{schema: media.Get("schema")}
	body.addExample(media.Get("example"))
	for _, exampleOrRef := range media.Get("examples").Members() {
		example, _ := s.follow(exampleOrRef)
		body.addExample(cmp.Or(example.Get("value"), example.Get("dataValue")))
	}
	return body, true
}

func (s *spec) swaggerBodyOf(op *operation, response *node) (jsonBody, bool) {
	body := jsonBody{schema: response.Get("schema")}
	for key, example := range response.Get("examples").Members() {
		if isJSONType(key) {
			body.addExample(example)
		}
	}

	produced := s.produces(op)
	_, isJSON := jsonTypeAmong(produced)
	return body, isJSON || produced == nil || body.schema == nil
}

// produces returns the media types of an operation's replies in Swagger 2.0.
func (s *spec) produces(op *operation) []string {
	return cmp.Or(op.source.Get("produces"), s.root.Get("produces")).Strings()
}

// addExample adds one that is an object or an array, or a string with the JSON of one.
func (b *jsonBody) addExample(example *node) {
	if example.Is(jsontree.String) {
		example, _ = jsontree.Parse([]byte(example.Text))
	}
	if example.Is(jsontree.Object) || example.Is(jsontree.Array) {
		b.examples = append(b.examples, example)
	}
}

// jsonTypeAmong returns the one of a reply's media types that the gateway asks for, if that may be JSON.
func jsonTypeAmong(keys []string) (string, bool) {
	isWildcard := func(key string) bool {
		return slices.Contains(jsonWildcards, key)
	}
	for _, matches := range []func(string) bool{isPlainJSON, isJSONType, isWildcard} {
		index := slices.IndexFunc(keys, matches)
		if index >= 0 {
			return keys[index], true
		}
	}
	return "", false
}

// hasJSONSchema reports whether any of an operation's successes is described as JSON.
func (s *spec) hasJSONSchema(op *operation) bool {
	return slices.ContainsFunc(s.successes(op), func(response *node) bool {
		body, isJSON := s.bodyOf(op, response)
		return isJSON && body.schema != nil
	})
}
