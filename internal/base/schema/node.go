package schema

import (
	"regexp"

	"toolgate/internal/base/jsontree"
)

// node is one schema within a compiled schema, in the same form for every draft. References make the
// nodes a graph, which may have cycles. A keyword that is not there is nil, or else a bound that every
// value meets.
type node struct {
	// never is set for the schema false.
	never bool

	defaultValue *jsontree.Value
	// meantFor holds the types that have keywords of their own here, as numbers have maximum.
	meantFor typeSet

	types    typeSet
	constant *choices
	enum     *choices

	minimum          *decimal
	maximum          *decimal
	exclusiveMinimum *decimal
	exclusiveMaximum *decimal
	multipleOf       *decimal

	length  bounds
	pattern *regexp.Regexp

	itemCount        bounds
	uniqueItems      bool
	prefixItems      []*node
	items            *node
	contains         *node
	containsCount    bounds
	unevaluatedItems *node
	// containsEvaluates is whether unevaluatedItems passes over what contains matched, as it does from 2020-12.
	containsEvaluates bool

	propertyCount         bounds
	required              []string
	properties            map[string]*node
	patternProperties     []patternProperty
	additionalProperties  *node
	propertyNames         *node
	dependents            []dependent
	unevaluatedProperties *node

	// allOf also holds what the node refers to.
	allOf     []*node
	anyOf     []*node
	oneOf     []*node
	not       *node
	condition *node
	then      *node
	otherwise *node

	// isReferredTo is whether a reference leads here. Every cycle has such a node.
	isReferredTo bool
}

// bounds is the least and the most of something that is counted.
type bounds struct {
	least int
	most  int
}

// patternProperty is one member of patternProperties.
type patternProperty struct {
	pattern *regexp.Regexp
	schema  *node
}

// dependent is what an object must meet if it has the member called name.
type dependent struct {
	name     string
	required []string
	schema   *node
}

// unevaluated returns the node's unevaluatedItems or unevaluatedProperties, whichever applies to a value.
func (n *node) unevaluated(v *jsontree.Value) *node {
	switch v.Kind {
	case jsontree.Array:
		return n.unevaluatedItems
	case jsontree.Object:
		return n.unevaluatedProperties
	default:
		return nil
	}
}
