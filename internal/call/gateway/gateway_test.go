package gateway_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/upstream"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

func refuseHeaders(*contract.Contract) error {
	return errors.New("they disagree")
}

// Each row stops a call at one step. No later step may run, and the call must still be recorded.
func TestStepsOfACall(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		method string
		set    func(*testing.T, *fixture)
		code   toolerr.Code
		steps  string
	}{
		{name: "a read", method: "GET", code: toolerr.OK, steps: "quota prepare send record"},
		{name: "a write", method: "POST", code: toolerr.OK, steps: "quota prepare record send record"},
		{
			name:  "no such tool",
			set:   func(_ *testing.T, f *fixture) { f.call.Tool = "other" },
			code:  toolerr.UnknownTool,
			steps: "record",
		},
		{
			name: "an unpublished version",
			set: func(t *testing.T, f *fixture) {
				_, err := f.gateway.Catalog.Unpublish(t.Context(), identity.Root(), version)
				must(t, err)
			},
			code:  toolerr.UnknownTool,
			steps: "record",
		},
		{
			name: "someone else's tool, whatever else is wrong",
			set: func(_ *testing.T, f *fixture) {
				f.principal.Roles = nil
				f.call.Digest = "old"
				f.call.CheckHeaders = refuseHeaders
				f.call.Arguments = []byte(`{"id":1}`)
			},
			code:  toolerr.UnknownTool,
			steps: "record",
		},
		{
			name:  "headers that disagree",
			set:   func(_ *testing.T, f *fixture) { f.call.CheckHeaders = refuseHeaders },
			code:  toolerr.InvalidArgument,
			steps: "record",
		},
		{
			name:  "another digest",
			set:   func(_ *testing.T, f *fixture) { f.call.Digest = "old" },
			code:  toolerr.VersionMismatch,
			steps: "record",
		},
		{
			name:  "bad arguments, which count against the quota",
			set:   func(_ *testing.T, f *fixture) { f.call.Arguments = []byte(`{"id":1}`) },
			code:  toolerr.InvalidArgument,
			steps: "quota record",
		},
		{
			name: "a host that was removed",
			set: func(t *testing.T, f *fixture) {
				must(t, f.gateway.Catalog.RemoveHost(t.Context(), identity.Root(), "api.example.com"))
			},
			code:  toolerr.UpstreamError,
			steps: "quota record",
		},
		{
			name:  "a request that cannot be prepared, and so is never recorded as started",
			set:   func(_ *testing.T, f *fixture) { f.upstream.prepareFailure = toolerr.GatewayFailure("no secret") },
			code:  toolerr.Internal,
			steps: "quota prepare record",
		},
		{
			name:  "a write whose start cannot be recorded",
			set:   func(_ *testing.T, f *fixture) { f.failingPut = 1 },
			code:  toolerr.Internal,
			steps: "quota prepare record record",
		},
		{
			name:  "an answer that breaks the contract",
			set:   func(_ *testing.T, f *fixture) { f.upstream.answer(http.StatusOK, "hush, and no JSON") },
			code:  toolerr.ContractViolation,
			steps: "quota prepare record send record",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			method := test.method
			if method == "" {
				method = http.MethodPost
			}
			f := newFixture(t, method)
			if test.set != nil {
				test.set(t, f)
			}

			outcome := f.run(t.Context(), t)

			if got := strings.Join(f.steps, " "); got != test.steps {
				t.Errorf("the steps were %q, want %q", got, test.steps)
			}
			checkEvidence(t, f, outcome, test.code)
		})
	}
}

// checkEvidence holds an outcome, its record and its line in the log to one code.
func checkEvidence(t *testing.T, f *fixture, outcome *gateway.Outcome, code toolerr.Code) {
	t.Helper()
	record, err := f.gateway.Records.Get(t.Context(), outcome.Record.TraceID)
	if err != nil || record == nil || record.Code != code || record.User != "ada" {
		t.Fatalf("the record is %+v, %v; want the code %s", record, err, code)
	}
	log := f.log.String()
	if strings.Count(log, "\n") != 1 || !strings.Contains(log, `"code":"`+string(code)+`"`) {
		t.Errorf("the log is %s", log)
	}
	if outcome.CallerHasTool == (code == toolerr.UnknownTool) {
		t.Errorf("the caller has the tool: %t", outcome.CallerHasTool)
	}

	if code == toolerr.OK {
		if outcome.Err != nil || string(outcome.Result.Data) != `{"title":"Milk"}` {
			t.Errorf("got %+v, %v", outcome.Result, outcome.Err)
		}
		return
	}
	if outcome.Result != nil || outcome.Err.Code != code || record.Reason == "" {
		t.Errorf("got %+v, %v", outcome.Result, outcome.Err)
	}
	if strings.Contains(outcome.ErrorText()+record.Reason+log, "hush") {
		t.Error("a part of the upstream's answer got out")
	}
}

