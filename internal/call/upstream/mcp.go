package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/mcpclient"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/request"
	"toolgate/internal/call/result"
)

// maxRememberedEras is how many servers can be called without asking anew what they speak.
const maxRememberedEras = 1024

// mcpUpstream is the Upstream for MCP servers. Each call has a session of its own, so nothing of one caller's can
// reach another through it.
type mcpUpstream struct {
	linker
	// eras holds what each endpoint spoke last. It only saves requests.
	eras *lru.Cache[string, mcpclient.Era]
}

func newMCPUpstream(links linker) *mcpUpstream {
	eras, _ := lru.New[string, mcpclient.Era](maxRememberedEras) // It fails only for a size below 1.
	return &mcpUpstream{linker: links, eras: eras}
}

// mcpRequest is a Request of mcpUpstream's.
type mcpRequest struct {
	*link
	upstream *mcpUpstream
	plan     *plan.Plan
	call     *request.ToolCall
	server   *mcpclient.Server

	session *mcpclient.Session
	// isAssumed is whether the server was not asked what it speaks.
	isAssumed bool
	req       *http.Request
}

// Check implements Upstream.
func (m *mcpUpstream) Check(_ context.Context, p *plan.Plan) *toolerr.Error {
	_, failure := request.BuildToolCall(p)
	return failure
}

// Prepare implements Upstream. It does any handshake, so a server that is down costs no approval.
func (m *mcpUpstream) Prepare(ctx context.Context, p *plan.Plan, trace Trace) (Request, *toolerr.Error) {
	call, failure := request.BuildToolCall(p)
	if failure != nil {
		return nil, failure
	}
	addHeaders(call.Header, trace)
	link, failure := m.newLink(ctx, p, trace)
	if failure != nil {
		return nil, failure
	}

	r := &mcpRequest{link: link, upstream: m, plan: p, call: call}
	r.server = &mcpclient.Server{URL: call.URL, Header: call.Header, Do: r.signAndSend}
	if failure := r.begin(ctx); failure != nil {
		deadline, _ := ctx.Deadline()
		r.Close(ctx, deadline)
		return nil, failure
	}
	return r, nil
}

// begin opens a session, and makes the signed request for the call.
func (r *mcpRequest) begin(ctx context.Context) *toolerr.Error {
	endpoint := r.plan.Contract().Base
	era, _ := r.upstream.eras.Get(endpoint)

	// A write cannot be sent again if the guess proves wrong, so it always asks.
	r.isAssumed = era == mcpclient.Modern && !r.plan.IsWrite()
	var err error
	if r.isAssumed {
		r.session = r.server.Assume()
	} else if r.session, err = r.server.Open(ctx, era); err != nil {
		return r.failureOf(ctx, err)
	}
	r.upstream.eras.Add(endpoint, r.session.Era())

	r.req, err = r.session.NewCall(ctx, r.plan.Contract().Operation.Remote, r.call.Arguments)
	if err != nil {
		return r.failureOf(ctx, err)
	}
	if r.session.Era() == mcpclient.Modern {
		addParamHeaders(r.req.Header, r.plan)
	}
	return r.sign(r.req)
}

// signAndSend is for every request but the call itself. None has an effect, so they may share a connection.
func (r *mcpRequest) signAndSend(req *http.Request) (*http.Response, error) {
	if failure := r.sign(req); failure != nil {
		return nil, failure
	}
	return r.stream(req, egress.Options{Private: r.options.Private, Turn: r.options.Turn})
}

func (r *mcpRequest) sendCall(req *http.Request) (*http.Response, error) {
	return r.stream(req, r.options)
}

func (r *mcpRequest) stream(req *http.Request, options egress.Options) (*http.Response, error) {
	resp, err := r.client.Stream(req, options)
	if err != nil {
		r.noteStatus(0)
		return nil, err
	}
	r.noteStatus(resp.StatusCode)
	return resp, nil
}

// Send implements Request.
func (r *mcpRequest) Send(ctx context.Context) (Attempt, *toolerr.Error) {
	answer, err := r.session.Send(r.req.WithContext(ctx), r.sendCall)
	if err == nil && r.isAssumed && mayHaveChangedEra(answer) {
		r.upstream.eras.Remove(r.plan.Contract().Base)
		if failure := r.begin(ctx); failure != nil {
			return r.attemptOf(egress.Exchange{}), failure
		}
		if r.session.Era() == mcpclient.Legacy {
			answer, err = r.session.Send(r.req, r.sendCall)
		}
	}
	if answer == nil {
		exchange := egress.Exchange{NeverConnected: errors.Is(err, egress.ErrNeverConnected)}
		return r.attemptOf(exchange), r.failureOf(ctx, err)
	}

	attempt := r.attemptOf(egress.Exchange{Status: answer.Status, Header: answer.Header})
	var failure *toolerr.Error
	switch {
	case err != nil:
		failure = r.failureOf(ctx, err)
	case answer.Result != nil:
		attempt.Reply.Tool, failure = result.ReadToolReply(answer.Result)
	case isAboutTheCall(answer):
		how := fmt.Sprintf("the JSON-RPC error %d", answer.Error.Code)
		attempt.Reply.Tool = result.FailedToolReply(how, answer.Error.Message)
	}
	if failure != nil {
		// A server sends its status before the tool has run, so that alone does not show that a write happened.
		failure.DespiteStatus = true
	}
	return attempt, failure
}

// mayHaveChangedEra recognises how a legacy server refuses a request that has no session.
func mayHaveChangedEra(answer *mcpclient.Answer) bool {
	return answer.Error != nil || answer.Status == http.StatusBadRequest || answer.Status == http.StatusNotFound
}

// isAboutTheCall tells an error that is about the call from one that says no more than its status, such as a 401.
func isAboutTheCall(answer *mcpclient.Answer) bool {
	statusSaysLittle := answer.Status < http.StatusMultipleChoices || answer.Status == http.StatusBadRequest
	return answer.Error != nil && statusSaysLittle
}

// failureOf words an error of package mcpclient.
func (r *mcpRequest) failureOf(ctx context.Context, err error) *toolerr.Error {
	if ofCredential, ok := errors.AsType[*toolerr.Error](err); ok {
		return ofCredential
	}
	if refused, ok := errors.AsType[*mcpclient.RefusedError](err); ok {
		answer := refused.Answer
		failure := Unreachable("")
		if answer.Status >= http.StatusMultipleChoices {
			reply := r.attemptOf(egress.Exchange{Status: answer.Status, Header: answer.Header}).Reply
			failure = result.StatusFailure(r.plan.Contract(), &reply)
		}
		failure.Reason = "outside the call itself, " + refused.Error()
		return failure
	}
	if broken, ok := errors.AsType[mcpclient.ProtocolError](err); ok {
		return &toolerr.Error{
			Code:    toolerr.UpstreamError,
			Reason:  broken.Error(),
			Message: "the service gave no proper answer. If that lasts, tell the gateway's administrator.",
		}
	}
	return sendFailure(ctx, err)
}

// closeTimeout is how long a server may hold a result up by being slow to end its session.
const closeTimeout = 500 * time.Millisecond

// Close implements Request. It does not go on in the background, as a Lambda function is frozen once it has replied.
func (r *mcpRequest) Close(ctx context.Context, latest time.Time) {
	r.options.Turn.End()
	if !r.session.IsKept() {
		return
	}
	deadline := time.Now().Add(closeTimeout)
	if !latest.IsZero() && latest.Before(deadline) {
		deadline = latest
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	r.session.Close(ctx)
}
