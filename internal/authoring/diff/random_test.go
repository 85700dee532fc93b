package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contracttest"
)

// dice draws the random parts of a test. Its choices are few, so that two draws often meet.
type dice struct {
	*rand.Rand
	t *testing.T
	// parsed saves reading the same YAML again.
	parsed map[string][]byte
}

func newDice(t *testing.T, seed uint64) *dice {
	return &dice{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, parsed: map[string][]byte{}}
}

func pick[T any](d *dice, choices ...T) T {
	return choices[d.IntN(len(choices))]
}

func (d *dice) oneIn(n int) bool {
	return d.IntN(n) == 0
}

// yaml returns one of some YAML values, which are separated by " | ". Each call returns a tree of its own.
func (d *dice) yaml(choices string) *jsontree.Value {
	text := pick(d, strings.Split(choices, " | ")...)
	if d.parsed[text] == nil {
		d.parsed[text] = contracttest.Tree(d.t, "v: "+text).Get("v").Append(nil)
	}
	value, _ := jsontree.Parse(d.parsed[text])
	return value
}

func clone(value *jsontree.Value) *jsontree.Value {
	copied, _ := jsontree.Parse(value.Append(nil))
	return copied
}

var memberNames = []string{"a", "b", "c", "default", "description"}

const (
	someScalar = `0 | 1 | 2 | 3 | 4 | 6 | 1.5 | -1 | true | null | a | b | ab | abc | ""`
	oddText    = `a/b | "a,b" | "a b" | " a" | "a|b" | ".." | "..;a" | ";a" | "a//b" | "a\nb"`
	someBound  = "0 | 1 | 2 | 3 | 1.5 | 1.0"
	someCount  = "0 | 1 | 2 | 3"
)

// plainKeywords holds the values for each keyword that holds no schema.
var plainKeywords = map[string]string{
	"type":              "string | integer | number | object | array | [string, 'null'] | [integer, object]",
	"enum":              "[a] | [a, b] | [b, a] | [a, b, 1] | [1, 2] | [1.0, null] | [a/b] | [{a: 1}, [1]]",
	"const":             "a | b | 1",
	"minimum":           someBound,
	"maximum":           someBound,
	"exclusiveMinimum":  someBound,
	"exclusiveMaximum":  someBound,
	"multipleOf":        "0.5 | 1 | 2 | 3 | 6",
	"minLength":         someCount,
	"maxLength":         someCount,
	"pattern":           "^a | b$",
	"minItems":          someCount,
	"maxItems":          someCount,
	"minContains":       someCount,
	"maxContains":       someCount,
	"uniqueItems":       "true | false",
	"minProperties":     someCount,
	"maxProperties":     someCount,
	"required":          "[a] | [b] | [a, b] | [b, a] | [c] | []",
	"dependentRequired": "{a: [b]} | {b: [a]} | {a: [b, c]}",
	"default":           "1 | 2 | a | b | {} | [a]",
	"description":       "one | two",
	"format":            "date | email",
	"$ref":              "'#/$defs/x' | '#/$defs/y'",
}

var (
	keywordsWithSchema = []string{
		"items", "contains", "additionalProperties", "propertyNames", "unevaluatedProperties", "unevaluatedItems",
		"not", "if", "then", "else",
	}
	keywordsWithList  = []string{"allOf", "anyOf", "oneOf", "prefixItems"}
	keywordsWithNames = []string{"properties", "patternProperties", "dependentSchemas"}
	plainKeywordNames = sortedKeys(plainKeywords)
	allKeywordNames   = slices.Concat(plainKeywordNames, keywordsWithSchema, keywordsWithList, keywordsWithNames)
)

// similarKeywords holds, for some keywords, another that takes the same value and means nearly the same.
var similarKeywords = map[string]string{
	"minimum": "exclusiveMinimum",
	"maximum": "exclusiveMaximum",
	"anyOf":   "oneOf",
	"then":    "else",
}

