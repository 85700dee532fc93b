package jsontree

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// From returns the tree of a Go value's JSON, with the keys of maps sorted. It is for a part of a document,
// which came from JSON and so makes JSON again. For a value that does not, it returns nil.
func From[T any](part *T) *Value {
	text, _ := json.Marshal(part, json.Deterministic(true))
	tree, _ := Parse(text)
	return tree
}

// Append adds v to dst as compact JSON. An absent value is written as null.
func (v *Value) Append(dst []byte) []byte {
	if v.IsNull() {
		return append(dst, "null"...)
	}

	switch v.Kind {
	case String:
		return AppendString(dst, v.Text)
	case Array:
		return v.appendArray(dst)
	case Object:
		return v.appendObject(dst)
	default:
		return append(dst, v.Text...)
	}
}

// Sorted returns v as compact JSON in which the members of every object are in the order of their names. Unlike
// RFC 8785's form, it keeps each number as it was written.
func (v *Value) Sorted() []byte {
	text := jsontext.Value(v.Append(nil))
	_ = text.Format(jsontext.ReorderRawObjects(true)) // A tree always encodes as valid JSON.
	return text
}

func (v *Value) appendArray(dst []byte) []byte {
	dst = append(dst, '[')
	for i, item := range v.Items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = item.Append(dst)
	}
	return append(dst, ']')
}

func (v *Value) appendObject(dst []byte) []byte {
	dst = append(dst, '{')
	for i, item := range v.Items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendString(dst, v.Keys[i])
		dst = append(dst, ':')
		dst = item.Append(dst)
	}
	return append(dst, '}')
}

// AppendString adds s to dst as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // Its only error reports that replacement.
	return dst
}

// String returns v as compact JSON.
func (v *Value) String() string {
	return string(v.Append(nil))
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) {
	return v.Append(nil), nil
}

// escapes lists the characters of JSON text that grow when encoding/json puts it in a string.
var escapes = []struct {
	raw     []byte
	escaped string
}{
	{raw: []byte(`"`), escaped: `\"`},
	{raw: []byte(`\`), escaped: `\\`},
	{raw: []byte("\n"), escaped: `\n`},
	{raw: []byte("\u2028"), escaped: `\u2028`},
	{raw: []byte("\u2029"), escaped: `\u2029`},
}

// QuotedSize returns the size of JSON text once it is itself inside a JSON string, which is how
// Lambda carries a body.
func QuotedSize(data []byte) int {
	size := len(data)
	for _, escape := range escapes {
		growth := len(escape.escaped) - len(escape.raw)
		size += growth * bytes.Count(data, escape.raw)
	}
	return size
}
