package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/adminapi/routes"
)

// routeKind says who, apart from root and an admin with no scope, may use a route.
type routeKind int

const (
	// gatewayRoute is for no one else.
	gatewayRoute routeKind = iota
	// changeRoute is also for a scoped admin, on their own service.
	changeRoute
	// readRoute is also for a read-only admin, on their own service.
	readRoute
	// listRoute is for every admin, and shows each only their own services.
	listRoute
	// selfRoute is for every admin, and concerns no service.
	selfRoute
	// heldRoute is a readRoute that is also for an approver, and heldListRoute such a listRoute.
	heldRoute
	heldListRoute
	// decisionRoute is for an approver, and not even for root.
	decisionRoute
)

// is reports whether the kind is one of some.
func (k routeKind) is(kinds ...routeKind) bool {
	return slices.Contains(kinds, k)
}

// routeRow is a request that succeeds for someone. In its path and body, SERVICE stands for a service, KEY for a
// key's id, TRACE for a call to the service, HELD for one that is held, and DOCUMENT for a new version of it.
type routeRow struct {
	kind routeKind
	path string
	body string
	// before is a request, without a body, that root makes first.
	before string
}

var routeRows = map[string]routeRow{
	"GET /admin/hosts":           {kind: gatewayRoute, path: "/hosts"},
	"PUT /admin/hosts/{host}":    {kind: gatewayRoute, path: "/hosts/new.example"},
	"DELETE /admin/hosts/{host}": {kind: gatewayRoute, path: "/hosts/a.example", before: "PUT /hosts/a.example"},
	"GET /admin/keys":            {kind: gatewayRoute, path: "/keys"},
	"POST /admin/keys":           {kind: gatewayRoute, path: "/keys", body: `{"user":"new"}`},
	"DELETE /admin/keys/{id}":    {kind: gatewayRoute, path: "/keys/KEY"},

	"GET /admin/toolsets":           {kind: gatewayRoute, path: "/toolsets"},
	"GET /admin/toolsets/{name}":    {kind: gatewayRoute, path: "/toolsets/team"},
	"PUT /admin/toolsets/{name}":    {kind: gatewayRoute, path: "/toolsets/new", body: `{"tools":["*"]}`},
	"DELETE /admin/toolsets/{name}": {kind: gatewayRoute, path: "/toolsets/team"},

	"POST /admin/plan":     {kind: readRoute, path: "/plan", body: "DOCUMENT"},
	"GET /admin/versions":  {kind: listRoute, path: "/versions"},
	"POST /admin/versions": {kind: changeRoute, path: "/versions", body: "DOCUMENT"},

	"GET /admin/versions/{service}/{version}":            {kind: readRoute, path: "/versions/SERVICE/1"},
	"DELETE /admin/versions/{service}/{version}":         {kind: changeRoute, path: "/versions/SERVICE/2"},
	"POST /admin/versions/{service}/{version}/publish":   {kind: changeRoute, path: "/versions/SERVICE/2/publish"},
	"POST /admin/versions/{service}/{version}/unpublish": {kind: changeRoute, path: "/versions/SERVICE/1/unpublish"},
	"POST /admin/versions/{service}/{version}/try":       {kind: changeRoute, path: "/versions/SERVICE/2/try"},
	"POST /admin/versions/{service}/{version}/activate": {
		kind:   changeRoute,
		path:   "/versions/SERVICE/2/activate",
		before: "POST /versions/SERVICE/2/publish",
	},

	"GET /admin/tools": {kind: listRoute, path: "/tools"},
	"POST /admin/tools": {
		kind: changeRoute,
		path: "/tools",
		body: `{"name":"SERVICE_alias","service":"SERVICE","version":"1"}`,
	},
	"GET /admin/tools/{name}":          {kind: readRoute, path: "/tools/SERVICE_get"},
	"DELETE /admin/tools/{name}":       {kind: changeRoute, path: "/tools/SERVICE_get"},
	"POST /admin/tools/{name}/disable": {kind: changeRoute, path: "/tools/SERVICE_get/disable"},
	"POST /admin/tools/{name}/enable": {
		kind:   changeRoute,
		path:   "/tools/SERVICE_get/enable",
		before: "POST /tools/SERVICE_get/disable",
	},

	"POST /admin/console/links": {kind: selfRoute, path: "/console/links"},

	"GET /admin/approvals":               {kind: heldListRoute, path: "/approvals"},
	"GET /admin/approvals/{id}":          {kind: heldRoute, path: "/approvals/HELD"},
	"POST /admin/approvals/{id}/approve": {kind: decisionRoute, path: "/approvals/HELD/approve"},
	"POST /admin/approvals/{id}/deny":    {kind: decisionRoute, path: "/approvals/HELD/deny"},

	"GET /admin/calls":            {kind: listRoute, path: "/calls"},
	"GET /admin/calls/{trace_id}": {kind: readRoute, path: "/calls/TRACE"},
	"GET /admin/events":           {kind: listRoute, path: "/events"},
	"GET /admin/manifest":         {kind: listRoute, path: "/manifest"},
}

// role is someone who sends a request. A scope holds the service "mine" and not "theirs".
type role struct {
	name string
	// grant is "" for the root token.
	grant string
	// onMine and onTheirs list the kinds of route that work. Any other gets 403 with the code refusal,
	// or with not_an_approver if it is a decision and the grant is no approver's.
	onMine   []routeKind
	onTheirs []routeKind
	refusal  string
}

var (
	listKinds     = []routeKind{listRoute, heldListRoute}
	readKinds     = append([]routeKind{readRoute, heldRoute, selfRoute}, listKinds...)
	adminKinds    = append([]routeKind{gatewayRoute, changeRoute}, readKinds...)
	approverKinds = []routeKind{heldRoute, heldListRoute, decisionRoute, selfRoute}
)

