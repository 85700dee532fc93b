package contract

import (
	"strings"

	"toolgate/internal/base/lazy"
)

// These match a header's name in lower case, with _ between its words.
var (
	credentialHeader = lazy.Regexp(`cookie|authori[sz]ation|authenticat|credential|secret|passw(or)?d|` +
		`token|bearer|jwt|[cx]srf|(api|access|private|subscription|session|auth)_?key|session_?id|` +
		`(^|_)(auth|session)(_|$)`)
	pagingToken = lazy.Regexp(`(next|page|paging|pagination|continuation|continue|cursor|scroll|skip)_?token`)
)

// IsCredentialHeader reports whether a header's name says that it holds a cookie or a credential.
func IsCredentialHeader(name string) bool {
	withoutPaging := pagingToken().ReplaceAllString(FoldName(name), "_")
	return credentialHeader().MatchString(withoutPaging)
}

// MayShowHeader reports whether the model may read the value of a reply's header, if the contract names it.
func (c *Contract) MayShowHeader(name string) bool {
	for _, carrier := range c.Service.Auth.Carriers() {
		if carrier.In == InHeader && FoldName(carrier.Name) == FoldName(name) {
			return false
		}
	}
	return !IsCredentialHeader(name)
}

// ListsHeader reports whether result.headers has a name, in any case.
func (r *Result) ListsHeader(name string) bool {
	for _, listed := range r.Headers {
		if strings.EqualFold(listed, name) {
			return true
		}
	}
	return false
}
