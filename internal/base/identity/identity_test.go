package identity_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

func parse(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	value, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFact(t *testing.T) {
	t.Parallel()
	principal := &identity.Principal{
		User:   "ada",
		Roles:  []string{"a", "b"},
		Claims: parse(t, `{"desk":7,"zero":0,"off":false,"empty":"","none":null,"nobody":[],"a.b":"dotted"}`),
	}
	// A fact that is lacking is nil, which prints as null.
	for from, want := range map[string]string{
		"user":          `"ada"`,
		"tenant":        `null`,
		"roles":         `["a","b"]`,
		"claims.desk":   `7`,
		"claims.zero":   `0`,
		"claims.off":    `false`,
		"claims.a.b":    `"dotted"`,
		"claims.empty":  `null`,
		"claims.none":   `null`,
		"claims.nobody": `null`,
		"claims.absent": `null`,
	} {
		fact := principal.Fact(from)
		if fact.String() != want {
			t.Errorf("%s is %s, want %s", from, fact, want)
		}
		if want == "null" && fact != nil {
			t.Errorf("%s is a JSON null, which would be injected", from)
		}
	}
}

func TestAKeyCannotPassForTheRootToken(t *testing.T) {
	t.Parallel()
	key := &identity.Principal{User: "root", KeyID: "0123456789abcdef"}
	if got := identity.Root().Name(); got != "root" {
		t.Errorf("the root token is named %q", got)
	}
	if got := key.Name(); got != "root (key 0123456789abcdef)" {
		t.Errorf("the key is named %q", got)
	}
}

func TestAPersonIsAUserWhateverTheirKey(t *testing.T) {
	t.Parallel()
	const key = "0123456789abcdef"
	const lookalike = "ada (key " + key + ")"
	tests := []struct {
		named  identity.Principal
		user   string
		isSame bool
	}{
		{named: identity.Principal{User: "ada", KeyID: key}, user: "ada", isSame: true},
		{named: identity.Principal{User: "ada"}, user: "ada", isSame: true},
		{named: identity.Principal{User: lookalike, KeyID: key}, user: lookalike, isSame: true},
		{named: identity.Principal{User: lookalike}, user: lookalike, isSame: true},
		{named: identity.Principal{User: lookalike, KeyID: key}, user: "ada"},
		{named: identity.Principal{User: "adam", KeyID: key}, user: "ada"},
	}
	for _, test := range tests {
		asking := identity.Principal{User: test.user, KeyID: "fedcba9876543210"}
		if got := asking.IsPersonNamed(test.named.Name()); got != test.isSame {
			t.Errorf("%q and %q are one person: %t", asking.Name(), test.named.Name(), got)
		}
	}
}

func TestCheckPersona(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		persona contract.Persona
		// refusal is how the error starts, or "" if the persona is good.
		refusal string
	}{
		{name: "a user alone", persona: contract.Persona{User: "ada"}},
		{name: "another script", persona: contract.Persona{User: "李 雷", Tenant: "東京"}},
		{name: "the longest user", persona: contract.Persona{User: strings.Repeat("a", 256)}},
		{name: "no user", persona: contract.Persona{}, refusal: "user must"},
		{name: "a user too long", persona: contract.Persona{User: strings.Repeat("a", 257)}, refusal: "user must"},
		{name: "a space at the end", persona: contract.Persona{User: "ada "}, refusal: "user must"},
		{name: "invalid UTF-8", persona: contract.Persona{User: "a\xff"}, refusal: "user must"},
		{name: "a line end", persona: contract.Persona{User: "ada", Tenant: "a\nb"}, refusal: "tenant must"},
		{name: "an empty role", persona: contract.Persona{User: "a", Roles: []string{""}}, refusal: "a role must be"},
		{name: "a comma", persona: contract.Persona{User: "a", Roles: []string{"a,b"}}, refusal: "a role must not"},
		{name: "claims as a list", persona: contract.Persona{User: "a", Claims: jsontree.NewArray()}, refusal: "claims"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			err := identity.CheckPersona(test.persona)
			if (err == nil) != (test.refusal == "") {
				t.Fatalf("got %v, want %q", err, test.refusal)
			}
			if err != nil && !strings.HasPrefix(err.Error(), test.refusal) {
				t.Errorf("got %q, want %q", err, test.refusal)
			}
		})
	}
}

