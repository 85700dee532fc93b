// Package app reads the settings and wires the parts together, for the three functions and the command.
//
// The wiring is in three packages, so that each function links only what it uses. This one has all that
// the unpublish function needs. Package callpath adds the gateway, for the mcp function, and package
// server adds the admin routes, for the admin function and `toolgate serve`.
package app

import (
	"log/slog"
	"time"

	"toolgate/internal/call/secrets"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
)

// RequestTimeout is each function's timeout. It is one second less than API Gateway's.
const RequestTimeout = 29 * time.Second

// Backends is what lies outside the process.
type Backends struct {
	Catalog store.Table
	Calls   store.Table
	Secrets secrets.Source
	Log     *slog.Logger
	// Function is the name of the Lambda function, or "" outside Lambda.
	Function string
}

// NewGuard returns the gate of the admin actions on a catalog.
func NewGuard(settings *Settings, cat *catalog.Catalog, log *slog.Logger) *admin.Guard {
	return &admin.Guard{
		Catalog:       cat,
		RootTokenHash: settings.AdminTokenHash,
		Log:           log,
	}
}
