package e2e

import (
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

func TestRecordsSayWhatOnePersonsAssistantDid(t *testing.T) {
	t.Parallel()
	iss := newIssuer(t)
	everywhere(t, func(w *world) {
		w.publish(service("a", "1", "get GET /x"), service("b", "1", "get GET /x"))
		const email = "Ada@example.com"
		calls := []struct {
			token string
			tool  string
		}{
			{token: iss.token(jwt.MapClaims{"email": email, "client_id": "cli", "azp": "x"}), tool: "a_get"},
			{token: iss.token(jwt.MapClaims{"email": email, "azp": "cursor"}), tool: "b_get"},
			// A key's claims are an admin's word, and no issuer's.
			{token: w.key(`{"user":"u2","claims":{"email":"Ada@example.com"}}`), tool: "a_get"},
		}
		for _, call := range calls {
			equal(w, w.post(call.token, callMessage(call.tool, "{}")).status, 200)
		}

		equal(w, w.walk("/calls?email=ada@example.com&", 10, "client"), []string{"cursor", "cli"})
		equal(w, w.walk("/calls?client=cursor&", 10, "tool"), []string{"b_get"})
		equal(w, w.walk("/calls?service=a&", 10, "email"), []string{"", email})
		lacks(w, w.log.String(), email)
	}, iss.settings()...)
}

func TestAKeysEventsKeepAllThatItCouldDo(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	const grant = `{"user":"ada","tenant":"t1","roles":["a b"],"claims":{"desk":"hush"},"write":true,"admin":true,` +
		`"tools":["s_*"],"per_minute":9,"expires_at":"2999-01-01T00:00:00Z",` +
		`"scope":{"services":["s"],"hosts":["h"],"secrets":["k"],"read_only":true}}`
	id := w.admin(201, "POST /keys", grant).at("/id").Str()
	w.admin(200, "DELETE /keys/"+id, "")

	events := w.admin(200, "GET /events", "").at("/items")
	equal(w, column(events, "action"), []string{"key.revoke", "key.create"})
	for _, event := range events.Elements() {
		contains(w, event.Get("detail").Str(), "grant: "+grant)
		equal(w, strings.Count(w.log.String(), `"event_id":`+event.Get("id").String()), 1)
	}
	contains(w, w.log.String(), `"actor":"root","action":"key.revoke","target":"`+id+`"`, "per_minute")
	lacks(w, w.log.String(), "hush")
}

func TestEventsSinceATime(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		for _, host := range []string{"a.example", "b.example", "c.example"} {
			w.admin(200, "PUT /hosts/"+host, "")
		}
		targetsSince := func(since string) []string {
			return w.walk("/events?since="+url.QueryEscape(since)+"&", 1, "target")
		}

		equal(w, targetsSince(w.walk("/events?", 10, "time")[1]), []string{"c.example", "b.example"})
		equal(w, len(targetsSince("0001-01-02T00:00:00Z")), 3)
		equal(w, targetsSince("9999-01-01T00:00:00Z"), nil)
		w.refused(400, "invalid_request", "GET /events?since=yesterday", "")
	})
}

func TestEachRefusedAdminRequestGetsOneLine(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.admin(404, "GET /hush", "")
	w.admin(405, "PUT /keys", "")
	w.admin(400, "POST /keys", `{"hush":1}`)
	w.admin(404, "POST /versions/s/hush/publish", "")
	w.admin(404, "POST /tools/s_get/disable", "")
	equal(w, send("GET", w.urls[0]+"/admin/keys", "hush", "").status, 401)

	log := w.log.String()
	equal(w, strings.Count(log, "\n"), 6)
	contains(w, log, `"action":"version.publish","service":"s","refusal":"not_found"`,
		`"action":"POST /admin/keys","refusal":"invalid_request"`, `"refusal":"unauthorized"`,
		`"action":"tool.disable","tool":"s_get"`, `"action":"unknown_route","refusal":"method_not_allowed"`)
	lacks(w, log, "hush")
}

func TestAServicesRolesAndAuditAreItsOperationsDefaults(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	const arguments = "input_schema: {type: object, properties: {id: {}, note: {}}}"
	w.publish(service("s", "1",
		"plain GET /x "+arguments,
		"own GET /x roles: [guest], audit: [id], "+arguments,
	) + "roles: [agent]\naudit: ['*']")

	guest := w.connect(`{"user":"u2","roles":["guest"]}`)
	equal(w, guest.tools(), []string{"s_own"})
	guest.protocolError(-32602, "s_plain")
	w.silent()
	staff := w.connect(agent)
	equal(w, staff.tools(), []string{"s_plain"})
	equal(w, w.admin(200, "GET /manifest", "").at("/tools/1/roles").Strings(), []string{"agent"})

	const given = `{"id":7,"note":"x"}`
	equal(w, w.record(staff.call("ok", "s_plain", given).about.TraceID).Get("subject").String(), given)
	equal(w, w.record(guest.call("ok", "s_own", given).about.TraceID).Get("subject").String(), `{"id":7}`)

	mistaken := w.local(service("s", "2", "plain GET /x audit: [], "+arguments) + "audit: [id, nite]").String()
	equal(w, column(w.refused(422, "invalid_version", "POST /versions", mistaken).at("/error/details"), "place"),
		[]string{"/operations/0/audit", "/audit/1"})
}
