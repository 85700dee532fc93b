// Package accesstoken verifies the access tokens of people who sign in through an OIDC issuer.
package accesstoken

import (
	"context"
	"encoding/base64"
	"encoding/json"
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

	// client reaches the issuer through a pacedTransport.
	client  *http.Client
	current atomic.Pointer[discovery]
}

// New returns a verifier, without any I/O. The client must have a timeout, because a fetch outlives the
// request that caused it.
func New(settings identity.OIDC, client *http.Client) *Verifier {
	paced := &pacedTransport{client: client, latest: map[string]fetched{}}
	return &Verifier{OIDC: settings, client: &http.Client{Transport: paced}}
}

// discovery is what was learned from the issuer, and when.
type discovery struct {
	provider *oidc.Provider
	verifier *oidc.IDTokenVerifier
	endpoint identity.TokenEndpoint
	at       time.Time
}

// Verify returns the principal of a token that was sent to a toolset, or to /mcp for "". Its error wraps
// identity.ErrUnauthenticated or ErrIssuerDown.
func (v *Verifier) Verify(ctx context.Context, token, toolset string) (*identity.Principal, error) {
	looksLikeJWT := strings.Count(token, ".") == 2
	if !looksLikeJWT || identity.IsOtherTokenType(headerType(token)) {
		return nil, identity.ErrUnauthenticated
	}

	issuer, err := v.discover(ctx)
	if err != nil {
		return nil, issuerDown(err)
	}
	verified, err := issuer.verifier.Verify(ctx, token)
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
	principal, err := v.PrincipalAt(toolset, &claims)
	if err != nil {
		return nil, err
	}
	principal.AccessToken = &identity.AccessToken{Text: token, Endpoint: issuer.endpoint}
	return principal, nil
}

// Provider returns the issuer's endpoints and keys, for another kind of sign-in. Its error wraps ErrIssuerDown.
func (v *Verifier) Provider(ctx context.Context) (*oidc.Provider, error) {
	issuer, err := v.discover(ctx)
	if err != nil {
		return nil, issuerDown(err)
	}
	return issuer.provider, nil
}

// headerType returns the typ in a token's header. A header that cannot be read has none here, and is
// refused when the token is verified.
func headerType(token string) string {
	encoded, _, _ := strings.Cut(token, ".")
	data, _ := base64.RawURLEncoding.DecodeString(encoded)

	var header struct {
		Type string `json:"typ"`
	}
	_ = json.Unmarshal(data, &header)
	return header.Type
}

// discover returns what the issuer says of itself. The library's verifier caches the issuer's keys, and
// making a new one every maxKeyAge is what forgets them.
func (v *Verifier) discover(ctx context.Context) (*discovery, error) {
	// Round(0) selects the wall clock, which also runs while a Lambda function is frozen.
	now := time.Now().Round(0)
	known := v.current.Load()
	if known != nil && now.Sub(known.at) < maxKeyAge {
		return known, nil
	}

	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, v.client), v.Issuer)
	if err != nil {
		return nil, err
	}
	learned := &discovery{
		provider: provider,
		// Which audiences are good depends on the endpoint, so PrincipalAt checks that.
		verifier: provider.Verifier(&oidc.Config{SkipClientIDCheck: true}),
		at:       now,
	}
	// Signing in needs no token endpoint. If it is badly described, only an exchange fails.
	_ = provider.Claims(&learned.endpoint)
	v.current.Store(learned)
	return learned, nil
}

// isKeyFetchFailure goes by the error's text, because the library has no type for it.
func isKeyFetchFailure(err error) bool {
	return strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys")
}

func issuerDown(cause error) error {
	return fmt.Errorf("%w: %.300s", ErrIssuerDown, cause.Error())
}