// schema draws a schema that is mostly of a usual form, with now and then a keyword of any kind.
func (d *dice) schema(depth int) *jsontree.Value {
	node := d.yaml("{type: string} | {type: string, maxLength: 2} | {type: integer, maximum: 2} | {enum: [a, b]} | " +
		"{type: number, minimum: 1} | {type: integer, default: 1} | {} | {$ref: '#/$defs/x'} | {$ref: '#/$defs/y'}")
	if depth > 0 {
		switch d.IntN(8) {
		case 0, 1:
			node = d.objectSchema(depth)
		case 2:
			node = d.yaml("{type: array}").Add(pick(d, "items", "items", "contains"), d.schema(depth-1))
		case 3:
			node = jsontree.NewObject()
			d.setKeyword(node, pick(d, "anyOf", "oneOf", "oneOf", "allOf", "not"), depth)
		case 4:
			node = jsontree.NewObject().Add("if", d.schema(0)).Add(pick(d, "then", "else"), d.schema(depth-1))
		}
	}
	if d.oneIn(4) {
		d.setKeyword(node, pick(d, allKeywordNames...), depth)
	}
	return node
}

func (d *dice) objectSchema(depth int) *jsontree.Value {
	node := d.yaml("{type: object} | {type: object, additionalProperties: false} | {type: object, required: [a]}")
	d.setKeyword(node, "properties", depth)
	if d.oneIn(3) {
		node.Get("properties").Set("a", d.yaml("{const: a} | {const: b} | {const: 1}"))
	}
	return node
}

func (d *dice) setKeyword(node *jsontree.Value, keyword string, depth int) {
	value := jsontree.NewObject()
	switch {
	case plainKeywords[keyword] != "":
		value = d.yaml(plainKeywords[keyword])
	case slices.Contains(keywordsWithSchema, keyword) && d.oneIn(3):
		value = d.yaml("true | false")
	case slices.Contains(keywordsWithSchema, keyword):
		value = d.schema(depth - 1)
	case slices.Contains(keywordsWithList, keyword):
		value = jsontree.NewArray(d.schema(depth-1), pick(d, d.schema(depth-1), d.yaml("{type: 'null'}")))
	default:
		for range 1 + d.IntN(3) {
			value.Set(pick(d, memberNames[:3+d.IntN(3)]...), d.schema(depth-1))
		}
	}
	node.Set(keyword, value)
}

// withDefinitions adds what the references of drawn schemas lead to. Every cycle passes into a member.
func (d *dice) withDefinitions(root *jsontree.Value) *jsontree.Value {
	return root.Set("$defs", jsontree.NewObject().
		Add("x", d.yaml("{type: integer, maximum: 2} | {enum: [a, b]} | {type: string, default: a}")).
		Add("y", d.yaml("{type: object, properties: {a: {$ref: '#/$defs/x'}, b: {$ref: '#/$defs/y'}}} | "+
			"{type: number, minimum: 1} | {type: object, required: [a], properties: {a: {default: 1}}}")))
}

// editSchema makes one edit to one of the schemas within a root.
func (d *dice) editSchema(root *jsontree.Value) {
	var nodes []*jsontree.Value
	schema.Walk(root, func(_ jsontree.Pointer, node *jsontree.Value) {
		nodes = append(nodes, node)
	})
	node := pick(d, nodes...)
	keyword := pick(d, allKeywordNames...)
	if len(node.Keys) > 0 && !d.oneIn(3) {
		keyword = pick(d, node.Keys...)
	}
	value := node.Get(keyword)
	holdsSeveral := slices.Contains(keywordsWithList, keyword) || slices.Contains(keywordsWithNames, keyword)

	switch {
	case keyword == "$defs" || keyword == "$schema":
	case d.oneIn(8) && node != root:
		d.reshape(root, node)
	case similarKeywords[keyword] != "" && value != nil && d.oneIn(3):
		node.Set(similarKeywords[keyword], value).Delete(keyword)
	case d.oneIn(4):
		node.Delete(keyword)
	case holdsSeveral && value != nil && len(value.Items) > 0:
		d.editItems(value)
	default:
		d.setKeyword(node, keyword, 1)
	}
}

