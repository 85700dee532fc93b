package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// maxSchemesNamed is how many security schemes a note or an error names.
const maxSchemesNamed = 20

// chooseAuth returns the document's auth, and notes for the reviewer. A service has one credential.
// Unless the options name a security scheme, it takes the most used one that the gateway can send. If
// there is none, the auth is nil.
func (s *spec) chooseAuth(ops []*operation, options Options, baseURL string) (*node, []string, error) {
	usable := s.usableSchemes(options.Service, baseURL)
	if options.Auth != "" {
		auth := usable.Get(options.Auth)
		if auth == nil {
			return nil, nil, s.unusableSchemeError(options.Auth, usable.Names())
		}
		return auth, s.completeAuth(auth, options.Auth, ops, nil), nil
	}

	for _, name := range s.schemesByUse(ops) {
		auth := usable.Get(name)
		if auth != nil {
			usable.Delete(name)
			return auth, s.completeAuth(auth, name, ops, usable.Names()), nil
		}
	}

	note := "the file asks for no credential that the gateway can send, so there is no auth; " +
		"add one if the service needs it"
	return nil, []string{note + offerSchemes(usable.Names())}, nil
}

func (s *spec) securitySchemes() *node {
	return cmp.Or(s.root.Get("components").Get("securitySchemes"), s.root.Get("securityDefinitions"))
}

// usableSchemes returns an object with the auth for each security scheme that the gateway can send.
func (s *spec) usableSchemes(service, baseURL string) *node {
	usable := jsontree.NewObject()
	for name, schemeOrRef := range s.securitySchemes().Members() {
		// A broken reference gives a nil scheme, which is passed over like any other unusable one.
		scheme, _ := s.follow(schemeOrRef)
		auth := authFor(scheme, service, baseURL)
		if auth != nil {
			usable.Add(name, auth)
		}
	}
	return usable
}

func (s *spec) unusableSchemeError(name string, usable []string) error {
	problem := fmt.Sprintf("the file has no security scheme %q", name)
	if s.securitySchemes().Get(name) != nil {
		problem = fmt.Sprintf("the gateway cannot send the security scheme %q", name)
	}
	return errors.New(problem + cmp.Or(offerSchemes(usable), "; there is none that --auth could choose"))
}

