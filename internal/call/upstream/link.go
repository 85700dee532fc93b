package upstream

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"time"

	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
)

// link is how one call's requests reach its service, and sign in there.
type link struct {
	client  *egress.Client
	options egress.Options

	provider   *credential.Provider
	tls        *contract.TLS
	credential credential.Credential
	// secrets holds the texts of the credential that a reply could echo.
	secrets []string
}

// linker holds what the links of all calls share.
type linker struct {
	credentials *credential.Provider
	turns       *egress.Turns
}

// newLink returns a link whose options.Turn must be ended, once it has sent anything.
func (l linker) newLink(ctx context.Context, p *plan.Plan, trace Trace) (*link, *toolerr.Error) {
	provider := l.credentials
	service := &p.Contract().Service
	client, err := provider.Client(ctx, service.TLS)
	if err != nil {
		return nil, credentialFailure(ctx, err)
	}

	hosts := p.Tool().Hosts
	cred, err := provider.For(&credential.Call{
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

	return &link{
		client: client,
		options: egress.Options{
			Private: hosts.AllowsPrivate(p.Contract().BaseEndpoint()),
			Once:    p.IsWrite(),
			Turn:    l.turns.For(p.Contract().BaseEndpoint().Host),
		},
		provider:   provider,
		tls:        service.TLS,
		credential: cred,
	}, nil
}

// sign adds the credential. Nothing may change the request afterwards, since a signature covers everything.
func (l *link) sign(req *http.Request) *toolerr.Error {
	secrets, err := l.credential.Apply(req)
	if _, isTokenEndpoint := errors.AsType[*credential.TokenError](err); isTokenEndpoint {
		l.provider.ForgetTLS(l.tls)
	}
	if err != nil {
		return credentialFailure(req.Context(), err)
	}

	for _, secret := range secrets {
		if !slices.Contains(l.secrets, secret) {
			l.secrets = append(l.secrets, secret)
		}
	}
	return nil
}

// noteStatus forgets what a reply's status shows to be out of date. It takes 0 for no reply.
func (l *link) noteStatus(status int) {
	if status == http.StatusUnauthorized {
		l.credential.Forget()
	}
	// A server refuses an old certificate in the handshake, or just after it by hanging up.
	if status == 0 {
		l.provider.ForgetTLS(l.tls)
	}
}

// attemptOf is for an exchange that has just ended.
func (l *link) attemptOf(exchange egress.Exchange) Attempt {
	return Attempt{
		Delivery: deliveryOf(exchange),
		Reply: result.Reply{
			Status:  exchange.Status,
			Header:  exchange.Header,
			Body:    exchange.Body,
			ReadAt:  time.Now().UTC(),
			Secrets: l.secrets,
		},
	}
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
