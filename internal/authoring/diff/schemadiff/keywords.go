package schemadiff

import (
	"slices"

	"toolgate/internal/base/jsontree"
)

// kindsCheckedBy holds every keyword that can refuse a value, with the kinds of value to which it applies.
var kindsCheckedBy = map[string]kinds{
	"type": anyKind, "enum": anyKind, "const": anyKind,
	"allOf": anyKind, "anyOf": anyKind, "oneOf": anyKind,
	"not": anyKind, "if": anyKind, "then": anyKind, "else": anyKind,
	"$ref": anyKind, "$dynamicRef": anyKind, "$recursiveRef": anyKind,

	"minimum": numbers, "maximum": numbers, "exclusiveMinimum": numbers, "exclusiveMaximum": numbers,
	"multipleOf": numbers,

	"minLength": texts, "maxLength": texts, "pattern": texts,

	"items": arrays, "prefixItems": arrays, "additionalItems": arrays, "unevaluatedItems": arrays,
	"minItems": arrays, "maxItems": arrays, "uniqueItems": arrays,
	"contains": arrays, "minContains": arrays, "maxContains": arrays,

	"properties": objects, "patternProperties": objects, "additionalProperties": objects,
	"unevaluatedProperties": objects, "propertyNames": objects,
	"minProperties": objects, "maxProperties": objects, "required": objects,
	"dependentRequired": objects, "dependentSchemas": objects, "dependencies": objects,
}

// isCheck reports whether a keyword can refuse a value.
func isCheck(keyword string) bool {
	return kindsCheckedBy[keyword] != 0
}

// checksOf returns the keywords of a schema that can refuse a value.
func checksOf(node *jsontree.Value) []string {
	var checks []string
	for _, keyword := range node.Names() {
		if isCheck(keyword) {
			checks = append(checks, keyword)
		}
	}
	return checks
}

// checksOnly reports whether a keyword is the only one of a schema that can refuse a value.
func checksOnly(node *jsontree.Value, keyword string) bool {
	return node.Get(keyword) != nil && len(checksOf(node)) == 1
}

// takesAnything reports whether a schema checks nothing. An absent one does not.
func takesAnything(node *jsontree.Value) bool {
	return !node.IsFalse() && len(checksOf(node)) == 0
}

func hasAny(node *jsontree.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool {
		return node.Get(keyword) != nil
	})
}

// isWording reports whether a keyword is only there to be read. The gateway never checks format.
func isWording(keyword string) bool {
	switch keyword {
	case "title", "description", "$comment", "example", "examples", "deprecated", "readOnly", "writeOnly",
		"format", "contentEncoding", "contentMediaType":
		return true
	default:
		return false
	}
}

// mentions reports whether any key or string within a value is one that is sought.
func mentions(value *jsontree.Value, isSought func(word string) bool) bool {
	if value == nil {
		return false
	}
	if value.Is(jsontree.String) {
		return isSought(value.Text)
	}
	inItem := func(item *jsontree.Value) bool {
		return mentions(item, isSought)
	}
	return slices.ContainsFunc(value.Keys, isSought) || slices.ContainsFunc(value.Items, inItem)
}
