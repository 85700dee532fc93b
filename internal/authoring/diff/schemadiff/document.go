package schemadiff

import (
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// document is one version's whole schema, with what has been worked out about it.
type document struct {
	root *jsontree.Value
	// nodes holds each schema that is an object, by its place.
	nodes map[string]*jsontree.Value
	// isOpaque is whether it uses something that this package does not follow, such as an anchor. Then all
	// but wording counts as both.
	isOpaque      bool
	hasReferences bool

	// input is the contract whose arguments it describes. It is nil for a result's schema.
	input *contract.Compiled
	// filled holds the names of the members that a default may stand in for. It is empty for a result's schema.
	filled map[string]bool
	// hides is nil for an input schema.
	hides Hides

	// These remember answers, as references can lead to one schema in very many ways.
	knownKinds  map[*jsontree.Value]kinds
	knownValues map[*jsontree.Value]valueSet
	knownChecks map[*jsontree.Value]*jsontree.Value
}

// newDocument accepts nil, as a schema with no keywords.
func newDocument(root *jsontree.Value) *document {
	d := &document{
		root:        root,
		nodes:       map[string]*jsontree.Value{},
		knownKinds:  map[*jsontree.Value]kinds{},
		knownValues: map[*jsontree.Value]valueSet{},
		knownChecks: map[*jsontree.Value]*jsontree.Value{},
	}
	schema.Walk(root, func(at jsontree.Pointer, node *jsontree.Value) {
		d.nodes[at.String()] = node
	})

	for _, node := range d.nodes {
		if hasAny(node, "$ref", "$dynamicRef", "$recursiveRef") {
			d.hasReferences = true
		}
		if !d.canFollow(node) {
			d.isOpaque = true
		}
	}
	return d
}

func newInput(root *jsontree.Value, input *contract.Compiled) *document {
	d := newDocument(root)
	d.input = input
	d.filled = d.findFilled()
	return d
}

const defaultDraft = "2020-12"

// draft returns the name of the schema's draft, such as "draft-07".
func (d *document) draft() string {
	for _, older := range []string{"draft-07", "2019-09"} {
		if strings.Contains(d.root.Get("$schema").Str(), older) {
			return older
		}
	}
	return defaultDraft
}

// canFollow reports whether a schema means what it would in 2020-12, and refers only to places of this document.
func (d *document) canFollow(node *jsontree.Value) bool {
	isOwnResource := node != d.root && hasAny(node, "$id", "$schema")
	isDynamic := hasAny(node, "$dynamicRef", "$recursiveRef")
	hasOlderKeyword := hasAny(node, "dependencies", "additionalItems") || node.Get("items").Is(jsontree.Array)
	hasUnknownTarget := node.Get("$ref") != nil && d.target(node) == nil
	if isOwnResource || isDynamic || hasOlderKeyword || hasUnknownTarget {
		return false
	}
	if d.draft() == defaultDraft {
		return true
	}
	if d.draft() == "draft-07" && node.Get("$defs") != nil {
		return false // That draft does not know the keyword, so nothing has checked what it holds.
	}

	// Older drafts ignore these keywords, and draft-07 also those beside a $ref.
	newer := []string{"prefixItems", "dependentRequired", "dependentSchemas", "minContains", "maxContains"}
	hasNewerKeyword := hasAny(node, newer...)
	hasHiddenKeyword := node.Get("$ref") != nil && !checksOnly(node, "$ref")
	return !hasNewerKeyword && !hasHiddenKeyword
}

// target returns the schema that a schema's $ref names, or nil.
func (d *document) target(node *jsontree.Value) *jsontree.Value {
	place, ok := schema.LocalReference(node)
	if !ok {
		return nil
	}
	if target, ok := d.nodes[place.String()]; ok {
		return target
	}
	if target := d.root.At(place); target.Is(jsontree.Bool) {
		return target
	}
	return nil
}

// parts returns the schemas that a value must fit besides this one: what it refers to, and its allOf.
func (d *document) parts(node *jsontree.Value) []*jsontree.Value {
	var parts []*jsontree.Value
	if target := d.target(node); target != nil {
		parts = append(parts, target)
	}
	return append(parts, node.Get("allOf").Elements()...)
}

// checks returns a schema with only the keywords that can refuse a value. It is the same one each time.
func (d *document) checks(node *jsontree.Value) *jsontree.Value {
	if d.knownChecks[node] == nil {
		checks := jsontree.NewObject()
		for _, keyword := range checksOf(node) {
			checks.Add(keyword, node.Get(keyword))
		}
		d.knownChecks[node] = checks
	}
	return d.knownChecks[node]
}
