package contract

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Endpoint is a host that a version calls, and whether it does so without TLS.
type Endpoint struct {
	Host string `json:"host"`
	HTTP bool   `json:"http,omitzero"`
}

var dnsName = regexp.MustCompile(`^([a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9])?\.)*[a-z]([a-z0-9_-]{0,61}[a-z0-9])?$`)

// NormalHost returns the one spelling of an allowlist entry, name[:port]. A bare name stands for
// the standard ports, so those are dropped.
func NormalHost(entry string) (string, error) {
	u, err := url.Parse("//" + entry)
	if err != nil || u.Host != entry {
		return "", fmt.Errorf("%.100q is not a host: write name or name:port, with no scheme or path", entry)
	}
	return normalHost(u, 80, 443)
}

func normalHost(u *url.URL, impliedPorts ...uint64) (string, error) {
	name := strings.ToLower(u.Hostname())
	if addr, err := netip.ParseAddr(name); err == nil && addr.Zone() == "" {
		name = addr.Unmap().String()
	} else if len(name) > 253 || !dnsName.MatchString(name) {
		return "", fmt.Errorf("%.100q is not a DNS name in ASCII or an IP address", name)
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return "", fmt.Errorf("%.20q is not a port", u.Port())
		}
		if !slices.Contains(impliedPorts, port) {
			return net.JoinHostPort(name, strconv.FormatUint(port, 10)), nil
		}
	}
	if strings.Contains(name, ":") {
		return "[" + name + "]", nil
	}
	return name, nil
}

// EndpointOf returns the endpoint that a base or token URL names.
func EndpointOf(rawURL string) (Endpoint, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" {
		return Endpoint{}, errors.New("must be an absolute URL that starts with https:// or http://")
	}
	if u.User != nil {
		return Endpoint{}, errors.New("must not hold a user name or password: use auth")
	}
	implied := uint64(443)
	if u.Scheme == "http" {
		implied = 80
	}
	host, err := normalHost(u, implied)
	return Endpoint{Host: host, HTTP: u.Scheme == "http"}, err
}

// Endpoints lists where a valid service sends requests: its base URL, then its token URL if any.
func (s *Service) Endpoints() []Endpoint {
	base, _ := EndpointOf(s.BaseURL) // a URL that fails has the host "", which is never allowed
	if s.Auth == nil || s.Auth.Type != AuthOAuth2 {
		return []Endpoint{base}
	}
	token, _ := EndpointOf(s.Auth.TokenURL)
	return []Endpoint{base, token}
}
