// Package identity says who is making a request: the principal, and the tokens and claims that prove
// one. It does no I/O, and it decides nothing: what a principal may do is up to package policy.
package identity

import (
	"errors"
	"regexp"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// ErrUnauthenticated is a token that is missing, wrong, expired or revoked.
var ErrUnauthenticated = errors.New("no valid token")

// Principal is someone whose token has been verified: a caller of tools, an admin or an approver.
//
// It lasts for one request, and is never stored or sent as it is.
type Principal struct {
	User   string
	Tenant string
	Roles  []string
	// Claims is a JSON object of further facts that a contract may inject, or nil.
	Claims *jsontree.Value

	// Write allows tools that change something.
	Write bool
	// Admin allows the admin API.
	Admin bool
	// Approver allows deciding the held calls that policy gives them, and rules out calling tools.
	Approver bool
	// Scope limits an admin. It is nil for one who may do everything.
	Scope *Scope
	// IsRoot is whether this is the holder of the root admin token.
	IsRoot bool
	// Tools holds patterns for the names of the tools that are allowed. Nil allows every name, and an
	// empty list allows none.
	Tools []string
	// PerMinute is the principal's own quota of calls. If it is 0, the gateway's applies.
	PerMinute int

	// KeyID is the id of the key that was used. It is "" for a principal who has no key.
	KeyID string
	// Email and Client are what an access token says of the person and of their assistant. They go into
	// records, and decide nothing.
	Email  string
	Client string

	// AccessToken is nil for a principal who did not sign in with one.
	AccessToken *AccessToken
	// Actor is the user of the admin who stands in for this principal in a trial, and otherwise "".
	Actor string
}

// AccessToken is the token with which a person signed in, and the only place where it may be sent.
type AccessToken struct {
	Text string
	// Endpoint is where the token's issuer exchanges it.
	Endpoint TokenEndpoint
}

// TokenEndpoint is what an issuer's discovery document says of its token endpoint.
type TokenEndpoint struct {
	// URL is "" if the document names none.
	URL string `json:"token_endpoint"`
	// AuthMethods lists how a client may sign in there. If it is empty, that is by basic authentication.
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
}

// Scope is the limits of an admin. Its lists hold patterns for package glob, and an empty one allows nothing.
type Scope struct {
	// Services holds the services that the admin sees and changes.
	Services []string
	// Hosts and Secrets hold what the admin's documents may name.
	Hosts   []string
	Secrets []string
	// ReadOnly keeps the admin from changing or trying anything.
	ReadOnly bool
}

// Root returns the holder of the root admin token.
func Root() *Principal {
	return &Principal{User: "root", Admin: true, IsRoot: true}
}

// FromPersona returns a principal who has a persona's facts, and no rights beyond reading.
func FromPersona(persona contract.Persona) *Principal {
	return &Principal{
		User:   persona.User,
		Tenant: persona.Tenant,
		Roles:  persona.Roles,
		Claims: persona.Claims,
	}
}

// Name is how events and records name an admin: "root", or "ada (key 0123456789abcdef)". A key whose
// user is called root thus cannot pass for the root token.
func (p *Principal) Name() string {
	if p.KeyID == "" {
		return p.User
	}
	return p.User + " (key " + p.KeyID + ")"
}

// keySuffix is what Name adds to the user of a key.
var keySuffix = regexp.MustCompile(` \(key [0-9a-f]+\)$`)

// PassesForAnother reports whether a user who has no key would have the Name of the root token, or of a key.
func PassesForAnother(user string) bool {
	return user == Root().Name() || keySuffix.MatchString(user)
}

// IsPersonNamed reports whether a Name stands for the same person as the principal. A person is a user,
// however many keys they hold.
func (p *Principal) IsPersonNamed(name string) bool {
	return name == p.User || keySuffix.ReplaceAllString(name, "") == p.User
}

// Fact returns what the `from` of an injection names: "user", "tenant", "roles" or "claims.NAME".
// It returns nil if the principal lacks it, and an empty value counts as lacking.
func (p *Principal) Fact(from string) *jsontree.Value {
	var value *jsontree.Value
	switch from {
	case "user":
		value = jsontree.NewString(p.User)
	case "tenant":
		value = jsontree.NewString(p.Tenant)
	case "roles":
		value = jsontree.NewStrings(p.Roles...)
	default:
		value = p.Claims.Get(strings.TrimPrefix(from, "claims."))
	}

	if value.IsNull() {
		return nil
	}
	if value.Text == "" && len(value.Items) == 0 {
		return nil
	}
	return value
}

// plainText means nothing in any query language, so it cannot add to the text around it.
var plainText = regexp.MustCompile(`^[A-Za-z0-9_.@-]+$`)

// PlainFact returns a fact as text that is safe within other text. It reports false if the principal lacks
// the fact, or if it is a list or has anything but ASCII letters, digits and _.@-.
func (p *Principal) PlainFact(from string) (string, bool) {
	value := p.Fact(from)
	if value == nil || !plainText.MatchString(value.Text) {
		return "", false
	}
	return value.Text, true
}

// Proof is how a request says who it is. Exactly one field is set.
type Proof struct {
	// KeyToken is a key's token that is still to be checked. The catalog checks it in the same read
	// as everything else that the request needs.
	KeyToken string
	// Verified is a principal whose access token has already been checked.
	Verified *Principal
}
