package contract

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/lazy"
)

// Endpoint is a host that a version calls. It is stored within the version's item, so it must never gain
// a member.
type Endpoint struct {
	// Host is name[:port], spelt as the allowlist spells it.
	Host string `json:"host"`
	// HTTP is whether the host is called without TLS.
	HTTP bool `json:"http,omitzero"`
}

const (
	httpPort  = 80
	httpsPort = 443

	maxDNSNameBytes = 253
)

// dnsName demands that the last label starts with a letter. That keeps out the spellings of an IPv4
// address that only some resolvers know, such as 127.1 and 0x7f000001.
var dnsName = lazy.Regexp(`^([a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9_-]{0,61}[a-z0-9])?$`)

// Endpoints lists where a valid service sends requests: its base URL, then its token URL if any.
func (s *Service) Endpoints() []Endpoint {
	// A URL that EndpointOf refuses gets the host "", which is never allowed.
	base, _ := EndpointOf(s.BaseURL)

	// There is one at most, since it takes the Authorization header.
	oauth2 := s.Auth.Index(AuthOAuth2)
	if oauth2 < 0 {
		return []Endpoint{base}
	}

	token, _ := EndpointOf(s.Auth[oauth2].TokenURL)
	return []Endpoint{base, token}
}

// EndpointOf returns the endpoint that a base or token URL names.
func EndpointOf(rawURL string) (Endpoint, error) {
	u, err := url.Parse(rawURL)
	if err != nil || !isWebURL(u) {
		return Endpoint{}, errors.New("must be an absolute URL that starts with https:// or http://")
	}
	if u.User != nil {
		return Endpoint{}, errors.New("must not hold a user name or password: use auth")
	}

	if u.Scheme == "http" {
		host, err := normalHost(u, httpPort)
		return Endpoint{Host: host, HTTP: true}, err
	}
	host, err := normalHost(u, httpsPort)
	return Endpoint{Host: host}, err
}

func isWebURL(u *url.URL) bool {
	hasWebScheme := u.Scheme == "https" || u.Scheme == "http"
	return hasWebScheme && u.Host != ""
}

// NormalHost returns the one spelling of an allowlist entry, name[:port]. A bare name stands for
// the standard ports, so those are dropped.
func NormalHost(entry string) (string, error) {
	u, err := url.Parse("//" + entry)
	if err != nil || u.Host != entry {
		return "", fmt.Errorf("%.100q is not a host: write name or name:port, with no scheme or path", entry)
	}
	return normalHost(u, httpPort, httpsPort)
}

// normalHost returns the one spelling of a URL's host, without its port if that is an implied one.
func normalHost(u *url.URL, impliedPorts ...uint64) (string, error) {
	name, err := normalName(u.Hostname())
	if err != nil {
		return "", err
	}
	if u.Port() == "" {
		return bracketIPv6(name), nil
	}

	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil || port == 0 {
		return "", fmt.Errorf("%.20q is not a port", u.Port())
	}
	if slices.Contains(impliedPorts, port) {
		return bracketIPv6(name), nil
	}
	return net.JoinHostPort(name, strconv.FormatUint(port, 10)), nil
}

// normalName returns a DNS name in lower case, or an IP address in its shortest form.
func normalName(name string) (string, error) {
	name = strings.ToLower(name)

	addr, err := netip.ParseAddr(name)
	if err == nil && addr.Zone() == "" {
		return addr.Unmap().String(), nil
	}

	if len(name) > maxDNSNameBytes || !dnsName().MatchString(name) {
		return "", fmt.Errorf("%.100q is not a DNS name in ASCII or an IP address", name)
	}
	return name, nil
}

func bracketIPv6(name string) string {
	if strings.Contains(name, ":") {
		return "[" + name + "]"
	}
	return name
}

// BaseEndpoint is where the operation's own request goes.
func (c *Compiled) BaseEndpoint() Endpoint {
	return c.Endpoints[0]
}
