package catalog

import (
	"context"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
)

// Preview is what storing, publishing and activating a document would do. It comes from the same rules as
// those steps, but holds only for as long as nobody else changes the catalog.
type Preview struct {
	Ref
	Digest string
	// Stored is the version of that name, or nil unless it has this very content.
	Stored *Version
	// Live is the published version that most of the service's names use. If they use none it is "",
	// unless the document is published and would change no name: then it is the document's own version.
	Live string
	// Names holds the names that would change, in order.
	Names []NameChange
	// Breaks says how live tools would break.
	Breaks []contract.Finding

	// These hold the refusals that each step would meet, apart from those for Breaks.
	AtStore    []*refusal.Error
	AtPublish  []*refusal.Error
	AtActivate []*refusal.Error
}

// NameChange is what an activation would do to one name.
type NameChange struct {
	Name string
	// From is nil if the name is not mapped now.
	From *Target
	// FromPublished is whether the version of From is published.
	FromPublished bool
	// Operation is the one that the name would have, or "" if it would go.
	Operation string
	Disabled  bool
}

// Preview changes nothing. The document must have passed lint.
func (c *Catalog) Preview(ctx context.Context, doc *contract.Document, find FindBreaks) (*Preview, error) {
	data, err := doc.Encode()
	if err != nil {
		return nil, err
	}
	p := &Preview{Ref: Ref{Service: doc.Name, Version: doc.Version}, Digest: contract.Digest(data)}

	if err := c.previewVersion(ctx, p, doc.Endpoints()); err != nil {
		return nil, err
	}
	if err := c.previewNames(ctx, p, doc, find); err != nil {
		return nil, err
	}
	return p, nil
}

// previewVersion fills in what storing and publishing would meet.
func (c *Catalog) previewVersion(ctx context.Context, p *Preview, endpoints []contract.Endpoint) error {
	old, err := c.Version(ctx, p.Ref)
	switch {
	case refusal.CodeOf(err) == refusal.NotFound:
	case err != nil:
		return err
	case old.Digest == p.Digest:
		p.Stored = old
	case old.Status != Draft:
		p.AtStore = append(p.AtStore, frozen(old.Ref))
	}

	hostItems, err := c.table.Get(ctx, hostKeys(endpoints)...)
	if err != nil {
		return err
	}
	allowlist, err := decodeAllowlist(hostItems)
	if err != nil {
		return err
	}
	p.AtPublish = hostRefusals(allowlist, endpoints)
	return nil
}

// previewNames fills in what activating would do.
func (c *Catalog) previewNames(ctx context.Context, p *Preview, doc *contract.Document, find FindBreaks) error {
	plan, err := c.planNames(ctx, doc)
	if err != nil {
		return err
	}
	p.AtActivate = plan.refusals

	var tools []*Tool
	toolOf := map[string]*Tool{}
	for _, m := range plan.moves {
		if m.from.isMapped() {
			toolOf[m.name] = newTool(m.name, m.from)
			tools = append(tools, toolOf[m.name])
		}
	}
	if err := c.markLive(ctx, tools); err != nil {
		return err
	}
	p.Live = mostUsedVersion(tools)

	for _, m := range plan.moves {
		if !m.staysIn(p.Digest) {
			p.Names = append(p.Names, describeMove(m, toolOf[m.name]))
		}
	}
	isPublished := p.Stored != nil && p.Stored.Status == Published
	if isPublished && len(p.Names) == 0 {
		p.Live = p.Version
	}

	p.Breaks, err = c.breaksOf(ctx, plan.moves, p.Digest, find)
	return err
}

// describeMove takes the name's present tool, which is nil if it is not mapped.
func describeMove(m *move, tool *Tool) NameChange {
	change := NameChange{Name: m.name, Disabled: m.isDisabled()}
	if tool != nil {
		change.From = &tool.Target
		change.FromPublished = tool.isPublishedUnder(tool.version)
	}
	if m.to != nil {
		change.Operation = m.to.Operation.ID
	}
	return change
}

// mostUsedVersion returns the published version that most of the tools use, or "" if they use none.
func mostUsedVersion(tools []*Tool) string {
	uses := map[string]int{}
	most := ""
	for _, tool := range tools {
		if !tool.isPublishedUnder(tool.version) {
			continue
		}
		uses[tool.Version]++
		if uses[tool.Version] > uses[most] {
			most = tool.Version
		}
	}
	return most
}
