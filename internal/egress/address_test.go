package egress

import (
	"net/netip"
	"testing"
)

func TestAddressRefusal(t *testing.T) {
	type allowed struct{ plain, asPrivate bool }
	for want, addresses := range map[allowed][]string{
		{true, true}:   {"9.255.255.255", "11.0.0.0", "172.32.0.0", "100.128.0.0", "2606:4700::1"},
		{false, true}:  {"127.0.0.1", "10.0.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.0", "::1", "::ffff:10.0.0.1", "fd12::1"},
		{false, false}: {"169.254.169.254", "::ffff:169.254.169.254", "fe80::1%eth0", "fd00:ec2::254", "0.0.0.0", "::", "224.0.0.1", "255.255.255.255", "64:ff9b::a9fe:a9fe"},
	} {
		for _, address := range addresses {
			addr := netip.MustParseAddr(address)
			if got := (allowed{AddressRefusal(addr, false) == "", AddressRefusal(addr, true) == ""}); got != want {
				t.Errorf("%s: got %+v", address, got)
			}
		}
	}
}
