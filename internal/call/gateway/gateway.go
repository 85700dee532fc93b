// Package gateway runs one call: allow, validate, build, send, check, record. Every route to an
// upstream goes through it.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/request"
	"toolgate/internal/call/result"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// Gateway is safe for concurrent use.
type Gateway struct {
	Catalog *catalog.Catalog
	Calls   *audit.Log
	Egress  *egress.Client
	Signer  *secrets.Signer
	Log     *slog.Logger
	// PerMinute is the quota of a caller who has none of their own; 0 is none.
	PerMinute int
	// Function is the Lambda function's name, under which each log line is a metric too; else "".
	Function string
}

// Call is one tools/call.
type Call struct {
	Credential catalog.Credential
	Tool       string
	Arguments  *jsontree.Value
	// Digest, unless "", is the only version that the caller accepts.
	Digest string
	// Traceparent is passed on if it is well-formed.
	Traceparent string
	// CheckHeaders, if set, refuses a request whose headers disagree with its arguments.
	CheckHeaders func(*contract.Contract) error
}

// Trial is an admin's call to an operation of any status, in someone else's name.
type Trial struct {
	Admin     string
	Version   catalog.Ref
	Operation string
	Arguments *jsontree.Value
	As        contract.Persona
	Write     bool
}

// Outcome is how a call ended. Exactly one of Result and Err is set.
type Outcome struct {
	Record audit.Record
	Result *result.Result
	Err    *toolerr.Error
	// Title is the service's. It is "" if the tool is not one that the caller may know of.
	Title  string
	ReadAt time.Time
}

// ErrorText is what the model reads of Err.
func (o *Outcome) ErrorText() string {
	return o.Title + " error: " + string(o.Err.Code) + ": " + o.Err.Message
}

// Call runs a tool. It returns an error, and has no record, only if the caller could not be
// established: identity.ErrUnauthenticated, or a failure of the store.
func (g *Gateway) Call(ctx context.Context, call *Call) (*Outcome, error) {
	r := g.begin(call)
	var err error
	if r.Resolution, err = g.Catalog.Resolve(ctx, call.Credential, call.Tool); err != nil {
		return nil, err
	}
	r.perMinute = cmp.Or(r.Caller.PerMinute, g.PerMinute)
	return r.execute(ctx), nil
}

// Try runs a trial. Its error is the catalog's, or a refusal of a write that was not asked for.
func (g *Gateway) Try(ctx context.Context, trial *Trial) (*Outcome, error) {
	r := g.begin(&Call{Arguments: trial.Arguments})
	var err error
	if r.Resolution, err = g.Catalog.ResolveOperation(ctx, trial.Version, trial.Operation); err != nil {
		return nil, err
	}
	if r.isWrite() && !trial.Write {
		return nil, &catalog.Error{Code: catalog.CodeWriteNotConfirmed, Message: r.Target.Operation + ` is a write, which really happens; add "write": true to run it`}
	}
	r.Caller = &identity.Caller{Persona: trial.As, Write: trial.Write}
	r.Record.Admin, r.Tool = trial.Admin, r.Contract.Operation.Tool
	return r.execute(ctx), nil
}

// run is a call on its way through the gateway.
type run struct {
	gateway *Gateway
	*Call
	*catalog.Resolution
	Outcome

	start     time.Time
	perMinute int
	// sent is whether a write may have reached the upstream.
	sent bool
}

func (g *Gateway) begin(call *Call) *run {
	r := &run{gateway: g, Call: call, start: time.Now()}
	r.ReadAt = r.start.UTC()
	r.Record = audit.Record{TraceID: audit.NewTraceID(r.start), Time: r.ReadAt}
	return r
}

func (r *run) isWrite() bool { return r.Contract.Effect() == contract.Write }

// execute releases nothing that it could not record.
func (r *run) execute(ctx context.Context) *Outcome {
	r.identify()
	r.Result, r.Err = r.perform(ctx)
	r.Record.Code = toolerr.OK
	if r.Err != nil {
		r.Record.Code, r.Record.Reason = r.Err.Code, r.Err.Reason
	}
	if err := r.record(ctx); err != nil {
		r.Result, r.Err = nil, toolerr.GatewayFailure(fmt.Sprintf("the call ended %s, but could not be recorded: %v", r.Record.Code, err))
		r.Record.Code, r.Record.Reason = r.Err.Code, r.Err.Reason
	}
	if r.Err != nil && r.sent {
		warnOfWrite(r.Err, r.Record.UpstreamStatus)
	}
	r.gateway.Report(ctx, &r.Record)
	return &r.Outcome
}

func (r *run) perform(ctx context.Context) (*result.Result, *toolerr.Error) {
	if refusal := r.allow(ctx); refusal != nil {
		return nil, refusal
	}
	args, refusal := request.Validate(r.Contract, r.Arguments)
	if refusal != nil {
		return nil, refusal
	}
	r.Record.Subject = subject(r.Contract, args)
	for _, endpoint := range r.Contract.Endpoints {
		if reason := r.Hosts[endpoint.Host].Refusal(endpoint); reason != "" {
			return nil, unreachable(reason, false)
		}
	}
	reply, refusal := r.exchange(ctx, args)
	if refusal != nil {
		return nil, refusal
	}
	return result.Check(r.Contract, args, reply)
}

// allow decides whether this caller may make this call now.
func (r *run) allow(ctx context.Context) *toolerr.Error {
	if r.Contract == nil {
		return &toolerr.Error{Code: toolerr.UnknownTool, Reason: r.Absence}
	}
	if denial := r.Caller.Denial(r.Tool, identity.RuleOf(r.Contract.Contract)); denial != "" {
		return &toolerr.Error{Code: toolerr.UnknownTool, Reason: denial}
	}
	r.Title = r.Contract.Title()
	if r.CheckHeaders != nil && r.CheckHeaders(r.Contract.Contract) != nil {
		return toolerr.Invalid("a header disagrees with its argument", "a header disagrees with its argument.")
	}
	if r.Digest != "" && r.Digest != r.Target.Digest {
		return &toolerr.Error{
			Code: toolerr.VersionMismatch, Reason: "the caller asked for another digest",
			Message: "the tool has changed since it was listed. List the tools again, and check the call against the new description.",
		}
	}
	return r.takeQuota(ctx)
}

func (r *run) takeQuota(ctx context.Context) *toolerr.Error {
	if r.perMinute == 0 {
		return nil
	}
	caller := "key#" + r.Caller.KeyID
	if r.Caller.KeyID == "" {
		caller = "user#" + r.Caller.User
	}
	wait, err := r.gateway.Calls.Take(ctx, caller, r.perMinute, r.start)
	if err != nil {
		return toolerr.GatewayFailure("the quota could not be counted: " + err.Error())
	}
	if wait == 0 {
		return nil
	}
	reason := fmt.Sprintf("the quota of %d calls a minute is used up", r.perMinute)
	return &toolerr.Error{Code: toolerr.RateLimited, Reason: reason, Message: fmt.Sprintf("%s. Wait %d seconds.", reason, wait), Retryable: true}
}
