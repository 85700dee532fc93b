package actions

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/policy"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin"
	"toolgate/internal/state/catalog"
)

// This file holds a scoped admin to their scope where the request alone does not show what it concerns.

// requireDocumentInScope refuses a document that an admin may not make run. That holds for a document that
// someone else has stored too, as it could lend them a secret that is not theirs.
func requireDocumentInScope(by *identity.Principal, doc *contract.Document) error {
	if err := admin.RequireService(by, doc.Name); err != nil {
		return err
	}
	findings := policy.OutOfScope(by, doc)
	if len(findings) == 0 {
		return nil
	}
	refused := refusal.New(refusal.OutOfScope, "the document goes beyond this key's scope: %.500s", findings[0])
	refused.Details = findings
	return refused
}

// requireVersionInScope is requireDocumentInScope for a stored version. It reads nothing for an admin who has
// no scope.
func (a *Actions) requireVersionInScope(ctx context.Context, by *identity.Principal, v *catalog.Version) error {
	if by.Scope == nil {
		return nil
	}
	doc, err := a.Catalog.Document(ctx, v)
	if err != nil {
		return err
	}
	return requireDocumentInScope(by, doc)
}

// requirePublishedInScope is for an action that reads the version again. Only a published version is sure to
// have the same content then.
func (a *Actions) requirePublishedInScope(ctx context.Context, by *identity.Principal, ref catalog.Ref) error {
	if by.Scope == nil {
		return nil
	}
	v, err := a.Catalog.Version(ctx, ref)
	if err != nil {
		return err
	}
	if err := v.RequirePublished(); err != nil {
		return err
	}
	return a.requireVersionInScope(ctx, by, v)
}

// requireNameInScope refuses a tool's name that belongs to another's service. A name stays with its service,
// so the answer still holds when the action runs.
func (a *Actions) requireNameInScope(ctx context.Context, by *identity.Principal, name string) error {
	if by.Scope == nil {
		return nil
	}
	service, err := a.Catalog.ServiceOf(ctx, name)
	if err != nil {
		return err
	}
	return admin.RequireService(by, service)
}
