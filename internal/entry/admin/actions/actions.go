// Package actions holds all that an admin can do, apart from how it is asked for. Each action takes the
// principal, and passes through admin.Guard.Do. The rules of each change are the catalog's.
package actions

import (
	"context"

	"toolgate/internal/call/gateway"
	"toolgate/internal/call/secrets"
	"toolgate/internal/call/signing"
	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/admin/session"
)

// Actions is safe for concurrent use.
type Actions struct {
	*admin.Guard
	// Gateway runs trials, and holds the records of calls and the calls that wait for approval.
	Gateway *gateway.Gateway
	// Secrets is where the gateway's calls find their secrets.
	Secrets secrets.Source
	// Signer has the keys that they sign identities with.
	Signer *signing.Signer
	// HasIssuer is whether callers can sign in with access tokens.
	HasIssuer bool
	// Sessions holds the console's sessions and sign-in links.
	Sessions *session.Sessions
	// GatewayURL returns the base URL of links.
	GatewayURL func(context.Context) string
	// TwoPerson keeps any one admin from making new content run. twoperson.go has the rules.
	TwoPerson bool
}
