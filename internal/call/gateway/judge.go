package gateway

import (
	"context"
	"fmt"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/call/upstream"
)

// judge is step 5. A call that may go on has a Ticket in its answer only if it needs approval, and has it.
//
// The hosts and the rules come first. So nobody is asked to approve what could not run, and no approval gets a
// call past either.
func (g *Gateway) judge(ctx context.Context, trace upstream.Trace, p *plan.Plan, call *Call) approval.Answer {
	if failure := refusalOf(p); failure != nil {
		return approval.Answer{Failure: failure}
	}
	if !policy.NeedsApproval(p) {
		return approval.Answer{}
	}

	if failure := g.Upstream.Check(ctx, p); failure != nil {
		return approval.Answer{Failure: failure}
	}
	if call.isTrial() {
		return approval.Answer{Failure: approval.RequiredOfTrial(p.Contract().Operation.Approval.Approvers)}
	}

	storeCtx, cancel := storeContext(ctx)
	defer cancel()
	return g.Approvals.Check(storeCtx, p, trace.ID)
}

// refusalOf returns nil if policy refuses the plan for neither its hosts nor its rules.
func refusalOf(p *plan.Plan) *toolerr.Error {
	mayExecute := policy.MayExecute(p)
	if !mayExecute.Allowed() {
		return upstream.Unreachable(mayExecute.Reason())
	}

	index, isBroken := policy.BrokenRule(p)
	if !isBroken {
		return nil
	}
	rule := p.Contract().Operation.Rules[index]
	return &toolerr.Error{
		Code:    toolerr.NotAllowed,
		Reason:  fmt.Sprintf("the call breaks /rules/%d, on %.200s", index, rule.Argument),
		Message: rule.Sentence(),
	}
}
