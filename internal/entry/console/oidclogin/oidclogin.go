// Package oidclogin signs people in to the console at the OIDC issuer, by the authorization code flow with PKCE.
//
// It believes only an ID token that it has fetched itself, for the console's own client. So no token that an
// assistant holds can sign anyone in.
package oidclogin

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"toolgate/internal/base/address"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/secrets"
	"toolgate/internal/contract"
	"toolgate/internal/entry/accesstoken"
)

// Client is the console's client at the issuer. It is safe for concurrent use.
type Client struct {
	Issuer *accesstoken.Verifier
	// HTTP reaches the issuer's token endpoint.
	HTTP *http.Client
	ID   string
	// SecretName names the client's secret among Secrets. It is "" for a public client.
	SecretName string
	Secrets    secrets.Source
}

// Attempt is one sign-in. The gateway stores nothing of it, so any instance can finish it.
type Attempt struct {
	// Verifier is PKCE's, and the only secret of the attempt. The browser keeps it in a cookie.
	Verifier string
	// RedirectURL is where the issuer sends the browser back.
	RedirectURL string
}

// NewAttempt returns an attempt with a fresh Verifier.
func NewAttempt(redirectURL string) Attempt {
	return Attempt{Verifier: oauth2.GenerateVerifier(), RedirectURL: redirectURL}
}

// state ties the issuer's answer to the browser that asked for it.
func (a Attempt) state() string {
	return identity.Hash("state:" + a.Verifier)
}

// nonce does the same for the ID token.
func (a Attempt) nonce() string {
	return identity.Hash("nonce:" + a.Verifier)
}

// URL returns the issuer's page at which an attempt starts.
func (c *Client) URL(ctx context.Context, attempt Attempt) (string, error) {
	provider, err := c.Issuer.Provider(ctx)
	if err != nil {
		return "", err
	}
	challenge := oauth2.S256ChallengeOption(attempt.Verifier)
	return c.config(provider, attempt).AuthCodeURL(attempt.state(), challenge, oidc.Nonce(attempt.nonce())), nil
}

func (c *Client) config(provider *oidc.Provider, attempt Attempt) *oauth2.Config {
	var offers struct {
		Scopes []string `json:"scopes_supported"`
	}
	_ = provider.Claims(&offers) // An issuer need not list its scopes.

	// Some issuers give a claim, such as groups, only for the scope of that name.
	scopes := []string{oidc.ScopeOpenID}
	if slices.Contains(offers.Scopes, c.Issuer.RolesClaim) {
		scopes = append(scopes, c.Issuer.RolesClaim)
	}

	endpoint := provider.Endpoint()
	if c.SecretName == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{ClientID: c.ID, Endpoint: endpoint, RedirectURL: attempt.RedirectURL, Scopes: scopes}
}

// Finish takes the query with which the issuer sent the browser back, and returns who signed in. Its error holds
// no token and no secret.
func (c *Client) Finish(ctx context.Context, attempt Attempt, answer url.Values) (contract.Persona, error) {
	isOurs := subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(attempt.state())) == 1
	if attempt.Verifier == "" || !isOurs {
		return contract.Persona{}, errors.New("this sign-in was not started in this browser, or took too long")
	}
	if answer.Has("error") {
		return contract.Persona{}, fmt.Errorf("the issuer answered %.80q", answer.Get("error"))
	}

	provider, err := c.Issuer.Provider(ctx)
	if err != nil {
		return contract.Persona{}, err
	}
	rawToken, err := c.fetchIDToken(ctx, provider, attempt, answer.Get("code"))
	if err != nil {
		return contract.Persona{}, err
	}
	claims, err := c.verify(ctx, provider, attempt, rawToken)
	if err != nil {
		return contract.Persona{}, fmt.Errorf("the issuer's ID token is refused: %.300s", err.Error())
	}
	return c.Issuer.Persona(claims), nil
}

// KnowsCallers reports whether a person has the same sub here as in their assistant's access token. Some issuers,
// such as Entra ID, make up another for each application. A caller could then approve their own call as
// someone else, unless the console's client is the very application that access tokens are for.
func (c *Client) KnowsCallers(ctx context.Context) bool {
	provider, err := c.Issuer.Provider(ctx)
	if err != nil {
		return false
	}
	var offers struct {
		SubjectTypes []string `json:"subject_types_supported"`
	}
	if provider.Claims(&offers) != nil {
		return false
	}
	isOnlyPairwise := slices.Equal(offers.SubjectTypes, []string{"pairwise"})
	return !isOnlyPairwise || c.ID == c.Issuer.Audience
}

func (c *Client) fetchIDToken(
	ctx context.Context,
	provider *oidc.Provider,
	attempt Attempt,
	code string,
) (string, error) {
	config := c.config(provider, attempt)
	endpoint, err := url.Parse(config.Endpoint.TokenURL)
	if err != nil || !address.IsSafeInTransit(endpoint) {
		return "", errors.New("the issuer's token endpoint must be an https:// URL, or an http:// one on loopback")
	}
	if c.SecretName != "" {
		config.ClientSecret, err = secrets.Read(ctx, c.Secrets, c.SecretName)
		if err != nil {
			// The cause would quote the name, where an operator may have put the secret itself.
			return "", errors.New("the secret that TOOLGATE_CONSOLE_CLIENT_SECRET names cannot be read")
		}
	}

	token, err := config.Exchange(oidc.ClientContext(ctx, c.HTTP), code, oauth2.VerifierOption(attempt.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of the body could echo the secret.
		return "", fmt.Errorf("the issuer's token endpoint answered %d %.40q",
			refused.Response.StatusCode, refused.ErrorCode)
	}
	if err != nil {
		return "", fmt.Errorf("the issuer gave no token: %.300s", err.Error())
	}
	rawToken, _ := token.Extra("id_token").(string)
	return rawToken, nil
}

func (c *Client) verify(
	ctx context.Context,
	provider *oidc.Provider,
	attempt Attempt,
	rawToken string,
) (*jsontree.Value, error) {
	token, err := provider.Verifier(&oidc.Config{ClientID: c.ID}).Verify(ctx, rawToken)
	if err != nil {
		return nil, err
	}
	if token.Nonce != attempt.nonce() {
		return nil, errors.New("it is for another sign-in")
	}
	var claims jsontree.Value
	if err := token.Claims(&claims); err != nil {
		return nil, err
	}
	if party := claims.Get("azp"); party != nil && party.Str() != c.ID {
		return nil, errors.New("it was issued to another client")
	}
	return &claims, nil
}
