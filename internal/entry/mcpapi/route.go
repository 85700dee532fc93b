package mcpapi

import (
	"strings"

	"toolgate/internal/contract"
)

const (
	endpointPath = "/mcp"
	// metadataPath is where RFC 9728 puts a resource server's description. The resource's own path follows it.
	metadataPath = "/.well-known/oauth-protected-resource"
)

// route is what a path asks for.
type route struct {
	// toolset is "" for the endpoint that has every tool.
	toolset string
	// wantsMetadata is whether it asks for the endpoint's description, and not for the endpoint.
	wantsMetadata bool
}

// routeOf does not know which toolsets exist, so that a stranger cannot learn it either.
func routeOf(path string) (route, bool) {
	path, wantsMetadata := strings.CutPrefix(path, metadataPath)
	isBareMetadata := wantsMetadata && path == ""
	if path == endpointPath || isBareMetadata {
		return route{wantsMetadata: wantsMetadata}, true
	}

	toolset, isBelow := strings.CutPrefix(path, endpointPath+"/")
	return route{toolset: toolset, wantsMetadata: wantsMetadata}, isBelow && contract.ValidToolset(toolset)
}

// pathOf returns the path of a toolset, or of the endpoint that has every tool for "".
func pathOf(toolset string) string {
	if toolset == "" {
		return endpointPath
	}
	return endpointPath + "/" + toolset
}
