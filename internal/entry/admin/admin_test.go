package admin_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
	"toolgate/internal/state/store/storetest"
)

const rootToken = "tgroot_hush"

func newGuard(table *storetest.Table, log *bytes.Buffer) *admin.Guard {
	logger := slog.New(slog.NewJSONHandler(log, nil))
	return &admin.Guard{
		Catalog:       catalog.New(table, logger),
		RootTokenHash: identity.Hash(rootToken),
		Log:           logger,
	}
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	table := storetest.Open(t)
	guard := newGuard(table, &log)
	tokenFor := func(user string, isAdmin bool) string {
		grant := catalog.Grant{Persona: contract.Persona{User: user}, Admin: isAdmin}
		made, err := guard.Catalog.CreateKey(t.Context(), identity.Root(), grant)
		if err != nil {
			t.Fatal(err)
		}
		return made.Token
	}

	tests := []struct {
		name    string
		token   string
		user    string
		refusal refusal.Code
	}{
		{name: "the root token", token: rootToken, user: "root"},
		{name: "an admin's key", token: tokenFor("ada", true), user: "ada"},
		{name: "another key", token: tokenFor("bob", false), refusal: refusal.Forbidden},
		{name: "an admin's key with a wrong secret", token: tokenFor("eve", true) + "0", refusal: refusal.Unauthorized},
		{name: "the root token's hash", token: guard.RootTokenHash, refusal: refusal.Unauthorized},
		{name: "no token", refusal: refusal.Unauthorized},
	}
	for _, test := range tests {
		log.Reset()
		principal, err := guard.SignIn(t.Context(), test.token, admin.Admins)

		user := ""
		if principal != nil {
			user = principal.User
		}
		if user != test.user || refusal.CodeOf(err) != test.refusal {
			t.Errorf("%s: got %+v, %v", test.name, principal, err)
		}
		if wasLogged := log.Len() > 0; wasLogged != (test.refusal != "") || strings.Contains(log.String(), "tg_") {
			t.Errorf("%s: the log is %q", test.name, log.String())
		}
	}

	// While the store is down, a key is not called wrong, and the root token still signs in.
	adminToken := tokenFor("ada", true)
	table.Break()
	if _, err := guard.SignIn(t.Context(), adminToken, admin.Admins); !errors.Is(err, storetest.ErrDown) {
		t.Errorf("a key got %v", err)
	}
	if _, err := guard.SignIn(t.Context(), rootToken, admin.Admins); err != nil {
		t.Errorf("the root token got %v", err)
	}
}

func TestDoRunsOnlyAnAdminsActionAndLogsEachRefusal(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		by      *identity.Principal
		outcome error
		runs    bool
		// logged is the end of the line in the log, or "" if there must be none.
		logged string
	}{
		{name: "an admin", by: identity.Root(), runs: true},
		{name: "a failure, which is no refusal", by: identity.Root(), outcome: storetest.ErrDown, runs: true},
		{
			name:    "a refusal that quotes the request",
			by:      identity.Root(),
			outcome: refusal.New(refusal.NotFound, "there is no tool hush"),
			runs:    true,
			logged:  `"actor":"root","action":"tool.unmap","refusal":"not_found"}`,
		},
		{
			name:   "someone who is no admin",
			by:     &identity.Principal{User: "bob", KeyID: "k", Write: true},
			logged: `"actor":"bob (key k)","action":"tool.unmap","refusal":"forbidden"}`,
		},
		{name: "nobody", logged: `"actor":"","action":"tool.unmap","refusal":"unauthorized"}`},
	}
	for _, test := range tests {
		var log bytes.Buffer
		ran := false
		err := newGuard(nil, &log).Do(t.Context(), test.by, admin.Changing("tool.unmap"), func() error {
			ran = true
			return test.outcome
		})

		if ran != test.runs {
			t.Errorf("%s: the action ran: %t", test.name, ran)
		}
		if test.runs && !errors.Is(err, test.outcome) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.outcome)
		}
		line := strings.TrimSpace(log.String())
		loggedAsWanted := (line == "") == (test.logged == "") && strings.HasSuffix(line, test.logged)
		if !loggedAsWanted || strings.Contains(line, "hush") {
			t.Errorf("%s: the log is %q, want %q", test.name, line, test.logged)
		}
	}
}
