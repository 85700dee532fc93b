package actions

import (
	"context"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/policy"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
)

// RequireDecider refuses someone who may not approve or deny a held call.
func RequireDecider(by *identity.Principal, held *approval.Request) error {
	if err := admin.RequireService(by, held.Service); err != nil {
		return err
	}
	if err := admin.Require(policy.MayApprove(by, held.ForPolicy()), refusal.NotAnApprover); err != nil {
		return err
	}
	return admin.Require(policy.HasAccess(by, policy.ChangeService), refusal.OutOfScope)
}

// requireReader lets an admin read the held calls of their services, and anyone else those that they may decide.
func requireReader(by *identity.Principal, held *approval.Request) error {
	if policy.MayAdminister(by).Allowed() {
		return admin.RequireService(by, held.Service)
	}
	return RequireDecider(by, held)
}

// Approvals lists held calls, newest first. The status may be "" for all.
func (a *Actions) Approvals(
	ctx context.Context,
	by *identity.Principal,
	status approval.Status,
	w catalog.Window,
) (catalog.Page[approval.Approval], error) {
	action := admin.Reading("approval.list").For(admin.AdminsAndApprovers)
	return admin.DoFor(ctx, a.Guard, by, action, func() (catalog.Page[approval.Approval], error) {
		if status != "" && !slices.Contains(approval.Statuses, status) {
			return catalog.Page[approval.Approval]{},
				refusal.New(refusal.InvalidRequest, "status must be one of %v", approval.Statuses)
		}
		isVisible := func(held *approval.Request) bool {
			return requireReader(by, held) == nil
		}
		return a.Gateway.Approvals.List(ctx, approval.Filter{Status: status, Visible: isVisible}, w)
	})
}

// Approval returns one held call.
func (a *Actions) Approval(ctx context.Context, by *identity.Principal, id string) (*approval.Approval, error) {
	action := admin.Reading("approval.read").For(admin.AdminsAndApprovers)
	return admin.DoFor(ctx, a.Guard, by, action, func() (*approval.Approval, error) {
		held, err := a.Gateway.Approvals.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		if err := requireReader(by, held.Request); err != nil {
			return nil, err
		}
		return held, nil
	})
}

// DecideFunc is an action that decides a held call, with a reason that may be "". It returns the call as it then is.
type DecideFunc func(ctx context.Context, by *identity.Principal, id, reason string) (*approval.Approval, error)

// Approve is the DecideFunc that lets a held call run once.
func (a *Actions) Approve(ctx context.Context, by *identity.Principal, id, reason string) (*approval.Approval, error) {
	return a.decide(ctx, by, "approval.approve", id, catalog.Decision{Approved: true, Reason: reason})
}

// Deny is the DecideFunc that refuses a held call, or withdraws its approval.
func (a *Actions) Deny(ctx context.Context, by *identity.Principal, id, reason string) (*approval.Approval, error) {
	return a.decide(ctx, by, "approval.deny", id, catalog.Decision{Reason: reason})
}

func (a *Actions) decide(
	ctx context.Context,
	by *identity.Principal,
	name string,
	id string,
	answer catalog.Decision,
) (*approval.Approval, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Changing(name).For(admin.Approvers), func() (*approval.Approval, error) {
		held, err := a.Gateway.Approvals.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		if err := RequireDecider(by, held.Request); err != nil {
			return nil, err
		}
		return a.Gateway.Approvals.Decide(ctx, by, held, answer.Approved, answer.Reason)
	})
}
