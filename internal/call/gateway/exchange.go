package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/request"
	"toolgate/internal/call/result"
	"toolgate/internal/call/secrets"
)

// RecordReserve is the part of a request's own time that the upstream never gets, so that the
// record can still be written.
const RecordReserve = 1500 * time.Millisecond

// exchange builds the request, sends it and reads the reply, all within the operation's timeout.
func (r *run) exchange(ctx context.Context, args *jsontree.Value) (*result.Reply, *toolerr.Error) {
	sending := ctx
	if r.isWrite() { // a caller who hangs up must not leave a write's outcome unknown
		sending = context.WithoutCancel(ctx)
	}
	sending, cancel := context.WithDeadline(sending, within(ctx, r.Contract.Timeout()))
	defer cancel()
	req, refusal := request.Build(sending, r.Contract, args, r.Caller)
	if refusal != nil {
		return nil, refusal
	}
	r.addHeaders(req.Header)
	credential, refusal := r.sign(req)
	if refusal != nil {
		return nil, refusal
	}
	if r.isWrite() {
		r.Record.Code = toolerr.Started
		if err := r.record(ctx); err != nil {
			return nil, toolerr.GatewayFailure("the write was not sent, as its start could not be recorded: " + err.Error())
		}
	}
	x, err := r.gateway.Egress.Do(req, egress.Policy{Private: r.private(0), Once: r.isWrite()})
	r.sent, r.Record.UpstreamStatus, r.ReadAt = x.Sent, x.Status, time.Now().UTC()
	if x.Status == http.StatusUnauthorized && credential != nil {
		r.gateway.Signer.Forget(r.Contract.Service.Auth)
	}
	if err != nil {
		return nil, r.failure(sending, err)
	}
	return &result.Reply{Status: x.Status, Header: x.Header, Body: x.Body, ReadAt: r.ReadAt, Secrets: credential}, nil
}

// within returns the time after d, or RecordReserve before ctx ends if that is sooner.
func within(ctx context.Context, d time.Duration) time.Time {
	deadline := time.Now().Add(d)
	if end, ok := ctx.Deadline(); ok && end.Add(-RecordReserve).Before(deadline) {
		return end.Add(-RecordReserve)
	}
	return deadline
}

// private reports whether the contract's endpoint at index i may have a private address.
func (r *run) private(i int) bool { return r.Hosts[r.Contract.Endpoints[i].Host].Private }

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

func (r *run) addHeaders(h http.Header) {
	h.Set("X-Request-Id", r.Record.TraceID)
	if h.Get("Accept") == "" {
		h.Set("Accept", "application/json, */*;q=0.8")
	}
	if h.Get("User-Agent") == "" {
		h.Set("User-Agent", release.Name)
	}
	if traceparent.MatchString(r.Traceparent) {
		h.Set("Traceparent", r.Traceparent)
	}
}

func (r *run) sign(req *http.Request) ([]string, *toolerr.Error) {
	auth := r.Contract.Service.Auth
	if auth == nil {
		return nil, nil
	}
	credential, err := r.gateway.Signer.Sign(req, auth, egress.Policy{Private: r.private(len(r.Contract.Endpoints) - 1)})
	token, noToken := errors.AsType[*secrets.TokenError](err)
	switch {
	case err == nil:
		return credential, nil
	case req.Context().Err() != nil:
		return nil, r.failure(req.Context(), err)
	case noToken:
		return nil, unreachable(token.Error(), token.Transient)
	}
	return nil, toolerr.GatewayFailure(err.Error())
}

// failure translates an exchange that gave no whole reply.
func (r *run) failure(ctx context.Context, err error) *toolerr.Error {
	deadline, _ := ctx.Deadline()
	switch {
	case errors.Is(err, egress.ErrTooLarge):
		return toolerr.Violation("%v", egress.ErrTooLarge)
	case !time.Now().Before(deadline):
		reason := fmt.Sprintf("the service did not finish its answer within %d ms", max(deadline.Sub(r.start).Milliseconds(), 0))
		return &toolerr.Error{Code: toolerr.DeadlineExceeded, Reason: reason, Message: "the service did not answer in time, so the result is not known.", Retryable: true}
	case ctx.Err() != nil:
		return unreachable("the caller hung up", true)
	}
	return unreachable(egress.Cause(err))
}

// unreachable keeps the reason from the model, as it tells of the network behind the gateway.
func unreachable(reason string, transient bool) *toolerr.Error {
	message := "the gateway cannot or may not reach the service. Tell the gateway's administrator."
	if transient {
		message = "the connection to the service failed."
	}
	return &toolerr.Error{Code: toolerr.UpstreamError, Reason: reason, Message: message, Retryable: transient}
}

// warnOfWrite keeps the model from repeating a write that was sent.
func warnOfWrite(err *toolerr.Error, status int) {
	err.Retryable = false
	switch {
	case status/100 == 2:
		err.Message += " The write itself did happen: do not repeat it."
	case status/100 != 4 || status == http.StatusRequestTimeout || err.Code == toolerr.Internal:
		err.Message += " The write was sent and its outcome is unknown: check before you repeat it."
	}
}
