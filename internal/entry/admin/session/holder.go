package session

import (
	"context"
	"errors"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin"
)

// holder is whom a session or a link stands for. At most one field is set.
type holder struct {
	// Root is a mark of the root token that was current, so that a new root token ends its sessions.
	Root   string  `json:"root,omitzero"`
	KeyID  string  `json:"key_id,omitzero"`
	Person *person `json:"person,omitzero"`
}

// person is what an issuer said of someone when they signed in.
type person struct {
	Issuer string `json:"issuer"`
	contract.Persona
	Approver bool `json:"approver,omitzero"`
}

func (s *Sessions) rootMark() string {
	return identity.Hash(s.Guard.RootTokenHash)
}

// holderOf gives a holder who is nobody for a principal who has neither the root token nor a key.
func (s *Sessions) holderOf(principal *identity.Principal) holder {
	if principal.IsRoot {
		return holder{Root: s.rootMark()}
	}
	return holder{KeyID: principal.KeyID}
}

// StartForPerson starts a session for someone whom the issuer has just vouched for. No assistant can sign in that
// way, so they are an approver, provided that their user is the one that their assistant's calls have.
func (s *Sessions) StartForPerson(ctx context.Context, persona contract.Persona, isCallersUser bool) (Ticket, error) {
	if err := identity.CheckPersona(persona); err != nil {
		return Ticket{}, refusal.New(refusal.Forbidden, "the issuer's account of you cannot be used: %v", err)
	}
	if identity.PassesForAnother(persona.User) {
		return Ticket{}, refusal.New(refusal.Forbidden,
			"your sub is %q, which events could not tell from the root token or a key", persona.User)
	}

	signedIn := &person{Issuer: s.Issuer, Persona: persona, Approver: isCallersUser}
	ticket, err := s.start(ctx, holder{Person: signedIn}, "oidc")
	if refusal.CodeOf(err) == refusal.Forbidden {
		return Ticket{}, refusal.New(refusal.Forbidden,
			"you signed in, but have no role that makes you an admin here. Nor can you approve calls, "+
				"as the issuer knows you by another sub in the console than in your assistant")
	}
	return ticket, err
}

// admit returns a holder with the rights that they have now, and refuses one who is neither admin nor approver.
func (s *Sessions) admit(ctx context.Context, h holder) (*identity.Principal, error) {
	principal, err := s.lookUp(ctx, h)
	if errors.Is(err, identity.ErrUnauthenticated) {
		return nil, refusal.New(refusal.Unauthorized, "what you signed in with is no longer valid; sign in again")
	}
	if err != nil {
		return nil, err
	}
	return s.Guard.Admit(ctx, principal, admin.AdminsAndApprovers)
}

func (s *Sessions) lookUp(ctx context.Context, h holder) (*identity.Principal, error) {
	switch {
	case h.Root == s.rootMark():
		return identity.Root(), nil
	case h.KeyID != "":
		return s.Guard.Catalog.KeyHolder(ctx, h.KeyID)
	case h.Person != nil && s.Issuer != "" && h.Person.Issuer == s.Issuer:
		principal := identity.FromPersona(h.Person.Persona)
		principal.Admin = s.AdminRole != "" && slices.Contains(principal.Roles, s.AdminRole)
		principal.Approver = h.Person.Approver
		return principal, nil
	default:
		return nil, identity.ErrUnauthenticated
	}
}
