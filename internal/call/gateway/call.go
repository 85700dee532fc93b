// Package gateway runs tool calls. Every request to an upstream goes through this file.
//
// A call is first planned, which fixes every value and sends nothing, and then executed:
//
//  1. Resolve the caller and the tool.
//  2. Is the tool this caller's, and the one that they expect?
//  3. Count the call against the caller's quota.
//  4. Validate the arguments and fix every value. That is the plan.
//  5. Ask policy whether the plan is allowed, refused or held for approval.
//  6. Prepare the upstream's request.
//  7. Use the approval up, if the call needs one, and record that a write has started.
//  8. Send the request.
//  9. Check the reply against the result contract.
//  10. Record how the call ended, and only then release it.
//
// Once the caller is known, a step that fails goes straight to step 10. docs/one-call.md follows an
// example through them all.
package gateway

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/call/result"
	"toolgate/internal/call/upstream"
	"toolgate/internal/state/catalog"
)

// Call runs a tool for a caller who arrives. However the call ends, it has an outcome and a record. It
// returns an error instead only if the caller could not be admitted: that is identity.ErrUnauthenticated,
// catalog.ErrNoToolset, or a failure of the store.
func (g *Gateway) Call(ctx context.Context, arrival catalog.Arrival, call *Call) (*Outcome, error) {
	trace := newTrace(call.Traceparent)

	// 1. Resolve. The caller's key and toolset, the tool, its version's status and its hosts are read afresh.
	meant := call.unwrapped(arrival)
	caller, found, err := g.Catalog.Resolve(ctx, arrival, meant.Tool)
	if err == nil && meant.wrapper != nil && !meant.wrapper.existsFor(caller) {
		meant = call
		caller, found, err = g.Catalog.Resolve(ctx, arrival, meant.Tool)
	}
	if err := requireCaller(caller, err); err != nil {
		return nil, err
	}

	outcome := g.run(ctx, trace, caller.Principal, meant, found)
	outcome.ByName = meant.wrapper != nil
	return outcome, nil
}

// run takes a resolved call through steps 2 to 10. An admin's trial joins here.
func (g *Gateway) run(
	ctx context.Context,
	trace upstream.Trace,
	principal *identity.Principal,
	call *Call,
	found *catalog.Resolution,
) *Outcome {
	record := newRecord(trace, principal, call, found)

	p, failure := g.makePlan(ctx, trace, principal, call, found)
	if failure != nil {
		record.Subject = subjectAsGiven(found, call)
		return g.finish(ctx, trace, record, found, unsent(trace, failure))
	}
	record.Subject = audit.SubjectUnder(p.Contract(), p.Arguments())

	// 5. Policy.
	verdict := g.judge(ctx, trace, p, call)
	if verdict.Failure != nil {
		return g.finish(ctx, trace, record, found, unsent(trace, verdict.Failure).under(verdict.Ticket))
	}

	needsApproval := verdict.Ticket != nil
	end := g.execute(ctx, trace, p, record, needsApproval)
	if !call.isTrial() {
		end.exchange = nil
	}
	return g.finish(ctx, trace, record, found, end)
}

// makePlan is steps 2 to 4.
func (g *Gateway) makePlan(
	ctx context.Context,
	trace upstream.Trace,
	principal *identity.Principal,
	call *Call,
	found *catalog.Resolution,
) (*plan.Plan, *toolerr.Error) {
	// 2. Is it this caller's? If not, they get the same answer as for a tool that does not exist.
	if found.Contract == nil {
		return nil, notCallable(principal, call.Tool, found)
	}
	hasTool := policy.HasTool(principal, call.Tool, found.Contract.Requirements())
	if !hasTool.Allowed() {
		return nil, unknownTool(hasTool.Reason())
	}
	tool := plan.Tool{
		Name:     call.Tool,
		Digest:   found.Target.Digest,
		Contract: found.Contract,
		Hosts:    found.Hosts,
	}
	if failure := call.checkExpectations(tool); failure != nil {
		return nil, failure
	}

	// 3. Quota. It comes before validation, so that calls with bad arguments count too.
	if !call.isTrial() {
		if failure := g.Quota.Take(ctx, principal, trace.Start); failure != nil {
			return nil, failure
		}
	}

	// 4. Plan.
	given, failure := plan.ReadArguments(call.Arguments)
	if failure != nil {
		return nil, failure
	}
	return plan.New(principal, tool, given)
}

