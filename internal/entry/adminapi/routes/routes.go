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
	return adminapi.Handler(all.Guard, Table(all))
}

// Table returns every admin route, by its pattern.
func Table(all *actions.Actions) map[string]adminapi.Route {
	rt := routes{actions: all}
	const version = adminapi.VersionPath

	return map[string]adminapi.Route{
		"GET /admin/hosts":           {Answer: rt.listHosts},
		"PUT /admin/hosts/{host}":    {Answer: rt.allowHost},
		"DELETE /admin/hosts/{host}": {Answer: rt.removeHost},

		"POST /admin/plan":              {Answer: rt.plan},
		"GET /admin/versions":           {Answer: rt.listVersions},
		"POST /admin/versions":          {Answer: rt.saveDraft},
		"GET " + version:                {Answer: rt.getVersion},
		"DELETE " + version:             {Answer: rt.deleteDraft},
		"POST " + version + "/publish":  {Answer: rt.publish},
		"POST " + version + "/activate": {Answer: rt.activate},
		"POST " + version + "/try":      {Answer: rt.try},
		adminapi.UnpublishPattern:       {Answer: adminapi.Unpublish(all.Guard)},

		"GET /admin/tools":                 {Answer: rt.listTools},
		"POST /admin/tools":                {Answer: rt.mapTool},
		"GET /admin/tools/{name}":          {Answer: rt.getTool},
		"DELETE /admin/tools/{name}":       {Answer: rt.unmapTool},
		"POST /admin/tools/{name}/disable": {Answer: rt.disableTool},
		"POST /admin/tools/{name}/enable":  {Answer: rt.enableTool},

		"GET /admin/toolsets":           {Answer: rt.listToolsets},
		"GET /admin/toolsets/{name}":    {Answer: rt.getToolset},
		"PUT /admin/toolsets/{name}":    {Answer: rt.setToolset},
		"DELETE /admin/toolsets/{name}": {Answer: rt.removeToolset},

		"GET /admin/keys":         {Answer: rt.listKeys},
		"POST /admin/keys":        {Answer: rt.createKey},
		"DELETE /admin/keys/{id}": {Answer: rt.revokeKey},

		"POST /admin/console/links": {Answer: rt.createConsoleLink, For: admin.AdminsAndApprovers},

		"GET /admin/approvals":               {Answer: rt.listApprovals, For: admin.AdminsAndApprovers},
		"GET /admin/approvals/{id}":          {Answer: rt.getApproval, For: admin.AdminsAndApprovers},
		"POST /admin/approvals/{id}/approve": {Answer: rt.decideBy(all.Approve), For: admin.Approvers},
		"POST /admin/approvals/{id}/deny":    {Answer: rt.decideBy(all.Deny), For: admin.Approvers},

		"GET /admin/calls":            {Answer: rt.listCalls},
		"GET /admin/calls/{trace_id}": {Answer: rt.getCall},
		"GET /admin/events":           {Answer: rt.listEvents},
		"GET /admin/manifest":         {Answer: rt.manifest},
	}
}
