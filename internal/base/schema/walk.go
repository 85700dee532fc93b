package schema

import (
	"net/url"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
)

// Walk calls visit for root and for each schema within it that is an object, parents first. It
// looks only where schemas stand, so a property that is named like a keyword is not taken for one.
func Walk(root *jsontree.Value, visit func(at jsontree.Pointer, node *jsontree.Value)) {
	walk(nil, root, visit)
}

func walk(at jsontree.Pointer, node *jsontree.Value, visit func(jsontree.Pointer, *jsontree.Value)) {
	if !node.Is(jsontree.Object) {
		return
	}
	visit(at, node)

	for keyword, value := range node.Members() {
		switch {
		case holdsSchemasByName(keyword):
			for name, child := range value.Members() {
				walk(at.Child(keyword, name), child, visit)
			}
		case holdsSchemaOrList(keyword):
			walk(at.Child(keyword), value, visit)
			for i, child := range value.Elements() {
				walk(at.Child(keyword, strconv.Itoa(i)), child, visit)
			}
		}
	}
}

// holdsSchemasByName reports whether a keyword's value is an object whose members are schemas.
func holdsSchemasByName(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return true
	default:
		return false
	}
}

// holdsSchemaOrList reports whether a keyword's value is a schema or an array of schemas.
func holdsSchemaOrList(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"prefixItems", "items", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema":
		return true
	default:
		return false
	}
}

// maxReferences bounds a chain of references, which may form a cycle.
const maxReferences = jsontree.MaxDepth

// Keyword returns a keyword of node, a schema within root, or nil. If node lacks the keyword, it
// is looked for in the schema that node's $ref names.
func Keyword(root, node *jsontree.Value, keyword string) *jsontree.Value {
	for range maxReferences {
		value := node.Get(keyword)
		if value != nil {
			return value
		}

		target, ok := LocalReference(node)
		if !ok {
			return nil
		}
		node = root.At(target)
	}
	return nil
}

// LocalReference returns the place that node's $ref names, if it has the form #/json/pointer.
func LocalReference(node *jsontree.Value) (jsontree.Pointer, bool) {
	fragment, isLocal := strings.CutPrefix(node.Get("$ref").Str(), "#")
	if !isLocal {
		return nil, false
	}

	pointer, err := url.PathUnescape(fragment)
	if err != nil {
		return nil, false
	}
	return jsontree.ParsePointer(pointer)
}

// ValuePlace returns the place of the value that the schema at a place from Walk is held against. It has anyElement
// for an array's index. It reports false if there is no one such place, as for a definition.
func ValuePlace(at jsontree.Pointer, anyElement string) (jsontree.Pointer, bool) {
	place := jsontree.Pointer{}
	for i := 0; i < len(at); i++ {
		switch at[i] {
		case "properties":
			i++
			place = append(place, at[i])
		case "dependentSchemas", "dependencies":
			i++
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains":
			place = append(place, anyElement)
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		default:
			// An index into a list of schemas leads to no other value.
			if _, isIndex := jsontree.Index(at[i]); !isIndex {
				return nil, false
			}
		}
	}
	return place, true
}
