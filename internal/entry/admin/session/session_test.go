package session

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/bolt"
)

const rootToken = "the-root-token"

// watchedTable keeps each item that is committed.
type watchedTable struct {
	store.Table
	stored []store.Item
}

func (w *watchedTable) Commit(ctx context.Context, changes ...store.Change) error {
	for _, change := range changes {
		if change.Put != nil {
			w.stored = append(w.stored, *change.Put)
		}
	}
	return w.Table.Commit(ctx, changes...)
}

func openTable(t *testing.T) store.Table {
	table, err := bolt.Open(t.TempDir()+"/table.db", bolt.ProcessKill)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = table.Close()
	})
	return table
}

func newSessions(t *testing.T) *Sessions {
	log := slog.New(slog.DiscardHandler)
	guard := &admin.Guard{Catalog: catalog.New(openTable(t), log), RootTokenHash: identity.Hash(rootToken), Log: log}
	return &Sessions{Guard: guard, Table: openTable(t), Issuer: "https://id.example", AdminRole: "admins"}
}

var adminPerson = contract.Persona{User: "u1", Roles: []string{"admins"}}

func TestEachThingLastsItsTime(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name     string
		start    func(context.Context, *Sessions) (Ticket, error)
		use      func(*Sessions, context.Context, string) (*identity.Principal, error)
		lifetime time.Duration
	}{
		{
			name: "a link",
			start: func(ctx context.Context, s *Sessions) (Ticket, error) {
				return s.NewLink(ctx, identity.Root())
			},
			use:      (*Sessions).LinkHolder,
			lifetime: 5 * time.Minute,
		},
		{
			name: "the root token's session",
			start: func(ctx context.Context, s *Sessions) (Ticket, error) {
				return s.StartWithToken(ctx, rootToken)
			},
			use:      (*Sessions).Resume,
			lifetime: 8 * time.Hour,
		},
		{
			name: "a person's session",
			start: func(ctx context.Context, s *Sessions) (Ticket, error) {
				return s.StartForPerson(ctx, adminPerson, true)
			},
			use:      (*Sessions).Resume,
			lifetime: time.Hour,
		},
		{
			name: "the session of a key that expires",
			start: func(ctx context.Context, s *Sessions) (Ticket, error) {
				grant := catalog.Grant{Persona: adminPerson, Admin: true, ExpiresAt: time.Now().Add(time.Minute)}
				key, err := s.Guard.Catalog.CreateKey(ctx, identity.Root(), grant)
				if err != nil {
					return Ticket{}, err
				}
				return s.StartWithToken(ctx, key.Token)
			},
			use:      (*Sessions).Resume,
			lifetime: time.Minute,
		},
	}
	for _, test := range tests {
		synctest.Test(t, func(t *testing.T) {
			s := newSessions(t)
			ticket, err := test.start(t.Context(), s)
			if err != nil {
				t.Fatal(err)
			}

			time.Sleep(test.lifetime - time.Second)
			if _, err := test.use(s, t.Context(), ticket.Token); err != nil {
				t.Errorf("%s ended early: %v", test.name, err)
			}
			time.Sleep(time.Second)
			if _, err := test.use(s, t.Context(), ticket.Token); refusal.CodeOf(err) != refusal.Unauthorized {
				t.Errorf("%s did not end: %v", test.name, err)
			}
		})
	}
}

func TestNoTokenIsStoredAndEveryItemExpires(t *testing.T) {
	t.Parallel()
	s := newSessions(t)
	table := &watchedTable{Table: s.Table}
	s.Table = table

	link, _ := s.NewLink(t.Context(), identity.Root())
	session, err := s.StartWithLink(t.Context(), link.Token)
	if err != nil || len(table.stored) != 2 {
		t.Fatalf("%d items were stored: %v", len(table.stored), err)
	}
	for _, it := range table.stored {
		whole := it.Partition + it.Sort + string(it.Data)
		for _, secret := range []string{link.Token, session.Token, rootToken, s.Guard.RootTokenHash} {
			if strings.Contains(whole, secret) {
				t.Errorf("a secret is in %s", whole)
			}
		}
		if it.Expires == 0 {
			t.Errorf("%s would stay for good", whole)
		}
	}
}

func TestAPersonsSessionEndsWhenTheIssuerIsReplaced(t *testing.T) {
	t.Parallel()
	s := newSessions(t)
	ticket, err := s.StartForPerson(t.Context(), adminPerson, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, s.Issuer = range []string{"https://other.example", ""} {
		if _, err := s.Resume(t.Context(), ticket.Token); refusal.CodeOf(err) != refusal.Unauthorized {
			t.Errorf("with the issuer %q: %v", s.Issuer, err)
		}
	}
}

func TestAPersonIsAnApproverOnlyUnderTheirCallersUser(t *testing.T) {
	t.Parallel()
	s := newSessions(t)
	for _, isCallersUser := range []bool{true, false} {
		ticket, err := s.StartForPerson(t.Context(), adminPerson, isCallersUser)
		if err != nil {
			t.Fatal(err)
		}
		principal, err := s.Resume(t.Context(), ticket.Token)
		if err != nil || principal.Approver != isCallersUser {
			t.Errorf("got %+v, %v", principal, err)
		}
	}

	_, err := s.StartForPerson(t.Context(), contract.Persona{User: "u2"}, false)
	if refusal.CodeOf(err) != refusal.Forbidden {
		t.Errorf("someone who is neither admin nor approver got %v", err)
	}
}
