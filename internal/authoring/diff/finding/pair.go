package finding

import (
	"slices"
	"strconv"

	"toolgate/internal/base/jsontree"
)

// Pair is what the two versions have at one place. A value is nil where its version has none.
type Pair struct {
	Place jsontree.Pointer
	Old   *jsontree.Value
	Next  *jsontree.Value
}

// Name returns the last token of the place, which must not be the root.
func (p Pair) Name() string {
	return p.Place[len(p.Place)-1]
}

// Child returns the pair that the tokens lead to.
func (p Pair) Child(tokens ...string) Pair {
	return Pair{Place: p.Place.Child(tokens...), Old: p.Old.At(tokens), Next: p.Next.At(tokens)}
}

// Element returns the pair at an index of two arrays.
func (p Pair) Element(i int) Pair {
	return p.Child(strconv.Itoa(i))
}

// Members returns a pair for each key of either object: the old keys in their order, then the new ones.
func (p Pair) Members() []Pair {
	var members []Pair
	indexOf := map[string]int{}
	for key, value := range p.Old.Members() {
		indexOf[key] = len(members)
		members = append(members, Pair{Place: p.Place.Child(key), Old: value})
	}
	for key, value := range p.Next.Members() {
		if i, ok := indexOf[key]; ok {
			members[i].Next = value
		} else {
			members = append(members, Pair{Place: p.Place.Child(key), Next: value})
		}
	}
	return members
}

// HasBoth reports whether both versions have a value.
func (p Pair) HasBoth() bool {
	return p.Old != nil && p.Next != nil
}

// Differs reports whether the values are written differently, if only in the order of their keys.
func (p Pair) Differs() bool {
	return !Identical(p.Old, p.Next)
}

// IsReordered reports whether the keys that both objects have stand in another order.
func (p Pair) IsReordered() bool {
	return IsReordered(p.Old.Names(), p.Next.Names())
}

// Identical reports whether two values are written alike, or are both absent.
func Identical(a, b *jsontree.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind &&
		a.Text == b.Text &&
		slices.Equal(a.Keys, b.Keys) &&
		slices.EqualFunc(a.Items, b.Items, Identical)
}