var roles = []role{
	{name: "root", onMine: adminKinds, onTheirs: adminKinds},
	{name: "admin", grant: `{"user":"ada","admin":true}`, onMine: adminKinds, onTheirs: adminKinds},
	{
		name:     "scoped",
		grant:    `{"user":"ada","admin":true,"scope":{"services":["mine"],"hosts":["*"]}}`,
		onMine:   append([]routeKind{changeRoute}, readKinds...),
		onTheirs: listKinds,
		refusal:  "out_of_scope",
	},
	{
		name:     "read-only",
		grant:    `{"user":"ada","admin":true,"scope":{"services":["mine"],"hosts":["*"],"read_only":true}}`,
		onMine:   readKinds,
		onTheirs: listKinds,
		refusal:  "out_of_scope",
	},
	{name: "caller", grant: agent, refusal: "forbidden"},
	{name: "approver", grant: supervisor, onMine: approverKinds, onTheirs: approverKinds, refusal: "forbidden"},
	{
		name: "scoped approver",
		grant: `{"user":"ada","tenant":"t1","roles":["supervisor"],"approver":true,` +
			`"admin":true,"scope":{"services":["mine"],"hosts":["*"]}}`,
		onMine:   append([]routeKind{changeRoute, decisionRoute}, readKinds...),
		onTheirs: listKinds,
		refusal:  "out_of_scope",
	},
	{
		name: "read-only approver",
		grant: `{"user":"ada","tenant":"t1","roles":["supervisor"],"approver":true,` +
			`"admin":true,"scope":{"services":["mine"],"hosts":["*"],"read_only":true}}`,
		onMine:   readKinds,
		onTheirs: listKinds,
		refusal:  "out_of_scope",
	},
}

func TestEveryAdminRouteHasARow(t *testing.T) {
	t.Parallel()
	served := routes.Table(&actions.Actions{})
	equal(t, slices.Sorted(maps.Keys(routeRows)), slices.Sorted(maps.Keys(served)))
}

func TestEveryAdminRouteInEveryRole(t *testing.T) {
	t.Parallel()
	for pattern, row := range routeRows {
		method, _, _ := strings.Cut(pattern, " ")
		for _, role := range roles {
			t.Run(pattern+" as "+role.name, func(t *testing.T) {
				t.Parallel()
				w := embedded(t)
				token := rootToken
				if role.grant != "" {
					token = w.key(role.grant)
				}
				mine := w.prepareRow(row, "mine")
				theirs := w.prepareRow(row, "theirs")

				w.checkRow(method, mine, token, role, role.onMine)
				// Only these differ from one service to the other.
				if row.kind.is(changeRoute, readRoute, heldRoute, decisionRoute) {
					w.checkRow(method, theirs, token, role, role.onTheirs)
				}
			})
		}
	}
}

// prepareRow gives a service an active version 1 that has been called, and a draft 2. It returns the row
// for that service.
func (w *world) prepareRow(row routeRow, name string) routeRow {
	w.publish(service(name, "1", "get GET /x"))
	w.draft(service(name, "2", "get GET /y"))
	w.admin(200, "PUT /toolsets/team", `{"tools":["*"]}`)
	caller := w.admin(201, "POST /keys", agent)
	called := w.post(caller.at("/token").Str(), callMessage(name+"_get", "{}"))

	held := ""
	if row.kind.is(heldRoute, heldListRoute, decisionRoute) {
		w.publish(service(name, "held", "get GET /x", "held GET /x approval: {roles: [supervisor]}"))
		held = w.connect(agent).hold(name+"_held", "{}")
	}

	fill := strings.NewReplacer(
		"HELD", held,
		"SERVICE", name,
		"KEY", caller.at("/id").Str(),
		"TRACE", called.at("/result/_meta/toolgate~1call/trace_id").Str(),
		"DOCUMENT", w.local(service(name, "3", "get GET /z")).String(),
	)
	if row.before != "" {
		w.admin(200, fill.Replace(row.before), "")
	}
	return routeRow{kind: row.kind, path: fill.Replace(row.path), body: fill.Replace(row.body)}
}

// checkRow also sees that a refused request changes nothing, reaches no upstream and gets one line in the log.
func (w *world) checkRow(method string, row routeRow, token string, role role, allowed []routeKind) {
	const refusedLine = "an admin action was refused"
	w.up.drain()
	eventsBefore := w.admin(200, "GET /events", "").body
	linesBefore := strings.Count(w.log.String(), refusedLine)

	res := send(method, w.urls[0]+"/admin"+row.path, token, row.body)

	eventsAfter := w.admin(200, "GET /events", "").body
	if !slices.Contains(allowed, row.kind) {
		equal(w, res.status, 403)
		code := role.refusal
		if row.kind == decisionRoute && !strings.Contains(role.grant, "approver") {
			code = "not_an_approver"
		}
		equal(w, res.at("/error/code").Str(), code)
		equal(w, eventsAfter, eventsBefore)
		equal(w, strings.Count(w.log.String(), refusedLine), linesBefore+1)
		w.silent()
		return
	}

	if res.status/100 != 2 {
		w.Fatalf("%s %s: got %d: %s", method, row.path, res.status, res.body)
	}
	if row.kind.is(readRoute, listRoute, heldRoute, heldListRoute) {
		equal(w, eventsAfter, eventsBefore)
	}
	if row.kind.is(listKinds...) {
		contains(w, res.body, "mine")
		equal(w, strings.Contains(res.body, "theirs"), heldRoute.is(role.onTheirs...))
	}
}
