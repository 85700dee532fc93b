package openapi

import (
	"cmp"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

// A schema with a discriminator stands for any of its subtypes, though it need not list them. They are the
// named schemas that include it with allOf, and those that the discriminator's mapping points to. This
// file finds them, and subtypes.go merges their fields.

// hierarchy says how the named schemas of one file include others.
type hierarchy struct {
	names map[*node]string
	// children lists, for each schema, the named ones that include it, in the file's order.
	children map[*node][]*node
}

// hierarchyOf returns the hierarchy of a file, given its path as fileOf has it. It is built only when a
// discriminator needs it, and only once.
func (s *spec) hierarchyOf(file string) *hierarchy {
	if known, ok := s.hierarchies[file]; ok {
		return known
	}

	h := &hierarchy{names: map[*node]string{}, children: map[*node][]*node{}}
	for name, listed := range s.namedSchemas(file).Members() {
		schema := s.skipAliases(listed)
		_, seen := h.names[schema]
		if !seen || schema == listed {
			h.names[schema] = name
		}
		if seen {
			continue
		}
		for _, parent := range s.includedBy(schema) {
			h.children[parent] = append(h.children[parent], schema)
		}
	}
	s.hierarchies[file] = h
	return h
}

// namedSchemas returns the object in which a file that has been read lists its schemas.
func (s *spec) namedSchemas(file string) *node {
	root := s.files[cmp.Or(file, s.mainFile)].value
	listed := cmp.Or(root.Get("components").Get("schemas"), root.Get("definitions"), root.Get("$defs"))
	if listed == nil && file != "" {
		// A file of nothing but schemas often has them at its top.
		return root
	}

	// A broken reference leaves the schemas without names, and so without subtypes.
	schemas, _ := s.follow(listed)
	return schemas
}

// skipAliases follows the references of a schema that adds no fields to its target. It stops at a broken one.
func (s *spec) skipAliases(schema *node) *node {
	for range maxRefChain {
		ref := schema.Get("$ref")
		addsFields := schema.Get("properties") != nil || schema.Get("allOf") != nil
		if !ref.Is(jsontree.String) || addsFields {
			break
		}
		target, err := s.target(ref)
		if err != nil {
			break
		}
		schema = target
	}
	return schema
}

// inlineParts returns a schema, and all those that are written out within its allOf.
func inlineParts(schema *node) []*node {
	parts := []*node{schema}
	for _, part := range schema.Get("allOf").Elements() {
		parts = append(parts, inlineParts(part)...)
	}
	return parts
}

// ownKeyword returns a keyword that a schema has itself, and does not get through a reference.
func ownKeyword(schema *node, keyword string) *node {
	for _, part := range inlineParts(schema) {
		value := part.Get(keyword)
		if value != nil {
			return value
		}
	}
	return nil
}

// includedBy returns the schemas that a schema includes by a reference.
func (s *spec) includedBy(schema *node) []*node {
	var included []*node
	for _, part := range inlineParts(schema) {
		ref := part.Get("$ref")
		if !ref.Is(jsontree.String) {
			continue
		}
		// A broken reference is reported when the schema is written.
		if target, err := s.target(ref); err == nil {
			included = append(included, s.skipAliases(target))
		}
	}
	return included
}

// discriminator is the field whose value says which subtype an object is.
type discriminator struct {
	property string
	// files are those whose named schemas may be subtypes: the main one, and the discriminator's own.
	files []string
	// mapped lists the schemas that the mapping points to, and values has the keys that point to each.
	mapped []*node
	values map[*node][]string
	// isBroken is whether some entry of the mapping points to nothing.
	isBroken bool
}

// schemaName matches a mapping's value that may be a schema's name, as opposed to a reference.
var schemaName = lazy.Regexp(`^[^/#]+$`)

// readDiscriminator reads the keyword, which is only the field's name in Swagger 2.0. It returns nil if
// the keyword is absent or names no field.
func (s *spec) readDiscriminator(keyword *node) *discriminator {
	property := cmp.Or(keyword.Str(), keyword.Get("propertyName").Str())
	if property == "" {
		return nil
	}
	if known, ok := s.discriminators[keyword]; ok {
		return known
	}

	file := s.fileOf[keyword]
	d := &discriminator{property: property, files: slices.Compact([]string{file, ""}), values: map[*node][]string{}}
	for value, pointer := range keyword.Get("mapping").Members() {
		target := s.mappingTarget(file, pointer.Str())
		if target == nil {
			d.isBroken = true
			continue
		}
		if d.values[target] == nil {
			d.mapped = append(d.mapped, target)
		}
		d.values[target] = append(d.values[target], value)
	}
	s.discriminators[keyword] = d
	return d
}

// mappingTarget returns the schema that a name or a reference in a file's mapping stands for, or nil.
func (s *spec) mappingTarget(file, text string) *node {
	if schemaName().MatchString(text) {
		named := cmp.Or(s.namedSchemas(file).Get(text), s.namedSchemas("").Get(text))
		if named != nil {
			return s.skipAliases(named)
		}
	}

	target, err := s.resolve(reference{from: file, text: text})
	if err != nil || text == "" {
		return nil
	}
	return s.skipAliases(target)
}

// nameOf returns the name under which a schema is listed, or "".
func (s *spec) nameOf(schema *node, d *discriminator) string {
	name := ""
	for _, file := range d.files {
		name = cmp.Or(name, s.hierarchyOf(file).names[schema])
	}
	return name
}

// childrenOf returns a schema's direct subtypes. One may be listed twice.
func (s *spec) childrenOf(schema *node, d *discriminator) []*node {
	var children []*node
	own := s.readDiscriminator(ownKeyword(schema, "discriminator"))
	if own != nil {
		children = slices.Clone(own.mapped)
		for _, branch := range cmp.Or(ownKeyword(schema, "oneOf"), ownKeyword(schema, "anyOf")).Elements() {
			children = append(children, s.skipAliases(branch))
		}
	}
	for _, file := range d.files {
		children = append(children, s.hierarchyOf(file).children[schema]...)
	}
	return children
}

// typeBehind returns the member of a hierarchy that a schema stands for. That is the schema itself, unless
// it only wraps one, say to add a description. It returns nil if there is none.
func (s *spec) typeBehind(schema *node, d *discriminator) *node {
	for range maxRefChain {
		if schema == nil || s.isMember(schema, d) {
			return schema
		}
		schema = s.wrappedBy(schema)
	}
	return nil
}

// isMember reports whether a schema that has or inherits a discriminator is a type in its own right. Beside
// a mapping, a named schema that is not mapped and has no subtypes is taken for a wrapper.
func (s *spec) isMember(schema *node, d *discriminator) bool {
	isImplicit := len(d.mapped) == 0 && s.nameOf(schema, d) != ""
	return isImplicit ||
		d.values[schema] != nil ||
		ownKeyword(schema, "discriminator") != nil ||
		len(s.childrenOf(schema, d)) > 0
}

// wrappedBy returns the schema from which another gets its discriminator, or nil.
func (s *spec) wrappedBy(schema *node) *node {
	// A choice passes a discriminator on only if it has one branch.
	onlyBranch := cmp.Or(ownKeyword(schema, "oneOf"), ownKeyword(schema, "anyOf")).Elements()
	for _, included := range slices.Concat(s.includedBy(schema), onlyBranch) {
		// The schema has been flattened, so a broken reference has been reported.
		flat, _ := s.flatten(included)
		if flat.Get("discriminator") != nil {
			return included
		}
	}
	return nil
}
