// Package accesstoken verifies the access tokens of people who sign in through an OIDC issuer.
package accesstoken

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
)

// ErrIssuerDown means that a token could not be checked. The token itself may be good.
var ErrIssuerDown = errors.New("the sign-in issuer cannot be reached")

// maxKeyAge is how long a signing key that the issuer has withdrawn can still be trusted.
const maxKeyAge = time.Hour

// Verifier checks access tokens. It contacts the issuer when it first needs to, never before, so that
// callers with keys do not depend on the issuer.
type Verifier struct {
	identity.OIDC
	// Client must have a timeout, because the library fetches keys outside any request's context.
	Client *http.Client

	current atomic.Pointer[discovery]
}

// discovery is what was learned from the issuer, and when.
type discovery struct {
	verifier *oidc.IDTokenVerifier
	at       time.Time
}

// Verify returns the principal of a token. Its error wraps identity.ErrUnauthenticated or
// ErrIssuerDown.
func (v *Verifier) Verify(ctx context.Context, token string) (*identity.Principal, error) {
	looksLikeJWT := strings.Count(token, ".") == 2
	if !looksLikeJWT {
		return nil, identity.ErrUnauthenticated
	}

	verifier, err := v.discover(ctx)
	if err != nil {
		return nil, issuerDown(err)
	}
	verified, err := verifier.Verify(ctx, token)
	if err != nil && isKeyFetchFailure(err) {
		return nil, issuerDown(err)
	}
	if err != nil {
		return nil, identity.ErrUnauthenticated
	}

	var claims jsontree.Value
	if err := verified.Claims(&claims); err != nil {
		return nil, identity.ErrUnauthenticated
	}
	return v.Principal(&claims)
}

// discover returns the library's verifier, which caches the issuer's keys. Making a new one every
// maxKeyAge is what forgets them.
func (v *Verifier) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	// Round(0) selects the wall clock, which also runs while a Lambda function is frozen.
	now := time.Now().Round(0)
	known := v.current.Load()
	if known != nil && now.Sub(known.at) < maxKeyAge {
		return known.verifier, nil
	}

	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, v.Client), v.Issuer)
	if err != nil {
		return nil, err
	}
	verifier := provider.Verifier(&oidc.Config{ClientID: v.Audience})
	v.current.Store(&discovery{verifier: verifier, at: now})
	return verifier, nil
}

// isKeyFetchFailure goes by the error's text, because the library has no type for it.
func isKeyFetchFailure(err error) bool {
	return strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys")
}

func issuerDown(cause error) error {
	return fmt.Errorf("%w: %.300s", ErrIssuerDown, cause.Error())
}
