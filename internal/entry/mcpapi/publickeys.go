package mcpapi

import (
	"net/http"

	"toolgate/internal/call/secrets"
)

// servePublicKeys gives anyone the keys with which an upstream verifies a signed identity.
func (h *handler) servePublicKeys(w http.ResponseWriter, r *http.Request) {
	if refuseUnlessGet(w, r, "ask for the public keys with GET") {
		return
	}

	keys, err := h.Signer.PublicKeys(r.Context())
	if secrets.IsMissing(err) {
		writeRefusal(w, http.StatusNotFound, "there are no signing keys; `toolgate signing-keys create` makes them")
		return
	}
	if err != nil {
		h.Gateway.Reporter.Log.Error("the signing keys cannot be read", "error", err)
		writeRefusal(w, http.StatusServiceUnavailable, "the keys cannot be read now, and the gateway's log says why")
		return
	}

	w.Header().Set("Cache-Control", "public, max-age=300")
	writeJSON(w, http.StatusOK, keys)
}
