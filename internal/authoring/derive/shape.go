package derive

import (
	"cmp"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Kinds is a set of JSON types.
type Kinds uint8

// The JSON types, and two sets of them.
const (
	Null Kinds = 1 << iota
	Boolean
	Number
	Text
	Array
	Object

	Scalar = Boolean | Number | Text
	// Anything is for a value of which nothing is known.
	Anything = Null | Scalar | Array | Object
)

// Shape is what is known of the values at one place of a reply, whether from a schema or from samples.
// Shapes may form cycles. They are not safe for concurrent use, and must not change once they are read.
type Shape struct {
	Kinds Kinds
	// Members lists the named members of an object, in the order of their source.
	Members []Member
	// Others is the shape of the members of a map, whose names are data.
	Others *Shape
	// IsOpen is whether an object is known to have members beyond Members, of which nothing is said.
	IsOpen bool
	// Element is the shape of an array's elements, or nil if that is not known.
	Element *Shape
	// Alternatives lists further shapes that a value may have.
	Alternatives []*Shape

	// TypeName is what the spec calls this type, such as ApiKey.
	TypeName    string
	Format      string
	Description string
	// Example is a text that the value has been, or could be.
	Example string
	// Choices lists the texts of an enum.
	Choices []string
	// Fault says why the value's schema cannot be read, if it cannot.
	Fault string
	// Longest is the length in bytes of the longest text that a sample had here.
	Longest int

	IsSecret     bool
	IsDeprecated bool
	// IsChoice is whether the value is one of a few that are listed.
	IsChoice bool
	// IsSample is whether all of this was seen in replies, and none of it comes from a schema.
	IsSample bool

	// describe is set in place of all else for a shape that is worked out only when it is needed.
	describe func() *Shape
	// merged caches what flat returns, and judged what allFields does.
	merged *Shape
	judged []field
}

// Member is a named member of an object.
type Member struct {
	Name  string
	Shape *Shape
	// Required is whether every such object has it.
	Required bool
}

// Deferred returns a shape that calls describe when it is first read. A large spec's schemas all lead to
// one another, and a contract looks only a few levels deep.
func Deferred(describe func() *Shape) *Shape {
	return &Shape{describe: describe}
}

// AnyOf returns the shape of a value that has one of several shapes. It passes over those that are nil,
// and returns nil if none is left.
func AnyOf(shapes ...*Shape) *Shape {
	var present []*Shape
	for _, shape := range shapes {
		if shape != nil {
			present = append(present, shape)
		}
	}

	switch len(present) {
	case 0:
		return nil
	case 1:
		return present[0]
	default:
		return &Shape{Alternatives: present, IsSample: true}
	}
}

// flat returns the shape with all its alternatives merged in. Its members' shapes are not yet flat.
// For nil it returns a shape of which nothing is known.
func (s *Shape) flat() *Shape {
	if s == nil {
		return &Shape{Kinds: Anything}
	}
	if s.merged != nil {
		return s.merged
	}

	switch {
	case s.describe != nil:
		s.merged = s.describe().flat()
	case s.Alternatives == nil:
		s.merged = s
	default:
		s.merged = merge(s.appendParts(nil, map[*Shape]bool{}))
	}
	return s.merged
}

// appendParts adds the shape and its alternatives, at any depth, each once.
func (s *Shape) appendParts(parts []*Shape, seen map[*Shape]bool) []*Shape {
	if seen[s] {
		return parts
	}
	seen[s] = true
	if s.describe != nil {
		return s.describe().appendParts(parts, seen)
	}

	parts = append(parts, s)
	for _, alternative := range s.Alternatives {
		parts = alternative.appendParts(parts, seen)
	}
	return parts
}

// merge returns a shape that allows whatever one of the parts does. It ignores their alternatives.
func merge(parts []*Shape) *Shape {
	merged := &Shape{IsSample: true, Members: mergeMembers(parts)}
	var others []*Shape
	var elements []*Shape

	for _, part := range parts {
		others = append(others, part.Others)
		elements = append(elements, part.Element)

		merged.Kinds |= part.Kinds
		merged.TypeName = cmp.Or(merged.TypeName, part.TypeName)
		merged.Format = cmp.Or(merged.Format, part.Format)
		merged.Description = cmp.Or(merged.Description, part.Description)
		merged.Example = cmp.Or(merged.Example, part.Example)
		merged.Fault = cmp.Or(merged.Fault, part.Fault)
		merged.Choices = append(merged.Choices, part.Choices...)
		merged.Longest = max(merged.Longest, part.Longest)
		merged.IsOpen = merged.IsOpen || part.IsOpen
		merged.IsSecret = merged.IsSecret || part.IsSecret
		merged.IsDeprecated = merged.IsDeprecated || part.IsDeprecated
		merged.IsChoice = merged.IsChoice || part.IsChoice
		merged.IsSample = merged.IsSample && part.IsSample
	}

	merged.Others = AnyOf(others...)
	merged.Element = AnyOf(elements...)
	return merged
}

// mergeMembers returns the members of all parts. One is required if each part with members requires it.
func mergeMembers(parts []*Shape) []Member {
	var names []string
	shapes := map[string][]*Shape{}
	timesRequired := map[string]int{}
	objects := 0

	for _, part := range parts {
		if len(part.Members) > 0 {
			objects++
		}
		for _, member := range part.Members {
			if shapes[member.Name] == nil {
				names = append(names, member.Name)
			}
			shapes[member.Name] = append(shapes[member.Name], member.Shape)
			if member.Required {
				timesRequired[member.Name]++
			}
		}
	}

	var members []Member
	for _, name := range names {
		members = append(members, Member{
			Name:     name,
			Shape:    AnyOf(shapes[name]...),
			Required: timesRequired[name] == objects,
		})
	}
	return members
}

// The methods below are for flat shapes.

// may reports whether a value can be of one of these kinds.
func (s *Shape) may(kinds Kinds) bool {
	return s.Kinds&kinds != 0
}

// is reports whether a value, unless it is null, is surely of one of these kinds.
func (s *Shape) is(kinds Kinds) bool {
	return s.may(kinds) && !s.may(Anything&^(kinds|Null))
}

// isUnknown reports whether nothing says of what kind a value is. A null in a sample does not.
func (s *Shape) isUnknown() bool {
	return s.Kinds == Anything || s.Kinds&^Null == 0
}

// wasSeen reports whether Example is a value that a reply had, and not one that a schema suggests.
func (s *Shape) wasSeen() bool {
	return s.IsSample && s.Example != ""
}

// member returns the flat shape of the member with this very name, or nil.
func (s *Shape) member(name string) *Shape {
	index := slices.IndexFunc(s.Members, func(member Member) bool {
		return member.Name == name
	})
	if index < 0 {
		return nil
	}
	return s.Members[index].Shape.flat()
}

// Lacks reports whether a reply of this shape surely has nothing at a place. The place may have the
// tokens of result.fields. It is false for nil, for a secret, and wherever the shape leaves the matter open.
func (s *Shape) Lacks(place jsontree.Pointer) bool {
	shape := s.flat()
	if len(place) == 0 || place[0] == contract.OnlyScalar || shape.isUnknown() || shape.IsSecret {
		return false
	}

	for _, child := range shape.childrenAt(place[0]) {
		if !child.Lacks(place[1:]) {
			return false
		}
	}
	return true
}

// childrenAt returns the shapes that a token can lead to. One that is not known is nil.
func (s *Shape) childrenAt(token string) []*Shape {
	var children []*Shape
	_, isIndex := jsontree.Index(token)
	leadsIntoArray := isIndex || token == contract.EveryElement
	if leadsIntoArray && s.may(Array) {
		children = append(children, s.Element)
	}
	if token == contract.EveryElement || !s.may(Object) {
		return children
	}

	for _, member := range s.Members {
		if token == member.Name || token == contract.EveryMember {
			children = append(children, member.Shape)
		}
	}
	takesOtherNames := s.IsOpen || s.Others != nil
	if takesOtherNames && s.member(token) == nil {
		children = append(children, s.Others)
	}
	return children
}
