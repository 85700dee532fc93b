package policy

import (
	"toolgate/internal/base/decision"
	"toolgate/internal/base/identity"
	"toolgate/internal/contract"
)

// This file decides who may approve a held call. The reason of a denial is shown to them.

// MayCallTools keeps an approver's key out of /mcp. So no assistant is ever set up with a key that could approve
// its own calls.
func MayCallTools(principal *identity.Principal) decision.Decision {
	if principal.Approver {
		return decision.Deny("an approver's key calls no tools")
	}
	return decision.Allow()
}

// IsApprover decides whether a principal may decide any call at all.
func IsApprover(principal *identity.Principal) decision.Decision {
	if !principal.Approver {
		return decision.Deny("only an approver's key, or a person who signs in to the console, can decide a call; " +
			"being an admin is not enough")
	}
	return decision.Allow()
}

// HeldCall is what decides who may approve a call.
type HeldCall struct {
	// User and Tenant are the caller's.
	User      string
	Tenant    string
	Approvers contract.Approvers
}

// MayApprove decides whether a principal may approve or deny a held call. A person is a user within a tenant.
func MayApprove(principal *identity.Principal, call HeldCall) decision.Decision {
	if isApprover := IsApprover(principal); !isApprover.Allowed() {
		return isApprover
	}

	isCaller := principal.User == call.User
	switch {
	case principal.Tenant != call.Tenant:
		return decision.Deny("only someone in the caller's tenant can decide this call")
	case isCaller && call.Approvers.Self:
		return decision.Allow()
	case isCaller:
		return decision.Deny("this call is your own, so someone else must decide it")
	case holdsAny(principal.Roles, call.Approvers.Roles):
		return decision.Allow()
	default:
		return decision.Deny("you have no role that can decide this call")
	}
}
