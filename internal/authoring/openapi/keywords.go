package openapi

import (
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// The functions in this file copy the keywords that hold no schemas, from a flat schema of the spec
// to the schema that is being written. A keyword that none of them knows is left out.

var jsonTypes = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// countKeywords bound the length of a string, an array or an object.
var countKeywords = []string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}

// typesOf returns the JSON types that a flat schema names or implies. It returns nil if the schema
// takes any type, or leaves the type to its alternatives.
func typesOf(flat *node) []string {
	if flat.Get("x-kubernetes-int-or-string").IsTrue() || flat.Get("format").Str() == "int-or-string" {
		return []string{"integer", "string"}
	}

	var named []string
	for _, name := range flat.Get("type").Strings() {
		if slices.Contains(jsonTypes, name) && !slices.Contains(named, name) {
			named = append(named, name)
		}
	}

	switch {
	case named != nil || flat.Get("anyOf") != nil:
		return named
	case flat.Get("properties") != nil || flat.Get("additionalProperties") != nil:
		return []string{"object"}
	case flat.Get("items") != nil:
		return []string{"array"}
	default:
		return nil
	}
}

// isNullable reads the keywords with which OpenAPI 3.0 and Swagger 2.0 allow null.
func isNullable(flat *node) bool {
	return flat.Get("nullable").IsTrue() || flat.Get("x-nullable").IsTrue()
}

func writeTypes(out *node, types []string) {
	switch {
	case len(types) == 1:
		addString(out, "type", types[0])
	case len(types) > 1:
		out.Add("type", jsontree.NewStrings(types...))
	}
}

// writeText adds description, format and pattern. A pattern that some client could not run goes into
// the description instead, where the model still sees it.
func writeText(out, flat *node, description string) {
	written := flat.Get("pattern").Str()
	pattern := ""
	if written != "" {
		pattern = portablePattern(written)
	}
	if written != "" && pattern == "" {
		description = importing.DescribePattern(description, written)
	}

	if description != "" {
		addString(out, "description", description)
	}
	format := flat.Get("format")
	if format.Str() != "" {
		out.Add("format", format)
	}
	if pattern != "" {
		addString(out, "pattern", pattern)
	}
}

// writeEnum adds the schema's enum or const as an enum, unless it has more than maxValues values.
func writeEnum(out, flat *node, types []string, maxValues int) {
	listed := flat.Get("enum").Elements()
	only := flat.Get("const")
	if only != nil {
		listed = []*node{only}
	}
	if len(listed) == 0 || len(listed) > maxValues {
		return
	}

	values := make([]*node, len(listed))
	for i, value := range listed {
		values[i] = coerce(value, types)
	}
	if isNullable(flat) {
		values = append(values, jsontree.NewNull())
	}
	out.Add("enum", jsontree.NewArray(jsontree.Distinct(values)...))
}

// onlyValue returns the text of the one value that a flat schema takes, or "" if it takes several.
func onlyValue(flat *node) string {
	values := flat.Get("enum").Elements()
	if len(values) == 1 {
		return scalarText(values[0])
	}
	return scalarText(flat.Get("const"))
}

func writeDefault(out, flat *node, types []string) {
	value := flat.Get("default")
	if !value.IsNull() {
		out.Add("default", coerce(value, types))
	}
}

// coerce corrects a scalar that a spec quoted or failed to quote, such as the default "10" of an
// integer. It returns the value unchanged if that has one of the types, or can be given none.
func coerce(value *node, types []string) *node {
	if !value.IsScalar() || hasOneOfTypes(value, types) {
		return value
	}
	if slices.Contains(types, "string") {
		return jsontree.NewString(value.Text)
	}

	unquoted, err := jsontree.Parse([]byte(value.Text))
	if err == nil && unquoted.IsScalar() && hasOneOfTypes(unquoted, types) {
		return unquoted
	}
	return value
}

// hasOneOfTypes lets any number pass as an integer, since quotes are not what is wrong with 1.5.
func hasOneOfTypes(value *node, types []string) bool {
	if value.Is(jsontree.Number) && slices.Contains(types, "integer") {
		return true
	}
	return slices.Contains(types, value.Kind.String())
}

// writeBounds adds the keywords that bound a number or a length, where their values make sense.
func writeBounds(out, flat *node) {
	writeNumberBound(out, flat, "minimum", "exclusiveMinimum")
	writeNumberBound(out, flat, "maximum", "exclusiveMaximum")

	step := numberKeyword(flat, "multipleOf")
	if isPositive(step) {
		out.Add("multipleOf", step)
	}

	for _, keyword := range countKeywords {
		count, ok := numberKeyword(flat, keyword).Int()
		saysNothing := count == 0 && strings.HasPrefix(keyword, "min")
		if ok && count >= 0 && !saysNothing {
			out.Add(keyword, jsontree.NewInt(count))
		}
	}

	if flat.Get("uniqueItems").IsTrue() {
		out.Add("uniqueItems", jsontree.NewBool(true))
	}
}

// writeNumberBound adds one end of a number's range, given the two keywords for that end.
func writeNumberBound(out, flat *node, inclusiveKeyword, exclusiveKeyword string) {
	inclusive := numberKeyword(flat, inclusiveKeyword)
	exclusive := numberKeyword(flat, exclusiveKeyword)

	// Before OpenAPI 3.1, the exclusive keyword is a boolean that changes the meaning of the other.
	if flat.Get(exclusiveKeyword).IsTrue() {
		exclusive = inclusive
		inclusive = nil
	}

	if inclusive != nil {
		out.Add(inclusiveKeyword, inclusive)
	}
	if exclusive != nil {
		out.Add(exclusiveKeyword, exclusive)
	}
}

// numberKeyword returns a keyword's value if it is a number that the validator can use, or nil.
func numberKeyword(flat *node, keyword string) *node {
	value := coerce(flat.Get(keyword), []string{"number"})
	if !value.Is(jsontree.Number) || !schema.Computable(value.Text) {
		return nil
	}
	return value
}

func isPositive(number *node) bool {
	if number == nil {
		return false
	}

	// The only possible error is a number too large for a float64, and its sign is still right.
	value, _ := strconv.ParseFloat(number.Text, 64)
	return value > 0
}
