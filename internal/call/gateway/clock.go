package gateway

import (
	"context"
	"fmt"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/upstream"
)

// upstreamClock measures an operation's timeout. It runs only while the gateway works for the upstream,
// so the time that the store takes is neither charged to the upstream nor blamed on it.
type upstreamClock struct {
	// ctx ends when the upstream's time is up. It is a new one after each pause.
	ctx    context.Context
	cancel context.CancelFunc

	request context.Context
	// parent is what ctx is made from. A caller who hangs up stops a read, but not a write, whose outcome
	// would then be unknown.
	parent  context.Context
	timeout time.Duration
	// latest is the end of the time that the request can spare, or the zero time if it has no limit.
	latest time.Time

	// arrival is when the call arrived, and own is how long the gateway has taken since, off this clock.
	arrival time.Time
	own     time.Duration
}

func startClock(request context.Context, trace upstream.Trace, p *plan.Plan) *upstreamClock {
	clock := &upstreamClock{
		request: request,
		timeout: p.Contract().Timeout(),
		latest:  workDeadline(request),
		arrival: trace.Start,
		own:     time.Since(trace.Start),
	}

	parent, isOwnLimit := withoutOwnLimit(request)
	if isOwnLimit {
		clock.latest = later(clock.latest, trace.Start.Add(clock.timeout))
	}
	if p.IsWrite() {
		parent = context.WithoutCancel(parent)
	}
	clock.parent = parent

	clock.run()
	return clock
}

func (c *upstreamClock) run() {
	c.ctx, c.cancel = context.WithDeadline(c.parent, c.arrival.Add(c.own+c.allowed()))
}

// stop ends whichever context is the clock's at that moment.
func (c *upstreamClock) stop() {
	c.cancel()
}

// allowed is the operation's timeout, or less if the request has not that much time left.
func (c *upstreamClock) allowed() time.Duration {
	if c.latest.IsZero() {
		return c.timeout
	}
	return min(c.timeout, c.latest.Sub(c.arrival)-c.own)
}

// pause stops the clock for requests to the store.
func (c *upstreamClock) pause(useStore func(context.Context)) {
	c.stop()
	pausedAt := time.Now()

	storeCtx, cancel := storeContext(c.request)
	defer cancel()
	useStore(storeCtx)

	c.own += time.Since(pausedAt)
	c.run()
}

// requireTime fails if the gateway has left the upstream no time at all.
func (c *upstreamClock) requireTime() *toolerr.Error {
	if c.allowed() > 0 {
		return nil
	}
	return toolerr.GatewayFailure(fmt.Sprintf(
		"nothing was sent, as the request had no time left after %d ms in the gateway and its store",
		c.own.Milliseconds()))
}

// explain gives a timeout its true reason. It returns any other failure as it is.
func (c *upstreamClock) explain(failure *toolerr.Error) *toolerr.Error {
	if failure.Code != toolerr.DeadlineExceeded {
		return failure
	}
	noTime := c.requireTime()
	if noTime != nil {
		return noTime
	}

	explained := *failure
	explained.Reason = fmt.Sprintf("the service did not finish its answer within %d ms", c.allowed().Milliseconds())
	if c.allowed() < c.timeout {
		explained.Reason += fmt.Sprintf(
			": the request had no more left of the operation's %d ms, after %d ms in the gateway and its store",
			c.timeout.Milliseconds(), c.own.Milliseconds())
	}
	return &explained
}