func TestQualifiedWriteScope(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		setting string
		claim   string
		write   bool
	}{
		{name: "Entra ID's short name", setting: "api://app/write", claim: `"scp":"read write"`, write: true},
		{name: "under a URL", setting: "https://gw.example/mcp/write", claim: `"scp":"write"`, write: true},
		{name: "the whole name", setting: "api://app/write", claim: `"scope":"api://app/write"`, write: true},
		{name: "another short name", setting: "api://app/write", claim: `"scp":"read writer app"`},
		{name: "another API's scope", setting: "api://app/write", claim: `"scp":"api://other/write"`},
		{name: "the short name in scope", setting: "api://app/write", claim: `"scope":"write"`},
		{name: "the short name in a list", setting: "api://app/write", claim: `"scp":["write"]`},
		{name: "a name that only has a slash", setting: "tools/write", claim: `"scp":"write"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			oidc := identity.OIDC{WriteScope: test.setting}
			got, err := oidc.Principal(parse(t, `{"sub":"ada",`+test.claim+`}`))
			if err != nil || got.Write != test.write {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestClaimsBecomeAPrincipal(t *testing.T) {
	t.Parallel()
	oidc := identity.OIDC{TenantClaim: "org.id", RolesClaim: "roles", WriteScope: "tools:write"}
	tests := []struct {
		name    string
		claims  string
		refused bool
		tenant  string
		roles   []string
		write   bool
	}{
		{name: "a subject alone", claims: `{"sub":"ada"}`},
		{name: "no subject", claims: `{}`, refused: true},
		{name: "an ID token", claims: `{"sub":"ada","token_use":"id"}`, refused: true},
		{name: "Keycloak's ID token", claims: `{"sub":"ada","typ":"ID"}`, refused: true},
		{name: "Keycloak's refresh token", claims: `{"sub":"ada","typ":"Refresh"}`, refused: true},
		{name: "Keycloak's logout token", claims: `{"sub":"ada","typ":"Logout"}`, refused: true},
		{name: "an ID token by its token_type", claims: `{"sub":"ada","token_type":"id_token"}`, refused: true},
		{name: "Keycloak's access token", claims: `{"sub":"ada","typ":"Bearer"}`},
		{name: "Cognito's access token", claims: `{"sub":"ada","token_use":"access"}`},
		{name: "a tenant that a header cannot hold", claims: `{"sub":"ada","org.id":"a\nb"}`, refused: true},
		{name: "a tenant by its path", claims: `{"sub":"ada","org":{"id":12}}`, tenant: "12"},
		{name: "the exact name first", claims: `{"sub":"ada","org":{"id":"b"},"org.id":"a"}`, tenant: "a"},
		{name: "a tenant that is a list", claims: `{"sub":"ada","org.id":["a"]}`},
		{name: "a role with a comma", claims: `{"sub":"ada","roles":["a","b,admin"]}`, roles: []string{"a"}},
		{name: "the scope among others", claims: `{"sub":"ada","scope":"openid tools:write"}`, write: true},
		{name: "the scope in a list", claims: `{"sub":"ada","scp":["tools:write"]}`, write: true},
		{name: "a scope that only starts so", claims: `{"sub":"ada","scope":"tools:writer"}`},
		{name: "claims that ask for more", claims: `{"sub":"ada","admin":true,"write":true}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got, err := oidc.Principal(parse(t, test.claims))
			if test.refused {
				if got != nil || !errors.Is(err, identity.ErrUnauthenticated) {
					t.Fatalf("got %+v, %v", got, err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			sameFacts := got.User == "ada" && got.Tenant == test.tenant && slices.Equal(got.Roles, test.roles)
			if !sameFacts || got.Write != test.write || got.Admin {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestBearer(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		headers []string
		want    string
	}{
		{name: "the usual spelling", headers: []string{"Bearer abc"}, want: "abc"},
		{name: "another case and more space", headers: []string{"bearer  abc "}, want: "abc"},
		{name: "no header"},
		{name: "no scheme", headers: []string{"abc"}},
		{name: "another scheme", headers: []string{"Basic abc"}},
		{name: "two headers", headers: []string{"Bearer abc", "Bearer abc"}},
	}
	for _, test := range tests {
		if got := identity.Bearer(http.Header{"Authorization": test.headers}); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTokens(t *testing.T) {
	t.Parallel()
	id, token := identity.NewKeyToken()

	if got, isKey := identity.KeyID(token); got != id || !isKey {
		t.Errorf("the token's id is %q, %t; want %q", got, isKey, id)
	}
	for _, other := range []string{"", id, identity.NewAdminToken(), "tg_" + id[1:] + "_a", "tg_0123456789abcdeX_a"} {
		if _, isKey := identity.KeyID(other); isKey {
			t.Errorf("%q passes for a key's token", other)
		}
	}

	if !identity.Matches(token, identity.Hash(token)) {
		t.Error("a token does not match its hash")
	}
	if identity.Matches(token+"0", identity.Hash(token)) || identity.Matches(token, "") {
		t.Error("a token matches another's hash, or no hash")
	}
	if identity.Matches("", identity.Hash("")) {
		t.Error("the empty token matches")
	}
}
