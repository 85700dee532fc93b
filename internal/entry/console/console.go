// Package console serves the web console: pages that are rendered here, from templates and assets in the binary.
//
// It decides nothing. Each handler reads a form, takes an action from package actions, and shows the result or
// the refusal. A button is left out where an admin could not use it, but that is only a courtesy.
//
// Every page works without JavaScript, and only a POST changes the catalog.
package console

import (
	"net/http"
	"net/url"

	"toolgate/internal/call/approval"
	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/console/oidclogin"
)

// Path is where the pages lie.
const Path = "/console"

// Config is what the console is made of.
type Config struct {
	Actions *actions.Actions
	// Login is nil if nobody signs in at an OIDC issuer.
	Login *oidclogin.Client
	// PublicURL is the setting of that name, or "". A proxy may have put the gateway below its path.
	PublicURL string
}

type console struct {
	Config
	// root is Path as a browser sees it.
	root      string
	templates templates
	origins   *http.CrossOriginProtection
}

// handler answers one kind of request. If it returns an error it has written nothing, and the frame shows that.
type handler func(*request) error

// New returns the handler of Path and of all below it, without any I/O. It also leads from / to Path.
func New(config Config) http.Handler {
	c := newConsole(config)

	mux := http.NewServeMux()
	for pattern, handle := range c.publicRoutes() {
		mux.Handle(pattern, c.serve(handle))
	}
	for pattern, handle := range c.adminRoutes() {
		mux.Handle(pattern, c.serve(c.requireSession(admin.Admins, handle)))
	}
	for pattern, handle := range c.approverRoutes() {
		mux.Handle(pattern, c.serve(c.requireSession(admin.AdminsAndApprovers, handle)))
	}
	return mux
}

func newConsole(config Config) *console {
	c := &console{Config: config, root: Path, origins: http.NewCrossOriginProtection()}
	if public, err := url.Parse(config.PublicURL); err == nil && public.Host != "" {
		c.root = public.EscapedPath() + Path
		// A proxy may change the Host header, with which an older browser's Origin is otherwise compared.
		_ = c.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host) // The settings have checked it.
	}
	c.templates = newTemplates(c.href)
	return c
}

// publicRoutes returns the routes that need no session, by their http.ServeMux patterns.
func (c *console) publicRoutes() map[string]handler {
	return map[string]handler{
		"GET /{$}":                        c.goToOverview,
		"GET /console/assets/{name}":      serveAsset,
		"GET /console/signin":             c.showSignIn,
		"POST /console/signin":            c.signInWithKey,
		"GET " + actions.ConsoleLinkPath:  c.showLink,
		"POST " + actions.ConsoleLinkPath: c.signInWithLink,
		"GET /console/signin/oidc":        c.goToIssuer,
		"GET " + callbackPath:             c.returnFromIssuer,
		"POST /console/signout":           c.signOut,
	}
}

// approverRoutes returns the routes that are also for someone who is only an approver.
func (c *console) approverRoutes() map[string]handler {
	const held = approval.PagePath + "/{id}"

	return map[string]handler{
		"GET /console":     c.showFirstPage,
		"GET /console/{$}": c.showFirstPage,

		"GET " + approval.PagePath:  c.showApprovals,
		"GET " + held:               c.showApproval,
		"POST " + held + "/approve": c.decideBy(c.Actions.Approve),
		"POST " + held + "/deny":    c.decideBy(c.Actions.Deny),
	}
}

// adminRoutes returns all other routes.
func (c *console) adminRoutes() map[string]handler {
	const version = "/console/services/{service}/{version}"
	const operation = "/console/bench/{service}/{version}/{operation}"

	return map[string]handler{
		"/console/": noSuchPage,

		"GET /console/services":           c.showServices,
		"GET /console/services/{service}": c.showService,
		"GET /console/upload":             c.showUpload,
		"POST " + uploadPath:              c.upload,
		"GET " + version:                  c.showReview,
		"POST " + version + "/publish":    c.publish,
		"POST " + version + "/activate":   c.activate,
		"POST " + version + "/unpublish":  c.unpublish,
		"POST " + version + "/delete":     c.deleteDraft,

		"GET /console/tools":                 c.showTools,
		"GET /console/tools/map":             c.showMapping,
		"POST /console/tools/map":            c.mapTool,
		"POST /console/tools/{name}/unmap":   c.unmapTool,
		"POST /console/tools/{name}/disable": c.disableTool,
		"POST /console/tools/{name}/enable":  c.enableTool,

		"GET /console/toolsets":                c.showToolsets,
		"GET /console/new-toolset":             c.showNewToolset,
		"POST /console/new-toolset":            c.createToolset,
		"GET /console/toolsets/{name}":         c.showToolset,
		"POST /console/toolsets/{name}":        c.changeToolset,
		"POST /console/toolsets/{name}/remove": c.removeToolset,

		"GET /console/bench": c.showBenchTools,
		"GET " + operation:   c.showBench,
		"POST " + operation:  c.useBench,

		"GET /console/calls":            c.showCalls,
		"GET /console/calls/{trace_id}": c.showCall,
		"GET /console/events":           c.showEvents,

		"GET /console/keys":              c.showKeys,
		"GET /console/keys/new":          c.showNewKey,
		"POST /console/keys/new":         c.createKey,
		"POST /console/keys/{id}/revoke": c.revokeKey,

		"GET /console/hosts":         c.showHosts,
		"POST /console/hosts":        c.allowHost,
		"POST /console/hosts/remove": c.removeHost,
	}
}

// href returns the path of a page for a browser. Each segment stays one, whatever it holds.
func (c *console) href(segments ...string) string {
	path := c.root
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}
