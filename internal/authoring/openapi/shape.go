package openapi

import (
	"cmp"
	"path"
	"slices"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
)

// shapeOf returns what a schema says of a reply's value, or nil for a schema that is absent.
func (s *spec) shapeOf(schema *node) *derive.Shape {
	if schema == nil {
		return nil
	}
	return derive.Deferred(func() *derive.Shape {
		return s.describe(schema)
	})
}

// describe works out one level of a shape. The same schema always gives the same pointer.
func (s *spec) describe(schema *node) *derive.Shape {
	flat, err := s.flattenWithSubtypes(schema)
	if err != nil {
		return &derive.Shape{Kinds: derive.Anything, Fault: err.Error()}
	}
	if s.shapes[flat] != nil {
		return s.shapes[flat]
	}

	shape := &derive.Shape{
		Kinds:        kindsOf(flat),
		TypeName:     cmp.Or(flat.Get("title").Str(), typeName(schema)),
		Format:       flat.Get("format").Str(),
		Description:  flat.Get("description").Str(),
		Example:      scalarText(flat.Get("example")),
		Choices:      flat.Get("enum").Strings(),
		IsSecret:     isMarkedSecret(flat),
		IsDeprecated: flat.Get("deprecated").IsTrue(),
		IsChoice:     flat.Get("enum") != nil || flat.Get("const") != nil,
	}
	s.describeMembers(shape, flat)
	s.describeItems(shape, flat)
	s.describeAlternatives(shape, flat)
	if shape.Kinds&^derive.Null == 0 && shape.Alternatives == nil && flat.Get("type").Str() != "null" {
		shape.Kinds = derive.Anything
	}

	s.shapes[flat] = shape
	return shape
}

// typeName returns the last part of a schema's $ref, or "".
func typeName(schema *node) string {
	ref := schema.Get("$ref").Str()
	if ref == "" {
		return ""
	}
	return path.Base(ref)
}

func isMarkedSecret(flat *node) bool {
	if flat.Get("format").Str() == "password" {
		return true
	}
	return slices.ContainsFunc([]string{"writeOnly", "x-ms-secret", "x-sensitive", "x-secret"}, func(mark string) bool {
		return flat.Get(mark).IsTrue()
	})
}

var kindOfType = map[string]derive.Kinds{
	"null":    derive.Null,
	"boolean": derive.Boolean,
	"integer": derive.Number,
	"number":  derive.Number,
	"string":  derive.Text,
	"file":    derive.Text,
	"array":   derive.Array,
	"object":  derive.Object,
}

// kindsOf returns the kinds that a flat schema names, or shows by the values that it lists.
func kindsOf(flat *node) derive.Kinds {
	var kinds derive.Kinds
	for _, name := range flat.Get("type").Strings() {
		kinds |= kindOfType[name]
	}
	if kinds == 0 {
		for _, value := range slices.Concat(flat.Get("enum").Elements(), []*node{flat.Get("const")}) {
			if value != nil {
				kinds |= kindOfType[value.Kind.String()]
			}
		}
	}

	if isNullable(flat) {
		kinds |= derive.Null
	}
	return kinds
}

func (s *spec) describeMembers(shape *derive.Shape, flat *node) {
	required := map[string]bool{}
	for _, name := range flat.Get("required").Strings() {
		required[name] = true
	}
	for name, schema := range flat.Get("properties").Members() {
		member := derive.Member{Name: name, Shape: s.shapeOf(schema), Required: required[name]}
		shape.Members = append(shape.Members, member)
	}

	additional := flat.Get("additionalProperties")
	var others []*derive.Shape
	if len(additional.Names()) > 0 {
		others = append(others, s.shapeOf(additional))
	}
	for _, schema := range flat.Get("patternProperties").Members() {
		others = append(others, s.shapeOf(schema))
	}
	shape.Others = derive.AnyOf(others...)

	describesMembers := shape.Members != nil || shape.Others != nil
	if describesMembers && flat.Get("type") == nil {
		shape.Kinds |= derive.Object
	}

	takesAnyMember := additional.IsTrue() || additional.Is(jsontree.Object)
	saysNothing := !describesMembers && additional == nil && flat.Get("anyOf") == nil
	if shape.Kinds&derive.Object != 0 && shape.Others == nil {
		shape.IsOpen = takesAnyMember || saysNothing
	}
}

func (s *spec) describeItems(shape *derive.Shape, flat *node) {
	items := flat.Get("items")
	var listed []*derive.Shape
	for _, schema := range slices.Concat(items.Elements(), flat.Get("prefixItems").Elements()) {
		listed = append(listed, s.shapeOf(schema))
	}

	// Some converters write a choice as a list of items with no type, and mean no array by it.
	hasType := flat.Get("type") != nil
	if items.Is(jsontree.Array) && !hasType {
		shape.Alternatives = listed
		return
	}

	if items.Is(jsontree.Object) {
		listed = append(listed, s.shapeOf(items))
	}
	shape.Element = derive.AnyOf(listed...)
	if shape.Element != nil && !hasType {
		shape.Kinds |= derive.Array
	}
}

func (s *spec) describeAlternatives(shape *derive.Shape, flat *node) {
	branches := slices.Concat(flat.Get("anyOf").Elements(), []*node{flat.Get("then"), flat.Get("else")})
	hasOwnKind := shape.Kinds&^derive.Null != 0
	for _, branch := range branches {
		// Beside a type, a branch often only says which members are required.
		addsNothing := hasOwnKind && !describesValue(branch)
		if branch == nil || addsNothing {
			continue
		}
		shape.Alternatives = append(shape.Alternatives, s.shapeOf(branch))
	}
}

func describesValue(schema *node) bool {
	keywords := []string{"$ref", "type", "properties", "items", "allOf", "anyOf", "oneOf"}
	return slices.ContainsFunc(keywords, func(keyword string) bool {
		return schema.Get(keyword) != nil
	})
}

// ShapeOfSchema returns what a JSON Schema that stands by itself says of a reply.
func ShapeOfSchema(schema *jsontree.Value) *derive.Shape {
	return newSpec(schema).shapeOf(schema)
}
