// Package policy decides who may do what. It does no I/O: each decision follows from its arguments alone.
package policy

import (
	"slices"

	"toolgate/internal/base/decision"
	"toolgate/internal/base/glob"
	"toolgate/internal/base/identity"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
)

// HasTool decides whether a tool exists for a principal. Listing and calling both ask here, so they
// cannot disagree. A principal who is denied must not learn that there is such a tool.
func HasTool(principal *identity.Principal, tool string, needs contract.Requirements) decision.Decision {
	if !allowsName(principal.Tools, tool) {
		return decision.Deny("the key's tools do not include it")
	}
	if needs.Write && !principal.Write {
		return decision.Deny("the caller may not write")
	}
	if len(needs.Roles) > 0 && !holdsAny(principal.Roles, needs.Roles) {
		return decision.Deny("the caller has none of its roles")
	}
	for _, fact := range needs.Facts {
		if principal.Fact(fact) == nil {
			return decision.Deny("the caller has no " + fact + " to inject, or to name a secret with")
		}
	}
	for _, fact := range needs.PlainFacts {
		if _, isPlain := principal.PlainFact(fact); !isPlain {
			return decision.Deny("the caller's " + fact + " fits no format: it may hold only letters, digits and _.@-")
		}
	}
	if needs.AccessToken && principal.AccessToken == nil {
		return decision.Deny("the caller has no access token to exchange")
	}
	return decision.Allow()
}

// allowsName tells no list of patterns, which allows every name, from an empty one, which allows none.
func allowsName(patterns []string, name string) bool {
	return patterns == nil || glob.AnyMatches(patterns, name)
}

func holdsAny(held, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(role string) bool {
		return slices.Contains(held, role)
	})
}

// MayExecute decides whether a plan may be carried out. Every host that it would reach must be on the
// allowlist now, whatever was so when its version was published.
func MayExecute(p *plan.Plan) decision.Decision {
	for _, endpoint := range p.Contract().Endpoints {
		call := p.Tool().Hosts.MayCall(endpoint)
		if !call.Allowed() {
			return call
		}
	}
	return decision.Allow()
}
