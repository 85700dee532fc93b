package accesstoken

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"toolgate/internal/base/identity"
)

// These tests run on synctest's clock, so their waits take no time.

const (
	issuerURL     = "https://issuer.example"
	discoveryPath = "/.well-known/openid-configuration"
	keysPath      = "/keys"
	audience      = "gateway"
	clientTimeout = 5 * time.Second

	// manyTokens is how many tokens a test sends in one go.
	manyTokens = 20
)

// signingKey is a key with the id that its tokens name.
type signingKey struct {
	id      string
	private ed25519.PrivateKey
}

func newKey(id string) signingKey {
	_, private, _ := ed25519.GenerateKey(nil)
	return signingKey{id: id, private: private}
}

// token returns a token that lasts a day, with a typ in its header.
func (k signingKey) token(typ string) string {
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{
		"iss": issuerURL,
		"aud": audience,
		"sub": "ada",
		"exp": time.Now().Add(24 * time.Hour).Unix(),
	})
	token.Header["kid"] = k.id
	token.Header["typ"] = typ
	signed, _ := token.SignedString(k.private)
	return signed
}

// fakeIssuer is the transport to an issuer, with no network behind it.
type fakeIssuer struct {
	mu  sync.Mutex
	key signingKey
	// broken has a handler for each path that does not answer as it should.
	broken map[string]http.HandlerFunc
	// delay is how long each answer takes.
	delay   time.Duration
	fetches map[string]int
}

func newIssuer() (*fakeIssuer, *Verifier) {
	issuer := &fakeIssuer{key: newKey("first"), broken: map[string]http.HandlerFunc{}, fetches: map[string]int{}}
	client := &http.Client{Transport: issuer, Timeout: clientTimeout}
	return issuer, New(identity.OIDC{Issuer: issuerURL, Audience: audience}, client)
}

func (f *fakeIssuer) RoundTrip(r *http.Request) (*http.Response, error) {
	f.mu.Lock()
	f.fetches[r.URL.Path]++
	f.mu.Unlock()
	time.Sleep(f.delay)

	w := httptest.NewRecorder()
	switch {
	case f.broken[r.URL.Path] != nil:
		f.broken[r.URL.Path](w, r)
	case r.URL.Path == discoveryPath:
		fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":%q,"id_token_signing_alg_values_supported":["EdDSA"]}`,
			issuerURL, issuerURL+keysPath)
	default:
		public := base64.RawURLEncoding.EncodeToString(f.key.private.Public().(ed25519.PublicKey))
		fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, f.key.id, public)
	}
	return w.Result(), r.Context().Err()
}

func (f *fakeIssuer) expectFetches(t *testing.T, path string, want int) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.fetches[path] != want {
		t.Errorf("%s was fetched %d times, want %d", path, f.fetches[path], want)
	}
}

// expect verifies a token. A want of nil is for one that gets in.
func expect(t *testing.T, v *Verifier, token string, want error) {
	t.Helper()
	if _, err := v.Verify(t.Context(), token, ""); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
	time.Sleep(time.Millisecond) // The library stores the keys after it has answered.
}

func TestBadTokensCauseOneFetch(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		keyID  func(n int) string
		atOnce bool
	}{
		{name: "a known key id", keyID: func(int) string { return "first" }},
		{name: "no key id", keyID: func(int) string { return "" }},
		{name: "a new key id each time", keyID: func(n int) string { return fmt.Sprint(n) }},
		{name: "all at once", keyID: func(n int) string { return fmt.Sprint(n) }, atOnce: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				issuer, verifier := newIssuer()
				issuer.delay = time.Second

				var sent sync.WaitGroup
				for n := range manyTokens {
					sent.Go(func() {
						expect(t, verifier, newKey(test.keyID(n)).token("JWT"), identity.ErrUnauthenticated)
					})
					if !test.atOnce {
						sent.Wait()
					}
				}
				sent.Wait()

				expect(t, verifier, issuer.key.token("JWT"), nil)
				issuer.expectFetches(t, discoveryPath, 1)
				issuer.expectFetches(t, keysPath, 1)
			})
		})
	}
}

func TestNewKeyIsAcceptedAfterThePause(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		issuer, verifier := newIssuer()
		withdrawn := issuer.key
		expect(t, verifier, withdrawn.token("JWT"), nil)

		// Bad tokens that keep coming do not put the next fetch off.
		issuer.key = newKey("second")
		for range manyTokens {
			expect(t, verifier, newKey("bad").token("JWT"), identity.ErrUnauthenticated)
			time.Sleep(fetchPause / manyTokens)
		}

		expect(t, verifier, issuer.key.token("JWT"), nil)
		expect(t, verifier, withdrawn.token("JWT"), identity.ErrUnauthenticated)
		issuer.expectFetches(t, keysPath, 2)
	})
}

func TestFailingIssuerIsLeftAlone(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		answer  http.HandlerFunc
		fetches int
	}{
		{name: "an error", answer: http.NotFound, fetches: 2},
		{name: "no answer", answer: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, fetches: 2},
		{name: "not JSON", answer: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>") }, fetches: 1},
		{
			name: "too much",
			answer: func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprint(w, strings.Repeat(" ", maxDocumentBytes), "{}")
			},
			fetches: 2,
		},
	}
	for _, test := range tests {
		for _, path := range []string{discoveryPath, keysPath} {
			t.Run(test.name+" at "+path, func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) {
					issuer, verifier := newIssuer()
					issuer.broken[path] = test.answer
					for range manyTokens {
						expect(t, verifier, issuer.key.token("JWT"), ErrIssuerDown)
					}
					issuer.expectFetches(t, path, test.fetches)

					clear(issuer.broken)
					time.Sleep(fetchPause)
					expect(t, verifier, issuer.key.token("JWT"), nil)
				})
			})
		}
	}
}

func TestKnownKeyOutlastsAFailedFetch(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		issuer, verifier := newIssuer()
		expect(t, verifier, issuer.key.token("JWT"), nil)

		issuer.broken[keysPath] = http.NotFound
		time.Sleep(fetchPause)
		expect(t, verifier, newKey("bad").token("JWT"), ErrIssuerDown)
		expect(t, verifier, issuer.key.token("JWT"), nil)
	})
}

func TestCallersWhoHangUpNeitherRepeatNorSpoilAFetch(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		issuer, verifier := newIssuer()
		issuer.delay = time.Second
		for range manyTokens {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			if _, err := verifier.Verify(ctx, issuer.key.token("JWT"), ""); !errors.Is(err, ErrIssuerDown) {
				t.Errorf("got %v", err)
			}
			cancel()
		}

		expect(t, verifier, issuer.key.token("JWT"), nil)
		issuer.expectFetches(t, discoveryPath, 1)
	})
}

func TestTypeInTheHeader(t *testing.T) {
	t.Parallel()
	for typ, want := range map[string]error{
		"JWT":                      nil,
		"at+jwt":                   nil,
		"application/at+jwt":       nil,
		"":                         nil,
		"ID":                       identity.ErrUnauthenticated,
		"id+jwt":                   identity.ErrUnauthenticated,
		"id_token+jwt":             identity.ErrUnauthenticated,
		"application/ID-Token+JWT": identity.ErrUnauthenticated,
		"logout+jwt":               identity.ErrUnauthenticated,
	} {
		t.Run(typ, func(t *testing.T) {
			t.Parallel()
			issuer, verifier := newIssuer()
			expect(t, verifier, issuer.key.token(typ), want)
		})
	}
}
