package cli

import (
	"slices"
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

func TestWhatFailsOn(t *testing.T) {
	tests := []struct {
		name    string
		plan    wire.Plan
		changes []diff.Change
		prune   []*prunedVersion
		// failing holds the values of --fail-on that must fail.
		failing []string
	}{
		{name: "nothing"},
		{name: "a warning", plan: wire.Plan{Warnings: []contract.Finding{{Message: "no secret"}}}},
		{name: "wording", changes: []diff.Change{{Kind: diff.Changes}}, failing: []string{"any"}},
		{name: "a break", changes: []diff.Change{{Kind: diff.Breaks}}, failing: []string{"breaks", "any"}},
		{name: "a widening", changes: []diff.Change{{Kind: diff.Widens}}, failing: []string{"widens", "any"}},
		{
			name:    "both",
			changes: []diff.Change{{Kind: diff.Breaks}, {Kind: diff.Widens}, {Kind: diff.Changes}},
			failing: []string{"breaks", "widens", "any"},
		},
		{
			name:    "a break that only the gateway sees",
			plan:    wire.Plan{Breaks: []contract.Finding{{Place: "notes_get"}}},
			failing: []string{"breaks", "any"},
		},
		{
			name:    "a tool that only moves",
			plan:    wire.Plan{Tools: []wire.PlannedTool{{Action: wire.ToolMoved}}},
			failing: []string{"any"},
		},
		{name: "a pruned version", prune: []*prunedVersion{{}}, failing: []string{"breaks", "any"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			run := applyRun{Prune: test.prune}
			run.Items = []*appliedFile{{comparison: &comparison{Plan: &test.plan, Changes: test.changes}}}

			var failing []string
			for _, value := range failOnValues {
				flag := failOnFlag{value}
				fails := slices.ContainsFunc(run.impacts(), func(found impact) bool {
					return flag.check(found) != nil
				})
				if fails {
					failing = append(failing, value)
				}
			}
			if !slices.Equal(failing, test.failing) {
				t.Errorf("got %q, want %q", failing, test.failing)
			}
		})
	}
}
