package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"

	"toolgate/internal/base/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The drafts, as the library numbers them.
const (
	draft2019 = 2019
	draft2020 = 2020
)

// graph turns the schemas that the library has compiled into nodes, each of them once.
type graph struct {
	anchors *rootAnchors
	nodes   map[*jsonschema.Schema]*node
}

// node keeps nil.
func (g *graph) node(s *jsonschema.Schema) *node {
	if s == nil {
		return nil
	}
	if known, ok := g.nodes[s]; ok {
		return known
	}

	// The node is noted before it is filled, as it may refer to itself.
	n := &node{never: s.Bool != nil && !*s.Bool}
	g.nodes[s] = n

	// Before 2019-09, a $ref hides the keywords beside it.
	if s.DraftVersion < draft2019 && s.Ref != nil {
		s = &jsonschema.Schema{Ref: s.Ref}
	}
	n.meantFor = meantFor(s)
	addScalarKeywords(n, s)
	g.addArrayKeywords(n, s)
	g.addObjectKeywords(n, s)
	g.addCombinations(n, s)
	return n
}

func (g *graph) list(schemas []*jsonschema.Schema) []*node {
	var nodes []*node
	for _, s := range schemas {
		nodes = append(nodes, g.node(s))
	}
	return nodes
}

// additional reads a keyword that the library holds as nil, a bool or a schema.
func (g *graph) additional(keyword any) *node {
	if allowed, ok := keyword.(bool); ok {
		return g.node(&jsonschema.Schema{Bool: &allowed})
	}
	s, _ := keyword.(*jsonschema.Schema)
	return g.node(s)
}

func boundsOf(least, most *int) bounds {
	b := bounds{most: math.MaxInt}
	if least != nil {
		b.least = *least
	}
	if most != nil {
		b.most = *most
	}
	return b
}

func addScalarKeywords(n *node, s *jsonschema.Schema) {
	if s.Default != nil {
		n.defaultValue = treeOf(*s.Default)
	}
	if s.Types != nil {
		n.types = typeSetOf(s.Types.ToStrings()...)
	}
	if s.Const != nil {
		n.constant = newChoices(treeOf(*s.Const))
	}
	if s.Enum != nil {
		n.enum = newChoices(treeOf(s.Enum.Values).Items...)
	}

	n.minimum = decimalOf(s.Minimum)
	n.maximum = decimalOf(s.Maximum)
	n.exclusiveMinimum = decimalOf(s.ExclusiveMinimum)
	n.exclusiveMaximum = decimalOf(s.ExclusiveMaximum)
	n.multipleOf = decimalOf(s.MultipleOf)

	n.length = boundsOf(s.MinLength, s.MaxLength)
	n.pattern, _ = s.Pattern.(*regexp.Regexp)
}

func (g *graph) addArrayKeywords(n *node, s *jsonschema.Schema) {
	n.itemCount = boundsOf(s.MinItems, s.MaxItems)
	n.uniqueItems = s.UniqueItems

	// Before 2020-12, prefixItems was a list under items, and items was then additionalItems.
	switch items := s.Items.(type) {
	case []*jsonschema.Schema:
		n.prefixItems = g.list(items)
		n.items = g.additional(s.AdditionalItems)
	case *jsonschema.Schema:
		n.items = g.node(items)
	default:
		n.prefixItems = g.list(s.PrefixItems)
		n.items = g.node(s.Items2020)
	}

	n.contains = g.node(s.Contains)
	n.containsCount = boundsOf(cmp.Or(s.MinContains, new(1)), s.MaxContains)
	n.containsEvaluates = s.DraftVersion >= draft2020
	n.unevaluatedItems = g.node(s.UnevaluatedItems)
}

// addObjectKeywords sorts what the library holds in maps, so that a value's faults are the same each time.
func (g *graph) addObjectKeywords(n *node, s *jsonschema.Schema) {
	n.propertyCount = boundsOf(s.MinProperties, s.MaxProperties)
	n.required = s.Required
	n.additionalProperties = g.additional(s.AdditionalProperties)
	n.propertyNames = g.node(s.PropertyNames)
	n.unevaluatedProperties = g.node(s.UnevaluatedProperties)

	n.properties = make(map[string]*node, len(s.Properties))
	for name, property := range s.Properties {
		n.properties[name] = g.node(property)
	}

	for pattern, property := range s.PatternProperties {
		entry := patternProperty{pattern: pattern.(*regexp.Regexp), schema: g.node(property)}
		n.patternProperties = append(n.patternProperties, entry)
	}
	slices.SortFunc(n.patternProperties, func(a, b patternProperty) int {
		return cmp.Compare(a.pattern.String(), b.pattern.String())
	})

	for _, name := range slices.Sorted(maps.Keys(s.DependentRequired)) {
		n.dependents = append(n.dependents, dependent{name: name, required: s.DependentRequired[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		n.dependents = append(n.dependents, dependent{name: name, schema: g.node(s.DependentSchemas[name])})
	}
	// The older keyword, dependencies, holds both kinds.
	for _, name := range slices.Sorted(maps.Keys(s.Dependencies)) {
		required, _ := s.Dependencies[name].([]string)
		schema, _ := s.Dependencies[name].(*jsonschema.Schema)
		n.dependents = append(n.dependents, dependent{name: name, required: required, schema: g.node(schema)})
	}
}

// treeOf converts a value that the library has read from a schema.
func treeOf(value any) *jsontree.Value {
	// It came from a tree, so it makes one again.
	text, _ := json.Marshal(value)
	tree, _ := jsontree.Parse(text)
	return tree
}

func (g *graph) addCombinations(n *node, s *jsonschema.Schema) {
	references := []*jsonschema.Schema{s.Ref, g.anchors.recursiveTarget(s), g.anchors.dynamicTarget(s)}
	for _, reference := range references {
		target := g.node(reference)
		if target != nil {
			target.isReferredTo = true
			n.allOf = append(n.allOf, target)
		}
	}

	n.allOf = append(n.allOf, g.list(s.AllOf)...)
	n.anyOf = g.list(s.AnyOf)
	n.oneOf = g.list(s.OneOf)
	n.not = g.node(s.Not)
	n.condition = g.node(s.If)
	n.then = g.node(s.Then)
	n.otherwise = g.node(s.Else)
}
