package mcpapi

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"toolgate/internal/base/address"
)

// answerBrowser deals with what web pages send. It refuses a page that was not invited, answers a CORS
// preflight, and sets the CORS headers for any other request. It reports whether it has answered.
func (h *handler) answerBrowser(w http.ResponseWriter, r *http.Request) bool {
	if h.looksLikeDNSRebinding(r) {
		writeRefusal(w, http.StatusForbidden, "this Host is not the gateway's; behind a proxy, set TOOLGATE_PUBLIC_URL")
		return true
	}
	if _, fromPage := r.Header["Origin"]; !fromPage {
		return false
	}

	origin := r.Header.Get("Origin")
	if !h.allowsOrigin(strings.ToLower(origin), r.Host) {
		writeRefusal(w, http.StatusForbidden, "this Origin is not in TOOLGATE_ALLOWED_ORIGINS")
		return true
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate")
	header.Set("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return false
	}

	// The preflight may have the headers that it asks for, since Mcp-Param-* has no fixed list.
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// allowsOrigin takes the gateway's own origin from the request only on loopback, where no one else can
// own the name.
func (h *handler) allowsOrigin(origin, host string) bool {
	isOwnOrigin := address.IsLoopback(host) && origin == "http://"+strings.ToLower(host)
	return isOwnOrigin || slices.Contains(h.AllowedOrigins, origin)
}

// looksLikeDNSRebinding recognises a request that reached a loopback listener under a foreign name. A web
// page can cause one by pointing its own name at 127.0.0.1. So does a local proxy, but that uses the
// public name.
func (h *handler) looksLikeDNSRebinding(r *http.Request) bool {
	listener, known := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	onLoopback := known && listener.IP.IsLoopback()
	if !onLoopback || address.IsLoopback(r.Host) {
		return false
	}

	public, err := url.Parse(h.PublicURL)
	isPublicName := err == nil && strings.EqualFold(public.Hostname(), address.Hostname(r.Host))
	return !isPublicName
}
