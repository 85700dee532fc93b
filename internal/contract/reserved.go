package contract

import (
	"strings"
	"unicode"

	"toolgate/internal/base/decision"
)

// MayUseName decides whether an argument may go under a wire name. The reason of a denial names
// what the gateway sets there, such as "the credential".
func (c *Compiled) MayUseName(in Place, name string) decision.Decision {
	if in == InHeader && GatewayHeader(name) {
		return decision.Deny("a header that only the gateway sets")
	}
	for _, folded := range Readings(name) {
		if owner, ok := c.reserved[slot{in: in, foldedName: folded}]; ok {
			return decision.Deny(owner)
		}
	}
	return decision.Allow()
}

// Readings returns, folded, the names whose value some server would replace with that of this name.
func Readings(name string) []string {
	// Some servers read a.b as a[b], which would replace a.
	parent, _, isNested := strings.Cut(name, ".")
	if isNested {
		return []string{FoldName(name), FoldName(parent)}
	}
	return []string{FoldName(name)}
}

// FoldName maps the spellings that some server reads as one name to one string. It ignores case,
// reads "-", "." and a space as "_", and drops any [...] suffix.
func FoldName(name string) string {
	name = strings.TrimLeft(name, " []")

	end := strings.IndexAny(name, "[]\x00")
	if end >= 0 {
		name = name[:end]
	}
	return strings.Map(foldRune, strings.TrimSpace(name))
}

func foldRune(r rune) rune {
	if r == '-' || r == '.' || r == ' ' {
		return '_'
	}
	// Going through both cases folds the long s (U+017F) and the Kelvin sign (U+212A) too.
	return unicode.ToLower(unicode.ToUpper(r))
}

// gatewayHeaders holds the folded names of the headers that only the gateway may set.
var gatewayHeaders = map[string]bool{
	// These say who is calling, and which call it is.
	"authorization": true,
	"cookie":        true,
	"traceparent":   true,
	"tracestate":    true,
	"x_request_id":  true,

	// These frame the request or govern its connection.
	"accept_encoding":   true,
	"connection":        true,
	"content_encoding":  true,
	"content_length":    true,
	"content_type":      true,
	"expect":            true,
	"keep_alive":        true,
	"te":                true,
	"trailer":           true,
	"transfer_encoding": true,
	"upgrade":           true,

	// These route the request, or say where it came from.
	"forwarded": true,
	"host":      true,
	"proxy":     true,
	"x_host":    true,
	"x_real_ip": true,

	// These override the method or the path.
	"x_http_method":          true,
	"x_http_method_override": true,
	"x_method_override":      true,
	"x_rewrite_url":          true,
}

// GatewayHeader reports whether a header is one that no argument or injection may set.
func GatewayHeader(name string) bool {
	folded := FoldName(name)
	return gatewayHeaders[folded] ||
		strings.HasPrefix(folded, "proxy_") ||
		strings.HasPrefix(folded, "x_forwarded_") ||
		strings.HasPrefix(folded, "x_original_")
}

// slot is a wire name at a place. All spellings of the name have the same slot.
type slot struct {
	in         Place
	foldedName string
}

func slotOf(in Place, name string) slot {
	return slot{in: in, foldedName: FoldName(name)}
}

// reservedNames holds the slots that no argument may use. Each maps to its owner, which is what the
// gateway sets there, in words for a message.
type reservedNames map[slot]string

// reserveNames collects the names that the gateway sets in a contract's requests.
func reserveNames(c *Contract, path Template) reservedNames {
	reserved := reservedNames{}
	reserved.addSensitive(InQuery, "_method", "a method override")

	for name := range path.FixedQuery() {
		reserved.addConstant(c, InQuery, name, "the fixed query")
	}

	for _, inject := range c.Injects() {
		const owner = "an injected value"
		if inject.From != "" {
			reserved.addSensitive(inject.In, inject.Name, owner)
		} else {
			reserved.addConstant(c, inject.In, inject.Name, owner)
		}
	}

	for _, carrier := range c.Service.Auth.Carriers() {
		reserved.addSensitive(carrier.In, carrier.Name, "the credential")
	}
	return reserved
}

// addSensitive reserves the name of something that decides what a request may do, such as an
// identity. Many frameworks merge the path, the query and the body into one set of parameters, so
// a name in any of these is reserved in the query and the body too.
func (r reservedNames) addSensitive(in Place, name, owner string) {
	r[slotOf(in, name)] = owner
	if in != InHeader {
		r.addParameter(name, owner)
	}
}

// addConstant reserves the name of a fixed value. Servers commonly read the query and a form as one,
// so if the body is a form, a name in either is reserved in both.
func (r reservedNames) addConstant(c *Contract, in Place, name, owner string) {
	r[slotOf(in, name)] = owner
	if c.SendsForm() && in != InHeader && in != InPath {
		r.addParameter(name, owner)
	}
}

// addParameter reserves a name in both the query and the body.
func (r reservedNames) addParameter(name, owner string) {
	r[slotOf(InQuery, name)] = owner
	r[slotOf(InBody, name)] = owner
}
