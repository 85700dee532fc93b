package admin

import (
	"toolgate/internal/base/decision"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/policy"
)

// Action is what an admin asks for, and what that needs of their scope.
type Action struct {
	// Name is such as "version.publish". A change has the same name in its event.
	Name   string
	Access policy.Access
	// Audience is who may ask for it at all.
	Audience Audience
	// Service is the service that the request names, or "" if it names none. The action must then hold
	// itself to the scope, with RequireService or VisibleServices.
	Service string
	// Tool is the tool's name that the request gives, or "". It only goes into the log.
	Tool string
}

// Audience is a kind of people.
type Audience int

// The audiences.
const (
	Admins Audience = iota
	Approvers
	AdminsAndApprovers
)

// admit refuses a principal who is not of the audience.
func (a Audience) admit(by *identity.Principal) error {
	switch {
	case a == Approvers:
		return Require(policy.IsApprover(by), refusal.NotAnApprover)
	case a == AdminsAndApprovers && policy.IsApprover(by).Allowed():
		return nil
	default:
		return Require(policy.MayAdminister(by), refusal.Forbidden)
	}
}

// Managing is an action on the hosts, the keys or the toolsets.
func Managing(name string) Action {
	return Action{Name: name, Access: policy.ManageGateway}
}

// Changing is an action that changes or tries a service.
func Changing(name string) Action {
	return Action{Name: name, Access: policy.ChangeService}
}

// Reading is an action that changes nothing.
func Reading(name string) Action {
	return Action{Name: name, Access: policy.ReadService}
}

// In returns the action on one service.
func (a Action) In(service string) Action {
	a.Service = service
	return a
}

// For returns the action for another audience than Admins.
func (a Action) For(audience Audience) Action {
	a.Audience = audience
	return a
}

// On returns the action on one tool.
func (a Action) On(tool string) Action {
	a.Tool = tool
	return a
}

// authorize takes nil for someone who has not proved who they are.
func authorize(by *identity.Principal, action Action) error {
	if by == nil {
		return refusal.New(refusal.Unauthorized, "send the root admin token or an admin's key as Authorization: Bearer")
	}
	if err := action.Audience.admit(by); err != nil {
		return err
	}
	if err := Require(policy.HasAccess(by, action.Access), refusal.OutOfScope); err != nil {
		return err
	}
	if action.Service == "" {
		return nil
	}
	return RequireService(by, action.Service)
}

// Require turns a denial into a refusal with a code.
func Require(verdict decision.Decision, code refusal.Code) error {
	if verdict.Allowed() {
		return nil
	}
	return refusal.New(code, "%s", verdict.Reason())
}

// RequireInScope is Require for a field of the request that a scope may not allow.
func RequireInScope(verdict decision.Decision, field string) error {
	if verdict.Allowed() {
		return nil
	}
	return refusal.New(refusal.OutOfScope, "%s", verdict.Reason()).About(field)
}

// RequireService refuses a service that is not the admin's.
func RequireService(by *identity.Principal, service string) error {
	return RequireInScope(policy.HasService(by, service), "service")
}

// VisibleServices returns the filter for a list that an admin reads.
func VisibleServices(by *identity.Principal) func(service string) bool {
	return func(service string) bool {
		return policy.HasService(by, service).Allowed()
	}
}