// offerSchemes returns the end of a sentence, which names schemes that --auth takes. It is "" for none.
func offerSchemes(names []string) string {
	if len(names) == 0 {
		return ""
	}

	var quoted []string
	for _, name := range names[:min(len(names), maxSchemesNamed)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	return "; --auth can choose " + strings.Join(quoted, ", ")
}

// completeAuth adds to a scheme's auth what depends on the operations, and returns the notes about it.
// The alternatives are the schemes to offer in its place.
func (s *spec) completeAuth(auth *node, scheme string, ops []*operation, alternatives []string) []string {
	note := fmt.Sprintf("the scheme %q became auth: store its value as the secret %s", scheme, auth.Get("secret").Str())
	authType := contract.AuthType(auth.Get("type").Str())
	if authType == contract.AuthHeader && strings.EqualFold(auth.Get("name").Str(), "Authorization") {
		note += `, which is the Authorization header's whole value, with any word such as "Bearer" or "token"`
	}
	notes := []string{note + offerSchemes(alternatives)}

	if authType == contract.AuthOAuth2 {
		auth.Add("scopes", jsontree.NewStrings(s.scopes(ops, scheme)...))
		notes = append(notes, "set auth.client_id, and allow the host of auth.token_url")
	}

	others := s.needingOtherSchemes(ops, scheme)
	if len(others) > 0 {
		const format = "a service has one credential, and %d operations ask for another or a second: %.300s"
		notes = append(notes, fmt.Sprintf(format, len(others), strings.Join(others, ", ")))
	}
	return notes
}

// securityRequirements lists an operation's ways to sign in, any one of which is enough. Each is an
// object that maps the schemes which must be used together to their scopes.
func (s *spec) securityRequirements(op *operation) []*node {
	return cmp.Or(op.source.Get("security"), s.root.Get("security")).Elements()
}

// schemesByUse returns the names of the schemes that the operations mention, the most used first.
func (s *spec) schemesByUse(ops []*operation) []string {
	uses := map[string]int{}
	for _, op := range ops {
		for _, requirement := range s.securityRequirements(op) {
			for _, scheme := range requirement.Names() {
				uses[scheme]++
			}
		}
	}
	return byFrequency(uses)
}

// scopes returns every scope that some operation asks of a scheme, sorted.
func (s *spec) scopes(ops []*operation, scheme string) []string {
	var scopes []string
	for _, op := range ops {
		for _, requirement := range s.securityRequirements(op) {
			scopes = append(scopes, requirement.Get(scheme).Strings()...)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// needingOtherSchemes returns the ids of the operations for which one scheme is not enough.
func (s *spec) needingOtherSchemes(ops []*operation, scheme string) []string {
	var ids []string
	for _, op := range ops {
		if !isEnough(scheme, s.securityRequirements(op)) {
			ids = append(ids, op.id)
		}
	}
	return ids
}

// isEnough reports whether a request that uses only one scheme meets one of the requirements.
func isEnough(scheme string, requirements []*node) bool {
	for _, requirement := range requirements {
		needed := requirement.Names()
		if len(needed) == 0 || slices.Equal(needed, []string{scheme}) {
			return true
		}
	}
	return len(requirements) == 0
}

// authFor returns the auth that stands for a security scheme, or nil if the gateway cannot send it.
func authFor(scheme *node, service, baseURL string) *node {
	schemeType := scheme.Get("type").Str()
	if schemeType == "apiKey" {
		auth := apiKeyAuth(scheme, service)
		if auth != nil {
			return auth
		}
	}

	// OpenAPI 3 writes type: http and scheme: basic, where Swagger 2.0 writes type: basic.
	kind := strings.ToLower(cmp.Or(scheme.Get("scheme").Str(), schemeType))
	tokenURL := clientTokenURL(scheme, baseURL)

	switch {
	case kind == "basic":
		auth := newAuth(contract.AuthBasic)
		addString(auth, "secret", service+"_login")
		return auth
	case tokenURL != "":
		auth := newAuth(contract.AuthOAuth2)
		addString(auth, "token_url", tokenURL)
		addString(auth, "client_id", "CHANGE_ME")
		addString(auth, "secret", service+"_client_secret")
		return auth
	case kind == "bearer" || kind == "oauth2" || kind == "openidconnect":
		// The other OAuth flows need a person, who can store the token that they end in.
		auth := newAuth(contract.AuthBearer)
		addString(auth, "secret", service+"_token")
		return auth
	default:
		return nil
	}
}

// apiKeyAuth returns the auth for a scheme of type apiKey, or nil if it does not say where the key goes.
func apiKeyAuth(scheme *node, service string) *node {
	in := scheme.Get("in").Str()
	if in == "cookie" {
		auth := newAuth(contract.AuthHeader)
		addString(auth, "name", "Cookie")
		addString(auth, "secret", service+"_cookie")
		return auth
	}

	// The two other places have the same names as the types of auth that send a key there.
	authType := contract.AuthType(in)
	isKnownPlace := authType == contract.AuthHeader || authType == contract.AuthQuery
	name := scheme.Get("name").Str()
	if !isKnownPlace || name == "" {
		return nil
	}

	auth := newAuth(authType)
	addString(auth, "name", name)
	addString(auth, "secret", service+"_api_key")
	return auth
}

func newAuth(authType contract.AuthType) *node {
	auth := jsontree.NewObject()
	addString(auth, "type", string(authType))
	return auth
}

// clientTokenURL returns the absolute token URL of a scheme's client-credentials flow. It returns ""
// if there is no such flow, or if the gateway could not call its URL.
func clientTokenURL(scheme *node, baseURL string) string {
	flow := scheme.Get("flows").Get("clientCredentials")
	if scheme.Get("flow").Str() == "application" {
		// This is Swagger 2.0's name for the flow, whose fields are in the scheme itself.
		flow = scheme
	}

	text := flow.Get("tokenUrl").Str()
	if text == "" {
		return ""
	}

	// The base URL was checked when it was chosen.
	base, _ := url.Parse(baseURL + "/")
	tokenURL, err := base.Parse(text)
	if err != nil {
		return ""
	}
	if _, err := contract.EndpointOf(tokenURL.String()); err != nil {
		return ""
	}
	return tokenURL.String()
}
