package credential

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/oauth2"
	"golang.org/x/sync/semaphore"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

const (
	// maxTokens and maxTokenBytes bound the cache. A longer token is used, but not kept.
	maxTokens     = 4096
	maxTokenBytes = 16 << 10
	// expiryMargin retires a token that could expire on its way to the upstream.
	expiryMargin = 10 * time.Second
)

// TokenError is a token endpoint that gave no token. It quotes nothing that the endpoint sent.
type TokenError struct {
	Cause egress.Cause
}

func (e *TokenError) Error() string {
	return "no token for the upstream: " + e.Cause.Text
}

// These are the errors that the standards define. Any other may be text that the endpoint echoes.
var (
	// callerErrors are about the caller in an exchange. RFC 8693 has the first for a token that the issuer's
	// policy will not exchange.
	callerErrors = []string{
		"invalid_request",
		"invalid_grant",
		"invalid_token",
		"access_denied",
		"consent_required",
		"interaction_required",
	}
	// clientErrors are about the gateway's client, or what it asks for.
	clientErrors = []string{
		"invalid_client",
		"invalid_scope",
		"invalid_target",
		"unauthorized_client",
		"unsupported_grant_type",
	}
)

// tokenFailure words the error of a request for a token.
func tokenFailure(err error) *TokenError {
	if _, isConnection := errors.AsType[*url.Error](err); isConnection {
		return &TokenError{Cause: egress.CauseOf(err)}
	}
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return unusable("the token endpoint's reply holds no token")
	}

	status := refused.Response.StatusCode
	text := fmt.Sprintf("the token endpoint answered %d", status)
	if slices.Contains(callerErrors, refused.ErrorCode) || slices.Contains(clientErrors, refused.ErrorCode) {
		text += ", " + refused.ErrorCode
	}
	return &TokenError{Cause: egress.Cause{Text: text, Transient: isTransient(status)}}
}

// unusable is a failure that trying again will not fix.
func unusable(why string) *TokenError {
	return &TokenError{Cause: egress.Cause{Text: why}}
}

func isTransient(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
}

// tokenKey is all that a token depends on. Calls that agree in all of it share a token.
type tokenKey struct {
	// client stands for the service's `tls`. A token may be bound to the certificate that asked for it.
	client     *egress.Client
	tokenURL   string
	clientID   string
	secretName string
	scopes     string
	audience   string
	resource   string
	flow       contract.Flow
	// subject is the hash of the caller's token in an exchange, and otherwise zero.
	subject [sha256.Size]byte
}

// tokenCache holds the tokens that were used last.
type tokenCache struct {
	slots *lru.Cache[tokenKey, *tokenSlot]
}

// tokenSlot lets one call fetch a token while the others wait.
type tokenSlot struct {
	// inUse is a lock. It is not a mutex, so that each call waits only until its own deadline.
	inUse *semaphore.Weighted

	token string
	// expiry is zero for a token that lasts until it is refused.
	expiry time.Time
	// boughtWith is the client's secret that got the token, so that rotating it retires the token.
	boughtWith string
}

func newTokenCache() tokenCache {
	slots, _ := lru.New[tokenKey, *tokenSlot](maxTokens) // It fails only for a size under 1.
	return tokenCache{slots: slots}
}

// tokenFetcher asks a token endpoint, with the client's secret.
type tokenFetcher func(ctx context.Context, secret string) (*oauth2.Token, error)

// apply puts a bearer token on a request, as Credential.Apply does.
func (c tokenCache) apply(req *http.Request, key tokenKey, from namedSecret, fetch tokenFetcher) ([]string, error) {
	secret, err := from.read(req.Context())
	if err != nil {
		return nil, err
	}
	token, err := c.get(req.Context(), key, secret, fetch)
	if err != nil {
		return nil, err
	}
	if err := setHeader(req, authorization, bearerPrefix+token, from); err != nil {
		return nil, err
	}

	// The upstream is not sent the client's secret, but it may be the service that issued it.
	return []string{token, secret}, nil
}

// get returns the cached token while it is valid, and otherwise fetches one.
func (c tokenCache) get(ctx context.Context, key tokenKey, secret string, fetch tokenFetcher) (string, error) {
	slot := c.slot(key)
	if err := slot.inUse.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer slot.inUse.Release(1)

	if slot.isValid() && slot.boughtWith == secret {
		return slot.token, nil
	}

	token, err := fetch(ctx, secret)
	if err != nil {
		return "", err
	}
	if len(token.AccessToken) <= maxTokenBytes {
		// The clone lets go of the whole reply, of which the token may be a part.
		slot.token = strings.Clone(token.AccessToken)
		// Round(0) selects the wall clock, which also runs while a Lambda function is frozen.
		slot.expiry = token.Expiry.Round(0)
		slot.boughtWith = secret
	}
	return token.AccessToken, nil
}

func (c tokenCache) slot(key tokenKey) *tokenSlot {
	if known, ok := c.slots.Get(key); ok {
		return known
	}
	slot := &tokenSlot{inUse: semaphore.NewWeighted(1)}
	if earlier, ok, _ := c.slots.PeekOrAdd(key, slot); ok {
		return earlier
	}
	return slot
}

func (c tokenCache) forget(key tokenKey) {
	c.slots.Remove(key)
}

func (s *tokenSlot) isValid() bool {
	if s.token == "" {
		return false
	}
	return s.expiry.IsZero() || time.Until(s.expiry) > expiryMargin
}
