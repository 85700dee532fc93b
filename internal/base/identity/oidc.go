package identity

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// OIDC says whose access tokens are accepted, and how their claims become a principal.
type OIDC struct {
	Issuer   string
	Audience string
	// TenantClaim and RolesClaim each name a claim, or give a dotted path such as realm_access.roles.
	TenantClaim string
	RolesClaim  string
	// WriteScope is the scope that allows tools that change something, as a client must ask for it.
	WriteScope string
}

// At returns the settings for a toolset, whose URL a client gives the issuer as the resource that it wants a token
// for. Some issuers make that the token's audience, and grant only the scopes that start with it. So where the
// audience or the write scope holds the URL of /mcp, that of the toolset takes its place.
func (o OIDC) At(toolset string) OIDC {
	const endpoint = "/mcp"
	if toolset == "" {
		return o
	}
	if strings.HasSuffix(o.Audience, endpoint) {
		o.Audience += "/" + toolset
	}
	if resource, name := path.Split(o.WriteScope); strings.HasSuffix(resource, endpoint+"/") {
		o.WriteScope = resource + toolset + "/" + name
	}
	return o
}

// Principal returns the person whom the claims of a verified token describe. They are never an
// admin. The error is ErrUnauthenticated.
func (o OIDC) Principal(claims *jsontree.Value) (*Principal, error) {
	for _, name := range typeClaims {
		if IsOtherTokenType(claims.Get(name).Str()) {
			return nil, ErrUnauthenticated
		}
	}

	persona := o.Persona(claims)
	if CheckPersona(persona) != nil {
		return nil, ErrUnauthenticated
	}

	principal := FromPersona(persona)
	principal.Write = o.mayWrite(claims)
	principal.Email = claims.Get("email").Str()
	principal.Client = cmp.Or(claims.Get("client_id").Str(), claims.Get("azp").Str())
	return principal, nil
}

// PrincipalAt is Principal for a request to a toolset, or to /mcp for "", and also checks the token's audience.
// A token for /mcp is good at every toolset, but one for a toolset is good only there.
func (o OIDC) PrincipalAt(toolset string, claims *jsontree.Value) (*Principal, error) {
	there := o.At(toolset)
	audiences := claims.Get("aud").Strings()
	if !slices.Contains(audiences, o.Audience) && !slices.Contains(audiences, there.Audience) {
		return nil, ErrUnauthenticated
	}

	principal, err := o.Principal(claims)
	if err != nil {
		return nil, err
	}
	principal.Write = principal.Write || there.mayWrite(claims)
	return principal, nil
}

// Persona returns what the claims of a verified token say of a person. CheckPersona may yet refuse it.
func (o OIDC) Persona(claims *jsontree.Value) contract.Persona {
	return contract.Persona{
		User:   claims.Get("sub").Str(),
		Tenant: o.tenant(claims),
		Roles:  o.roles(claims),
		Claims: claims,
	}
}

// typeClaims are where issuers say what a token is for. Keycloak uses the first, and Cognito the second.
var typeClaims = []string{"typ", "token_use", "token_type"}

// otherTokenType lists what is not an access token, since issuers have too many names for what is one.
var otherTokenType = regexp.MustCompile(
	`(?i)^(application/)?(id|refresh|offline|logout|secevent)([-_ ]?token)?(\+jwt)?$`)

// IsOtherTokenType reports whether a type, from a token's header or claims, says that it is not an access
// token. An ID token can have the right signature and audience, but it is not meant to grant access.
func IsOtherTokenType(name string) bool {
	return otherTokenType.MatchString(name)
}

func (o OIDC) mayWrite(claims *jsontree.Value) bool {
	if slices.Contains(scopes(claims), o.WriteScope) {
		return true
	}

	// Entra ID is asked for api://APP/write, and answers with only "write", in an scp that is one string.
	// The token's audience stands for the rest.
	isQualified := strings.Contains(o.WriteScope, "://")
	shortScopes := strings.Fields(claims.Get("scp").Str())
	return isQualified && slices.Contains(shortScopes, path.Base(o.WriteScope))
}

func (o OIDC) tenant(claims *jsontree.Value) string {
	tenant := findClaim(claims, o.TenantClaim)
	if tenant.Is(jsontree.String) || tenant.Is(jsontree.Number) {
		return tenant.Text
	}
	return ""
}

// roles leaves out the roles that could not be passed on. A directory often has such groups, and they
// should not keep a person from signing in.
func (o OIDC) roles(claims *jsontree.Value) []string {
	roles := findClaim(claims, o.RolesClaim).Strings()
	return slices.DeleteFunc(roles, func(role string) bool {
		return checkRole(role) != nil
	})
}

// scopes reads both claims that issuers use. Each may be a list, or one string with spaces.
func scopes(claims *jsontree.Value) []string {
	texts := slices.Concat(claims.Get("scope").Strings(), claims.Get("scp").Strings())
	return strings.Fields(strings.Join(texts, " "))
}

// findClaim looks for the exact name first, because a claim's own name may hold dots.
func findClaim(claims *jsontree.Value, name string) *jsontree.Value {
	if found := claims.Get(name); found != nil {
		return found
	}
	return claims.At(strings.Split(name, "."))
}
