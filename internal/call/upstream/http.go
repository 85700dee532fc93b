package upstream

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"time"

	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/request"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
)

// HTTP is the Upstream for HTTP services.
type HTTP struct {
	Credentials *credential.Provider
}

// httpRequest is a Request of HTTP's.
type httpRequest struct {
	req     *http.Request
	client  *egress.Client
	options egress.Options

	provider   *credential.Provider
	tls        *contract.TLS
	credential credential.Credential
	// secrets holds the texts of the credential that the reply could echo.
	secrets []string
}

// Check implements Upstream.
func (h *HTTP) Check(ctx context.Context, p *plan.Plan) *toolerr.Error {
	_, failure := request.Build(ctx, p)
	return failure
}

// Prepare implements Upstream. The credential is applied last, since a signature covers everything.
func (h *HTTP) Prepare(ctx context.Context, p *plan.Plan, trace Trace) (Request, *toolerr.Error) {
	req, failure := request.Build(ctx, p)
	if failure != nil {
		return nil, failure
	}
	addHeaders(req.Header, trace)

	service := &p.Contract().Service
	client, err := h.Credentials.Client(ctx, service.TLS)
	if err != nil {
		return nil, credentialFailure(ctx, err)
	}

	hosts := p.Tool().Hosts
	cred, err := h.Credentials.For(&credential.Call{
		Principal: p.Principal(),
		Service:   service,
		Tool:      p.Tool().Name,
		TraceID:   trace.ID,
		Hosts:     hosts,
		Client:    client,
	})
	if err != nil {
		return nil, toolerr.GatewayFailure(err.Error())
	}
	secrets, err := cred.Apply(req)
	if _, isTokenEndpoint := errors.AsType[*credential.TokenError](err); isTokenEndpoint {
		h.Credentials.ForgetTLS(service.TLS)
	}
	if err != nil {
		return nil, credentialFailure(ctx, err)
	}

	return &httpRequest{
		req:    req,
		client: client,
		options: egress.Options{
			Private: hosts.AllowsPrivate(p.Contract().BaseEndpoint()),
			Once:    p.IsWrite(),
		},
		provider:   h.Credentials,
		tls:        service.TLS,
		credential: cred,
		secrets:    secrets,
	}, nil
}

var wellFormedTraceparent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

// addHeaders adds the gateway's own headers. A contract may set Accept and User-Agent itself.
func addHeaders(header http.Header, trace Trace) {
	header.Set("X-Request-Id", trace.ID)
	if wellFormedTraceparent.MatchString(trace.Parent) {
		header.Set("Traceparent", trace.Parent)
	}
	if header.Get("Accept") == "" {
		header.Set("Accept", "application/json, */*;q=0.8")
	}
	if header.Get("User-Agent") == "" {
		header.Set("User-Agent", release.Name)
	}
}

// Send implements Request.
func (r *httpRequest) Send(ctx context.Context) (Attempt, *toolerr.Error) {
	exchange, err := r.client.Do(r.req.WithContext(ctx), r.options)
	if exchange.Status == http.StatusUnauthorized {
		r.credential.Forget()
	}
	// A server refuses an old certificate in the handshake, or just after it by hanging up.
	if exchange.Status == 0 {
		r.provider.ForgetTLS(r.tls)
	}

	attempt := Attempt{
		Delivery: deliveryOf(exchange),
		Reply: result.Reply{
			Status:  exchange.Status,
			Header:  exchange.Header,
			Body:    exchange.Body,
			ReadAt:  time.Now().UTC(),
			Secrets: r.secrets,
		},
	}
	if err != nil {
		return attempt, sendFailure(ctx, err)
	}
	return attempt, nil
}

func deliveryOf(exchange egress.Exchange) Delivery {
	switch {
	case exchange.Status != 0:
		return Answered
	case exchange.NeverConnected:
		return NotSent
	default:
		return PerhapsSent
	}
}

// credentialFailure words an error of package credential.
func credentialFailure(ctx context.Context, err error) *toolerr.Error {
	if ctx.Err() != nil {
		return sendFailure(ctx, err)
	}
	if lacking, ok := errors.AsType[*credential.NotConnectedError](err); ok {
		return &toolerr.Error{
			Code:    toolerr.NotConnected,
			Reason:  lacking.Reason,
			Message: "this user is not connected to the service, so nothing was sent. " + lacking.Advice,
		}
	}
	if noToken, ok := errors.AsType[*credential.TokenError](err); ok {
		return connectionFailure(egress.Cause{Text: noToken.Error(), Transient: noToken.Cause.Transient})
	}
	return toolerr.GatewayFailure(err.Error())
}

// sendFailure words the error of an exchange that gave no whole reply.
func sendFailure(ctx context.Context, err error) *toolerr.Error {
	if errors.Is(err, egress.ErrTooLarge) {
		return toolerr.TooLarge("%v", egress.ErrTooLarge)
	}

	// This goes by the clock, because a connection's timer can fire before the context's own.
	deadline, _ := ctx.Deadline()
	if !time.Now().Before(deadline) {
		return &toolerr.Error{
			Code:      toolerr.DeadlineExceeded,
			Reason:    "the service did not finish its answer in time",
			Message:   "the service did not answer in time, so the result is not known.",
			Retryable: true,
		}
	}

	if ctx.Err() != nil {
		return connectionFailure(egress.Cause{Text: "the caller hung up", Transient: true})
	}
	return connectionFailure(egress.CauseOf(err))
}

// connectionFailure tells the model only whether trying again could help.
func connectionFailure(cause egress.Cause) *toolerr.Error {
	if !cause.Transient {
		return Unreachable(cause.Text)
	}
	return &toolerr.Error{
		Code:      toolerr.UpstreamError,
		Reason:    cause.Text,
		Message:   "the connection to the service failed.",
		Retryable: true,
	}
}
