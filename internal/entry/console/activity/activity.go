// Package activity sums records of calls up for the overview: totals, a chart, and the tools that fail most.
// It does no I/O.
package activity

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
)

// maxFailing is how many tools Summary.Failing holds.
const maxFailing = 5

// Summary is what happened between two times.
type Summary struct {
	Tally
	Callers int
	// MedianMS is how long the middle call took.
	MedianMS int64
	Chart    Chart
	// Failing holds the tools with the most failures, the worst first.
	Failing []*FailingTool
}

// Tally counts calls, and the failures among them.
type Tally struct {
	Calls    int
	Failures int
}

func (t *Tally) add(record *audit.Record) {
	t.Calls++
	if isFailure(record) {
		t.Failures++
	}
}

// isFailure is false for a write that is under way, and for a call that is held.
func isFailure(record *audit.Record) bool {
	return record.Code != toolerr.OK && record.Code != toolerr.Started && record.Code != toolerr.ApprovalRequired
}

// FailurePercent is the share of the calls that failed.
func (t Tally) FailurePercent() float64 {
	return 100 * float64(t.Failures) / float64(max(t.Calls, 1))
}

// FailingTool is a tool's calls.
type FailingTool struct {
	Name string
	Tally
	// Code is how it fails most often.
	Code toolerr.Code

	codes map[toolerr.Code]int
}

// Summarize takes the records of all calls between two times.
func Summarize(records []*audit.Record, from, to time.Time) Summary {
	summary := Summary{Chart: newChart(records, from, to), Failing: mostFailing(records)}

	type caller struct {
		user   string
		tenant string
	}
	callers := map[caller]bool{}
	var durations []int64
	for _, record := range records {
		summary.add(record)
		callers[caller{user: record.User, tenant: record.Tenant}] = true
		durations = append(durations, record.DurationMS)
	}

	summary.Callers = len(callers)
	if len(durations) > 0 {
		slices.Sort(durations)
		summary.MedianMS = durations[len(durations)/2]
	}
	return summary
}

// mostFailing passes over the records that name no tool, such as a trial of an operation that is none yet.
func mostFailing(records []*audit.Record) []*FailingTool {
	byName := map[string]*FailingTool{}
	for _, record := range records {
		tool := byName[record.Tool]
		if tool == nil {
			tool = &FailingTool{Name: record.Tool, codes: map[toolerr.Code]int{}}
			byName[record.Tool] = tool
		}
		tool.add(record)
		if isFailure(record) {
			tool.codes[record.Code]++
			if tool.codes[record.Code] > tool.codes[tool.Code] {
				tool.Code = record.Code
			}
		}
	}

	failing := slices.DeleteFunc(slices.Collect(maps.Values(byName)), func(tool *FailingTool) bool {
		return tool.Failures == 0 || tool.Name == ""
	})
	slices.SortFunc(failing, func(a, b *FailingTool) int {
		return cmp.Or(cmp.Compare(b.Failures, a.Failures), cmp.Compare(a.Name, b.Name))
	})
	return failing[:min(len(failing), maxFailing)]
}
