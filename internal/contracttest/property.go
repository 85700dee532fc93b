package contracttest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/base/jsontree"
)

// Check runs a property 2,000 times from a fixed seed, unless -rapid.seed or -rapid.checks say otherwise.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value) // both are numbers
		}
	}
	rapid.Check(t, property)
}

func text(words []string) *rapid.Generator[string] {
	return rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.String())
}

// Value generates JSON to a depth, whose keys and strings are mostly the words.
func Value(words []string, depth int) *rapid.Generator[*jsontree.Value] {
	kinds := []*rapid.Generator[*jsontree.Value]{
		rapid.Map(text(words), jsontree.NewString), rapid.Map(rapid.Int64(), jsontree.NewInt),
		rapid.Map(rapid.Bool(), jsontree.NewBool), rapid.Just(jsontree.NewNull()),
	}
	if depth > 0 {
		array := func(items []*jsontree.Value) *jsontree.Value { return jsontree.NewArray(items...) }
		kinds = append([]*rapid.Generator[*jsontree.Value]{Object(words, depth), rapid.Map(rapid.SliceOfN(Value(words, depth-1), 0, 3), array)}, kinds...)
	}
	return rapid.OneOf(kinds...)
}

// Object is Value for objects alone.
func Object(words []string, depth int) *rapid.Generator[*jsontree.Value] {
	keys, values := rapid.SliceOfN(text(words), 0, 4), Value(words, depth-1)
	return rapid.Custom(func(t *rapid.T) *jsontree.Value {
		object := jsontree.NewObject()
		for _, key := range keys.Draw(t, "keys") {
			object.Set(key, values.Draw(t, key))
		}
		return object
	})
}
