package approval_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/plan"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store/storetest"
)

// fixture is a desk with one call that is held.
type fixture struct {
	*testing.T
	desk *approval.Desk
	// decisions is the catalog's table.
	decisions *storetest.Table
	plan      *plan.Plan
	held      *approval.Approval
}

func newFixture(t *testing.T) *fixture {
	log := slog.New(slog.DiscardHandler)
	f := &fixture{T: t, decisions: storetest.Open(t)}
	f.desk = &approval.Desk{
		Table:      storetest.Open(t),
		Catalog:    catalog.New(f.decisions, log),
		GatewayURL: func(context.Context) string { return "https://tools.example" },
		Log:        log,
	}

	tool := plan.Tool{Name: "pay", Contract: contracttest.Compile(t, "method: POST, approval: {self: true}")}
	f.plan, _ = plan.New(&identity.Principal{User: "ada"}, tool, nil)
	var err error
	f.held, err = f.desk.Get(t.Context(), f.desk.Check(t.Context(), f.plan, "trace").Ticket.ID)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// The steps return "ok", or the code with which they were refused.

func (f *fixture) use() string {
	answer := f.desk.Use(f.Context(), f.plan, "trace")
	if answer.Failure != nil {
		return string(answer.Failure.Code)
	}
	return "ok"
}

func (f *fixture) decide(approves bool) string {
	_, err := f.desk.Decide(f.Context(), &identity.Principal{User: "bob"}, f.held, approves, "")
	if err != nil {
		return string(refusal.CodeOf(err))
	}
	return "ok"
}

func (f *fixture) approve() string {
	return f.decide(true)
}

func (f *fixture) deny() string {
	return f.decide(false)
}

// interrupt runs a step just before the nth request to the catalog's table, and returns where its outcome goes.
func (f *fixture) interrupt(n int, step func(*fixture) string) *string {
	outcome := new(string)
	requests := 0
	f.decisions.Before = func(string) error {
		requests++
		if requests == n {
			f.decisions.Before = nil
			*outcome = step(f)
		}
		return nil
	}
	return outcome
}

// One step runs whole within another, before each of that one's requests in turn. It always wins.
func TestOfTwoStepsThatRaceOneSucceeds(t *testing.T) {
	t.Parallel()
	use := (*fixture).use
	approve := (*fixture).approve
	deny := (*fixture).deny
	tests := []struct {
		name         string
		isApproved   bool
		outer, inner func(*fixture) string
		// want is the outer step's outcome.
		want string
	}{
		{name: "a use within a use", isApproved: true, outer: use, inner: use, want: "approval_required"},
		{name: "a denial within a use", isApproved: true, outer: use, inner: deny, want: "approval_denied"},
		{name: "a use within a denial", isApproved: true, outer: deny, inner: use, want: "already_decided"},
		{name: "a denial within an approval", outer: approve, inner: deny, want: "already_decided"},
		{name: "an approval within an approval", outer: approve, inner: approve, want: "already_decided"},
	}
	for _, test := range tests {
		for n := 1; ; n++ {
			f := newFixture(t)
			if test.isApproved {
				f.approve()
			}
			inner := f.interrupt(n, test.inner)
			outer := test.outer(f)
			if *inner == "" && n > 2 {
				break // The outer step has fewer requests.
			}
			if *inner != "ok" || outer != test.want {
				t.Errorf("%s, before request %d: got %q within %q", test.name, n, *inner, outer)
			}
		}
	}
}

func TestNothingRunsWhileTheStoreFails(t *testing.T) {
	t.Parallel()
	// A use reads the decision, reads the grant and deletes it.
	for failing := 1; failing <= 3; failing++ {
		f := newFixture(t)
		f.approve()
		requests := 0
		f.decisions.Before = func(string) error {
			requests++
			if requests == failing {
				return storetest.ErrDown
			}
			return nil
		}
		if got := fmt.Sprint(f.use(), " ", f.use()); got != "internal ok" {
			t.Errorf("with request %d failing: %s", failing, got)
		}
	}
}

func TestAnApprovalEndsOnTimeAndIsForgottenADayLater(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.approve()
		time.Sleep(899 * time.Second)
		if answer := f.desk.Check(t.Context(), f.plan, "trace"); answer.Failure != nil {
			t.Fatal(answer.Failure)
		}

		// It expires between the reading of the decision and the use.
		f.interrupt(2, func(*fixture) string {
			time.Sleep(time.Second)
			return "ok"
		})
		if got := f.use(); got != string(toolerr.ApprovalRequired) {
			t.Errorf("got %s", got)
		}
		if held, err := f.desk.Get(t.Context(), f.held.ID); err != nil || held.Status != approval.Expired {
			t.Errorf("got %+v, %v", held, err)
		}

		time.Sleep(24 * time.Hour)
		if _, err := f.desk.Get(t.Context(), f.held.ID); refusal.CodeOf(err) != refusal.NotFound {
			t.Errorf("a day later: %v", err)
		}
	})
}
