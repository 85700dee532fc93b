package mcpapi

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// admit keeps out web pages that were not invited, and speaks CORS to the others. It reports false
// if it has answered.
func (h *handler) admit(w http.ResponseWriter, r *http.Request) bool {
	if h.rebound(r) {
		writeRefusal(w, http.StatusForbidden, "this Host is not the gateway's; behind a proxy, set TOOLGATE_PUBLIC_URL")
		return false
	}
	if r.Header["Origin"] == nil {
		return true
	}
	origin := r.Header.Get("Origin")
	if !h.allowsOrigin(strings.ToLower(origin), r.Host) {
		writeRefusal(w, http.StatusForbidden, "this Origin is not in TOOLGATE_ALLOWED_ORIGINS")
		return false
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate")
	header.Set("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return true
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers")) // Mcp-Param-* has no fixed list
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return false
}

// allowsOrigin takes the gateway's own origin from the request only on loopback, where no one
// else can own the name.
func (h *handler) allowsOrigin(origin, host string) bool {
	return slices.Contains(h.AllowedOrigins, origin) || IsLoopback(host) && origin == "http://"+strings.ToLower(host)
}

// rebound reports a request that reached a loopback listener under a foreign name, as one does
// after DNS rebinding.
func (h *handler) rebound(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() || IsLoopback(r.Host) {
		return false
	}
	public, err := url.Parse(h.PublicURL)
	return err != nil || !strings.EqualFold(public.Hostname(), (&url.URL{Host: r.Host}).Hostname())
}

// IsLoopback reports whether name[:port] can only mean this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	addr, err := netip.ParseAddr(name)
	return err == nil && addr.IsLoopback() || strings.EqualFold(name, "localhost")
}
