package docfile

import (
	"strings"

	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

const (
	// plainStyle is the style of a scalar with no quotes, no block marker and no tag.
	plainStyle yaml.Style = 0
	// stringTag forces a scalar to be a string.
	stringTag = "!!str"
)

// decimal matches a number in base ten, without leading zeros. Unlike JSON, it lets a number start
// with a plus sign or with its point.
var decimal = lazy.Regexp(`^[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

// convertScalar returns a quoted or block scalar as a string, and any other as what it looks like.
func convertScalar(node *yaml.Node) *jsontree.Value {
	value := &jsontree.Value{Kind: jsontree.String, Text: node.Value, Line: int32(node.Line)}

	hasOtherTag := node.Style&yaml.TaggedStyle != 0 && node.Tag != stringTag
	if node.Style == plainStyle || hasOtherTag {
		value.Kind, value.Text = readUnquoted(node.Value)
	}
	return value
}

// readUnquoted returns the type of an unquoted scalar, and its text as JSON spells it. Dates, on, NO
// and 007 stay the strings that they look like, and a number keeps all its digits.
func readUnquoted(text string) (jsontree.Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return jsontree.Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return jsontree.Bool, strings.ToLower(text)
	}

	// Most scalars are words, and their first byte spares them the regular expression.
	mayBeNumber := strings.ContainsAny(text[:1], "+-.0123456789")
	if mayBeNumber && decimal().MatchString(text) {
		return jsontree.Number, asJSONNumber(text)
	}
	return jsontree.String, text
}

// asJSONNumber drops a decimal's plus sign, and puts a zero before a leading point.
func asJSONNumber(text string) string {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if negative {
		return "-" + digits
	}
	return digits
}
