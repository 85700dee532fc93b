// Package jsontree holds free JSON with its key order and its numbers' digits intact, which
// map[string]any and float64 both lose.
package jsontree

import (
	"encoding/json"
	"iter"
	"math"
	"slices"
	"strconv"
)

// Kind is a JSON type.
type Kind byte

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

var kindNames = [...]string{
	Null:   "null",
	Bool:   "boolean",
	Number: "number",
	String: "string",
	Array:  "array",
	Object: "object",
}

// String returns the type's name as JSON Schema spells it.
func (k Kind) String() string {
	return kindNames[k]
}

// Value is one JSON value.
//
// A nil *Value stands for an absent one. The methods that ask about a value accept nil and any
// kind, so lookups can be chained without checks: v.Get("a").Get("b").Str().
type Value struct {
	Kind Kind
	// Line is where the value stands in its source, counted from 1. For an object's member it is
	// the line of the key.
	Line int32
	// Text is a string's content, or the literal of a number, a boolean or null.
	Text string
	// Keys holds an object's keys, in order.
	Keys []string
	// Items holds an array's elements, or an object's values in the order of Keys.
	Items []*Value
}

// NewString returns s as a value.
func NewString(s string) *Value {
	return &Value{Kind: String, Text: s}
}

// NewInt returns n as a value.
func NewInt(n int64) *Value {
	return &Value{Kind: Number, Text: strconv.FormatInt(n, 10)}
}

// NewBool returns b as a value.
func NewBool(b bool) *Value {
	return &Value{Kind: Bool, Text: strconv.FormatBool(b)}
}

// NewNull returns JSON's null.
func NewNull() *Value {
	return &Value{Kind: Null, Text: "null"}
}

// NewArray returns an array of items.
func NewArray(items ...*Value) *Value {
	return &Value{Kind: Array, Items: items}
}

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	array := NewArray()
	for _, text := range texts {
		array.Items = append(array.Items, NewString(text))
	}
	return array
}

// NewObject returns an empty object.
func NewObject() *Value {
	return &Value{Kind: Object}
}

// Is reports whether v is present and of kind k.
func (v *Value) Is(k Kind) bool {
	return v != nil && v.Kind == k
}

// IsNull reports whether v is null or absent.
func (v *Value) IsNull() bool {
	return v == nil || v.Kind == Null
}

// IsScalar reports whether v is a string, number or boolean.
func (v *Value) IsScalar() bool {
	return v.Is(String) || v.Is(Number) || v.Is(Bool)
}

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool {
	return v.Is(Bool) && v.Text == "true"
}

// IsFalse reports whether v is false. Unlike !IsTrue, that does not hold for an absent value or another kind.
func (v *Value) IsFalse() bool {
	return v.Is(Bool) && !v.IsTrue()
}

// Str returns a string's content, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Strings returns the strings of an array, or a lone string as a list of one.
func (v *Value) Strings() []string {
	if v.Is(String) {
		return []string{v.Text}
	}

	var texts []string
	for _, item := range v.Elements() {
		if item.Is(String) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// maxExactFloat ends the range in which a float64 holds every whole number exactly.
const maxExactFloat = 1 << 53

// Int returns a whole number, however it is spelt: 2, 2.0 or 2e0.
func (v *Value) Int() (int64, bool) {
	if !v.Is(Number) {
		return 0, false
	}

	n, err := strconv.ParseInt(v.Text, 10, 64)
	if err == nil {
		return n, true
	}

	f, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || math.Abs(f) > maxExactFloat || f != math.Trunc(f) {
		return 0, false
	}
	return int64(f), true
}

// Elements returns an array's elements, and nil for anything else.
func (v *Value) Elements() []*Value {
	if !v.Is(Array) {
		return nil
	}
	return v.Items
}

// Names returns an object's keys, and nil for anything else.
func (v *Value) Names() []string {
	if v == nil {
		return nil
	}
	return v.Keys
}

// Members yields an object's members in order, and nothing for anything else.
func (v *Value) Members() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for i, key := range v.Names() {
			if !yield(key, v.Items[i]) {
				return
			}
		}
	}
}

// Get returns an object's member, or nil.
func (v *Value) Get(key string) *Value {
	i := slices.Index(v.Names(), key)
	if i < 0 {
		return nil
	}
	return v.Items[i]
}

// Add appends a member whose key the object is known not to have, and returns the object.
func (v *Value) Add(key string, item *Value) *Value {
	v.Keys = append(v.Keys, key)
	v.Items = append(v.Items, item)
	return v
}

// Set replaces a member in its place or appends it, and returns the object.
func (v *Value) Set(key string, item *Value) *Value {
	i := slices.Index(v.Keys, key)
	if i < 0 {
		return v.Add(key, item)
	}
	v.Items[i] = item
	return v
}

// Delete removes an object's member, if it is there.
func (v *Value) Delete(key string) {
	i := slices.Index(v.Keys, key)
	if i < 0 {
		return
	}
	v.Keys = slices.Delete(v.Keys, i, i+1)
	v.Items = slices.Delete(v.Items, i, i+1)
}

// Copy returns a value whose members can be added, set and deleted without changing v. The members
// themselves are shared. v must not be nil.
func (v *Value) Copy() *Value {
	copied := *v
	copied.Keys = slices.Clone(v.Keys)
	copied.Items = slices.Clone(v.Items)
	return &copied
}

// Any converts v to the maps, slices and json.Numbers that the schema validator reads. v must not
// be nil.
func (v *Value) Any() any {
	switch v.Kind {
	case Bool:
		return v.IsTrue()
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.Keys))
		for key, item := range v.Members() {
			members[key] = item.Any()
		}
		return members
	default:
		return nil
	}
}
