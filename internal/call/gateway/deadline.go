package gateway

import (
	"context"
	"time"

	"toolgate/internal/call/plan"
)

// A request's context ends in two ways: the caller hangs up, or a Lambda function's time runs out.
// This file says which of them stops which step.

// RecordReserve is the last part of a request's time. The upstream never gets it, so that the record
// can still be written.
const RecordReserve = 1500 * time.Millisecond

// upstreamContext ends after the operation's timeout, or RecordReserve before the request's own
// deadline if that is sooner.
//
// A caller who hangs up stops a read, but not a write, whose outcome would then be unknown.
func upstreamContext(request context.Context, p *plan.Plan) (context.Context, context.CancelFunc) {
	deadline := time.Now().Add(p.Contract().Timeout())
	if requestDeadline, ok := request.Deadline(); ok {
		latest := requestDeadline.Add(-RecordReserve)
		if latest.Before(deadline) {
			deadline = latest
		}
	}

	if p.IsWrite() {
		return context.WithDeadline(context.WithoutCancel(request), deadline)
	}
	return context.WithDeadline(request, deadline)
}

// recordContext outlives a caller who hangs up, but not the request's deadline.
func recordContext(request context.Context) (context.Context, context.CancelFunc) {
	detached := context.WithoutCancel(request)
	if deadline, ok := request.Deadline(); ok {
		return context.WithDeadline(detached, deadline)
	}
	return detached, func() {}
}
