package console

import (
	"net/url"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/state/catalog"
)

// reviewView is the page on which a version is read, and then published, activated or stopped.
type reviewView struct {
	*actions.Review
	Form *form
	// Shared is the exact text of what the operations share.
	Shared     string
	Changes    changeList
	Operations operationList

	console *console
}

func (c *console) showReview(r *request) error {
	review, err := c.Actions.Review(r.Context(), r.admin, r.ref())
	if err != nil {
		return err
	}

	// Every link within the page carries the digest, so nobody reads half of one draft and publishes another.
	query := r.URL.Query()
	if err := review.Version.RequireDigest(query.Get("digest")); err != nil {
		return c.startReviewAgain(r, err)
	}
	query.Set("digest", review.Version.Digest)

	operations, err := r.listOperations(query, review.Document)
	if err != nil {
		return err
	}
	return render(r, page{Template: "review", Title: review.Version.String(), Section: "services"}, reviewView{
		Review:     review,
		Form:       &form{Values: query},
		Shared:     exactText(jsontree.From(&review.Document.Service)),
		Changes:    r.listChanges(query, review.Changes),
		Operations: operations,
		console:    c,
	})
}

// startReviewAgain tells of a draft that was replaced after its review began.
func (c *console) startReviewAgain(r *request, mismatch error) error {
	f := &form{}
	if err := f.refuse(mismatch); err != nil {
		return err
	}
	p := page{Template: "replaced", Title: "This draft has been replaced", Section: "services", Status: f.status()}
	return render(r, p, r.ref())
}

// MappingPage returns the link to the form that maps a tool, filled in for an operation.
func (v reviewView) MappingPage(operation string) string {
	query := url.Values{"service": {v.Version.Service}, "version": {v.Version.Version}, "operation": {operation}}
	return v.console.href("tools", "map") + "?" + query.Encode()
}

// IsLive reports whether most of the service's live tools are this version's.
func (v reviewView) IsLive() bool {
	return v.Plan != nil && v.Plan.IsLive && v.Plan.Against == v.Version.Version
}

// HasComparison reports whether there is anything to set the version against. Even the live version can have changes,
// if some of the service's tools use another.
func (v reviewView) HasComparison() bool {
	if v.Plan == nil || v.Plan.Against == "" {
		return false
	}
	return v.Plan.Against != v.Version.Version || len(v.Changes.Rows) > 0
}

// CanActivate reports whether activating the version would change any tool.
func (v reviewView) CanActivate() bool {
	return v.Version.Status == catalog.Published && v.Plan != nil && len(v.Plan.Names) > 0
}

// IsRollback reports whether the version would replace a newer one.
func (v reviewView) IsRollback() bool {
	return v.Replaced != nil && v.Replaced.CreatedAt.After(v.Version.CreatedAt)
}

// Obstacles returns the refusals that publishing and activating would meet.
func (v reviewView) Obstacles() []*refusal.Error {
	if v.Plan == nil {
		return []*refusal.Error{v.OutOfScope}
	}
	all := slices.Concat(v.Plan.AtPublish, v.Plan.AtActivate)
	if len(all) > maxFindings {
		rest := refusal.New(all[maxFindings].Code, "and %d more", len(all)-maxFindings)
		return append(all[:maxFindings], rest)
	}
	return all
}

// Warnings returns what would stop neither step.
func (v reviewView) Warnings() []contract.Finding {
	if v.Plan == nil {
		return v.Findings
	}
	return slices.Concat(v.Plan.Warnings, v.Findings)
}

// Moves returns what activating would do to the tools' names.
func (v reviewView) Moves() toolMoves {
	return toolMoves(v.Plan.Activation)
}
