//go:build slow

package e2e

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
)

// rawSpec is an OpenAPI file as a judge of the importer reads it. It shares only the YAML parser with that.
type rawSpec struct {
	root *jsontree.Value
}

func readRawSpec(t *testing.T, path string) rawSpec {
	rules := docfile.Rules{MaxBytes: 64 << 20, MaxDepth: 256, MaxValues: 3_000_000, LastKeyWins: true}
	text, err := docfile.Text(os.Open, path, rules)
	check(t, err)
	root, err := docfile.ParseLenient(text, rules)
	check(t, err)
	return rawSpec{root: root}
}

func (s rawSpec) follow(v *jsontree.Value) *jsontree.Value {
	for v.Get("$ref").Is(jsontree.String) {
		pointer, _ := jsontree.ParsePointer(strings.TrimPrefix(v.Get("$ref").Text, "#"))
		v = s.root.At(pointer)
	}
	return v
}

// rawReply is the JSON body of a 2xx response.
type rawReply struct {
	schema   *jsontree.Value
	examples []*jsontree.Value
}

// replies returns those of an imported operation, whose path may have a base path before the spec's own.
func (s rawSpec) replies(method, path string) []rawReply {
	var longest string
	for _, key := range s.root.Get("paths").Names() {
		if strings.HasSuffix(path, key) && len(key) > len(longest) {
			longest = key
		}
	}

	var replies []rawReply
	responses := s.root.Get("paths").Get(longest).Get(strings.ToLower(method)).Get("responses")
	for status, response := range responses.Members() {
		if strings.HasPrefix(status, "2") {
			replies = append(replies, s.reply(s.follow(response)))
		}
	}
	return replies
}

func (s rawSpec) reply(response *jsontree.Value) rawReply {
	media := cmp.Or(response.Get("content").Get("application/json"), response.Get("content").Get("*/*"))
	examples := []*jsontree.Value{media.Get("example"), response.Get("examples").Get("application/json")}
	for _, example := range media.Get("examples").Members() {
		examples = append(examples, s.follow(example).Get("value"))
	}
	return rawReply{
		schema:   cmp.Or(media.Get("schema"), response.Get("schema")),
		examples: slices.DeleteFunc(examples, (*jsontree.Value).IsNull),
	}
}

// variants returns a schema with all that it includes or offers as a choice.
func (s rawSpec) variants(schemas ...*jsontree.Value) []*jsontree.Value {
	var all []*jsontree.Value
	for len(schemas) > 0 {
		schema := schemas[0]
		schemas = schemas[1:]
		if schema == nil || slices.Contains(all, schema) {
			continue
		}
		all = append(all, schema)
		schemas = append(schemas, s.follow(schema))

		// Slack's file writes a choice as a list of items.
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "items"} {
			schemas = append(schemas, schema.Get(keyword).Elements()...)
		}
	}
	return all
}

// below returns the schemas to which one token of a field leads.
func (s rawSpec) below(schemas []*jsontree.Value, token string) []*jsontree.Value {
	var children []*jsontree.Value
	for _, schema := range schemas {
		switch token {
		case "*":
			children = append(children, schema.Get("items"))
		case "{*}":
			children = append(children, schema.Get("additionalProperties"))
			for _, property := range schema.Get("properties").Members() {
				children = append(children, property)
			}
		default:
			children = append(children, schema.Get("properties").Get(token))
		}
	}
	return s.variants(children...)
}
