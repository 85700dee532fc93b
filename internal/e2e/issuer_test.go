package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/oauth2-proxy/mockoidc"
)

// audience is what a gateway that trusts an issuer expects its tokens to be for.
const audience = "https://tools.example/mcp"

// issuer is an OpenID Connect provider on loopback. It is mockoidc, except that its access tokens
// carry an audience, a tenant and roles, as a real provider's would.
type issuer struct {
	*mockoidc.MockOIDC
	t *testing.T

	// requests counts the requests to all endpoints.
	requests atomic.Int64

	// usedPKCE is whether the client sent a code verifier for the last token that it got.
	usedPKCE atomic.Bool

	// bindsToResource makes a token's audience the resource that its client asked for, as RFC 8707 has it.
	bindsToResource atomic.Bool

	// down holds a string. Unless that is empty, requests fail if their path contains it.
	down atomic.Value
}

func init() {
	// Clients ask for the scope that the gateway advertises, and mockoidc refuses unknown ones.
	mockoidc.ScopesSupported = append(mockoidc.ScopesSupported, "tools:write")
}

func newIssuer(t *testing.T) *issuer {
	mock, err := mockoidc.NewServer(nil)
	check(t, err)

	// mockoidc works out the key's id on first use and without a lock, so use it once now.
	_, err = mock.Keypair.KeyID()
	check(t, err)

	iss := &issuer{MockOIDC: mock, t: t}
	check(t, mock.AddMiddleware(iss.middleware))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, mock.Start(listener, nil))
	t.Cleanup(func() {
		_ = mock.Server.Close()
	})
	return iss
}

// settings returns what makes a gateway trust the issuer.
func (iss *issuer) settings() []string {
	return []string{"TOOLGATE_OIDC_ISSUER=" + iss.Issuer(), "TOOLGATE_OIDC_AUDIENCE=" + audience}
}

// middleware counts requests, fails those to a path that is down, and replaces mockoidc's tokens.
func (iss *issuer) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		iss.requests.Add(1)
		if iss.isDown(r.URL.Path) {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}

		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)

		if r.URL.Path == mockoidc.TokenEndpoint && reply.Code == http.StatusOK {
			iss.usedPKCE.Store(r.FormValue("code_verifier") != "")
			reply.Body.Reset()
			changes := jwt.MapClaims{}
			if iss.bindsToResource.Load() {
				changes["aud"] = r.FormValue("resource")
			}
			_ = json.NewEncoder(reply.Body).Encode(map[string]string{
				"token_type":   "Bearer",
				"access_token": iss.token(changes),
			})
		}

		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}

func (iss *issuer) isDown(path string) bool {
	down, _ := iss.down.Load().(string)
	return down != "" && strings.Contains(path, down)
}

// claims returns the claims of a valid token for an agent, with some of them changed or added.
func (iss *issuer) claims(changes jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{
		"iss":    iss.Issuer(),
		"aud":    audience,
		"sub":    "u1",
		"tenant": "t1",
		"roles":  []string{"agent"},
		"exp":    time.Now().Add(time.Hour).Unix(),
	}
	maps.Copy(claims, changes)
	return claims
}

// token returns those claims, signed by the issuer.
func (iss *issuer) token(changes jwt.MapClaims) string {
	token, err := iss.Keypair.SignJWT(iss.claims(changes))
	check(iss.t, err)
	return token
}

// approve stands in for the person at the browser. mockoidc asks no questions and redirects at
// once, so the code is taken from that redirect.
func approve(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := httpClient.Transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	callback, err := resp.Location()
	if err != nil {
		return nil, fmt.Errorf("the issuer answered %s", resp.Status)
	}
	query := callback.Query()
	return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state")}, nil
}
