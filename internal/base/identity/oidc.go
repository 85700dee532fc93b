package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"toolgate/internal/base/jsontree"
)

// ErrIssuerDown means that a token could not be checked, which is not to say that it is wrong.
var ErrIssuerDown = errors.New("the sign-in issuer cannot be reached")

// OIDC says whose access tokens are accepted, and how their claims become a caller.
type OIDC struct {
	Issuer, Audience                    string
	TenantClaim, RolesClaim, WriteScope string
}

// Verifier checks access tokens. It contacts the issuer on first need, never before.
type Verifier struct {
	OIDC
	// Client must have a timeout: the library fetches keys outside any request's context.
	Client *http.Client

	current atomic.Pointer[discovery]
}

type discovery struct {
	verifier *oidc.IDTokenVerifier
	at       time.Time
}

// maxKeyAge is how long a signing key that the issuer has withdrawn can still be trusted.
const maxKeyAge = time.Hour

func (v *Verifier) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	now := time.Now().Round(0) // the wall clock, which also runs while a Lambda is frozen
	if d := v.current.Load(); d != nil && now.Sub(d.at) < maxKeyAge {
		return d.verifier, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, v.Client), v.Issuer)
	if err != nil {
		return nil, fmt.Errorf("%w: %.300s", ErrIssuerDown, err.Error())
	}
	d := &discovery{provider.Verifier(&oidc.Config{ClientID: v.Audience}), now}
	v.current.Store(d)
	return d.verifier, nil
}

// Verify returns a token's caller, who is never an admin. Its error wraps ErrUnauthenticated or
// ErrIssuerDown.
func (v *Verifier) Verify(ctx context.Context, token string) (*Caller, error) {
	if strings.Count(token, ".") != 2 {
		return nil, ErrUnauthenticated
	}
	verifier, err := v.discover(ctx)
	if err != nil {
		return nil, err
	}
	verified, err := verifier.Verify(ctx, token)
	if err != nil {
		if strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys") { // the library has no type for it
			return nil, fmt.Errorf("%w: %.300s", ErrIssuerDown, err.Error())
		}
		return nil, ErrUnauthenticated
	}
	var claims jsontree.Value
	if err := verified.Claims(&claims); err != nil || claims.Get("token_use").Str() == "id" {
		return nil, ErrUnauthenticated
	}
	caller := v.caller(&claims)
	if CheckPersona(caller.Persona) != nil {
		return nil, ErrUnauthenticated
	}
	return caller, nil
}

func (o *OIDC) caller(claims *jsontree.Value) *Caller {
	c := &Caller{}
	c.User, c.Claims = claims.Get("sub").Str(), claims
	if tenant := claim(claims, o.TenantClaim); tenant.Is(jsontree.String) || tenant.Is(jsontree.Number) {
		c.Tenant = tenant.Text
	}
	c.Roles = slices.DeleteFunc(claim(claims, o.RolesClaim).Strings(), func(role string) bool { return checkRole(role) != nil })
	scopes := append(claims.Get("scope").Strings(), claims.Get("scp").Strings()...)
	c.Write = slices.Contains(strings.Fields(strings.Join(scopes, " ")), o.WriteScope)
	return c
}

// claim finds a claim by its exact name, or else by a dotted path such as realm_access.roles.
func claim(claims *jsontree.Value, name string) *jsontree.Value {
	if found := claims.Get(name); found != nil {
		return found
	}
	return claims.At(strings.Split(name, "."))
}
