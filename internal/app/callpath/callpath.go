// Package callpath wires the gateway and the MCP endpoint. See package app.
package callpath

import (
	"context"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"toolgate/internal/app"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/credential"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/quota"
	"toolgate/internal/call/search"
	"toolgate/internal/call/secrets"
	"toolgate/internal/call/secrets/awssecrets"
	"toolgate/internal/call/signing"
	"toolgate/internal/call/upstream"
	"toolgate/internal/entry/accesstoken"
	"toolgate/internal/entry/mcpapi"
	"toolgate/internal/state/catalog"
)

// issuerTimeout bounds each request to the sign-in issuer.
const issuerTimeout = 5 * time.Second

// Path is all that a call passes through in one instance. It keeps nothing that another would need.
type Path struct {
	Gateway *gateway.Gateway
	Signer  *signing.Signer
	// GatewayURL returns the URL at which the gateway is reached, for identities and links.
	GatewayURL func(context.Context) string

	settings *app.Settings
	egress   *egress.Client
}

// New wires an instance, without any I/O.
func New(settings *app.Settings, backends app.Backends) *Path {
	client := egress.New()
	signer := &signing.Signer{Secrets: backends.Secrets, DataDir: backends.DataDir}
	ownURL := gatewayURL(settings, backends)
	credentials := credential.NewProvider(credential.Sources{
		Secrets:    backends.Secrets,
		Egress:     client,
		Signer:     signer,
		GatewayURL: ownURL,
		AWS:        backends.AWS,
	})

	cat := catalog.New(backends.Catalog, backends.Log)
	approvals := &approval.Desk{Table: backends.Calls, Catalog: cat, GatewayURL: ownURL, Log: backends.Log}
	if settings.ApprovalWebhook != "" {
		approvals.Webhook = &approval.Webhook{
			SecretName: settings.ApprovalWebhook,
			Secrets:    backends.Secrets,
			Egress:     client,
		}
	}

	return &Path{
		Gateway: &gateway.Gateway{
			Catalog:   cat,
			Approvals: approvals,
			Quota:     &quota.Limiter{Table: backends.Calls, PerMinute: settings.PerMinute},
			Upstream:  upstream.New(credentials),
			Records:   &audit.Records{Table: backends.Calls, Retention: settings.Retention},
			Reporter:  &audit.Reporter{Log: backends.Log, Function: backends.Function},
			Finder:    search.NewFinder(),
		},
		Signer:     signer,
		GatewayURL: ownURL,
		settings:   settings,
		egress:     client,
	}
}

// gatewayURL prefers the URL that the operator has set to the one that the platform gave.
func gatewayURL(settings *app.Settings, backends app.Backends) func(context.Context) string {
	if settings.PublicURL == "" {
		return backends.ReachedAt
	}
	return func(context.Context) string {
		return settings.PublicURL
	}
}

// Close drops the idle connections to upstreams.
func (p *Path) Close() {
	p.egress.Close()
}

// MCP returns the handler of the mcp function.
func (p *Path) MCP() http.Handler {
	return mcpapi.New(mcpapi.Config{
		Gateway:        p.Gateway,
		Verifier:       p.verifier(),
		Signer:         p.Signer,
		PublicURL:      p.settings.PublicURL,
		AllowedOrigins: p.settings.AllowedOrigins,
	})
}

// verifier returns nil if the settings name no issuer.
func (p *Path) verifier() *accesstoken.Verifier {
	if p.settings.OIDC.Issuer == "" {
		return nil
	}
	return accesstoken.New(p.settings.OIDC, p.IssuerClient())
}

// IssuerClient returns a client for requests to the sign-in issuer.
func (p *Path) IssuerClient() *http.Client {
	// The operator chose the issuer, so it may have a private address.
	client := p.egress.HTTPClient(egress.Options{Private: true})
	client.Timeout = issuerTimeout
	return client
}

// SecretSource returns where the settings say that the upstreams' secrets come from. It uses cfg only if
// Secrets Manager is among those places.
func SecretSource(settings *app.Settings, cfg aws.Config) secrets.Source {
	var chain secrets.Chain
	if len(settings.Secrets) > 0 {
		chain = append(chain, settings.Secrets)
	}
	if settings.SecretsDir != "" {
		chain = append(chain, secrets.Folder(settings.SecretsDir))
	}
	if settings.UsesSecretsManager() {
		chain = append(chain, awssecrets.New(secretsmanager.NewFromConfig(cfg), settings.SecretsPrefix, time.Now))
	}

	switch len(chain) {
	case 0:
		return settings.Secrets
	case 1:
		return chain[0]
	default:
		return chain
	}
}
