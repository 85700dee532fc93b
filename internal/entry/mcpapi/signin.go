package mcpapi

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/identity"
)

// proofOf reads a request's bearer token. An access token is verified here. A key is left to the catalog,
// which checks it in the same read as everything else that the request needs.
func (h *handler) proofOf(r *http.Request, toolset string) (identity.Proof, error) {
	token := identity.Bearer(r.Header)
	if _, isKey := identity.KeyID(token); isKey {
		return identity.Proof{KeyToken: token}, nil
	}
	if h.Verifier == nil {
		return identity.Proof{}, identity.ErrUnauthenticated
	}

	principal, err := h.Verifier.Verify(r.Context(), token, toolset)
	return identity.Proof{Verified: principal}, err
}

// challenge returns the WWW-Authenticate header of a 401. It leads a client to the metadata, and from
// there to the issuer.
func (h *handler) challenge(r *http.Request, toolset string) string {
	challenge := `Bearer realm="toolgate"`
	if r.Header.Get("Authorization") != "" {
		challenge += `, error="invalid_token"`
	}
	if h.Verifier != nil {
		challenge += ", resource_metadata=" + strconv.Quote(h.baseURL(r)+metadataPath+pathOf(toolset))
	}
	return challenge
}

func (h *handler) baseURL(r *http.Request) string {
	if h.PublicURL != "" {
		return h.PublicURL
	}
	// Only a request that comes from a Lambda event has a scheme.
	return cmp.Or(r.URL.Scheme, "http") + "://" + r.Host
}

// resourceMetadata is the description of RFC 9728.
type resourceMetadata struct {
	Resource             string   `json:"resource"`
	AuthorizationServers []string `json:"authorization_servers"`
	Scopes               []string `json:"scopes_supported"`
	BearerMethods        []string `json:"bearer_methods_supported"`
}

func (h *handler) serveMetadata(w http.ResponseWriter, r *http.Request, toolset string) {
	if refuseUnlessGet(w, r, "read this with GET") {
		return
	}

	metadata := resourceMetadata{
		Resource:             h.baseURL(r) + pathOf(toolset),
		AuthorizationServers: []string{h.Verifier.Issuer},
		Scopes:               []string{h.Verifier.At(toolset).WriteScope},
		BearerMethods:        []string{"header"},
	}
	body, _ := json.Marshal(metadata, encoding) // It holds only strings.
	writeJSON(w, http.StatusOK, body)
}
