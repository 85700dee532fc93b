package e2e

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	neturl "net/url"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/oauth2-proxy/mockoidc"

	"toolgate/internal/demo"
)

// A client that knows only the gateway's URL finds the issuer and signs in, even if something on the
// way removes the header of the 401. Its token reaches neither the upstream nor the log.
//
// The test is not parallel, because the SDK signs in over Go's default transport, whose connections
// are closed whenever another test closes an httptest server.
func TestSignInFromA401(t *testing.T) {
	for _, header := range []string{"kept", "removed"} {
		t.Run("WWW-Authenticate "+header, func(t *testing.T) {
			iss := newIssuer(t)
			w := embedded(t, iss.settings()...)
			w.publish(demo.CaseFile)

			s := w.signInAt(w.urls[0]+"/mcp", iss, header == "kept")
			record := w.record(
				s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`).about.TraceID)
			equal(t, []string{record.Get("user").Str(), record.Get("tenant").Str(), record.Get("key_id").Str()},
				[]string{"u1", "t1", ""})
			equal(t, iss.usedPKCE.Load(), true)
			lacks(t, fmt.Sprint(w.only().Header)+w.log.String(), "eyJ") // Every JWT starts like this.
		})
	}
}

// signInAt connects a client that knows only an endpoint's URL, and its own id at the issuer.
func (w *world) signInAt(endpoint string, iss *issuer, keepsChallenge bool) *session {
	w.Helper()
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{
			ClientID:         iss.ClientID,
			ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: iss.ClientSecret},
		},
		RedirectURL:              iss.Addr() + "/callback",
		AuthorizationCodeFetcher: approve,
	})
	check(w, err)
	client := &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		resp, err := httpClient.Transport.RoundTrip(r)
		if err == nil && !keepsChallenge {
			resp.Header.Del("WWW-Authenticate")
		}
		return resp, err
	})}
	return w.dial(&mcp.StreamableClientTransport{
		Endpoint:     endpoint,
		HTTPClient:   client,
		OAuthHandler: handler,
	}, newestRevision)
}

// The client insists on metadata for the very URL that it was given, and the issuer makes that the token's audience.
// It is not parallel, for the same reason.
func TestSignInAtAToolset(t *testing.T) {
	iss := newIssuer(t)
	iss.bindsToResource.Store(true)
	w := embedded(t)
	w.publish(service("s", "1", "in GET /x", "out GET /x"))
	w.admin(200, "PUT /toolsets/team", `{"tools":["s_in"]}`)

	// The audience is a setting, so the gateway needs its address before it starts.
	var gateway http.Handler
	url := w.serve(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		gateway.ServeHTTP(rw, r)
	}))
	w.settings = append(w.settings, iss.settings()...)
	w.settings = append(w.settings, "TOOLGATE_OIDC_AUDIENCE="+url+"/mcp", "TOOLGATE_PUBLIC_URL="+url)
	behind, err := neturl.Parse(w.addInstance(w.catalog, w.calls))
	check(t, err)
	gateway = httputil.NewSingleHostReverseProxy(behind)

	for _, keepsChallenge := range []bool{true, false} {
		s := w.signInAt(url+"/mcp/team", iss, keepsChallenge)
		equal(w, s.tools(), []string{"s_in"})
		equal(w, w.record(s.call("ok", "s_in", `{}`).about.TraceID).Get("user").Str(), "u1")
	}
}

func TestATokenForAToolsetIsGoodOnlyThere(t *testing.T) {
	t.Parallel()
	iss := newIssuer(t)
	settings := append(iss.settings(),
		"TOOLGATE_PUBLIC_URL=https://tools.example", "TOOLGATE_OIDC_WRITE_SCOPE="+audience+"/write")

	everywhere(t, func(w *world) {
		w.publish(service("s", "1", "add POST /x"))
		w.admin(200, "PUT /toolsets/team", `{"tools":["*"]}`)
		w.admin(200, "PUT /toolsets/other", `{"tools":["*"]}`)
		list := func(path, token string) response {
			return send("POST", w.urls[0]+path, token, listMessage)
		}

		forAll := iss.token(jwt.MapClaims{"scope": audience + "/write"})
		forTeam := iss.token(jwt.MapClaims{"aud": []string{audience + "/team"}, "scope": audience + "/team/write"})
		contains(w, list("/mcp/team", forAll).body, "s_add")
		contains(w, list("/mcp/team", forTeam).body, "s_add")
		equal(w, []int{list("/mcp", forTeam).status, list("/mcp/other", forTeam).status}, []int{401, 401})
		equal(w, list("/mcp/team", iss.token(jwt.MapClaims{"aud": nil})).status, 401)
		lacks(w, list("/mcp/other", iss.token(jwt.MapClaims{"scope": audience + "/team/write"})).body, "s_add")

		// A toolset that does not exist is described like any other.
		const metadata = "/.well-known/oauth-protected-resource/mcp/none"
		contains(w, list("/mcp/none", "").header.Get("WWW-Authenticate"), `"https://tools.example`+metadata+`"`)
		contains(w, send("GET", w.urls[0]+metadata, "", "").body,
			`"resource":"`+audience+`/none"`, `["`+audience+`/none/write"]`)
	}, settings...)
}

// Only a current access token that the issuer signed for this gateway gets in. Its roles and scope
// decide its tools, and no token makes an admin.
func TestAccessTokens(t *testing.T) {
	t.Parallel()
	iss := newIssuer(t)
	stranger, err := mockoidc.RandomKeypair(2048)
	check(t, err)
	stranger.Kid = iss.Keypair.Kid
	forged, err := stranger.SignJWT(iss.claims(nil))
	check(t, err)
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, iss.claims(nil)).
		SignedString(jwt.UnsafeAllowNoneSignatureType)
	check(t, err)

	everywhere(t, func(w *world) {
		w.publish(service("s", "1", "read GET /x roles: [agent]", "write POST /x"))
		for name, token := range map[string]string{
			"wrong audience":  iss.token(jwt.MapClaims{"aud": "other"}),
			"wrong issuer":    iss.token(jwt.MapClaims{"iss": "https://other.example"}),
			"expired":         iss.token(jwt.MapClaims{"exp": 1e9}),
			"no expiry":       iss.token(jwt.MapClaims{"exp": nil}),
			"wrong signature": forged,
			"unsigned":        unsigned,
			"an ID token":     iss.token(jwt.MapClaims{"token_use": "id"}),
			"Keycloak's ID":   iss.token(jwt.MapClaims{"typ": "ID"}),
			"no subject":      iss.token(jwt.MapClaims{"sub": ""}),
		} {
			res := w.post(token, callMessage("s_read", "{}"))
			equal(w, fmt.Sprint(name, res.status), name+"401")
			contains(w, res.header.Get("WWW-Authenticate"),
				`resource_metadata="https://tools.example/.well-known/oauth-protected-resource/mcp"`)
		}
		w.silent()

		equal(w, w.connectTo(0, iss.token(jwt.MapClaims{"scope": "tools:writer"}), "2025-11-25").tools(),
			[]string{"s_read"})
		equal(w,
			w.connectTo(0, iss.token(jwt.MapClaims{"scope": "openid tools:write", "roles": "x,agent"}), "2025-11-25").
				tools(),
			[]string{"s_write"})
		equal(w, send("GET", w.urls[0]+"/admin/keys", iss.token(jwt.MapClaims{"admin": true}), "").status, 401)

		for _, suffix := range []string{"", "/mcp"} {
			contains(w, send("GET", w.urls[0]+"/.well-known/oauth-protected-resource"+suffix, "", "").body,
				`"resource":"`+audience+`"`, iss.Issuer(), `["tools:write"]`)
		}
	}, append(iss.settings(), "TOOLGATE_PUBLIC_URL=https://tools.example/")...)
}

// Keys never depend on the issuer. While it is down, its tokens get a 503 and not a 401, and they
// work again as soon as it is back.
func TestKeysWorkWhileTheIssuerIsDown(t *testing.T) {
	t.Parallel()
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
