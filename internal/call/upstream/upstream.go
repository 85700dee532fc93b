// Package upstream carries out a plan on the service behind a tool.
//
// Upstream is all that the gateway knows of how a service is reached. It has one implementation for each protocol.
package upstream

import (
	"context"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/result"
)

// Upstream is a way of reaching services.
//
// It works in two steps, so that the gateway can record a write at the last moment before it leaves:
// after all that can fail without any effect, and before anything that can have one.
type Upstream interface {
	// Check fails for a plan that no request can be made of. It does no I/O, so it suits a call that may not run yet.
	Check(ctx context.Context, p *plan.Plan) *toolerr.Error

	// Prepare turns a plan into a request that has its credential, and does nothing that has an effect on
	// the service. The context must have a deadline. A request must be closed, whether it is sent or not.
	Prepare(ctx context.Context, p *plan.Plan, trace Trace) (Request, *toolerr.Error)
}

// Request is ready to be sent.
type Request interface {
	// Send sends the request and reads the whole reply. It sends a write at most once. The context must
	// have a deadline.
	//
	// It fails only if there is no whole reply; a reply that says no is still a reply. The attempt is
	// meaningful beside a failure too.
	Send(ctx context.Context) (Attempt, *toolerr.Error)

	// Close ends what Prepare has begun, even if the context has ended. It returns by latest, unless that is the
	// zero time.
	Close(ctx context.Context, latest time.Time)
}

// New returns the Upstream that reaches each service by its own protocol.
func New(credentials *credential.Provider) Upstream {
	links := linker{credentials: credentials, turns: egress.NewTurns()}
	return byProtocol{http: &httpUpstream{linker: links}, mcp: newMCPUpstream(links)}
}

type byProtocol struct {
	http Upstream
	mcp  Upstream
}

func (b byProtocol) of(p *plan.Plan) Upstream {
	if p.Contract().Service.IsMCP() {
		return b.mcp
	}
	return b.http
}

func (b byProtocol) Check(ctx context.Context, p *plan.Plan) *toolerr.Error {
	return b.of(p).Check(ctx, p)
}

func (b byProtocol) Prepare(ctx context.Context, p *plan.Plan, trace Trace) (Request, *toolerr.Error) {
	return b.of(p).Prepare(ctx, p, trace)
}

// Trace ties a request to its call.
type Trace struct {
	// ID is the call's trace id.
	ID string
	// Parent is the W3C traceparent that the caller sent, unchecked, or "".
	Parent string
	// Start is when the call arrived.
	Start time.Time
}

// Attempt is what came of sending a request.
type Attempt struct {
	Delivery Delivery
	// Reply has the Status 0 unless the request was Answered.
	Reply result.Reply
}

// Delivery is how far a request got. It decides whether a failed write may be repeated.
type Delivery int

// The deliveries. The zero value is the one that claims the least.
const (
	// PerhapsSent means that the service may have acted on the request, and did not answer.
	PerhapsSent Delivery = iota
	// NotSent means that the service certainly did not see the request.
	NotSent
	// Answered means that a reply began, although it may have been cut short.
	Answered
)
