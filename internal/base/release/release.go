// Package release says which build this is and what it speaks.
package release

import (
	"runtime/debug"
	"sync"
)

// Name is the server's name, as MCP clients and upstreams see it.
const Name = "toolgate"

// ProtocolVersions lists the MCP revisions that are served, newest first.
var ProtocolVersions = []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26"}

// Build is the module's version or the commit that it was built from, or "dev".
var Build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
})

// SDK names the MCP library and its version.
func SDK() string {
	const path = "github.com/mark3labs/mcp-go"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == path {
				return path + " " + dep.Version
			}
		}
	}
	return path
}
