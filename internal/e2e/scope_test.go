package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// person is an admin with a key, in a world.
type person struct {
	*world
	token string
}

func (w *world) person(grant string) person {
	return person{world: w, token: w.key(grant)}
}

// does is world.admin with the person's key.
func (p person) does(status int, route, body string) response {
	p.Helper()
	return p.adminAs(p.token, status, route, body)
}

// mayNot is does for a request that must get 403 with a code.
func (p person) mayNot(code, route, body string) response {
	p.Helper()
	res := p.does(403, route, body)
	equal(p, res.at("/error/code").Str(), code)
	return res
}

// billingAdmin has the services that start with billing, the upstream's host, and the secrets under billing/.
func (w *world) billingAdmin() person {
	w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
	const scope = `{"services":["billing*"],"hosts":[%q],"secrets":["billing/*"]}`
	return w.person(`{"user":"ada","admin":true,"scope":` + fmt.Sprintf(scope, w.up.host) + `}`)
}

func TestAScopedAdminsDocumentsStayInTheirScope(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	ada := w.billingAdmin()
	file := service("billing", "1", "get GET /x")

	tests := []struct {
		file  string
		place string
	}{
		{file: file + "auth: {type: bearer, secret: cases_token}", place: "/auth/secret"},
		{file: strings.Replace(file, "http://", "http://other.example/", 1), place: "/base_url"},
		{
			file:  file + "auth: {type: oauth2, token_url: 'https://other.example', client_id: c, secret: billing/key}",
			place: "/auth/token_url",
		},
		{file: strings.Replace(file, "billing_get", "payroll_get", 1), place: "/operations/0/tool"},
		{file: strings.Replace(file, "billing_get", "billingget", 1), place: "/operations/0/tool"},
	}
	for _, test := range tests {
		for _, route := range []string{"POST /plan", "POST /versions"} {
			res := ada.mayNot("out_of_scope", route, w.local(test.file).String())
			equal(w, column(res.at("/error/details"), "place"), []string{test.place})
		}
	}
	equal(w, w.walk("/versions?", 10, "version"), nil)

	ada.does(201, "POST /versions", w.local(file+"auth: {type: bearer, secret: billing/eu/key}").String())
	ada.does(200, "POST /versions/billing/1/publish", "")
	ada.mayNot("out_of_scope", "POST /tools", `{"name":"get","service":"billing","version":"1"}`)
	ada.does(201, "POST /tools", `{"name":"billing_read","service":"billing","version":"1"}`)
}

// A scoped admin can stop what a wider admin has stored for their service, but cannot borrow its secret.
func TestAScopedAdminCannotRunAnothersDocument(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	ada := w.billingAdmin()
	version := w.draft(service("billing", "1", "get GET /x") + "auth: {type: bearer, secret: cases_token}")

	ada.mayNot("out_of_scope", "POST "+version+"/try", "")
	ada.mayNot("out_of_scope", "POST "+version+"/publish", "")
	w.admin(200, "POST "+version+"/publish", "")
	ada.mayNot("out_of_scope", "POST "+version+"/activate", "")
	ada.mayNot("out_of_scope", "POST /tools", `{"name":"billing_read","service":"billing","version":"1"}`)
	w.silent()

	w.admin(200, "POST "+version+"/activate", "")
	ada.does(200, "POST /tools/billing_get/disable", "")
	ada.does(200, "POST "+version+"/unpublish", "")
}

// Not even a scope of every service shows the hosts, the keys, or a call that reached no service.
func TestAScopeShowsOnlyWhatBelongsToAService(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(service("other", "1", "get GET /x"), service("billing", "1", "get GET /x"))
	w.admin(200, "DELETE /tools/billing_get", "")
	w.connect(agent).protocolError(-32602, "no_such_tool")
	trace := w.walk("/calls?", 10, "trace_id")[0]

	reader := w.person(`{"user":"ci","admin":true,"scope":{"services":["*"],"read_only":true}}`)
	lacks(w, reader.does(200, "GET /events", "").body, "host.allow", "key.create")
	equal(w, reader.does(200, "GET /calls", "").at("/items").String(), "[]")
	reader.mayNot("out_of_scope", "GET /calls/"+trace, "")

	nobody := w.person(`{"user":"ci","admin":true,"scope":{}}`)
	equal(w, nobody.does(200, "GET /versions", "").at("/items").String(), "[]")

	// Pages of one pass over the other service, and their cursors name nothing of it.
	ada := w.billingAdmin()
	var actions []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := ada.does(200, "GET /events?limit=1&cursor="+cursor, "")
		actions = append(actions, column(page.at("/items"), "action")...)
		cursor = page.at("/next_cursor").Str()
	}
	equal(w, actions, []string{"tool.unmap", "version.activate", "version.publish", "version.draft"})
	ada.mayNot("out_of_scope", "GET /versions?service=other", "")
	ada.mayNot("out_of_scope", "GET /calls?service=other", "")
}

// A read-only key checks files that someone else will apply, and learns nothing of hosts and secrets that are
// not in its scope.
func TestAReadOnlyAdminsPlan(t *testing.T) {
	t.Parallel()
	w := embedded(t, "TOOLGATE_TWO_PERSON=true")
	document := w.local(service("s", "1", "get GET /x") + "auth: {type: bearer, secret: absent}").String()

	blind := w.person(`{"user":"ci","admin":true,"scope":{"services":["*"],"read_only":true}}`)
	plan := blind.does(200, "POST /plan", document)
	equal(w, plan.at("/obstacles").String(), "[]")
	contains(w, plan.at("/warnings").String(), "hosts are allowed was not checked", "can be read was not checked")

	seeing := w.person(`{"user":"ci","admin":true,
		"scope":{"services":["*"],"hosts":["*"],"secrets":["*"],"read_only":true}}`)
	plan = seeing.does(200, "POST /plan", document)
	equal(w, column(plan.at("/obstacles"), "code"), []string{"host_not_allowed"})
	contains(w, plan.at("/warnings").String(), "the secret absent is not in")
}

func TestAScopeThatCannotBeMeantIsRefused(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	for body, message := range map[string]string{
		`{"user":"u","scope":{"services":["a"]}}`:                             "needs admin",
		`{"user":"u","admin":true,"scope":{"services":["Billing"]}}`:          "scope.services",
		`{"user":"u","admin":true,"scope":{"hosts":["https://a.example"]}}`:   "scope.hosts",
		`{"user":"u","admin":true,"scope":{"services":["a"],"secrets":[""]}}`: "scope.secrets",
	} {
		contains(w, w.refused(422, "invalid_key", "POST /keys", body).body, message)
	}
	w.refused(400, "invalid_request", "POST /keys", `{"user":"u","admin":true,"scope":{"readonly":true}}`)
	equal(w, w.walk("/keys?", 10, "id"), nil)
}
