package routes

import (
	"toolgate/internal/call/approval"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/admin/listquery"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
)

func (rt routes) listApprovals(r *adminapi.Request) (adminapi.Reply, error) {
	query, err := listquery.Read(r.URL, pageLimits, "status")
	if err != nil {
		return adminapi.Reply{}, err
	}
	status := approval.Status(query.Filters.Get("status"))
	page, err := rt.actions.Approvals(r.Context(), r.Admin, status, query.Window)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireList(page.Items, page.Next, func(held *approval.Approval) wire.Approval {
		return rt.wireApproval(r, held)
	}))
}

func (rt routes) getApproval(r *adminapi.Request) (adminapi.Reply, error) {
	held, err := rt.actions.Approval(r.Context(), r.Admin, r.PathValue("id"))
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(rt.wireApproval(r, held))
}

func (rt routes) decideBy(decide actions.DecideFunc) adminapi.Answer {
	return func(r *adminapi.Request) (adminapi.Reply, error) {
		body, err := decodeBody[wire.DecisionRequest](r)
		if err != nil {
			return adminapi.Reply{}, err
		}
		decided, err := decide(r.Context(), r.Admin, r.PathValue("id"), body.Reason)
		if err != nil {
			return adminapi.Reply{}, err
		}
		return adminapi.OK(rt.wireApproval(r, decided))
	}
}

func (rt routes) wireApproval(r *adminapi.Request, held *approval.Approval) wire.Approval {
	shown := wire.Approval{
		ID:        held.ID,
		Status:    string(held.Status),
		URL:       rt.actions.Gateway.Approvals.URL(r.Context(), held.ID),
		User:      held.User,
		Tenant:    held.Tenant,
		KeyID:     held.KeyID,
		Email:     held.Email,
		Client:    held.Client,
		Tool:      held.Tool,
		Ref:       wire.Ref(held.Ref),
		Operation: held.Operation,
		Digest:    held.Digest,
		Arguments: held.Arguments,
		TraceID:   held.TraceID,
		Twin:      held.Twin,
		HeldAt:    held.HeldAt,
		ExpiresAt: held.ExpiresAt,
	}
	for _, injected := range held.Injected {
		shown.Injected = append(shown.Injected, wire.Injected(injected))
	}
	if held.Decision != nil {
		shown.Approver = held.Decision.User
		shown.Reason = held.Decision.Reason
		shown.DecidedAt = held.Decision.Time
	}
	return shown
}
