package schemadiff

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Shape answers what values a schema may take. Where it cannot tell, it answers as if the schema took anything.
type Shape struct {
	doc *document
	// node is nil for a shape that takes anything.
	node *jsontree.Value
}

// NewShape returns the shape of a whole schema. It accepts nil, which takes anything.
func NewShape(root *jsontree.Value) Shape {
	return Shape{doc: newDocument(root), node: root}
}

func (s Shape) of(node *jsontree.Value) Shape {
	return Shape{doc: s.doc, node: node}
}

// MayBe reports whether a value may be of a kind.
func (s Shape) MayBe(kind jsontree.Kind) bool {
	return s.doc.kinds(s.node)&kindsOfType[kind.String()] != 0
}

// Values returns all values that the schema may take. It reports false if the schema does not list them.
func (s Shape) Values() ([]*jsontree.Value, bool) {
	values := s.doc.values(s.node)
	return values.without(nil), values != nil
}

// Element returns the shape of an array's elements.
func (s Shape) Element() Shape {
	for _, node := range s.appliedTo(arrays) {
		if node.Get("items") != nil && node.Get("prefixItems") == nil {
			return s.of(node.Get("items"))
		}
	}
	return s.of(nil)
}

// Member returns the shape of an object's member.
func (s Shape) Member(name string) Shape {
	for _, node := range s.appliedTo(objects) {
		if property := node.Get("properties").Get(name); property != nil {
			return s.of(property)
		}
	}
	return s.of(nil)
}

// Listed returns the members that the schema lists for an object. It may take others too.
func (s Shape) Listed() []string {
	var names []string
	for _, node := range s.appliedTo(objects) {
		names = append(names, node.Get("properties").Names()...)
	}
	return names
}

// InvitesOthers reports whether the schema says in so many words that an object may have members that are not listed.
func (s Shape) InvitesOthers() bool {
	return slices.ContainsFunc(s.appliedTo(objects), func(node *jsontree.Value) bool {
		return contract.TakesUnlisted(node) || node.Get("patternProperties") != nil
	})
}

// MayBeEmptyArray reports whether a value may be [].
func (s Shape) MayBeEmptyArray() bool {
	needsElement := slices.ContainsFunc(s.appliedTo(arrays), func(node *jsontree.Value) bool {
		least, _ := node.Get("minItems").Int()
		return least > 0
	})
	return s.MayBe(jsontree.Array) && !needsElement
}

// Names returns the only members that an object may have. It reports false if the object may have any.
func (s Shape) Names() ([]string, bool) {
	for _, node := range s.appliedTo(objects) {
		if isClosed(node) {
			return node.Get("properties").Names(), true
		}
	}
	return nil, false
}

// MayRefuseMembers reports whether an object, here or further in, may be refused for a member that is not listed.
func (s Shape) MayRefuseMembers() bool {
	isContainer := s.MayBe(jsontree.Object) || s.MayBe(jsontree.Array)
	return isContainer && mentions(s.node, func(word string) bool {
		return word == "additionalProperties" || word == "unevaluatedProperties" || word == "$ref"
	})
}

// Required returns members that an object must have.
func (s Shape) Required() []string {
	var names []string
	for _, node := range s.appliedTo(objects) {
		names = append(names, node.Get("required").Strings()...)
	}
	return names
}

// isClosed reports whether a schema refuses every member that its properties do not list.
func isClosed(node *jsontree.Value) bool {
	return node.Get("additionalProperties").IsFalse() && node.Get("patternProperties") == nil
}

// maxApplied bounds the schemas that one answer reads. To leave some out only makes the answer less sharp.
const maxApplied = 16

// appliedTo returns schemas that every value of a kind must fit: this one, its parts, and of its forms the
// only one that takes this kind.
func (s Shape) appliedTo(kind kinds) []*jsontree.Value {
	if s.node == nil || s.doc.isOpaque {
		return nil
	}
	cannotFit := func(form *jsontree.Value) bool {
		return s.doc.kinds(form)&kind == 0
	}

	applied := []*jsontree.Value{s.node}
	for i := 0; i < len(applied) && len(applied) < maxApplied; i++ {
		applied = append(applied, s.doc.parts(applied[i])...)
		for _, forms := range formLists(applied[i]) {
			if fitting := slices.DeleteFunc(slices.Clone(forms), cannotFit); len(fitting) == 1 {
				applied = append(applied, fitting[0])
			}
		}
	}
	return applied[:min(len(applied), maxApplied)]
}
