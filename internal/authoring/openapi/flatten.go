package openapi

import (
	"cmp"
	"slices"

	"toolgate/internal/base/jsontree"
)

// flatten returns a schema with its $ref and allOf merged into it, and its oneOf as anyOf: once
// branches are cut short, more than one may fit. Schemas below it stay as the file has them. The
// result is shared, and is the same value for the same schema, which is how cycles are seen.
func (s *spec) flatten(schema *node) (*node, error) {
	if known, ok := s.flats[schema]; ok {
		return known.value, known.err
	}
	s.flats[schema] = loaded{value: jsontree.NewObject()} // a schema that includes itself adds nothing
	flat, err := s.merge(schema)
	s.flats[schema] = loaded{flat, err}
	return flat, err
}

func (s *spec) merge(schema *node) (*node, error) {
	flat := jsontree.NewObject()
	var parts []*node
	for keyword, value := range schema.Members() {
		switch {
		case keyword == "$ref" && value.Is(jsontree.String):
			target, err := s.target(value)
			if err != nil {
				return nil, err
			}
			parts = append(parts, target)
		case keyword == "allOf", (keyword == "oneOf" || keyword == "anyOf") && len(value.Items) == 1:
			parts = append(parts, value.Elements()...)
		case keyword == "oneOf" || keyword == "anyOf":
			flat.Set("anyOf", combine("anyOf", flat.Get("anyOf"), value))
		default:
			flat.Set(keyword, value)
		}
	}
	if len(parts) == 1 && len(flat.Keys) == 0 {
		return s.flatten(parts[0])
	}
	for _, part := range parts {
		part, err := s.flatten(part)
		if err != nil {
			return nil, err
		}
		for keyword, value := range part.Members() {
			flat.Set(keyword, combine(keyword, flat.Get(keyword), value))
		}
	}
	return flat, nil
}

// combine joins two values of a keyword. Where it cannot demand both it keeps the first, or pools
// their alternatives, which accepts more than the file does, never less.
func combine(keyword string, first, second *node) *node {
	both := func(a, b *node) *node { return jsontree.NewObject().Add("allOf", jsontree.NewArray(a, b)) }
	switch {
	case first == nil || first == second:
		return second
	case keyword == "required":
		return jsontree.NewArray(jsontree.Distinct(slices.Concat(first.Elements(), second.Elements()))...)
	case keyword == "anyOf":
		seen := map[*node]bool{}
		return jsontree.NewArray(slices.DeleteFunc(slices.Concat(first.Elements(), second.Elements()), func(branch *node) (again bool) {
			again, seen[branch] = seen[branch], true
			return again
		})...)
	case keyword == "items":
		return both(first, second)
	case keyword != "properties" || !first.Is(jsontree.Object):
		return first
	}
	properties := first.Copy()
	for name, schema := range second.Members() {
		if other := first.Get(name); other != nil && other != schema {
			schema = both(other, schema)
		}
		properties.Set(name, schema)
	}
	return properties
}

var jsonTypes = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// typesOf returns the JSON types that a flat schema names or implies; none means any.
func typesOf(flat *node) (types []string) {
	for _, name := range flat.Get("type").Strings() {
		if slices.Contains(jsonTypes, name) && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	switch {
	case flat.Get("x-kubernetes-int-or-string").IsTrue() || flat.Get("format").Str() == "int-or-string":
		return []string{"integer", "string"}
	case types != nil || flat.Get("anyOf") != nil:
		return types
	case cmp.Or(flat.Get("properties"), flat.Get("additionalProperties")) != nil:
		return []string{"object"}
	case flat.Get("items") != nil:
		return []string{"array"}
	}
	return nil
}