// execute is steps 6 to 9.
func (g *Gateway) execute(
	ctx context.Context,
	trace upstream.Trace,
	p *plan.Plan,
	record audit.Record,
	needsApproval bool,
) ending {
	// 6. Prepare the request, with its credential. The operation's timeout runs from here.
	clock := startClock(ctx, trace, p)
	defer clock.stop()
	request, failure := g.Upstream.Prepare(clock.ctx, p, trace)
	if failure != nil {
		return unsent(trace, clock.explain(failure))
	}
	defer request.Close(ctx, clock.latest)
	if !needsApproval {
		return g.send(clock, trace, p, request, record)
	}

	// 7. Use the approval up. That comes after the credential, so that a failure there does not cost it.
	var answer approval.Answer
	clock.pause(func(storeCtx context.Context) {
		answer = g.Approvals.Use(storeCtx, p, trace.ID)
	})
	if answer.Failure != nil {
		return unsent(trace, answer.Failure).under(answer.Ticket)
	}
	noteApproval(&record, answer.Ticket)
	end := g.send(clock, trace, p, request, record).under(answer.Ticket)
	end.usedApproval = true
	return end
}

// send is the rest of step 7, and steps 8 and 9. It gets a copy of the record, which it stores for a write.
func (g *Gateway) send(
	clock *upstreamClock,
	trace upstream.Trace,
	p *plan.Plan,
	request upstream.Request,
	record audit.Record,
) ending {
	// 7. Begin the record. A write then leaves a trace even if this process dies while it is under way.
	if p.IsWrite() {
		var err error
		clock.pause(func(storeCtx context.Context) {
			err = g.beginRecord(storeCtx, trace, &record)
		})
		if err != nil {
			reason := "the write was not sent, as its start could not be recorded: " + err.Error()
			return unsent(trace, toolerr.GatewayFailure(reason))
		}
	}

	// 8. Send.
	if failure := clock.requireTime(); failure != nil {
		return unsent(trace, failure)
	}
	attempt, failure := request.Send(clock.ctx)
	if failure != nil {
		return sent(p, attempt, nil, clock.explain(failure))
	}

	// 9. Check the result. The model gets what the contract allows of the reply, or none of it.
	checked, failure := result.Check(p.Contract(), p.Arguments(), &attempt.Reply)
	end := sent(p, attempt, checked, failure)
	end.exchange = &Exchange{Plan: p, Reply: &attempt.Reply}
	return end
}

// finish is step 10. It releases nothing that it could not record.
func (g *Gateway) finish(
	ctx context.Context,
	trace upstream.Trace,
	record audit.Record,
	found *catalog.Resolution,
	end ending,
) *Outcome {
	callerHasTool := end.code() != toolerr.UnknownTool

	end.writeTo(&record)
	if err := g.putRecord(ctx, trace, &record); err != nil {
		end = end.unrecorded(err)
		end.writeTo(&record)
	}
	g.Reporter.Report(ctx, &record)
	if end.usedApproval {
		g.noteRun(ctx, end, &record)
	}

	outcome := &Outcome{
		Record:        record,
		Result:        end.result,
		Err:           end.failureForModel(),
		ReadAt:        end.readAt,
		CallerHasTool: callerHasTool,
		Exchange:      end.exchange,
		Approval:      end.ticket,
	}
	if callerHasTool {
		outcome.title = titleOf(found)
	}
	return outcome
}
