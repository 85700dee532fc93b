package diff

import (
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// inputComparison walks two input schemas side by side.
type inputComparison struct {
	*changes
	oldRoot, nextRoot *jsontree.Value
	// seen holds the pairs already compared, as references can form cycles.
	seen map[[2]*jsontree.Value]bool
}

func (d *changes) compareInputs(oldText, nextText []byte) {
	oldRoot, _ := jsontree.Parse(oldText) // both were checked when they were stored
	nextRoot, _ := jsontree.Parse(nextText)
	c := inputComparison{d, oldRoot, nextRoot, map[[2]*jsontree.Value]bool{}}
	c.compare("", oldRoot, nextRoot)
	if contract.TakesUnlisted(oldRoot) && !contract.TakesUnlisted(nextRoot) {
		d.add(Breaks, "unlisted arguments are now refused")
	} else if !contract.TakesUnlisted(oldRoot) && contract.TakesUnlisted(nextRoot) {
		d.add(Widens, "unlisted arguments are now passed on")
	}
}

func (c *inputComparison) compare(path string, old, next *jsontree.Value) {
	pair := [2]*jsontree.Value{old, next}
	if c.seen[pair] {
		return
	}
	c.seen[pair] = true
	both := func(keyword string) (a, b *jsontree.Value) {
		return schema.Keyword(c.oldRoot, old, keyword), schema.Keyword(c.nextRoot, next, keyword)
	}
	if path != "" {
		c.compareValues(path, old, next)
	}
	oldProperties, nextProperties := both("properties")
	for name, property := range oldProperties.Members() {
		if nextProperties.Get(name) == nil {
			c.add(Breaks, "the argument %s is gone", below(path, name))
		} else {
			c.compare(below(path, name), property, nextProperties.Get(name))
		}
	}
	for _, name := range without(nextProperties.Names(), oldProperties.Names()) {
		c.add(Widens, "the argument %s is new", below(path, name))
	}
	oldRequired, nextRequired := both("required")
	for _, name := range without(nextRequired.Strings(), oldRequired.Strings()) {
		c.add(Breaks, "the argument %s is newly required", below(path, name))
	}
	if oldItems, nextItems := both("items"); nextItems != nil && (oldItems != nil || slices.Contains(types(c.oldRoot, old, 0), "array")) {
		c.compare(path+"[]", oldItems, nextItems)
	}
}

func below(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// compareValues looks at the types and values that one argument takes.
func (c *inputComparison) compareValues(path string, old, next *jsontree.Value) {
	if lost := without(types(c.oldRoot, old, 0), types(c.nextRoot, next, 0)); len(lost) > 0 {
		c.add(Breaks, "the argument %s no longer takes the type %s", path, strings.Join(lost, ", "))
		return
	}
	was, now := values(c.oldRoot, old, 0), values(c.nextRoot, next, 0)
	missing := func(from, in []*jsontree.Value) *jsontree.Value {
		return jsontree.NewArray(slices.DeleteFunc(slices.Clone(from), func(v *jsontree.Value) bool {
			return slices.ContainsFunc(in, func(other *jsontree.Value) bool { return jsontree.Equal(v, other) })
		})...)
	}
	switch {
	case was == nil && now != nil:
		c.add(Breaks, "the argument %s now takes only %.200s", path, jsontree.NewArray(now...))
	case was != nil && now == nil:
		c.add(Widens, "the argument %s is no longer held to an enum", path)
	default:
		if lost := missing(was, now); len(lost.Items) > 0 {
			c.add(Breaks, "the argument %s no longer takes %.200s", path, lost)
		}
		if gained := missing(now, was); len(gained.Items) > 0 {
			c.add(Widens, "the argument %s now also takes %.200s", path, gained)
		}
	}
}

// branches returns the alternatives of an anyOf or oneOf, to a depth that ends any cycle.
func branches(root, node *jsontree.Value, depth int) []*jsontree.Value {
	if depth > 2 {
		return nil
	}
	return slices.Concat(schema.Keyword(root, node, "anyOf").Elements(), schema.Keyword(root, node, "oneOf").Elements())
}

// types lists the JSON types that a schema takes, with integer apart from other numbers.
func types(root, node *jsontree.Value, depth int) []string {
	names := schema.Keyword(root, node, "type").Strings()
	if names == nil {
		for _, v := range values(root, node, depth) {
			if _, whole := v.Int(); whole {
				names = append(names, "integer")
			} else {
				names = append(names, v.Kind.String())
			}
		}
	}
	if names == nil {
		for _, branch := range branches(root, node, depth) {
			names = append(names, types(root, branch, depth+1)...)
		}
	}
	if names == nil && (!node.Is(jsontree.Bool) || node.IsTrue()) {
		names = []string{"null", "boolean", "number", "string", "array", "object"}
	}
	if slices.Contains(names, "number") {
		names = append(names, "integer")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// values lists all that a schema takes, or returns nil if it does not enumerate them.
func values(root, node *jsontree.Value, depth int) (all []*jsontree.Value) {
	if only := schema.Keyword(root, node, "const"); only != nil {
		return []*jsontree.Value{only}
	}
	if enum := schema.Keyword(root, node, "enum"); enum != nil {
		return enum.Elements()
	}
	if schema.Keyword(root, node, "type").Str() == "null" {
		return []*jsontree.Value{jsontree.NewNull()}
	}
	for _, branch := range branches(root, node, depth) {
		some := values(root, branch, depth+1)
		if some == nil {
			return nil
		}
		all = append(all, some...)
	}
	return all
}
