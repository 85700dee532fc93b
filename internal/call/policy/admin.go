package policy

import (
	"fmt"
	"strings"

	"toolgate/internal/base/decision"
	"toolgate/internal/base/glob"
	"toolgate/internal/base/identity"
	"toolgate/internal/contract"
)

// This file decides what an admin may do. The reason of a denial is shown to them.

// MayAdminister decides whether a principal is an admin at all.
func MayAdminister(principal *identity.Principal) decision.Decision {
	if principal == nil || !principal.Admin {
		return decision.Deny("this key is not an admin's")
	}
	return decision.Allow()
}

// Access is what an admin action needs of a scope.
type Access int

// The kinds of access. The zero value is the one that no scope has.
const (
	// ManageGateway is to read or change what belongs to no service: the hosts, keys and toolsets.
	ManageGateway Access = iota
	// ChangeService is to change or try a service.
	ChangeService
	// ReadService is to read a service's versions, tools and evidence.
	ReadService
)

// HasAccess decides whether an admin has a kind of access to any service. HasService says to which.
func HasAccess(admin *identity.Principal, access Access) decision.Decision {
	switch {
	case admin.Scope == nil, access == ReadService:
		return decision.Allow()
	case access != ChangeService:
		return decision.Deny("a key with a scope manages no hosts, keys or toolsets")
	case admin.Scope.ReadOnly:
		return decision.Deny("this key is read-only, so it changes and tries nothing")
	default:
		return decision.Allow()
	}
}

// HasService decides whether a service is an admin's. What belongs to the service "" is no scope's.
func HasService(admin *identity.Principal, service string) decision.Decision {
	if admin.Scope == nil {
		return decision.Allow()
	}
	if service != "" && glob.AnyMatches(admin.Scope.Services, service) {
		return decision.Allow()
	}
	// The service is not named, as it may be one that the admin should not learn of.
	return decision.Deny(fmt.Sprintf("this key's scope has only the services %v", admin.Scope.Services))
}

// HasHost decides whether an admin's documents may send requests to a host.
func HasHost(admin *identity.Principal, host string) decision.Decision {
	if admin.Scope == nil || glob.AnyMatches(admin.Scope.Hosts, host) {
		return decision.Allow()
	}
	return decision.Deny(fmt.Sprintf("the host %s is not among this key's hosts %v", host, admin.Scope.Hosts))
}

// HasSecret decides whether an admin's documents may name a secret, or a template of callers' own secrets.
func HasSecret(admin *identity.Principal, secret string) decision.Decision {
	if admin.Scope == nil {
		return decision.Allow()
	}
	for _, pattern := range admin.Scope.Secrets {
		if contract.SecretName(secret).Matches(pattern) {
			return decision.Allow()
		}
	}
	// The name is not quoted, as an author may have written the secret's value there.
	return decision.Deny(fmt.Sprintf("the secret is not among this key's secrets %v", admin.Scope.Secrets))
}

// HasRole decides whether an admin's documents may have the gateway assume an AWS role. A role counts as a
// secret, but a pattern such as a* is meant for secrets' names, and must not take in every ARN.
func HasRole(admin *identity.Principal, roleARN string) decision.Decision {
	if admin.Scope == nil {
		return decision.Allow()
	}
	for _, pattern := range admin.Scope.Secrets {
		isForRoles := strings.HasPrefix(pattern, "arn:") || strings.HasPrefix(pattern, "*")
		if isForRoles && glob.Match(pattern, roleARN) {
			return decision.Allow()
		}
	}
	return decision.Deny(fmt.Sprintf("the role %s is not among this key's secrets %v", roleARN, admin.Scope.Secrets))
}

// MayNameTool decides whether an admin may give a name to a tool of a service. A scoped admin could otherwise
// take a name that assistants, or the patterns in callers' keys, expect to be another service's.
func MayNameTool(admin *identity.Principal, service, name string) decision.Decision {
	prefix := service + "_"
	if admin.Scope == nil || strings.HasPrefix(name, prefix) {
		return decision.Allow()
	}
	return decision.Deny(fmt.Sprintf("under a key with a scope, the name %s must start with %s", name, prefix))
}

// OutOfScope lists what a document names that an admin's documents may not: hosts, secrets, roles and tools'
// names. Whether the service itself is theirs is up to HasService.
func OutOfScope(admin *identity.Principal, doc *contract.Document) []contract.Finding {
	var findings []contract.Finding
	check := func(place string, verdict decision.Decision) {
		if !verdict.Allowed() {
			findings = append(findings, contract.Finding{Place: place, Message: verdict.Reason()})
		}
	}

	check("/base_url", hasHostOf(admin, doc.BaseURL))
	for i, auth := range doc.Auth {
		at := doc.Auth.Pointer(i)
		if auth.Type == contract.AuthOAuth2 {
			check(at.Child("token_url").String(), hasHostOf(admin, auth.TokenURL))
		}
		if auth.Type == contract.AuthAWS {
			check(at.Child("role_arn").String(), HasRole(admin, auth.RoleARN))
		}
	}
	for _, use := range doc.Secrets() {
		check(use.At.String(), HasSecret(admin, string(use.Name)))
	}
	for i, op := range doc.Operations {
		if op.Tool != "" {
			check(fmt.Sprintf("/operations/%d/tool", i), MayNameTool(admin, doc.Name, op.Tool))
		}
	}
	return findings
}

// hasHostOf is HasHost for a URL. One that cannot be read is in no scope.
func hasHostOf(admin *identity.Principal, rawURL string) decision.Decision {
	endpoint, err := contract.EndpointOf(rawURL)
	if err != nil && admin.Scope != nil {
		return decision.Deny(err.Error())
	}
	return HasHost(admin, endpoint.Host)
}
