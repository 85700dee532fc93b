package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
)

func TestEachKindOfCredential(t *testing.T) {
	w := embedded(t, `TOOLGATE_SECRETS={"k":"a&b c\n","login":"me:pw"}`)
	s := w.connect(agent)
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

func TestQuerySecretStaysOutOfAConnectionError(t *testing.T) {
	w := embedded(t)
	w.up.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	w.publish("auth: {type: query, name: key, secret: cases_token}\n" + service("s", "1", "get GET /drop"))
	o := w.connect(agent).call("upstream_error", "s_get", `{}`)
	lacks(w, o.whole+w.record(o.about.TraceID).String(), upstreamSecret)
}

func TestOAuth2TokensAreReusedUntilTheyExpire(t *testing.T) {
	w, tokens := embedded(t), newUpstream(t)
	var issued, lifetime atomic.Int64
	tokens.HandleFunc("POST /token", func(rw http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id+secret+r.FormValue("scope") != "gw"+upstreamSecret+"a b" {
			rw.WriteHeader(http.StatusUnauthorized)
		}
		rw.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(rw, `{"access_token":"token-%d","expires_in":%d}`, issued.Add(1), lifetime.Load())
	})
	w.up.answer("/refuse", 401, "")
	auth := "auth: {type: oauth2, token_url: " + tokens.url + "/token, client_id: gw, secret: cases_token, scopes: [a, b]}\n"
	path := w.draft(auth + service("s", "1", "get GET /x", "refuse GET /refuse"))
	w.refused(422, "host_not_allowed", "POST "+path+"/publish", "")
	w.admin(200, "PUT /hosts/"+tokens.host, `{"http":true}`)
	w.admin(200, "POST "+path+"/publish", "")
	w.admin(200, "POST "+path+"/activate", "")
	s := w.connect(agent)
	s.call("upstream_error", "s_get", `{}`) // the token endpoint is behind the same guard
	equal(w, len(tokens.drain()), 0)
	w.silent()

	w.admin(200, "PUT /hosts/"+tokens.host, `{"http":true,"private":true}`)
	sent := func(code, tool string) string { s.call(code, tool, `{}`); return w.only().Header.Get("Authorization") }
	lifetime.Store(1) // less than the margin before expiry
	equal(w, sent("ok", "s_get"), "Bearer token-1")
	lifetime.Store(3600)
	equal(w, []string{sent("ok", "s_get"), sent("ok", "s_get"), sent("upstream_error", "s_refuse"), sent("ok", "s_get")},
		[]string{"Bearer token-2", "Bearer token-2", "Bearer token-2", "Bearer token-3"})
}

func TestRotatedSecretIsReadAfterA401(t *testing.T) {
	prefix := strings.TrimPrefix(rig.FreeAddr(), "127.0.0.1:") + "/" // distinct from other runs on the same server
	w := onLambda(t, "TOOLGATE_SECRETS=", "TOOLGATE_SECRETS_PREFIX="+prefix)
	manager := secretsmanager.NewFromConfig(rig.AWSConfig(moto.URL))
	_, err := manager.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new(prefix + "cases_token"), SecretString: new("the-old-one")})
	check(t, err)
	w.publish(demo.CaseFile, "auth: {type: bearer, secret: cases_token}\n"+service("s", "1", "get GET /x"))
	s := w.connect(agent)
	s.call("ok", "s_get", `{}`)
	_, err = manager.PutSecretValue(t.Context(), &secretsmanager.PutSecretValueInput{SecretId: new(prefix + "cases_token"), SecretString: new(upstreamSecret)})
	check(t, err)
	s.call("upstream_error", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
	s.call("ok", "case_lookup_context", `{"case_id":"C-1","fields":["region"]}`)
}
