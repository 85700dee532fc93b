// Package session keeps the console's sessions and its sign-in links.
//
// Neither holds any rights. Each only names whom it stands for, and every request looks that holder up again.
// So a session ends with its key, and works on any instance.
//
// They lie in the calls table, which removes what has expired. Of a token, only the hash is stored.
package session

import (
	"context"
	"errors"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/store"
)

// How long each thing lasts. None is ever extended.
const (
	LinkLifetime = 5 * time.Minute
	Lifetime     = 8 * time.Hour
	// PersonLifetime is that of a sign-in at the issuer. It is short because the gateway does not learn when the
	// issuer takes a role away.
	PersonLifetime = time.Hour
)

// Sessions is safe for concurrent use.
type Sessions struct {
	Guard *admin.Guard
	Table store.Table
	// Issuer is where people sign in to the console, or "" if they cannot.
	Issuer string
	// AdminRole makes such a person an admin. If it is "", nobody is.
	AdminRole string
}

// Ticket is the token of a new session or link. This is the one time that anyone can learn it.
type Ticket struct {
	Token     string
	ExpiresAt time.Time
}

// StartWithToken starts a session for the holder of the root token or of an admin's or an approver's key.
func (s *Sessions) StartWithToken(ctx context.Context, token string) (Ticket, error) {
	principal, err := s.Guard.SignIn(ctx, token, admin.AdminsAndApprovers)
	if err != nil {
		return Ticket{}, err
	}
	return s.start(ctx, s.holderOf(principal), "key")
}

// start starts a session for a holder whom admit takes. It makes the other changes in the same commit.
func (s *Sessions) start(ctx context.Context, h holder, method string, others ...store.Change) (Ticket, error) {
	principal, err := s.admit(ctx, h)
	if err != nil {
		return Ticket{}, err
	}
	lifetime := Lifetime
	if h.Person != nil {
		lifetime = PersonLifetime
	}

	ticket, err := s.create(ctx, sessionKind, h, lifetime, others...)
	if err != nil {
		return Ticket{}, err
	}
	s.Guard.Log.InfoContext(ctx, "signed in to the console", "actor", principal.Name(), "method", method)
	return ticket, nil
}

// Resume returns who is behind a session's token. It refuses with refusal.Unauthorized if the session has ended.
func (s *Sessions) Resume(ctx context.Context, token string) (*identity.Principal, error) {
	found, err := s.find(ctx, sessionKind, token)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, refusal.New(refusal.Unauthorized, "the session has ended; sign in again")
	}
	return s.admit(ctx, found.holder)
}

// End ends a session, if there is one.
func (s *Sessions) End(ctx context.Context, token string) error {
	return s.Table.Commit(ctx, store.Change{Key: sessionKind.key(token), Always: true, Delete: true})
}

// NewLink returns the token of a link that signs in as the holder of the root token or of a key.
func (s *Sessions) NewLink(ctx context.Context, by *identity.Principal) (Ticket, error) {
	ticket, err := s.create(ctx, linkKind, s.holderOf(by), LinkLifetime)
	if err == nil {
		s.Guard.Log.InfoContext(ctx, "made a link to the console", "actor", by.Name())
	}
	return ticket, err
}

func linkIsSpent() error {
	return refusal.New(refusal.Unauthorized,
		"this link has been used or has expired; `toolgate console` prints a new one")
}

// LinkHolder returns whom a link would sign in. It does not use the link up, so a preview in a chat is harmless.
func (s *Sessions) LinkHolder(ctx context.Context, token string) (*identity.Principal, error) {
	link, err := s.findLink(ctx, token)
	if err != nil {
		return nil, err
	}
	return s.admit(ctx, link.holder)
}

// StartWithLink uses a link up. Of several requests that race, one gets a session.
func (s *Sessions) StartWithLink(ctx context.Context, token string) (Ticket, error) {
	link, err := s.findLink(ctx, token)
	if err != nil {
		return Ticket{}, err
	}
	useUp := store.Change{Key: link.item.Key, Rev: link.item.Rev, Delete: true}
	ticket, err := s.start(ctx, link.holder, "link", useUp)
	if errors.Is(err, store.ErrConflict) {
		return Ticket{}, linkIsSpent()
	}
	return ticket, err
}

func (s *Sessions) findLink(ctx context.Context, token string) (*found, error) {
	link, err := s.find(ctx, linkKind, token)
	if err == nil && link == nil {
		return nil, linkIsSpent()
	}
	return link, err
}

// ClaimForm refuses a form that has been sent before. It is for an action that a reload or a double click must
// not repeat. The id is a random text that the form was given.
func (s *Sessions) ClaimForm(ctx context.Context, id string) error {
	claim, err := formKind.creation(id, entry{ExpiresAt: time.Now().Add(Lifetime)})
	if err != nil {
		return err
	}
	err = s.Table.Commit(ctx, claim)
	if errors.Is(err, store.ErrConflict) {
		return refusal.New(refusal.InvalidRequest, "this form has been sent already, so it was not acted on again")
	}
	return err
}
