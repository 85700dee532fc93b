package upstream

import (
	"context"
	"net/http"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/request"
)

// httpUpstream is the Upstream for HTTP services.
type httpUpstream struct {
	linker
}

// httpRequest is a Request of httpUpstream's.
type httpRequest struct {
	*link
	req *http.Request
}

// Check implements Upstream.
func (h *httpUpstream) Check(ctx context.Context, p *plan.Plan) *toolerr.Error {
	_, failure := request.Build(ctx, p)
	return failure
}

// Prepare implements Upstream. It sends the service nothing.
func (h *httpUpstream) Prepare(ctx context.Context, p *plan.Plan, trace Trace) (Request, *toolerr.Error) {
	req, failure := request.Build(ctx, p)
	if failure != nil {
		return nil, failure
	}
	addHeaders(req.Header, trace)

	link, failure := h.newLink(ctx, p, trace)
	if failure != nil {
		return nil, failure
	}
	if failure := link.sign(req); failure != nil {
		return nil, failure
	}
	return &httpRequest{link: link, req: req}, nil
}

// Send implements Request.
func (r *httpRequest) Send(ctx context.Context) (Attempt, *toolerr.Error) {
	exchange, err := r.client.Do(r.req.WithContext(ctx), r.options)
	r.noteStatus(exchange.Status)
	if err != nil {
		return r.attemptOf(exchange), sendFailure(ctx, err)
	}
	return r.attemptOf(exchange), nil
}

// Close implements Request.
func (r *httpRequest) Close(context.Context, time.Time) {
	r.options.Turn.End()
}
