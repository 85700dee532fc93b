package oidclogin

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/secrets"
	"toolgate/internal/entry/accesstoken"
)

func newKey(t *testing.T) *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

const clientSecret = "hush"

// startIssuer returns a client of an issuer that publishes a key, and gives each code back as the ID token. The
// issuer refuses any secret but clientSecret.
func startIssuer(t *testing.T, key *rsa.PrivateKey) (client *Client, issuer string) {
	discovery := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}},
	}
	mux := http.NewServeMux()
	mux.Handle("/", discovery)
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		secret := cmp.Or(password, r.FormValue("client_secret"))
		if secret != "" && secret != clientSecret {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"access_token":"a","token_type":"Bearer","id_token":%q}`, r.FormValue("code"))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	discovery.SetIssuer(server.URL)

	verifier := accesstoken.New(identity.OIDC{Issuer: server.URL, RolesClaim: "roles"}, server.Client())
	return &Client{Issuer: verifier, HTTP: server.Client(), ID: "console"}, server.URL
}

func TestOnlyThisAttemptsIDTokenIsBelieved(t *testing.T) {
	t.Parallel()
	key := newKey(t)
	client, issuer := startIssuer(t, key)
	attempt := NewAttempt("https://tools.example/console/callback")

	finish := func(signer *rsa.PrivateKey, changes map[string]any) (string, error) {
		claims := map[string]any{
			"iss":   issuer,
			"aud":   "console",
			"sub":   "u1",
			"exp":   time.Now().Add(time.Hour).Unix(),
			"nonce": attempt.nonce(),
			"roles": []string{"admins"},
		}
		maps.Copy(claims, changes)
		payload, _ := json.Marshal(claims)
		token := oidctest.SignIDToken(signer, "k", oidc.RS256, string(payload))

		persona, err := client.Finish(t.Context(), attempt, url.Values{"state": {attempt.state()}, "code": {token}})
		if err != nil && strings.Contains(err.Error(), token[:40]) {
			t.Errorf("the token is in the error %v", err)
		}
		return fmt.Sprint(persona.User, persona.Roles), err
	}

	if got, err := finish(key, nil); got != "u1[admins]" || err != nil {
		t.Fatalf("got %s, %v", got, err)
	}
	if _, err := finish(newKey(t), nil); err == nil {
		t.Error("another key's token was believed")
	}
	for _, changes := range []map[string]any{
		{"iss": "https://other.example"},
		{"aud": "assistant"},
		{"aud": []string{"assistant", "console"}, "azp": "assistant"},
		{"exp": 1},
		{"nonce": nil},
		{"nonce": NewAttempt("").nonce()},
	} {
		if _, err := finish(key, changes); err == nil {
			t.Errorf("a token with %v was believed", changes)
		}
	}
}

func TestTheClientsSecretMayEndInALineEnd(t *testing.T) {
	t.Parallel()
	client, _ := startIssuer(t, newKey(t))
	client.SecretName = "client"
	client.Secrets = secrets.Static{"client": clientSecret + "\n"}

	provider, err := client.Issuer.Provider(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.fetchIDToken(t.Context(), provider, NewAttempt(""), "code"); err != nil {
		t.Error(err)
	}
}

// A browser without the cookie has no verifier, and anyone can work out the state that would go with none.
func TestAnAnswerWithoutAnAttemptIsRefused(t *testing.T) {
	t.Parallel()
	_, err := (&Client{}).Finish(t.Context(), Attempt{}, url.Values{"state": {Attempt{}.state()}, "code": {"c"}})
	if err == nil {
		t.Error("it was believed")
	}
}

func TestWhenTheConsoleKnowsCallersByTheirSub(t *testing.T) {
	t.Parallel()
	tests := []struct {
		subjectTypes string
		clientID     string
		want         bool
	}{
		{subjectTypes: `["public"]`, clientID: "console", want: true},
		{subjectTypes: `["public","pairwise"]`, clientID: "console", want: true},
		{subjectTypes: `["pairwise"]`, clientID: "console", want: false},
		{subjectTypes: `["pairwise"]`, clientID: "gateway", want: true},
	}
	for _, test := range tests {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			const format = `{"issuer":"http://%[1]s","jwks_uri":"http://%[1]s/keys","subject_types_supported":%[2]s}`
			_, _ = fmt.Fprintf(w, format, r.Host, test.subjectTypes)
		}))
		t.Cleanup(server.Close)

		verifier := accesstoken.New(identity.OIDC{Issuer: server.URL, Audience: "gateway"}, server.Client())
		client := &Client{Issuer: verifier, ID: test.clientID}
		if client.KnowsCallers(t.Context()) != test.want {
			t.Errorf("%+v", test)
		}
	}
}
