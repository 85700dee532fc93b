package actions

import (
	"context"
	"slices"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/policy"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
)

// Plan is what would come of a document, if this admin stored, published and activated it now.
type Plan struct {
	*catalog.Preview
	// Warnings holds what would stop none of those steps.
	Warnings []contract.Finding
	// List may be nil.
	List *ListGrowth
}

// Plan changes nothing. It refuses a document that lint or the admin's scope would keep from being stored.
func (a *Actions) Plan(ctx context.Context, by *identity.Principal, source *jsontree.Value) (*Plan, error) {
	return admin.DoFor(ctx, a.Guard, by, admin.Reading("version.plan"), func() (*Plan, error) {
		doc, _, err := lintDocument(source)
		if err != nil {
			return nil, err
		}
		plan, err := a.planDocument(ctx, by, doc)
		if err != nil {
			return nil, err
		}
		plan.List = a.listGrowth(ctx, by, doc, plan)
		return plan, nil
	})
}

func (a *Actions) planDocument(ctx context.Context, by *identity.Principal, doc *contract.Document) (*Plan, error) {
	if by.Scope != nil && by.Scope.ReadOnly {
		return a.planForReader(ctx, by, doc)
	}
	if err := requireDocumentInScope(by, doc); err != nil {
		return nil, err
	}

	preview, err := a.Catalog.Preview(ctx, doc, a.activationRules())
	if err != nil {
		return nil, err
	}
	version := preview.Stored
	if version == nil {
		version = &catalog.Version{Ref: preview.Ref, CreatedBy: by.Name()}
	}
	if a.mustLeaveToAnother(by, version) {
		preview.AtPublish = append(preview.AtPublish, leaveToAnother(version))
	}
	return &Plan{Preview: preview, Warnings: slices.Concat(preview.Reopenings, a.secretWarnings(ctx, doc))}, nil
}

// planForReader is the plan of a read-only admin, who checks a document that someone else will apply. So their
// own hosts and secrets refuse nothing, but they learn nothing about any others.
func (a *Actions) planForReader(ctx context.Context, by *identity.Principal, doc *contract.Document) (*Plan, error) {
	if err := admin.RequireService(by, doc.Name); err != nil {
		return nil, err
	}
	preview, err := a.Catalog.Preview(ctx, doc, a.activationRules())
	if err != nil {
		return nil, err
	}
	plan := &Plan{Preview: preview, Warnings: preview.Reopenings}

	for _, endpoint := range doc.Endpoints() {
		if verdict := policy.HasHost(by, endpoint.Host); !verdict.Allowed() {
			preview.AtPublish = nil
			plan.warnOfUnchecked("whether its hosts are allowed", verdict.Reason())
			break
		}
	}
	for _, use := range doc.Secrets() {
		if verdict := policy.HasSecret(by, string(use.Name)); !verdict.Allowed() {
			plan.warnOfUnchecked("whether its secret can be read", verdict.Reason())
			return plan, nil
		}
	}
	plan.Warnings = append(plan.Warnings, a.secretWarnings(ctx, doc)...)
	return plan, nil
}

func (p *Plan) warnOfUnchecked(what, reason string) {
	p.Warnings = append(p.Warnings, contract.Finding{Message: what + " was not checked: " + reason})
}
