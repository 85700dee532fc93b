package address

import (
	"net/netip"
	"testing"
)

func TestMayDial(t *testing.T) {
	tests := []struct {
		kind          string
		addresses     []string
		wantPlain     bool
		wantAsPrivate bool
	}{
		{
			kind:          "public",
			addresses:     []string{"9.255.255.255", "11.0.0.0", "172.32.0.0", "100.128.0.0", "2606:4700::1"},
			wantPlain:     true,
			wantAsPrivate: true,
		},
		{
			kind: "private",
			addresses: []string{
				"127.0.0.1", "10.0.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.0",
				"::1", "::ffff:10.0.0.1", "fd12::1",
			},
			wantAsPrivate: true,
		},
		{
			kind:      "link-local or metadata",
			addresses: []string{"169.254.169.254", "::ffff:169.254.169.254", "fe80::1%eth0", "fd00:ec2::254"},
		},
		{
			kind:      "special-purpose",
			addresses: []string{"0.0.0.0", "::", "224.0.0.1", "255.255.255.255", "64:ff9b::a9fe:a9fe"},
		},
	}
	for _, test := range tests {
		for _, text := range test.addresses {
			addr := netip.MustParseAddr(text)
			if got := MayDial(addr, false).Allowed(); got != test.wantPlain {
				t.Errorf("%s (%s) for a plain host: allowed = %t", text, test.kind, got)
			}
			if got := MayDial(addr, true).Allowed(); got != test.wantAsPrivate {
				t.Errorf("%s (%s) for a private host: allowed = %t", text, test.kind, got)
			}
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost":             true,
		"LOCALHOST:8080":        true,
		"127.0.0.2:80":          true,
		"[::1]:8080":            true,
		"":                      false,
		"10.0.0.1":              false,
		"localhost.example":     false,
		"127.0.0.1.example:443": false,
	} {
		if got := IsLoopback(host); got != want {
			t.Errorf("IsLoopback(%q) = %t, want %t", host, got, want)
		}
	}
}
