package cli

import (
	"fmt"

	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// maxClientTools is the most tools that Codex takes from one server. With more, it drops them all.
const maxClientTools = 2048

// sizeWarning says how /mcp would have outgrown what clients take, once a run's files are active. It is "" if it
// would not have.
func (r *applyRun) sizeWarning() string {
	size := r.listSize()

	var harm string
	switch {
	case size.Tools > maxClientTools:
		harm = fmt.Sprintf("Codex drops a server that has more than %d", maxClientTools)
	case size.Bytes > contract.MaxLambdaBody:
		harm = "Gemini CLI reads only the first page of so long a list"
	default:
		return ""
	}
	return fmt.Sprintf("with these files active, /mcp lists %d tools in %.1f MB to a caller who has them all, and %s. "+
		"Give each assistant a toolset: toolgate toolsets set NAME --tool PATTERN, with --search if it is large",
		size.Tools, float64(size.Bytes)/1e6, harm)
}

// listSize adds up the plans, each of which knows only of its own service's change.
func (r *applyRun) listSize() wire.ListSize {
	var before wire.ListSize
	growthOf := map[string]*wire.ListGrowth{}
	for _, file := range r.planned() {
		if file.Plan.List != nil {
			before = file.Plan.List.Before
			growthOf[file.Plan.Service] = file.Plan.List // A service's last file is the one that counts.
		}
	}

	size := before
	for _, growth := range growthOf {
		size.Tools += growth.After.Tools - growth.Before.Tools
		size.Bytes += growth.After.Bytes - growth.Before.Bytes
	}
	// Pruned tools are taken to be of average size.
	for _, version := range r.Prune {
		size.Tools -= len(version.Tools)
		size.Bytes -= len(version.Tools) * (before.Bytes / max(before.Tools, 1))
	}
	return size
}
