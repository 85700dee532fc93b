package cli

import (
	"context"
	"fmt"

	"toolgate/internal/entry/adminapi/wire"
)

// prunedVersion is a version that `apply --prune` unpublishes. Its status says whether that has been done.
type prunedVersion struct {
	wire.Version
	// Tools names the live tools that stop with it.
	Tools []string `json:"tools"`
}

// planPrune lists the published versions of the services that no file names. A scoped admin sees only their
// own services, and so prunes no others.
func (c *cli) planPrune(ctx context.Context, files []*appliedFile) ([]*prunedVersion, error) {
	hasFile := map[string]bool{}
	for _, file := range files {
		hasFile[file.doc.Name] = true
	}
	versions, err := c.api.Versions(ctx, "")
	if err != nil {
		return nil, err
	}
	tools, err := c.api.Tools(ctx)
	if err != nil {
		return nil, err
	}

	liveToolsOf := map[wire.Ref][]string{}
	for _, tool := range tools {
		if tool.Live {
			liveToolsOf[tool.Ref] = append(liveToolsOf[tool.Ref], tool.Name)
		}
	}

	pruned := []*prunedVersion{}
	for _, version := range versions {
		if version.Status == wire.StatusPublished && !hasFile[version.Service] {
			pruned = append(pruned, &prunedVersion{Version: version, Tools: liveToolsOf[version.Ref]})
		}
	}
	return pruned, nil
}

func (c *cli) prune(ctx context.Context, versions []*prunedVersion) error {
	for _, version := range versions {
		unpublished, err := c.api.Unpublish(ctx, version.Ref)
		if err != nil {
			return fmt.Errorf("pruning stopped at %s: %w", version.Ref, err)
		}
		version.Version = *unpublished
		c.sayf("Pruned %s: it is unpublished.", version.Ref)
	}
	return nil
}
