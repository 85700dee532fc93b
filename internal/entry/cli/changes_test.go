package cli

import (
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/diff"
)

func TestChangeLines(t *testing.T) {
	long := `"` + strings.Repeat("x", maxInlineValue) + `"`
	change := func(kind diff.ChangeKind, place, oldValue, newValue string) diff.Change {
		made := diff.Change{Kind: kind, Operation: "get", Message: "it differs", Place: place}
		if oldValue != "" {
			made.Old = []byte(oldValue)
		}
		if newValue != "" {
			made.New = []byte(newValue)
		}
		return made
	}
	tests := []struct {
		name    string
		changes []diff.Change
		want    []string
	}{
		{
			name:    "short values",
			changes: []diff.Change{change(diff.Widens, "/max", "100", "100000")},
			want:    []string{"widens   get        it differs  [/max: 100 -> 100000]"},
		},
		{
			name:    "null is not the same as no value",
			changes: []diff.Change{change(diff.Changes, "/default", "", "null")},
			want:    []string{"changes  get        it differs  [/default: (none) -> null]"},
		},
		{
			name:    "text that cannot be seen",
			changes: []diff.Change{change(diff.Changes, "/title", `"é"`, "\"é\u200b\U000e0041\"")},
			want:    []string{`changes  get        it differs  [/title: "é" -> "é\u200b\udb40\udc41"]`},
		},
		{
			name:    "a whole operation",
			changes: []diff.Change{change(diff.Widens, "", "", `{"path":"/x","roles":["a"]}`)},
			want: []string{
				"widens   get        it differs",
				`                      new path: "/x"`,
				`                      new roles: ["a"]`,
			},
		},
		{
			name:    "a place that cannot be seen, and marks that are no format characters",
			changes: []diff.Change{change(diff.Changes, "/a\u200b", "", "\"\ufe00\u3164\u034f\"")},
			want:    []string{`changes  get        it differs  [/a\u200b: (none) -> "\ufe00\u3164\u034f"]`},
		},
		{
			name:    "long values, once for both classes",
			changes: []diff.Change{change(diff.Breaks, "/path", "1", long), change(diff.Widens, "/path", "1", long)},
			want: []string{
				"breaks   get        it differs  [/path]",
				"widens   get        it differs  [/path]",
				"                      old: 1",
				"                      new: " + long,
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := changeLines(test.changes, layout{spellOutOperations: true})
			want := append([]string{"KIND     OPERATION  CHANGE"}, test.want...)
			if !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}
