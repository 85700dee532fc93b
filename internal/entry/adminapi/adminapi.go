// Package adminapi serves the admin routes. The rules of each change are the catalog's.
package adminapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/gateway"
	"toolgate/internal/state/catalog"
)

// Config is what the routes need.
type Config struct {
	Catalog *catalog.Catalog
	// Gateway runs trials and holds the call log. NewUnpublish does not use it.
	Gateway *gateway.Gateway
	// RootTokenHash is the root admin token's SHA-256, in hex.
	RootTokenHash string
	Log           *slog.Logger
}

// request is one by an admin.
type request struct {
	*http.Request
	// actor names the admin in events and records.
	actor string
}

// route returns a reply, or an error for writeError.
type route func(*request) (reply, error)

const versionPath = "/admin/versions/{service}/{version}"

// UnpublishPattern is the one route that has a function of its own, so that stopping a service
// depends on as little as possible.
const UnpublishPattern = "POST " + versionPath + "/unpublish"

func (a *Config) routes() map[string]route {
	return map[string]route{
		"GET /admin/hosts":                  a.listHosts,
		"PUT /admin/hosts/{host}":           a.allowHost,
		"DELETE /admin/hosts/{host}":        a.removeHost,
		"GET /admin/versions":               a.listVersions,
		"POST /admin/versions":              a.saveDraft,
		"GET " + versionPath:                a.getVersion,
		"DELETE " + versionPath:             a.deleteDraft,
		"POST " + versionPath + "/publish":  a.publish,
		UnpublishPattern:                    a.unpublish,
		"POST " + versionPath + "/activate": a.activate,
		"POST " + versionPath + "/try":      a.try,
		"GET /admin/tools":                  a.listTools,
		"POST /admin/tools":                 a.mapTool,
		"GET /admin/tools/{name}":           a.getTool,
		"DELETE /admin/tools/{name}":        a.unmapTool,
		"GET /admin/keys":                   a.listKeys,
		"POST /admin/keys":                  a.createKey,
		"DELETE /admin/keys/{id}":           a.revokeKey,
		"GET /admin/calls":                  a.listCalls,
		"GET /admin/calls/{trace_id}":       a.getCall,
		"GET /admin/events":                 a.listEvents,
		"GET /admin/manifest":               a.manifest,
	}
}

// New returns the handler of every admin route.
func New(config Config) http.Handler { return config.serve(config.routes()) }

// NewUnpublish returns a handler that can only unpublish.
func NewUnpublish(config Config) http.Handler {
	return config.serve(map[string]route{UnpublishPattern: config.unpublish})
}

func (a *Config) serve(routes map[string]route) http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.Handle(pattern, a.guard(route))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		a.guard(func(*request) (reply, error) { return reply{}, noRoute(mux, w, r) }).ServeHTTP(w, r)
	})
	return mux
}

// noRoute tells a wrong method from a wrong path.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return refuse(catalog.CodeNotFound, "there is no such route")
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refuse(codeMethodNotAllowed, "this route takes %s", strings.Join(allowed, " or "))
}

// guard lets only an admin reach a route.
func (a *Config) guard(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var res reply
		actor, err := a.authenticate(r.Context(), identity.Bearer(r.Header))
		if err == nil {
			res, err = route(&request{r, actor})
		}
		if err != nil {
			res = a.errorReply(r, err)
		}
		res.write(w)
	})
}

func (a *Config) authenticate(ctx context.Context, token string) (actor string, err error) {
	if identity.Matches(token, a.RootTokenHash) {
		return "root", nil
	}
	caller, err := a.Catalog.Authenticate(ctx, catalog.Credential{Token: token})
	switch {
	case errors.Is(err, identity.ErrUnauthenticated):
		return "", refuse(codeUnauthorized, "send the root admin token or an admin's key as Authorization: Bearer")
	case err != nil:
		return "", err
	case !caller.Admin:
		return "", refuse(codeForbidden, "this key is not an admin's")
	}
	return caller.User + " (key " + caller.KeyID + ")", nil
}
