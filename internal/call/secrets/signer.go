package secrets

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

// Signer puts a service's credential on its requests.
type Signer struct {
	Source Source
	Egress *egress.Client

	tokens sync.Map // client to *tokenSlot
}

// TokenError is a token endpoint that gave no token. It quotes nothing that the endpoint sent.
type TokenError struct {
	Cause     string
	Transient bool
}

func (e *TokenError) Error() string { return "no token for the upstream: " + e.Cause }

// Sign adds the credential, and returns each form of it that the upstream could echo. The policy
// is that of the token endpoint, if there is one.
func (s *Signer) Sign(req *http.Request, auth *contract.Auth, policy egress.Policy) ([]string, error) {
	var secret string
	var err error
	if auth.Type == contract.AuthOAuth2 {
		secret, err = s.token(req.Context(), auth, policy)
	} else {
		secret, err = s.secret(req.Context(), auth)
	}
	if err != nil {
		return nil, err
	}
	sent, scheme := secret, ""
	in, name := auth.Place()
	switch auth.Type {
	case contract.AuthQuery:
		sent = url.QueryEscape(secret)
	case contract.AuthBasic:
		sent, scheme = base64.StdEncoding.EncodeToString([]byte(secret)), "Basic "
		var ok bool
		if _, secret, ok = strings.Cut(secret, ":"); !ok {
			return nil, fmt.Errorf("the secret %s is not user:password", auth.Secret)
		}
	case contract.AuthBearer, contract.AuthOAuth2:
		scheme = "Bearer "
	}
	switch {
	case in == contract.InQuery:
		req.URL.RawQuery = strings.TrimPrefix(req.URL.RawQuery+"&"+url.QueryEscape(name)+"="+sent, "&")
	case !httpguts.ValidHeaderFieldValue(sent):
		return nil, fmt.Errorf("the credential from the secret %s cannot stand in a header", auth.Secret)
	default:
		req.Header.Set(name, scheme+sent)
	}
	return []string{sent, secret}, nil
}

// secret drops the line end that a value stored from a file brings with it.
func (s *Signer) secret(ctx context.Context, auth *contract.Auth) (string, error) {
	secret, err := s.Source.Get(ctx, auth.Secret)
	return strings.TrimRight(secret, "\r\n"), err
}

// Forget drops a credential that the upstream has refused, so that the next call gets it anew.
func (s *Signer) Forget(auth *contract.Auth) {
	s.Source.Forget(auth.Secret)
	s.tokens.Delete(clientOf(auth))
}

// client is all that a token depends on.
type client struct{ tokenURL, id, secret, scopes string }

func clientOf(auth *contract.Auth) client {
	return client{auth.TokenURL, auth.ClientID, auth.Secret, strings.Join(auth.Scopes, " ")}
}

// tokenSlot lets one call fetch a token while the others wait, each within its own deadline.
type tokenSlot struct {
	lock  chan struct{}
	token *oauth2.Token
	// from is the secret that bought the token, so that a rotation retires it.
	from string
}

func (s *Signer) token(ctx context.Context, auth *contract.Auth, policy egress.Policy) (string, error) {
	secret, err := s.secret(ctx, auth)
	if err != nil {
		return "", err
	}
	entry, _ := s.tokens.LoadOrStore(clientOf(auth), &tokenSlot{lock: make(chan struct{}, 1)})
	slot := entry.(*tokenSlot)
	select {
	case slot.lock <- struct{}{}:
		defer func() { <-slot.lock }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if !slot.token.Valid() || slot.from != secret {
		config := clientcredentials.Config{ClientID: auth.ClientID, ClientSecret: secret, TokenURL: auth.TokenURL, Scopes: auth.Scopes}
		token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, s.Egress.HTTPClient(policy)))
		if err != nil {
			return "", s.tokenError(auth, err)
		}
		slot.token, slot.from = token, secret
	}
	return slot.token.AccessToken, nil
}

func (s *Signer) tokenError(auth *contract.Auth, err error) *TokenError {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		s.Source.Forget(auth.Secret) // it may have been rotated
		status := refused.Response.StatusCode
		return &TokenError{fmt.Sprintf("the token endpoint answered %d", status), status >= 500 || status == http.StatusTooManyRequests}
	}
	cause, transient := egress.Cause(err)
	return &TokenError{cause, transient}
}
