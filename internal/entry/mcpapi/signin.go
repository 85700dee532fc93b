package mcpapi

import (
	"cmp"
	"net/http"
	"strconv"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/catalog"
)

// metadataPath is where RFC 9728 puts a resource server's description.
const metadataPath = "/.well-known/oauth-protected-resource"

// credential verifies an access token. A key is left to the catalog, which checks it in the same
// read as all else that the request needs.
func (h *handler) credential(r *http.Request) (catalog.Credential, error) {
	token := identity.Bearer(r.Header)
	if _, isKey := identity.KeyID(token); isKey {
		return catalog.Credential{Token: token}, nil
	}
	if h.Verifier == nil {
		return catalog.Credential{}, identity.ErrUnauthenticated
	}
	caller, err := h.Verifier.Verify(r.Context(), token)
	return catalog.Credential{Caller: caller}, err
}

func (h *handler) baseURL(r *http.Request) string {
	return cmp.Or(h.PublicURL, cmp.Or(r.URL.Scheme, "http")+"://"+r.Host) // only a Lambda event gives a scheme
}

func (h *handler) challenge(r *http.Request) string {
	challenge := `Bearer realm="toolgate"`
	if r.Header.Get("Authorization") != "" {
		challenge += `, error="invalid_token"`
	}
	if h.Verifier != nil {
		challenge += ", resource_metadata=" + strconv.Quote(h.baseURL(r)+metadataPath+"/mcp")
	}
	return challenge
}

func (h *handler) serveMetadata(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		writeRefusal(w, http.StatusMethodNotAllowed, "read this with GET")
		return
	}
	metadata := text("resource", h.baseURL(r)+"/mcp").
		Add("authorization_servers", jsontree.NewStrings(h.Verifier.Issuer)).
		Add("scopes_supported", jsontree.NewStrings(h.Verifier.WriteScope)).
		Add("bearer_methods_supported", jsontree.NewStrings("header"))
	writeJSON(w, http.StatusOK, metadata.Append(nil))
}
