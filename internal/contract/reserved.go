package contract

import (
	"net/url"
	"strings"
	"unicode"

	"toolgate/internal/base/decision"
)

// reserved is the set of wire names that the gateway sets, and so no argument may.
type reserved map[slot]string // the value says what sets it

type slot struct {
	in   Place
	name string // folded
}

// FoldName maps the spellings that some server reads as one name to one string: any case, "-", "." or
// a space for "_", and any [...] suffix.
func FoldName(name string) string {
	name = strings.TrimLeft(name, " []")
	if i := strings.IndexAny(name, "[]\x00"); i >= 0 {
		name = name[:i]
	}
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || r == ' ' {
			return '_'
		}
		return unicode.ToLower(unicode.ToUpper(r)) // both ways, so that ſ and K fold too
	}, strings.TrimSpace(name))
}

// gatewayHeaders frame, route or authenticate a request, or override what does.
var gatewayHeaders = map[string]bool{
	"host": true, "authorization": true, "cookie": true, "x_request_id": true, "traceparent": true, "tracestate": true,
	"content_length": true, "content_type": true, "content_encoding": true, "accept_encoding": true,
	"transfer_encoding": true, "connection": true, "keep_alive": true, "upgrade": true, "te": true, "trailer": true,
	"expect": true, "forwarded": true, "proxy": true, "x_real_ip": true, "x_host": true,
	"x_http_method": true, "x_http_method_override": true, "x_method_override": true, "x_rewrite_url": true,
}

// GatewayHeader reports whether a header is one that no argument or injection may set.
func GatewayHeader(name string) bool {
	name = FoldName(name)
	return gatewayHeaders[name] || strings.HasPrefix(name, "proxy_") ||
		strings.HasPrefix(name, "x_forwarded_") || strings.HasPrefix(name, "x_original_")
}

func reserve(c *Contract, path Template) reserved {
	r := reserved{}
	form := c.BodyType() == BodyForm || c.BodyType() == BodyMultipart
	// Many frameworks merge path, query and body into one set of parameters. So an identity or a
	// credential in one of them is reserved in all, and a constant wherever it shares a form.
	add := func(in Place, name, by string, everywhere bool) {
		r[slot{in, FoldName(name)}] = by
		if in != InHeader && (everywhere || form && in != InPath) {
			r[slot{InQuery, FoldName(name)}], r[slot{InBody, FoldName(name)}] = by, by
		}
	}
	add(InQuery, "_method", "a method override", true)
	query, _ := url.ParseQuery(path.Query)
	for name := range query {
		add(InQuery, name, "the fixed query", false)
	}
	for _, inject := range c.Injects() {
		add(inject.In, inject.Name, "an injected value", inject.From != "")
	}
	if in, name := c.Service.Auth.Place(); name != "" {
		add(in, name, "the credential", true)
	}
	return r
}

// Place returns where the credential goes. With no credential, the name is "".
func (a *Auth) Place() (Place, string) {
	switch {
	case a == nil:
		return InNone, ""
	case a.Type == AuthQuery:
		return InQuery, a.Name
	case a.Type == AuthHeader:
		return InHeader, a.Name
	default:
		return InHeader, "Authorization"
	}
}

// MayUseName decides whether an argument may go under a wire name. The reason of a denial names
// what the gateway sets there, such as "the credential".
func (c *Compiled) MayUseName(in Place, name string) decision.Decision {
	if in == InHeader && GatewayHeader(name) {
		return decision.Deny("a header that only the gateway sets")
	}
	if by := c.reserved[slot{in, FoldName(name)}]; by != "" {
		return decision.Deny(by)
	}
	if parent, _, nested := strings.Cut(name, "."); nested { // some servers read a.b as a[b]
		if by := c.reserved[slot{in, FoldName(parent)}]; by != "" {
			return decision.Deny(by)
		}
	}
	return decision.Allow()
}
