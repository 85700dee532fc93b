// Package app reads the settings and wires the parts together, for the three functions and the command.
package app

import (
	"log/slog"
	"net/http"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/secrets"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/mcpapi"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// RequestTimeout is each function's timeout, one second inside API Gateway's.
const RequestTimeout = 29 * time.Second

const issuerTimeout = 5 * time.Second

// Backends is what lies outside the process.
type Backends struct {
	Catalog, Calls store.Table
	Secrets        secrets.Source
	Log            *slog.Logger
	// Function is the Lambda function's name, or "".
	Function string
}

// App is one instance. It keeps nothing that another instance would need.
type App struct {
	settings *Settings
	gateway  *gateway.Gateway
}

// New wires an instance, without any I/O.
func New(s *Settings, b Backends) *App {
	client := egress.New()
	return &App{settings: s, gateway: &gateway.Gateway{
		Catalog: catalog.New(b.Catalog, b.Log), Calls: &audit.Log{Table: b.Calls, Retention: s.Retention},
		Egress: client, Signer: &secrets.Signer{Source: b.Secrets, Egress: client},
		Log: b.Log, PerMinute: s.PerMinute, Function: b.Function,
	}}
}

// Close drops the connections to upstreams.
func (a *App) Close() { a.gateway.Egress.Close() }

// MCP is the handler of the mcp function.
func (a *App) MCP() http.Handler {
	config := mcpapi.Config{Gateway: a.gateway, PublicURL: a.settings.PublicURL, AllowedOrigins: a.settings.AllowedOrigins}
	if a.settings.OIDC.Issuer != "" {
		config.Verifier = &identity.Verifier{OIDC: a.settings.OIDC, Client: a.gateway.Egress.HTTPClient(egress.Policy{Private: true})}
		config.Verifier.Client.Timeout = issuerTimeout
	}
	return mcpapi.New(config)
}

func (a *App) adminConfig() adminapi.Config {
	return adminapi.Config{Catalog: a.gateway.Catalog, Gateway: a.gateway, RootTokenHash: a.settings.AdminTokenHash, Log: a.gateway.Log}
}

// Admin is the handler of the admin function.
func (a *App) Admin() http.Handler { return adminapi.New(a.adminConfig()) }

// Unpublish is the handler of the unpublish function.
func (a *App) Unpublish() http.Handler { return adminapi.NewUnpublish(a.adminConfig()) }

// All is the three functions in one handler, with the routes that they have on AWS.
func (a *App) All() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", a.MCP())
	mux.Handle("/admin/", a.Admin())
	mux.Handle(adminapi.UnpublishPattern, a.Unpublish())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	return mux
}
