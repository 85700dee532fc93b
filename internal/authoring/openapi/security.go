package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// requirements lists an operation's ways to sign in, any one of which is enough.
func (s *spec) requirements(op *operation) []*node {
	return cmp.Or(op.body.Get("security"), s.root.Get("security")).Elements()
}

// auth returns the service's one credential, from the scheme that most operations take, or nil.
func (s *spec) auth(ops []*operation, service, baseURL string, res *Result) *node {
	uses := map[string]int{}
	for _, op := range ops {
		for _, requirement := range s.requirements(op) {
			for _, scheme := range requirement.Names() {
				uses[scheme]++
			}
		}
	}
	schemes := cmp.Or(s.root.Get("components").Get("securitySchemes"), s.root.Get("securityDefinitions"))
	for _, name := range mostUsed(uses) {
		scheme, _ := s.follow(schemes.Get(name)) // one that is not there gives no auth
		auth := authOf(scheme, service, baseURL)
		if auth == nil {
			continue
		}
		res.notef("the scheme %q became auth: store its value as the secret %s", name, auth.Get("secret").Str())
		if auth.Get("client_id") != nil {
			auth.Add("scopes", s.scopes(ops, name))
			res.notef("set auth.client_id, and allow the host of auth.token_url")
		}
		s.noteOtherSchemes(ops, name, res)
		return auth
	}
	res.notef("the file asks for no credential that the gateway can send, so there is no auth; add one if the service needs it")
	return nil
}

func (s *spec) noteOtherSchemes(ops []*operation, chosen string, res *Result) {
	var others []string
	for _, op := range ops {
		enough := func(r *node) bool { return len(r.Keys) == 0 || slices.Equal(r.Keys, []string{chosen}) }
		if list := s.requirements(op); len(list) > 0 && !slices.ContainsFunc(list, enough) {
			others = append(others, op.id)
		}
	}
	if len(others) > 0 {
		res.notef("a service has one credential, and %d operations ask for another or a second: %.300s", len(others), strings.Join(others, ", "))
	}
}

func (s *spec) scopes(ops []*operation, scheme string) *node {
	var scopes []string
	for _, op := range ops {
		for _, requirement := range s.requirements(op) {
			scopes = append(scopes, requirement.Get(scheme).Strings()...)
		}
	}
	slices.Sort(scopes)
	return jsontree.NewStrings(slices.Compact(scopes)...)
}

func authOf(scheme *node, service, baseURL string) *node {
	auth := func(kind contract.AuthType) *node { return jsontree.NewObject().Add("type", str(string(kind))) }
	kind, in := strings.ToLower(cmp.Or(scheme.Get("scheme").Str(), scheme.Get("type").Str())), scheme.Get("in").Str()
	switch tokenURL := clientTokenURL(scheme, baseURL); {
	case scheme.Get("type").Str() == "apiKey" && in == "cookie":
		return auth(contract.AuthHeader).Add("name", str("Cookie")).Add("secret", str(service+"_cookie"))
	case scheme.Get("type").Str() == "apiKey" && (in == "header" || in == "query") && scheme.Get("name").Str() != "":
		return auth(contract.AuthType(in)).Add("name", scheme.Get("name")).Add("secret", str(service+"_api_key"))
	case kind == "basic":
		return auth(contract.AuthBasic).Add("secret", str(service+"_login"))
	case tokenURL != "":
		return auth(contract.AuthOAuth2).Add("token_url", str(tokenURL)).Add("client_id", str("CHANGE_ME")).Add("secret", str(service+"_client_secret"))
	case kind == "bearer" || kind == "oauth2" || kind == "openidconnect":
		return auth(contract.AuthBearer).Add("secret", str(service+"_token"))
	}
	return nil
}

// clientTokenURL returns the absolute token URL of a client-credentials flow, or "".
func clientTokenURL(scheme *node, baseURL string) string {
	flow := scheme.Get("flows").Get("clientCredentials")
	if scheme.Get("flow").Str() == "application" {
		flow = scheme
	}
	base, _ := url.Parse(baseURL + "/") // checked when it was chosen
	token, err := base.Parse(flow.Get("tokenUrl").Str())
	if err != nil || flow.Get("tokenUrl").Str() == "" {
		return ""
	}
	if _, err := contract.EndpointOf(token.String()); err != nil {
		return ""
	}
	return token.String()
}
