package jsontree

import (
	"math"
	"slices"
	"strconv"
)

// Equal reports whether two values mean the same. The order of keys and the spelling of a number
// make no difference. An absent value equals only another absent one, and not null.
func Equal(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || len(a.Items) != len(b.Items) {
		return false
	}

	switch a.Kind {
	case Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case Object:
		return hasMembersOf(b, a)
	case Number:
		return a.Text == b.Text || sameNumber(a, b)
	default:
		return a.Text == b.Text
	}
}

// hasMembersOf reports whether object has each member of other, with an equal value.
func hasMembersOf(object, other *Value) bool {
	for key, item := range other.Members() {
		if !Equal(item, object.Get(key)) {
			return false
		}
	}
	return true
}

// sameNumber compares two spellings of a number. Whole numbers are compared exactly, because two
// long ids can round to one float64.
func sameNumber(a, b *Value) bool {
	intA, aIsWhole := a.Int()
	intB, bIsWhole := b.Int()
	if aIsWhole || bIsWhole {
		return aIsWhole && bIsWhole && intA == intB
	}

	floatA, errA := strconv.ParseFloat(a.Text, 64)
	floatB, errB := strconv.ParseFloat(b.Text, 64)
	if errA != nil || errB != nil {
		return false
	}
	return floatA == floatB && math.Abs(floatA) < maxExactFloat
}

// Distinct returns values in order, without those that equal an earlier one.
func Distinct(values []*Value) []*Value {
	var distinct []*Value

	// Grouping spares a long list of strings or whole numbers from being compared pair by pair.
	groups := map[string][]*Value{}
	for _, value := range values {
		name := groupOf(value)
		group := groups[name]
		repeated := slices.ContainsFunc(group, func(earlier *Value) bool {
			return Equal(value, earlier)
		})
		if repeated {
			continue
		}
		groups[name] = append(group, value)
		distinct = append(distinct, value)
	}
	return distinct
}

// groupOf returns a text that equal values share. It is "" for all but strings and whole numbers, as other
// values that are equal can be spelt differently.
func groupOf(value *Value) string {
	if whole, isWhole := value.Int(); isWhole {
		return strconv.FormatInt(whole, 10)
	}
	return value.Str()
}
