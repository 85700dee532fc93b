package gateway_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/quota"
	"toolgate/internal/call/result"
	"toolgate/internal/call/upstream"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store/storetest"
)

// operation is that of the tool note. It is a read or a write by its method.
const operation = `tool: note, roles: [agent], audit: [id, page], result: {fields: [/title]}, ` +
	`params: {page: {in: query}}, ` +
	`input_schema: {type: object, properties: {id: {type: string}, page: {type: integer, default: 1}}}`

var version = catalog.Ref{Service: "s", Version: "1"}

// fixture is a gateway with one live tool, real tables and a scripted upstream.
type fixture struct {
	gateway  *gateway.Gateway
	upstream *scriptedUpstream
	calls    *storetest.Table
	log      bytes.Buffer

	// principal and call make a call that succeeds, until a test changes them.
	principal identity.Principal
	call      gateway.Call

	// steps lists what the gateway has done to the calls table and to the upstream, in order.
	steps []string
	// failingPut is which write of a record fails, counting from 1. If it is 0, none does.
	failingPut int
}

func newFixture(t *testing.T, method string) *fixture {
	t.Helper()
	f := &fixture{
		calls:     storetest.Open(t),
		principal: identity.Principal{User: "ada", Roles: []string{"agent"}, Write: true, PerMinute: 100},
		call:      gateway.Call{Tool: "note", Arguments: []byte(`{"id":"n1"}`)},
	}
	f.upstream = &scriptedUpstream{steps: &f.steps}
	f.upstream.answer(http.StatusOK, `{"title":"Milk","private":"hush"}`)
	f.watchCalls()

	log := slog.New(slog.NewJSONHandler(&f.log, nil))
	f.gateway = &gateway.Gateway{
		Catalog:  catalog.New(storetest.Open(t), slog.New(slog.DiscardHandler)),
		Quota:    &quota.Limiter{Table: f.calls},
		Upstream: f.upstream,
		Records:  &audit.Records{Table: f.calls, Retention: time.Hour},
		Reporter: &audit.Reporter{Log: log},
	}

	ctx := t.Context()
	cat := f.gateway.Catalog
	_, err := cat.AllowHost(ctx, identity.Root(), catalog.Host{Host: "api.example.com"})
	must(t, err)
	_, err = cat.SaveDraft(ctx, identity.Root(), contracttest.Document(t, "method: "+method+", "+operation))
	must(t, err)
	_, err = cat.Publish(ctx, identity.Root(), version, "")
	must(t, err)
	_, err = cat.Activate(ctx, identity.Root(), version, catalog.ActivationRules{AllowBreaks: true})
	must(t, err)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) watchCalls() {
	puts := 0
	f.calls.Before = func(method string) error {
		if method == "Take" {
			f.steps = append(f.steps, "quota")
		}
		if method != "Put" && method != "Commit" {
			return nil
		}
		f.steps = append(f.steps, "record")
		puts++
		if puts == f.failingPut {
			return storetest.ErrDown
		}
		return nil
	}
}

func (f *fixture) run(ctx context.Context, t *testing.T) *gateway.Outcome {
	t.Helper()
	outcome, err := f.gateway.Call(ctx, catalog.Arrival{Proof: identity.Proof{Verified: &f.principal}}, &f.call)
	must(t, err)
	return outcome
}

// scriptedUpstream is an upstream.Upstream and its upstream.Request. It does what a test has set.
type scriptedUpstream struct {
	steps *[]string

	prepareFailure *toolerr.Error
	attempt        upstream.Attempt
	sendFailure    *toolerr.Error
	// duringSend, if it is set, runs while the request is under way.
	duringSend func()

	// ctx is the last that Prepare or Send was given, and trace is Prepare's.
	ctx   context.Context
	trace upstream.Trace
}

func (u *scriptedUpstream) answer(status int, body string) {
	u.attempt = upstream.Attempt{
		Delivery: upstream.Answered,
		Reply:    result.Reply{Status: status, Header: http.Header{}, Body: []byte(body), ReadAt: time.Now()},
	}
}

func (u *scriptedUpstream) fail(delivery upstream.Delivery) {
	u.attempt = upstream.Attempt{Delivery: delivery}
	u.sendFailure = &toolerr.Error{Code: toolerr.UpstreamError, Message: "it failed.", Retryable: true}
}

func (u *scriptedUpstream) Check(context.Context, *plan.Plan) *toolerr.Error {
	return nil
}

func (u *scriptedUpstream) Prepare(
	ctx context.Context,
	_ *plan.Plan,
	trace upstream.Trace,
) (upstream.Request, *toolerr.Error) {
	*u.steps = append(*u.steps, "prepare")
	u.ctx = ctx
	u.trace = trace
	return u, u.prepareFailure
}

func (u *scriptedUpstream) Send(ctx context.Context) (upstream.Attempt, *toolerr.Error) {
	u.ctx = ctx
	*u.steps = append(*u.steps, "send")
	if u.duringSend != nil {
		u.duringSend()
	}
	return u.attempt, u.sendFailure
}

func (*scriptedUpstream) Close(context.Context, time.Time) {}
