package contract

import (
	"fmt"

	"toolgate/internal/base/decision"
)

// Allowlist holds the hosts that an admin has allowed, by the name that NormalHost gives. A host
// that is not in it is not allowed.
type Allowlist map[string]HostRights

// HostRights is what an admin has allowed a host beyond HTTPS on a public address.
type HostRights struct {
	// Private lets the host resolve to a private or loopback address.
	Private bool
	// HTTP lets it be reached without TLS.
	HTTP bool
}

// MayCall decides whether requests may go to an endpoint.
func (a Allowlist) MayCall(endpoint Endpoint) decision.Decision {
	rights, listed := a[endpoint.Host]
	if !listed {
		return decision.Deny(fmt.Sprintf("the host %s is not allowed", endpoint.Host))
	}
	if endpoint.HTTP && !rights.HTTP {
		return decision.Deny(fmt.Sprintf("the host %s is not allowed without TLS", endpoint.Host))
	}
	return decision.Allow()
}

// AllowsPrivate reports whether an endpoint may have a private or loopback address.
func (a Allowlist) AllowsPrivate(endpoint Endpoint) bool {
	return a[endpoint.Host].Private
}
