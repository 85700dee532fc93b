package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// repeat joins count copies of a text, with each one's index for {i}, and the next for {i+1}.
func repeat(count int, text string) string {
	var items []string
	for i := range count {
		item := strings.ReplaceAll(text, "{i}", fmt.Sprint(i))
		items = append(items, strings.ReplaceAll(item, "{i+1}", fmt.Sprint(i+1)))
	}
	return strings.Join(items, ", ")
}

// branching returns an input schema with 2^60 ways to its last definition. The names of all start with a prefix.
func branching(prefix, last string) string {
	reference := "{$ref: '#/$defs/" + prefix + "{i+1}'}"
	levels := repeat(60, prefix+"{i}: {type: object, properties: {a: "+reference+", b: "+reference+"}}")
	return fmt.Sprintf("method: POST, input_schema: {type: object, properties: {a: {$ref: '#/$defs/%s0'}}, "+
		"$defs: {%s, %s60: %s}}", prefix, levels, prefix, last)
}

var largeEdits = []classTest{
	{old: branching("x", "{maximum: 1}"), next: branching("x", "{maximum: 2}"), want: looser},
	{old: branching("x", "{maximum: 1}"), next: branching("y", "{maximum: 2}"), want: looser},
	{
		old:  takes("a: {enum: [" + repeat(10000, "v{i}") + "]}"),
		next: takes("a: {enum: [x, " + repeat(10000, "v{i}") + "]}"),
		want: looser,
	},
	{
		old:  takes("a: {oneOf: [" + repeat(500, "{const: {i}}") + "]}"),
		next: takes("a: {oneOf: [{const: x}, " + repeat(500, "{const: {i}}") + "]}"),
		want: looser,
	},
	{
		old:  "result: {fields: [" + repeat(5000, "/a{i}") + "]}",
		next: "result: {fields: [" + repeat(5000, "/b{i}") + "]}",
		want: unjudged,
	},
}

func TestLargeEdits(t *testing.T) {
	t.Parallel()
	runClassTests(t, "", "", largeEdits)
}

func TestManyChangesToOneListAreSummedUp(t *testing.T) {
	t.Parallel()
	old := contracttest.Document(t, "roles: [kept, "+repeat(100, "r{i}")+"]")
	changes := diff.Documents(old, contracttest.Document(t, "roles: [kept]"))

	const want = "the role r19 is gone, and 80 more such changes"
	if len(changes) != 20 || changes[19].Message != want {
		t.Errorf("got %q, want 20 changes that end in %q", describe(changes), want)
	}
}

// BenchmarkDocuments compares two versions with the most operations, each of which has changed.
func BenchmarkDocuments(b *testing.B) {
	withMaximum := func(maximum string) *contract.Document {
		doc := contracttest.Document(b, takes(repeat(20, "a{i}: {type: integer, maximum: "+maximum+"}")))
		op := doc.Operations[0]
		doc.Operations = nil
		for i := range contract.MaxOperations {
			op.ID = fmt.Sprint("op", i)
			doc.Operations = append(doc.Operations, op)
		}
		return doc
	}
	old := withMaximum("1")
	next := withMaximum("2")
	for b.Loop() {
		diff.Documents(old, next)
	}
}
