package console

import (
	"slices"
	"time"

	"toolgate/internal/call/audit"
	"toolgate/internal/call/policy"
	"toolgate/internal/entry/console/activity"
	"toolgate/internal/state/catalog"
)

const (
	// maxSummarized bounds the records that the overview reads. No counter is kept, which would slow each call.
	maxSummarized = 4000
	// maxWaiting bounds the drafts that it names.
	maxWaiting = 5
)

// period is a time that the overview can look back over.
type period struct {
	// Name is also a value of the filter "since" of the calls.
	Name   string
	Label  string
	length time.Duration
}

var periods = []period{
	{Name: "1h", Label: "1 hour", length: time.Hour},
	{Name: "24h", Label: "24 hours", length: 24 * time.Hour},
	{Name: "7d", Label: "7 days", length: 7 * 24 * time.Hour},
}

// defaultPeriod is an index of periods.
const defaultPeriod = 1

type overviewView struct {
	Periods []period
	Period  period
	activity.Summary
	// CutAt is where the summary starts if the period has too many records, and otherwise the zero time.
	CutAt time.Time

	// Waiting holds the newest of DraftCount drafts. HasMoreVersions is whether there may be others still.
	Waiting         []*catalog.Version
	DraftCount      int
	HasMoreVersions bool

	// Steps is nil once the gateway is in use.
	Steps []setupStep
}

func (c *console) goToOverview(r *request) error {
	return r.redirect(c.href())
}

// showFirstPage leads someone who is only an approver to the one section that they have.
func (c *console) showFirstPage(r *request) error {
	if !r.may(policy.ReadService) {
		return r.redirect(c.href("approvals"))
	}
	return c.showOverview(r)
}

func (c *console) showOverview(r *request) error {
	view := overviewView{Periods: periods, Period: periods[defaultPeriod]}
	for _, p := range periods {
		if p.Name == r.URL.Query().Get("period") {
			view.Period = p
		}
	}

	if err := c.addActivity(r, &view); err != nil {
		return err
	}
	versions, err := c.Actions.Versions(r.Context(), r.admin, "", catalog.Window{Limit: maxRead, MaxRead: maxRead})
	if err != nil {
		return err
	}
	view.addDrafts(versions)

	if view.Calls == 0 {
		view.Steps, err = c.setupSteps(r, versions.Items)
		if err != nil {
			return err
		}
	}
	return render(r, page{Template: "overview", Title: "Overview", Section: "overview"}, view)
}

func (c *console) addActivity(r *request, view *overviewView) error {
	now := time.Now()
	filter := audit.Filter{Since: now.Add(-view.Period.length), Until: now}
	calls, err := c.Actions.Calls(r.Context(), r.admin, filter, catalog.Window{Limit: maxSummarized})
	if err != nil {
		return err
	}

	from := filter.Since
	if cutAt := audit.TimeOf(calls.Next); cutAt.After(from) {
		view.CutAt = cutAt
		from = cutAt
	}
	view.Summary = activity.Summarize(calls.Records, from, now)
	return nil
}

func (v *overviewView) addDrafts(versions catalog.Page[catalog.Version]) {
	drafts := slices.DeleteFunc(slices.Clone(versions.Items), func(version *catalog.Version) bool {
		return version.Status != catalog.Draft
	})
	slices.SortFunc(drafts, newestFirst)

	v.Waiting = drafts[:min(len(drafts), maxWaiting)]
	v.DraftCount = len(drafts)
	v.HasMoreVersions = versions.Next != ""
}
