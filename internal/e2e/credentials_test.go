package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

// Each kind of credential puts its secret in the right place and encoding. A missing secret stops
// the call, and only the record says which one it was.
func TestEachKindOfCredential(t *testing.T) {
	t.Parallel()
	w := embedded(t, `TOOLGATE_SECRETS={"k":"a&b c\n","login":"me:pw"}`)
	s := w.connect(agent)

	// Each row is an auth block, and what the upstream must get: URI|Authorization|X-Key.
	for i, kind := range [][2]string{
		{"type: bearer, secret: k", "/x?v=1|Bearer a&b c|"},
		{"type: header, name: X-Key, secret: k", "/x?v=1||a&b c"},
		{"type: query, name: key, secret: k", "/x?v=1&key=a%26b+c||"},
		{"type: basic, secret: login", "/x?v=1|Basic bWU6cHc=|"},
	} {
		w.publish("auth: {" + kind[0] + "}\n" + service("s", fmt.Sprint(i), "get GET /x?v=1"))
		s.call("ok", "s_get", `{}`)
		got := w.only()
		equal(w, got.RequestURI+"|"+got.Header.Get("Authorization")+"|"+got.Header.Get("X-Key"), kind[1])
	}

	w.publish("auth: {type: bearer, secret: absent}\n" + service("s", "9", "get GET /x"))
	missing := s.call("internal", "s_get", `{}`)
	lacks(w, missing.whole, "absent")
	contains(w, w.record(missing.about.TraceID).Get("reason").Str(), "the secret absent")
	w.silent()
}

// Go's errors quote the URL of a failed request. A secret in its query must still reach neither the
// caller nor the record.
func TestQuerySecretStaysOutOfAConnectionError(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	})
	w.publish("auth: {type: query, name: key, secret: cases_token}\n" + service("s", "1", "get GET /drop"))

	o := w.connect(agent).call("upstream_error", "s_get", `{}`)
	lacks(w, o.whole+w.record(o.about.TraceID).String(), upstreamSecret)
}

// An OAuth 2 token is used until it is about to expire or the upstream refuses it. The token
// endpoint must be an allowed host, like any upstream.
func TestOAuth2TokensAreReusedUntilTheyExpire(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	tokens := newUpstream(t)
	var issued, lifetime atomic.Int64
	tokens.HandleFunc("POST /token", func(rw http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		if id+secret+r.FormValue("scope") != "gw"+upstreamSecret+"a b" {
			rw.WriteHeader(http.StatusUnauthorized)
		}
		rw.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(rw, `{"access_token":"token-%d","expires_in":%d}`, issued.Add(1), lifetime.Load())
	})
	w.up.answer("/refuse", 401, "")

	auth := "auth: {type: oauth2, token_url: " + tokens.url +
		"/token, client_id: gw, secret: cases_token, scopes: [a, b]}\n"
	path := w.draft(auth + service("s", "1", "get GET /x", "refuse GET /refuse"))
	w.refused(422, "host_not_allowed", "POST "+path+"/publish", "")

	// The token endpoint is now allowed, but not on a private address, which is where it is.
	w.admin(200, "PUT /hosts/"+tokens.host, `{"http":true}`)
	w.admin(200, "POST "+path+"/publish", "")
	w.admin(200, "POST "+path+"/activate", "")
	s := w.connect(agent)
	s.call("upstream_error", "s_get", `{}`)
	equal(w, len(tokens.drain()), 0)
	w.silent()

	w.admin(200, "PUT /hosts/"+tokens.host, `{"http":true,"private":true}`)
	sent := func(code, tool string) string {
		s.call(code, tool, `{}`)
		return w.only().Header.Get("Authorization")
	}

	// A token that lives for one second is too close to its expiry to be used twice.
	lifetime.Store(1)
	equal(w, sent("ok", "s_get"), "Bearer token-1")
	lifetime.Store(3600)
	equal(w,
		[]string{sent("ok", "s_get"), sent("ok", "s_get"), sent("upstream_error", "s_refuse"), sent("ok", "s_get")},
		[]string{"Bearer token-2", "Bearer token-2", "Bearer token-2", "Bearer token-3"})
}
