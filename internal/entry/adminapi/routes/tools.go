package routes

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

func (rt routes) listTools(r *adminapi.Request) (adminapi.Reply, error) {
	return serveList(r, rt.actions.Tools, wireTool)
}

// toolAction is an action that gives the tool with a name.
type toolAction func(ctx context.Context, by *identity.Principal, name string) (*catalog.Tool, error)

func serveTool(r *adminapi.Request, act toolAction) (adminapi.Reply, error) {
	tool, err := act(r.Context(), r.Admin, r.PathValue("name"))
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireTool(tool))
}

func (rt routes) getTool(r *adminapi.Request) (adminapi.Reply, error) {
	return serveTool(r, rt.actions.Tool)
}

func (rt routes) disableTool(r *adminapi.Request) (adminapi.Reply, error) {
	return serveTool(r, rt.actions.DisableTool)
}

func (rt routes) enableTool(r *adminapi.Request) (adminapi.Reply, error) {
	return serveTool(r, rt.actions.EnableTool)
}

func (rt routes) mapTool(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.ToolRequest](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	tool, err := rt.actions.MapTool(r.Context(), r.Admin, body.Name, catalog.Ref(body.Ref), body.Operation)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.Created(wireTool(tool))
}

func (rt routes) unmapTool(r *adminapi.Request) (adminapi.Reply, error) {
	name := r.PathValue("name")
	unmapped, err := rt.actions.UnmapTool(r.Context(), r.Admin, name)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wire.Unmapped{Deleted: wire.Deleted{Deleted: name}, ComesBack: unmapped.ComesBack})
}

func wireTool(tool *catalog.Tool) wire.Tool {
	return wire.Tool{
		Name:     tool.Name,
		Target:   wireTarget(tool.Target),
		Live:     tool.Live,
		Disabled: tool.Disabled,
		Damaged:  tool.Damaged,
	}
}

func wireTarget(target catalog.Target) wire.Target {
	return wire.Target{
		Ref:       wire.Ref(target.Ref),
		Operation: target.Operation,
		Digest:    target.Digest,
		Hosts:     target.Endpoints,
	}
}
