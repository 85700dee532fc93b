package routes

import (
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

func (rt routes) listToolsets(r *adminapi.Request) (adminapi.Reply, error) {
	return serveList(r, rt.actions.Toolsets, wireToolset)
}

func (rt routes) getToolset(r *adminapi.Request) (adminapi.Reply, error) {
	toolset, err := rt.actions.Toolset(r.Context(), r.Admin, r.PathValue("name"))
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireToolset(toolset))
}

// setToolset takes the name in the body too, so that what GET gave can be changed and sent back.
func (rt routes) setToolset(r *adminapi.Request) (adminapi.Reply, error) {
	body, err := decodeBody[wire.Toolset](r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	name := r.PathValue("name")
	if body.Name != "" && body.Name != name {
		return adminapi.Reply{}, invalidRequest("the body names another toolset than the path")
	}

	toolset, err := rt.actions.SetToolset(r.Context(), r.Admin, catalog.Toolset{
		Name:         name,
		Tools:        body.Tools,
		Instructions: body.Instructions,
		Search:       body.Search,
	}, actions.NewOrExisting)
	if err != nil {
		return adminapi.Reply{}, err
	}
	return adminapi.OK(wireToolset(toolset))
}

func (rt routes) removeToolset(r *adminapi.Request) (adminapi.Reply, error) {
	return serveDelete(r, rt.actions.RemoveToolset, r.PathValue("name"))
}

func wireToolset(toolset *catalog.Toolset) wire.Toolset {
	return wire.Toolset{
		Name: toolset.Name,
		ToolsetRequest: wire.ToolsetRequest{
			Tools:        toolset.Tools,
			Instructions: toolset.Instructions,
			Search:       toolset.Search,
		},
	}
}
