package catalog

import (
	"path"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/contracttest"
)

// A list goes by Mark and a call by Has, so the two must agree. path.Match says what is right.
func TestAToolsetListsTheToolsThatItLetsBeCalled(t *testing.T) {
	t.Parallel()
	contracttest.Check(t, func(t *rapid.T) {
		toolset := &Toolset{Tools: rapid.SliceOfN(rapid.StringMatching(`[ab_*]{1,4}`), 0, 3).Draw(t, "patterns")}
		names := rapid.SliceOfDistinct(rapid.StringMatching(`[ab][ab_]{0,4}`), rapid.ID).Draw(t, "names")
		var tools []*Listed
		for _, name := range slices.Sorted(slices.Values(names)) {
			tools = append(tools, &Listed{Name: name})
		}

		for i, isMarked := range toolset.Mark(tools) {
			name := tools[i].Name
			want := slices.ContainsFunc(toolset.Tools, func(pattern string) bool {
				matches, _ := path.Match(pattern, name)
				return matches
			})
			if isMarked != want || toolset.Has(name) != want {
				t.Fatalf("%s is listed: %t, and can be called: %t", name, isMarked, toolset.Has(name))
			}
		}
	})
}
