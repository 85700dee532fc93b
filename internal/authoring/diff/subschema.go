package diff

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// maxBranchDepth is how many levels of anyOf and oneOf are looked into. A limit ends any cycle.
const maxBranchDepth = 3

// subschema is a schema within an input schema. It answers what the schema takes.
type subschema struct {
	// root is the whole input schema, from which references are resolved.
	root *jsontree.Value
	// node is the schema itself. If it is nil, it takes anything.
	node *jsontree.Value
	// branchDepth counts the alternatives that were entered to get here from an argument's schema.
	branchDepth int
}

// parseSchema returns the root of an input schema that has passed lint.
func parseSchema(text []byte) subschema {
	root, _ := jsontree.Parse(text)
	return subschema{root: root, node: root}
}

// child returns the schema of one of this schema's properties, or of its items.
func (s subschema) child(node *jsontree.Value) subschema {
	return subschema{root: s.root, node: node}
}

// keyword returns the value of a keyword, looking through references, or nil.
func (s subschema) keyword(name string) *jsontree.Value {
	return schema.Keyword(s.root, s.node, name)
}

// branches returns the alternatives of the schema's anyOf and oneOf.
func (s subschema) branches() []subschema {
	if s.branchDepth >= maxBranchDepth {
		return nil
	}

	var branches []subschema
	for _, node := range slices.Concat(s.keyword("anyOf").Elements(), s.keyword("oneOf").Elements()) {
		branches = append(branches, subschema{root: s.root, node: node, branchDepth: s.branchDepth + 1})
	}
	return branches
}

// types returns the JSON types that the schema takes, sorted. Since number includes integer, a
// schema that takes the first lists both.
func (s subschema) types() []string {
	names := s.keyword("type").Strings()
	if names == nil {
		names = s.impliedTypes()
	}

	if slices.Contains(names, "number") {
		names = append(names, "integer")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// impliedTypes returns the types of a schema that names none: those of its values, or else those of
// its branches, or else all.
func (s subschema) impliedTypes() []string {
	var names []string
	for _, value := range s.values() {
		names = append(names, typeOfValue(value))
	}
	if names != nil {
		return names
	}

	for _, branch := range s.branches() {
		names = append(names, branch.types()...)
	}
	if names != nil {
		return names
	}

	takesNothing := s.node.Is(jsontree.Bool) && !s.node.IsTrue()
	if takesNothing {
		return nil
	}
	return []string{"null", "boolean", "number", "string", "array", "object"}
}

func typeOfValue(value *jsontree.Value) string {
	if _, ok := value.Int(); ok {
		return "integer"
	}
	return value.Kind.String()
}

// values returns every value that the schema takes, or nil if it does not list them.
func (s subschema) values() []*jsontree.Value {
	only := s.keyword("const")
	if only != nil {
		return []*jsontree.Value{only}
	}

	enum := s.keyword("enum")
	if enum != nil {
		return enum.Elements()
	}

	if s.keyword("type").Str() == "null" {
		return []*jsontree.Value{jsontree.NewNull()}
	}

	var all []*jsontree.Value
	for _, branch := range s.branches() {
		values := branch.values()
		if values == nil {
			return nil
		}
		all = append(all, values...)
	}
	return all
}