// editItems adds, removes or moves one of the schemas in a list or an object.
func (d *dice) editItems(several *jsontree.Value) {
	i := d.IntN(len(several.Items))
	switch {
	case d.oneIn(4):
		slices.Reverse(several.Items)
		slices.Reverse(several.Keys)
	case several.Is(jsontree.Object) && d.oneIn(2):
		several.Delete(several.Keys[i])
	case several.Is(jsontree.Object):
		several.Set(pick(d, memberNames...), d.schema(0))
	case d.oneIn(2):
		several.Items = slices.Delete(several.Items, i, i+1)
	default:
		several.Items = slices.Insert(several.Items, i, d.schema(1))
	}
}

// reshape moves a schema behind a reference or into a list of forms.
func (d *dice) reshape(root, node *jsontree.Value) {
	moved := clone(node)
	if d.oneIn(2) && root.Get("$defs") != nil && root.Get("$defs").Get("z") == nil {
		root.Get("$defs").Add("z", moved)
		*node = *d.yaml("{$ref: '#/$defs/z'}")
		return
	}
	forms := jsontree.NewArray(moved, d.yaml("{type: 'null'} | {type: string} | {}"))
	*node = *jsontree.NewObject().Add(pick(d, "anyOf", "oneOf", "allOf"), forms)
}

// valueFor draws a value that has a fair chance to fit a schema within root, or to miss it narrowly.
func (d *dice) valueFor(root, node *jsontree.Value, depth int) *jsontree.Value {
	if depth == 0 || d.oneIn(12) {
		return d.yaml(pick(d, someScalar, someScalar, oddText, "{} | [] | {a: 1} | [1, 1] | [a, [b]] | {a: {b: 1}}"))
	}

	var others []*jsontree.Value
	if target, ok := jsontree.ParsePointer(strings.TrimPrefix(node.Get("$ref").Str(), "#")); ok && len(target) > 0 {
		others = append(others, root.At(target))
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		others = append(others, node.Get(keyword).Elements()...)
	}
	types := append(node.Get("type").Strings(), "")

	switch {
	case len(others) > 0 && node != root && !d.oneIn(4):
		return d.valueFor(root, pick(d, others...), depth-1)
	case node.Get("const") != nil:
		return node.Get("const")
	case node.Get("enum") != nil:
		return pick(d, node.Get("enum").Items...)
	case types[0] == "object" || node.Get("properties") != nil:
		return d.objectFor(root, node, depth)
	case types[0] == "array":
		array := jsontree.NewArray()
		for range d.IntN(4) {
			array.Items = append(array.Items, d.valueFor(root, node.Get("items"), depth-1))
		}
		return array
	case types[0] == "string":
		return d.yaml(pick(d, `a | b | ab | abc | ""`, "a | b", oddText))
	case types[0] != "":
		return d.yaml("-1 | 0 | 1 | 1 | 2 | 2 | 3 | 4 | 1.5")
	default:
		return d.valueFor(root, nil, 0)
	}
}

func (d *dice) objectFor(root, node *jsontree.Value, depth int) *jsontree.Value {
	object := jsontree.NewObject()
	for name, property := range node.Get("properties").Members() {
		isInsistedOn := slices.Contains(node.Get("required").Strings(), name) && !d.oneIn(3)
		if d.oneIn(2) || isInsistedOn {
			object.Set(name, d.valueFor(root, property, depth-1))
		}
	}
	if d.oneIn(3) {
		object.Set(pick(d, "a", "b", "c", "A", "B", "t", "key", "v", "_method", ""), d.valueFor(root, nil, 0))
	}
	return object
}
