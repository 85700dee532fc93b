package schema

import (
	"net/url"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
)

// Walk calls visit for root and for each object schema within it. It looks only where schemas
// stand, so a property that is named like a keyword is not taken for one.
func Walk(root *jsontree.Value, visit func(at jsontree.Pointer, node *jsontree.Value)) {
	walk(nil, root, visit)
}

func walk(at jsontree.Pointer, node *jsontree.Value, visit func(jsontree.Pointer, *jsontree.Value)) {
	if !node.Is(jsontree.Object) {
		return
	}
	visit(at, node)
	for keyword, value := range node.Members() {
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for name, child := range value.Members() {
				walk(at.Child(keyword, name), child, visit)
			}
		case "allOf", "anyOf", "oneOf", "prefixItems", "items", "additionalItems", "contains", "not", "if", "then", "else",
			"additionalProperties", "propertyNames", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
			walk(at.Child(keyword), value, visit)
			for i, child := range value.Elements() {
				walk(at.Child(keyword, strconv.Itoa(i)), child, visit)
			}
		}
	}
}

// Keyword returns a keyword of node, a schema within root, looking through local references.
func Keyword(root, node *jsontree.Value, keyword string) *jsontree.Value {
	for range jsontree.MaxDepth { // references may form a cycle
		if value := node.Get(keyword); value != nil {
			return value
		}
		fragment, local := strings.CutPrefix(node.Get("$ref").Str(), "#")
		fragment, err := url.PathUnescape(fragment)
		pointer, ok := jsontree.ParsePointer(fragment)
		if !local || err != nil || !ok {
			break
		}
		node = root.At(pointer)
	}
	return nil
}