func TestWhatTheModelIsToldOfAFailure(t *testing.T) {
	t.Parallel()
	const (
		happened = "The write itself did happen"
		unknown  = "its outcome is unknown"
	)
	tests := []struct {
		name string
		read bool
		// The upstream answers with status and an empty object, or if that is 0 fails with delivery.
		status     int
		delivery   upstream.Delivery
		failingPut int

		warning   string
		retryable bool
	}{
		{name: "a read that was perhaps sent", read: true, delivery: upstream.PerhapsSent, retryable: true},
		{name: "a read that cannot be recorded", read: true, status: 200, failingPut: 1, retryable: true},
		{name: "a write that was not sent", delivery: upstream.NotSent, retryable: true},
		{name: "a write that was perhaps sent", delivery: upstream.PerhapsSent, warning: unknown},
		{name: "a write that was refused", status: 422},
		{name: "a write that was throttled", status: 429},
		{name: "a write that timed out there", status: 408, warning: unknown},
		{name: "a write that was redirected", status: 302, warning: unknown},
		{name: "a write that failed there", status: 503, warning: unknown},
		{name: "a write that happened and cannot be recorded", status: 201, failingPut: 2, warning: happened},
		{name: "a write whose refusal cannot be recorded", status: 422, failingPut: 2, warning: unknown},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			method := http.MethodPost
			if test.read {
				method = http.MethodGet
			}
			f := newFixture(t, method)
			f.failingPut = test.failingPut
			f.upstream.answer(test.status, `{}`)
			if test.status == 0 {
				f.upstream.fail(test.delivery)
			}

			outcome := f.run(t.Context(), t)

			if outcome.Result != nil || outcome.Err.Retryable != test.retryable {
				t.Fatalf("got %+v, %+v", outcome.Result, outcome.Err)
			}
			for _, warning := range []string{happened, unknown} {
				if strings.Contains(outcome.Err.Message, warning) != (warning == test.warning) {
					t.Errorf("the model reads %q, want the warning %q", outcome.Err.Message, test.warning)
				}
			}
		})
	}
}

func TestAnUnknownToolStaysHiddenWhenItsRefusalCannotBeRecorded(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodGet)
	f.principal.Roles = nil
	f.failingPut = 1

	outcome := f.run(t.Context(), t)
	if outcome.Err.Code != toolerr.Internal || outcome.CallerHasTool {
		t.Errorf("got %v, and the caller has the tool: %t", outcome.Err, outcome.CallerHasTool)
	}
}

func TestTheSubjectIsWhatWasUsedOrElseWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodGet)
	if got := f.run(t.Context(), t).Record.Subject.String(); got != `{"id":"n1","page":1}` {
		t.Errorf("a call that was made has the subject %s", got)
	}
	f.principal.Roles = nil
	if got := f.run(t.Context(), t).Record.Subject.String(); got != `{"id":"n1"}` {
		t.Errorf("a call that was refused has the subject %s", got)
	}
}

func TestACallerWhoHangsUpStopsAReadButNotAWrite(t *testing.T) {
	t.Parallel()
	for method, wantStopped := range map[string]bool{http.MethodGet: true, http.MethodPost: false} {
		f := newFixture(t, method)
		ctx, hangUp := context.WithCancel(t.Context())
		stopped := false
		f.upstream.duringSend = func() {
			hangUp()
			stopped = f.upstream.ctx.Err() != nil
		}

		outcome := f.run(ctx, t)
		hangUp()

		if stopped != wantStopped {
			t.Errorf("%s: the request was stopped: %t", method, stopped)
		}
		checkEvidence(t, f, outcome, toolerr.OK)
	}
}

func TestAWriteIsOnRecordWhileItIsUnderWay(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodPost)
	var during toolerr.Code
	f.upstream.duringSend = func() {
		record, err := f.gateway.Records.Get(t.Context(), f.upstream.trace.ID)
		must(t, err)
		during = record.Code
	}

	f.run(t.Context(), t)
	if during != toolerr.Started {
		t.Errorf("the record had the code %q", during)
	}
}

func TestTheUpstreamLeavesTimeForTheRecord(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodPost)
	end := time.Now().Add(9 * time.Second) // The operation's own timeout is 10 seconds.
	ctx, cancel := context.WithDeadline(t.Context(), end)
	defer cancel()

	f.run(ctx, t)
	if deadline, _ := f.upstream.ctx.Deadline(); end.Sub(deadline) != gateway.RecordReserve {
		t.Errorf("the upstream's deadline is %v before the request's", end.Sub(deadline))
	}
}

func TestATrialTakesEveryStepButTheQuota(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodPost)
	f.gateway.Quota.PerMinute = 1
	trial := &gateway.Trial{As: contract.Persona{User: "ada", Roles: []string{"agent"}}}

	stored, err := f.gateway.Catalog.Version(t.Context(), version)
	must(t, err)

	_, err = f.gateway.Try(t.Context(), identity.Root(), stored, trial)
	if refusal.CodeOf(err) != refusal.WriteNotConfirmed || len(f.steps) > 0 {
		t.Fatalf("a write that was not confirmed got %v, after %v", err, f.steps)
	}

	trial.Write = true
	outcome, err := f.gateway.Try(t.Context(), identity.Root(), stored, trial)
	must(t, err)
	checkEvidence(t, f, outcome, toolerr.OK)
	if got := strings.Join(f.steps, " "); got != "prepare record send record" || outcome.Record.Admin != "root" {
		t.Errorf("the steps were %q, by the admin %q", got, outcome.Record.Admin)
	}
}

func TestTheListHasOnlyTheCallersTools(t *testing.T) {
	t.Parallel()
	f := newFixture(t, http.MethodPost)
	for mayWrite, want := range map[bool]int{true: 1, false: 0} {
		f.principal.Write = mayWrite
		offer, err := f.gateway.List(t.Context(), catalog.Arrival{Proof: identity.Proof{Verified: &f.principal}})
		if err != nil {
			t.Fatal(err)
		}
		if len(offer.Tools()) != want {
			t.Errorf("a caller who may write (%t) has %d tools", mayWrite, len(offer.Tools()))
		}
	}
}
