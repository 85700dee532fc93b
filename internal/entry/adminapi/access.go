package adminapi

import (
	"context"
	"net/http"

	"toolgate/internal/state/catalog"
)

// The routes of hosts, tools and keys.

// HostRequest is the body of PUT /admin/hosts/{host}.
type HostRequest struct {
	Private bool `json:"private"`
	HTTP    bool `json:"http"`
}

// ToolRequest is the body of POST /admin/tools.
type ToolRequest struct {
	Name string `json:"name"`
	catalog.Ref
	Operation string `json:"operation,omitzero"`
}

// NewKey is a key with its token, which is shown this once.
type NewKey struct {
	catalog.Key
	Token string `json:"token"`
}

// listing serves a list that has no filter.
func listing[T any](r *request, read func(context.Context, catalog.Window) (catalog.Page[T], error)) (reply, error) {
	w, _, err := r.window()
	if err != nil {
		return reply{}, err
	}
	return page(read(r.Context(), w))
}

// deleting serves the DELETE of what a path value names.
func deleting(r *request, name string, remove func(ctx context.Context, actor, id string) error) (reply, error) {
	return ok(Deleted{r.PathValue(name)}, remove(r.Context(), r.actor, r.PathValue(name)))
}

func (a *Config) listHosts(r *request) (reply, error) { return listing(r, a.Catalog.Hosts) }
func (a *Config) listTools(r *request) (reply, error) { return listing(r, a.Catalog.Tools) }
func (a *Config) listKeys(r *request) (reply, error)  { return listing(r, a.Catalog.Keys) }

func (a *Config) removeHost(r *request) (reply, error) {
	return deleting(r, "host", a.Catalog.RemoveHost)
}

func (a *Config) unmapTool(r *request) (reply, error) {
	return deleting(r, "name", a.Catalog.UnmapTool)
}
func (a *Config) revokeKey(r *request) (reply, error) { return deleting(r, "id", a.Catalog.RevokeKey) }

func (a *Config) allowHost(r *request) (reply, error) {
	in, err := decode[HostRequest](r)
	if err != nil {
		return reply{}, err
	}
	return ok(a.Catalog.AllowHost(r.Context(), r.actor, catalog.Host{Host: r.PathValue("host"), Private: in.Private, HTTP: in.HTTP}))
}

func (a *Config) getTool(r *request) (reply, error) {
	return ok(a.Catalog.Tool(r.Context(), r.PathValue("name")))
}

func (a *Config) mapTool(r *request) (reply, error) {
	in, err := decode[ToolRequest](r)
	if err != nil {
		return reply{}, err
	}
	tool, err := a.Catalog.MapTool(r.Context(), r.actor, in.Name, in.Ref, in.Operation)
	return respond(http.StatusCreated, tool, err)
}

func (a *Config) createKey(r *request) (reply, error) {
	grant, err := decode[catalog.Grant](r)
	if err != nil {
		return reply{}, err
	}
	key, token, err := a.Catalog.CreateKey(r.Context(), r.actor, *grant)
	if err != nil {
		return reply{}, err
	}
	return respond(http.StatusCreated, NewKey{*key, token}, nil)
}
