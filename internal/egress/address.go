package egress

import (
	"net/netip"
	"slices"

	"code.dny.dev/ssrf"
)

var (
	public = ssrf.New(ssrf.WithAnyPort())
	// carrierNAT is private in practice: VPCs and overlay networks use it.
	carrierNAT = netip.MustParsePrefix("100.64.0.0/10")
	// metadata lists clouds' instance services that lie in private ranges, not link-local ones.
	metadata = []netip.Prefix{
		netip.MustParsePrefix("fd00:ec2::/32"),
		netip.MustParsePrefix("fd20:ce::254/128"),
		netip.MustParsePrefix("100.100.100.200/32"),
	}
)

// AddressRefusal says why an address may not be dialled, or "" if it may.
func AddressRefusal(addr netip.Addr, allowPrivate bool) string {
	addr = addr.Unmap().WithZone("")
	switch {
	case addr.IsLinkLocalUnicast() || slices.ContainsFunc(metadata, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return "a link-local or metadata address, which is never allowed"
	case addr.IsLoopback() || addr.IsPrivate() || carrierNAT.Contains(addr):
		if allowPrivate {
			return ""
		}
		return "a private address, and the host is not allowed as private"
	}
	network := "tcp6"
	if addr.Is4() {
		network = "tcp4"
	}
	if public.Safe(network, netip.AddrPortFrom(addr, 443).String(), nil) != nil {
		return "a special-purpose address, which is never allowed"
	}
	return ""
}
