// Package routes holds the routes of the admin API. Each reads its request, takes one action from package
// actions, and turns the result into a type from package wire.
package routes

import (
	"net/http"

	"toolgate/internal/entry/admin"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/adminapi"
)

type routes struct {
	actions *actions.Actions
}

// New returns the handler of every admin route.
func New(all *actions.Actions) http.Handler {
	return adminapi.Handler(all.Guard, Table(all), audiences)
}

// audiences holds the routes that are not just for admins.
var audiences = map[string]admin.Audience{
	"POST /admin/console/links":          admin.AdminsAndApprovers,
	"GET /admin/approvals":               admin.AdminsAndApprovers,
	"GET /admin/approvals/{id}":          admin.AdminsAndApprovers,
	"POST /admin/approvals/{id}/approve": admin.Approvers,
	"POST /admin/approvals/{id}/deny":    admin.Approvers,
}

// Table returns every admin route, by its pattern.
func Table(all *actions.Actions) map[string]adminapi.Route {
	rt := routes{actions: all}
	const version = adminapi.VersionPath

	return map[string]adminapi.Route{
		"GET /admin/hosts":           rt.listHosts,
		"PUT /admin/hosts/{host}":    rt.allowHost,
		"DELETE /admin/hosts/{host}": rt.removeHost,

		"POST /admin/plan":              rt.plan,
		"GET /admin/versions":           rt.listVersions,
		"POST /admin/versions":          rt.saveDraft,
		"GET " + version:                rt.getVersion,
		"DELETE " + version:             rt.deleteDraft,
		"POST " + version + "/publish":  rt.publish,
		"POST " + version + "/activate": rt.activate,
		"POST " + version + "/try":      rt.try,
		adminapi.UnpublishPattern:       adminapi.Unpublish(all.Guard),

		"GET /admin/tools":                 rt.listTools,
		"POST /admin/tools":                rt.mapTool,
		"GET /admin/tools/{name}":          rt.getTool,
		"DELETE /admin/tools/{name}":       rt.unmapTool,
		"POST /admin/tools/{name}/disable": rt.disableTool,
		"POST /admin/tools/{name}/enable":  rt.enableTool,

		"GET /admin/toolsets":           rt.listToolsets,
		"GET /admin/toolsets/{name}":    rt.getToolset,
		"PUT /admin/toolsets/{name}":    rt.setToolset,
		"DELETE /admin/toolsets/{name}": rt.removeToolset,

		"GET /admin/keys":         rt.listKeys,
		"POST /admin/keys":        rt.createKey,
		"DELETE /admin/keys/{id}": rt.revokeKey,

		"POST /admin/console/links": rt.createConsoleLink,

		"GET /admin/approvals":               rt.listApprovals,
		"GET /admin/approvals/{id}":          rt.getApproval,
		"POST /admin/approvals/{id}/approve": rt.decideBy(all.Approve),
		"POST /admin/approvals/{id}/deny":    rt.decideBy(all.Deny),

		"GET /admin/calls":            rt.listCalls,
		"GET /admin/calls/{trace_id}": rt.getCall,
		"GET /admin/events":           rt.listEvents,
		"GET /admin/manifest":         rt.manifest,
	}
}
