// Package admin is the gate that every admin action passes, whichever way it came in.
//
// Of the actions it holds only Unpublish. The others are in package actions, because they need the
// linter, the diff and the whole call path, and the unpublish function should link none of those.
package admin

import (
	"context"
	"errors"
	"log/slog"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// Guard knows who the admins are. It is safe for concurrent use.
type Guard struct {
	Catalog *catalog.Catalog
	// RootTokenHash is the SHA-256 of the root admin token, in hex.
	RootTokenHash string
	Log           *slog.Logger
}

// Do is the one way to take an admin action. It runs the action only if policy lets the principal, and
// sees that it is recorded: a change that is made has its event in the catalog, and a refusal, whether by
// policy or by the action's own rules, gets a line in the log.
func (g *Guard) Do(ctx context.Context, by *identity.Principal, action Action, run func() error) error {
	err := authorize(by, action)
	if err == nil {
		err = run()
	}

	code := refusal.CodeOf(err)
	_, isLogged := errors.AsType[loggedRefusal](err)
	if code == "" || isLogged {
		return err
	}
	g.logRefusal(ctx, by, action, code)
	return loggedRefusal{error: err}
}

// DoFor is Guard.Do for an action that has a result.
func DoFor[T any](
	ctx context.Context,
	g *Guard,
	by *identity.Principal,
	action Action,
	run func() (T, error),
) (T, error) {
	var result T
	err := g.Do(ctx, by, action, func() error {
		var err error
		result, err = run()
		return err
	})
	return result, err
}

// loggedRefusal is a refusal that has its line in the log. One action can run within another, which must not
// log it again.
type loggedRefusal struct {
	error
}

func (r loggedRefusal) Unwrap() error {
	return r.error
}

// logRefusal leaves the refusal's message out. That can quote whatever was sent, even a token that was
// pasted in the wrong place.
func (g *Guard) logRefusal(ctx context.Context, by *identity.Principal, action Action, code refusal.Code) {
	actor := ""
	if by != nil {
		actor = by.Name()
	}
	attrs := []slog.Attr{slog.String("actor", actor), slog.String("action", action.Name)}
	if contract.ValidService(action.Service) {
		attrs = append(attrs, slog.String("service", action.Service))
	}
	if contract.ValidToolName(action.Tool) {
		attrs = append(attrs, slog.String("tool", action.Tool))
	}
	attrs = append(attrs, slog.String("refusal", string(code)))
	g.Log.LogAttrs(ctx, slog.LevelInfo, "an admin action was refused", attrs...)
}

// SignIn returns who holds a token, which is the root admin token or a key. Anyone who is not of the audience is
// refused here, before they can learn anything from how the rest of their request is answered.
func (g *Guard) SignIn(ctx context.Context, token string, audience Audience) (*identity.Principal, error) {
	principal, err := g.holderOf(ctx, token)
	if err != nil {
		return nil, err
	}
	return g.Admit(ctx, principal, audience)
}

// Admit returns a principal who is of an audience, and refuses any other. It takes nil for nobody.
func (g *Guard) Admit(
	ctx context.Context,
	principal *identity.Principal,
	audience Audience,
) (*identity.Principal, error) {
	return DoFor(ctx, g, principal, Reading("sign_in").For(audience), func() (*identity.Principal, error) {
		return principal, nil
	})
}

// holderOf returns nil for a token that is nobody's. The root token needs no request to the store.
func (g *Guard) holderOf(ctx context.Context, token string) (*identity.Principal, error) {
	if identity.Matches(token, g.RootTokenHash) {
		return identity.Root(), nil
	}
	principal, err := g.Catalog.Authenticate(ctx, identity.Proof{KeyToken: token})
	if errors.Is(err, identity.ErrUnauthenticated) {
		return nil, nil
	}
	return principal, err
}

// Unpublish stops a version's tools.
func (g *Guard) Unpublish(ctx context.Context, by *identity.Principal, ref catalog.Ref) (*catalog.Version, error) {
	return DoFor(ctx, g, by, Changing("version.unpublish").In(ref.Service), func() (*catalog.Version, error) {
		return g.Catalog.Unpublish(ctx, by, ref)
	})
}
