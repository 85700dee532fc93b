package cli

import (
	"context"
	"fmt"
	"slices"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// comparison is a document set against what is live.
type comparison struct {
	Plan *wire.Plan `json:"plan"`
	// Changes is what callers would meet once the document is active.
	Changes []diff.Change `json:"changes"`
}

// compareWithLive asks the gateway for a document's plan, and compares the document with the versions that the
// plan would replace. It changes nothing.
func (c *cli) compareWithLive(ctx context.Context, doc *contract.Document) (*comparison, error) {
	plan, err := c.api.Plan(ctx, doc)
	if err != nil {
		return nil, err
	}

	var unjudged []diff.Change
	replaced := map[string]*contract.Document{}
	for _, version := range replacedVersions(plan) {
		isThisContent := version == plan.Version && plan.Status != ""
		if isThisContent {
			replaced[version] = doc
			continue
		}
		ref := wire.Ref{Service: plan.Service, Version: version}
		stored, err := c.api.Version(ctx, ref)
		switch {
		case refusal.CodeOf(err) == refusal.Internal:
			// A new version is a way out of a damaged one, so that must not stop it.
			unjudged = append(unjudged, cannotCompare(ref, err)...)
		case err != nil:
			return nil, err
		default:
			replaced[version] = stored.Document
		}
	}

	moves, err := movesOf(plan, doc, replaced)
	if err != nil {
		return nil, err
	}
	changes := diff.Live(replaced[plan.Against], doc, moves)
	return &comparison{Plan: plan, Changes: append(unjudged, changes...)}, nil
}

// cannotCompare counts going from a version that cannot be read as both a break and a widening.
func cannotCompare(ref wire.Ref, cause error) []diff.Change {
	message := fmt.Sprintf("%s cannot be compared: %v", ref, cause)
	return []diff.Change{
		{Kind: diff.Breaks, Message: message},
		{Kind: diff.Widens, Message: message},
	}
}

// replacedVersions lists, each once, the version that a plan is against and any other that a live tool uses.
func replacedVersions(plan *wire.Plan) []string {
	var versions []string
	if plan.Against != "" {
		versions = append(versions, plan.Against)
	}
	for _, tool := range plan.Tools {
		if usesPublished(tool) && !slices.Contains(versions, tool.From.Version) {
			versions = append(versions, tool.From.Version)
		}
	}
	return versions
}

func usesPublished(tool wire.PlannedTool) bool {
	return tool.From != nil && tool.From.Published
}

// movesOf finds the contracts of a plan's tools. Replaced holds those of replacedVersions that could be read.
func movesOf(plan *wire.Plan, next *contract.Document, replaced map[string]*contract.Document) ([]diff.Move, error) {
	var moves []diff.Move
	for _, tool := range plan.Tools {
		move := diff.Move{Name: tool.Name}
		var err error
		if usesPublished(tool) && replaced[tool.From.Version] != nil {
			move.From, err = findContract(replaced[tool.From.Version], tool.From.Operation)
			if err != nil {
				return nil, err
			}
		}
		if tool.Action != wire.ToolRemoved {
			move.To, err = findContract(next, tool.Operation)
			if err != nil {
				return nil, err
			}
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func findContract(doc *contract.Document, operation string) (*contract.Contract, error) {
	for i := range doc.Operations {
		if doc.Operations[i].ID == operation {
			return doc.Contract(i), nil
		}
	}
	return nil, fmt.Errorf("the gateway's plan names the operation %q, which %s@%s does not have",
		operation, doc.Name, doc.Version)
}

// impact counts what the gateway says would break, beside the changes.
func (c *comparison) impact() impact {
	found := impactOf(c.Plan.String(), c.Changes)
	if len(c.Plan.Breaks) > 0 {
		found.breaks = true
		found.changes = true
	}
	return found
}
