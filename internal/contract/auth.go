package contract

// Auth is how the gateway signs in to the upstream. Type decides which other fields apply.
type Auth struct {
	Type AuthType `json:"type"`
	// Name is the header of AuthHeader, or the query parameter of AuthQuery.
	Name string `json:"name,omitzero"`
	// TokenURL is where AuthOAuth2 gets its tokens. An admin must allow its host too.
	TokenURL string `json:"token_url,omitzero"`
	// ClientID is the gateway's id at TokenURL.
	ClientID string `json:"client_id,omitzero"`
	// Secret is the name of a secret, never its value.
	Secret string `json:"secret"`
	// Scopes lists what AuthOAuth2 asks a token to allow.
	Scopes []string `json:"scopes,omitempty"`
}

// AuthType is a kind of upstream credential.
type AuthType string

// The kinds of upstream credential.
const (
	// AuthBearer sends the secret as a bearer token.
	AuthBearer AuthType = "bearer"
	// AuthHeader sends the secret as the value of a header.
	AuthHeader AuthType = "header"
	// AuthQuery sends the secret as the value of a query parameter.
	AuthQuery AuthType = "query"
	// AuthBasic sends the secret, which is user:password, by basic authentication.
	AuthBasic AuthType = "basic"
	// AuthOAuth2 trades the secret for a token by the client credentials grant, and sends that.
	AuthOAuth2 AuthType = "oauth2"
)

// Place returns where in a request the credential goes, and under which name. A nil Auth gives
// InNone and "".
func (a *Auth) Place() (Place, string) {
	if a == nil {
		return InNone, ""
	}

	switch a.Type {
	case AuthQuery:
		return InQuery, a.Name
	case AuthHeader:
		return InHeader, a.Name
	default:
		return InHeader, "Authorization"
	}
}
