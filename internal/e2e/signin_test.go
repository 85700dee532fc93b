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
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/oauth2-proxy/mockoidc"

	"toolgate/internal/demo"
)

const audience = "https://tools.example/mcp"

// issuer is mockoidc, with the claims of a real issuer added to its access tokens.
type issuer struct {
	*mockoidc.MockOIDC
	t        *testing.T
	requests atomic.Int64
	usedPKCE atomic.Bool
	// down is a part of the paths that fail.
	down atomic.Value
}

func init() { mockoidc.ScopesSupported = append(mockoidc.ScopesSupported, "tools:write") }

func newIssuer(t *testing.T) *issuer {
	mock, err := mockoidc.NewServer(nil)
	check(t, err)
	_, err = mock.Keypair.KeyID() // it is worked out on first use, without a lock
	check(t, err)
	iss := &issuer{MockOIDC: mock, t: t}
	check(t, mock.AddMiddleware(iss.middleware))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, mock.Start(listener, nil))
	t.Cleanup(func() { _ = mock.Server.Close() })
	return iss
}

func (iss *issuer) settings() []string {
	return []string{"TOOLGATE_OIDC_ISSUER=" + iss.Issuer(), "TOOLGATE_OIDC_AUDIENCE=" + audience}
}

func (iss *issuer) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		iss.requests.Add(1)
		if down, _ := iss.down.Load().(string); down != "" && strings.Contains(r.URL.Path, down) {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		if r.URL.Path == mockoidc.TokenEndpoint && reply.Code == http.StatusOK {
			iss.usedPKCE.Store(r.FormValue("code_verifier") != "")
			reply.Body.Reset()
			_ = json.NewEncoder(reply.Body).Encode(map[string]string{"token_type": "Bearer", "access_token": iss.token(nil)})
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}

func (iss *issuer) claims(changes jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"iss": iss.Issuer(), "aud": audience, "sub": "u1", "tenant": "t1", "roles": []string{"agent"}, "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	return claims
}

func (iss *issuer) token(changes jwt.MapClaims) string {
	token, err := iss.Keypair.SignJWT(iss.claims(changes))
	check(iss.t, err)
	return token
}

// approve stands in for the person at the browser.
func approve(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
	resp, err := httpClient.Transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	back, err := resp.Location()
	if err != nil {
		return nil, fmt.Errorf("the issuer answered %s", resp.Status)
	}
	return &auth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state")}, nil
}

func TestSignInFromA401(t *testing.T) {
	for _, header := range []string{"kept", "removed"} {
		t.Run("WWW-Authenticate "+header, func(t *testing.T) {
			iss := newIssuer(t)
			w := embedded(t, iss.settings()...)
			w.publish(demo.CaseFile)
			handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
				PreregisteredClient: &oauthex.ClientCredentials{ClientID: iss.ClientID, ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: iss.ClientSecret}},
				RedirectURL:         iss.Addr() + "/callback", AuthorizationCodeFetcher: approve,
			})
			check(t, err)
			client := &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				resp, err := httpClient.Transport.RoundTrip(r)
				if err == nil && header == "removed" {
					resp.Header.Del("WWW-Authenticate")
				}
				return resp, err
			})}
			s := w.dial(&mcp.StreamableClientTransport{Endpoint: w.urls[0] + "/mcp", HTTPClient: client, OAuthHandler: handler}, "2026-07-28")
			record := w.record(s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`).about.TraceID)
			equal(t, []string{record.Get("user").Str(), record.Get("tenant").Str(), record.Get("key_id").Str()}, []string{"u1", "t1", ""})
			equal(t, iss.usedPKCE.Load(), true)
			lacks(t, fmt.Sprint(w.only().Header)+w.log.String(), "eyJ")
		})
	}
}

func TestAccessTokens(t *testing.T) {
	iss := newIssuer(t)
	stranger, err := mockoidc.RandomKeypair(2048)
	check(t, err)
	stranger.Kid = iss.Keypair.Kid
	forged, err := stranger.SignJWT(iss.claims(nil))
	check(t, err)
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, iss.claims(nil)).SignedString(jwt.UnsafeAllowNoneSignatureType)
	check(t, err)
	everywhere(t, func(w *world) {
		w.publish(service("s", "1", "read GET /x roles: [agent]", "write POST /x"))
		for name, token := range map[string]string{
			"wrong audience": iss.token(jwt.MapClaims{"aud": "other"}), "wrong issuer": iss.token(jwt.MapClaims{"iss": "https://other.example"}),
			"expired": iss.token(jwt.MapClaims{"exp": 1e9}), "no expiry": iss.token(jwt.MapClaims{"exp": nil}), "wrong signature": forged, "unsigned": unsigned,
			"an ID token": iss.token(jwt.MapClaims{"token_use": "id"}), "no subject": iss.token(jwt.MapClaims{"sub": ""}),
		} {
			res := w.post(token, callMessage("s_read", "{}"))
			equal(w, fmt.Sprint(name, res.status), name+"401")
			contains(w, res.header.Get("WWW-Authenticate"), `resource_metadata="https://tools.example/.well-known/oauth-protected-resource/mcp"`)
		}
		w.silent()
		equal(w, w.connectTo(0, iss.token(jwt.MapClaims{"scope": "tools:writer"}), "2025-11-25").tools(), []string{"s_read"})
		equal(w, w.connectTo(0, iss.token(jwt.MapClaims{"scope": "openid tools:write", "roles": "x,agent"}), "2025-11-25").tools(), []string{"s_write"})
		equal(w, send("GET", w.urls[0]+"/admin/keys", iss.token(jwt.MapClaims{"admin": true}), "").status, 401)
		for _, suffix := range []string{"", "/mcp"} {
			contains(w, send("GET", w.urls[0]+"/.well-known/oauth-protected-resource"+suffix, "", "").body, `"resource":"`+audience+`"`, iss.Issuer(), `["tools:write"]`)
		}
	}, append(iss.settings(), "TOOLGATE_PUBLIC_URL=https://tools.example/")...)
}

func TestKeysWorkWhileTheIssuerIsDown(t *testing.T) {
	iss := newIssuer(t)
	w := embedded(t, iss.settings()...)
	key := w.key(agent)
	equal(w, w.post(key, listMessage).status, 200)
	equal(w, iss.requests.Load(), 0)
	for _, down := range []string{"openid-configuration", "jwks"} {
		iss.down.Store(down)
		equal(w, []int{w.post(iss.token(nil), listMessage).status, w.post(key, listMessage).status}, []int{503, 200})
	}
	iss.down.Store("")
	equal(w, w.post(iss.token(nil), listMessage).status, 200)
}

func TestQuotaIsExactAcrossInstances(t *testing.T) {
	everywhere(t, func(w *world) {
		w.publish(demo.TasksFile)
		for range 3 {
			token, minute := w.key(`{"user":"u1","per_minute":10}`), time.Now().Unix()/60
			var racing sync.WaitGroup
			var limited atomic.Int64
			for i := range 40 {
				racing.Go(func() {
					if body := send("POST", w.urls[i%2]+"/mcp", token, callMessage("tasks_list", "{}")).body; strings.Contains(body, "rate_limited: the quota of 10 calls a minute is used up. Wait ") {
						limited.Add(1)
					}
				})
			}
			racing.Wait()
			if passed := len(w.up.drain()); time.Now().Unix()/60 == minute { // otherwise the calls had two minutes' quota
				equal(w, []int{passed, int(limited.Load())}, []int{10, 30})
				w.connect(agent).call("ok", "tasks_list", `{}`)
				return
			}
		}
		w.Fatal("no round fitted within one minute")
	}, "TOOLGATE_PER_MINUTE=1")
}
