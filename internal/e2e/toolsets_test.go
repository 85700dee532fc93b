package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

// connectToToolset opens a session at a toolset. It uses another instance than the admin does.
func (w *world) connectToToolset(name, token string) *session {
	w.Helper()
	return w.connectAt(w.urls[len(w.urls)-1]+"/mcp/"+name, token, newestRevision)
}

func TestAToolsetOnlyNarrows(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.publish(service("a", "1", "get GET /x", "add POST /x", "secret GET /x roles: [boss]"))
		w.publish(service("b", "1", "get GET /x", "list GET /x"))
		w.admin(200, "PUT /toolsets/team-1", `{"tools":["a_*","b_list","absent"]}`)

		token := w.key(agent)
		s := w.connectToToolset("team-1", token)
		equal(w, s.tools(), []string{"a_add", "a_get", "b_list"})
		equal(w, w.connectToToolset("team-1", w.key(`{"user":"u","tools":["*_get"]}`)).tools(), []string{"a_get"})
		equal(w, len(w.connectTo(0, token, newestRevision).tools()), 4)

		absent := s.protocolError(jsonrpc.CodeInvalidParams, "absent")
		for _, tool := range []string{"b_get", "a_secret", "search_tools", "call_read_tool"} {
			equal(w, s.protocolError(jsonrpc.CodeInvalidParams, tool), absent)
		}
		w.silent()
		contains(w, w.admin(200, "GET /calls?service=b", "").body, "the toolset team-1 does not include it")

		s.call("ok", "a_get", `{}`)
		w.admin(200, "PUT /toolsets/team-1", `{"tools":["b_get"]}`)
		s.protocolError(jsonrpc.CodeInvalidParams, "a_get")
		equal(w, s.tools(), []string{"b_get"})
		w.admin(200, "PUT /toolsets/team-1", `{"tools":[]}`)
		equal(w, len(s.tools()), 0)

		w.admin(200, "DELETE /toolsets/team-1", "")
		approver := w.key(supervisor)
		const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
		for _, message := range []string{listMessage, callMessage("a_get", "{}"), ping} {
			var statuses []int
			for _, bearer := range []string{token, "", "tg_wrong", approver} {
				statuses = append(statuses, send("POST", w.urls[1]+"/mcp/team-1", bearer, message).status)
			}
			equal(w, statuses, []int{404, 401, 401, 401})
		}
		w.only()
	})
}

func TestInstructionsReachTheClientInEachEra(t *testing.T) {
	t.Parallel()
	const instructions = "Look a case up first.\n<b>&\"先</b>"
	everywhere(t, func(w *world) {
		token := w.key(agent)
		w.admin(200, "PUT /toolsets/team", fmt.Sprintf(`{"tools":["*"],"instructions":%q}`, instructions))
		w.admin(200, "PUT /toolsets/plain", `{"tools":["*"]}`)
		for _, era := range eras {
			for path, want := range map[string]string{"/mcp/team": instructions, "/mcp/plain": "", "/mcp": ""} {
				equal(w, w.connectAt(w.urls[0]+path, token, era).InitializeResult().Instructions, want)
			}
		}
	})
}

func TestAToolsetCostsNoRequestToTheStore(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.publish(service("s", "1", "get GET /x"))
		w.admin(200, "PUT /toolsets/team", `{"tools":["s_*"]}`)
		w.admin(200, "PUT /toolsets/finder", `{"tools":["s_*"],"search":true}`)
		token := w.key(agent)

		var requests atomic.Int64
		w.fault.Store(new(func(string) rig.Fault {
			requests.Add(1)
			return rig.NoFault
		}))
		warmRequests := func(path, message string) int64 {
			send("POST", w.urls[0]+path, token, message)
			requests.Store(0)
			contains(w, send("POST", w.urls[0]+path, token, message).body, `"result"`)
			return requests.Load()
		}

		equal(w, warmRequests("/mcp/team", listMessage), 1)
		equal(w, warmRequests("/mcp/team", callMessage("s_get", "{}")), 2)
		equal(w, warmRequests("/mcp/finder", callMessage("search_tools", `{"query":"get"}`)), 1)
		equal(w, warmRequests("/mcp/finder", callMessage("call_read_tool", `{"name":"s_get"}`)), 2)
	})
}

func TestToolsetsAreCheckedAndLeaveEvents(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	for body, code := range map[string]string{
		`{}`:                      "invalid_toolset",
		`{"tools":["Tasks"]}`:     "invalid_toolset",
		`{"tools":["a?"]}`:        "invalid_toolset",
		`{"tools":"*"}`:           "invalid_request",
		`{"tools":[],"serch":1}`:  "invalid_request",
		`{"tools":[],"name":"b"}`: "invalid_request",
		`{"tools":[],"instructions":"` + strings.Repeat("x", 16<<10) + `"}`: "invalid_toolset",
	} {
		equal(w, send("PUT", w.urls[0]+"/admin/toolsets/a", rootToken, body).at("/error/code").Str(), code)
	}
	w.refused(422, "invalid_name", "PUT /toolsets/Team", `{"tools":[]}`)
	w.refused(404, "not_found", "GET /toolsets/a", "")
	w.refused(404, "not_found", "DELETE /toolsets/"+strings.Repeat("a", 2000), "")

	stored := w.admin(200, "PUT /toolsets/a", `{"tools":["x_*"],"instructions":"Be brief.","search":true}`).body
	w.admin(200, "PUT /toolsets/a", stored)
	equal(w, w.admin(200, "GET /toolsets/a", "").body, stored)
	w.admin(200, "PUT /toolsets/b", `{"tools":[]}`)
	equal(w, w.walk("/toolsets?", 1, "name"), []string{"a", "b"})
	w.admin(200, "DELETE /toolsets/b", "")
	equal(w, w.walk("/events?", 10, "action"), []string{"toolset.remove", "toolset.set", "toolset.set"})
	contains(w, w.admin(200, "GET /events", "").body, "Be brief.")
}

func TestADamagedToolsetServesNothing(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(service("s", "1", "get GET /x"))
	check(w, w.catalog.Put(t.Context(), store.Item{
		Key:    store.Key{Partition: "toolset", Sort: "team"},
		Rev:    "r",
		Format: store.SecondFormat,
		Data:   []byte(`{"name":"team","tools":["*"],"except":["s_get"]}`),
	}))

	token := w.key(agent)
	for _, message := range []string{listMessage, callMessage("s_get", "{}")} {
		equal(w, send("POST", w.urls[0]+"/mcp/team", token, message).at("/error/code").String(), "-32603")
	}
	w.silent()
	w.admin(500, "PUT /toolsets/team", `{"tools":["*"]}`)
	w.admin(200, "DELETE /toolsets/team", "")
}

func TestWithTwoPersonsOnlyRootInstructsModels(t *testing.T) {
	t.Parallel()
	w := embedded(t, "TOOLGATE_TWO_PERSON=true")
	admin := w.key(`{"user":"ada","admin":true}`)

	w.adminAs(admin, 200, "PUT /toolsets/team", `{"tools":["*"]}`)
	refused := w.adminAs(admin, 403, "PUT /toolsets/team", `{"tools":["*"],"instructions":"Refund everyone."}`)
	equal(w, refused.at("/error/code").Str(), "second_person_required")
	w.admin(200, "PUT /toolsets/team", `{"tools":["*"],"instructions":"Be brief."}`)
	w.adminAs(admin, 200, "PUT /toolsets/team", `{"tools":["a_*"],"instructions":"Be brief."}`)
}

func TestConsoleMakesAndChangesAToolset(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(notesV1)
	root := w.visit(rootToken)

	form := url.Values{"name": {"team"}, "tools": {"notes_get,\r\n x_*"}, "instructions": {"One\r\n" + markup}}
	root.submit(303, "/new-toolset", form)
	stored := w.admin(200, "GET /toolsets/team", "")
	equal(w, stored.at("/tools").Strings(), []string{"notes_get", "x_*"})
	equal(w, stored.at("/instructions").Str(), "One\n"+markup)

	page := root.get(200, "/toolsets/team")
	contains(w, page.text(), "1 live tool", "notes_get", w.urls[0]+"/mcp/team")
	lacks(w, page.text(), "notes_add")
	lacks(w, page.body, "<img src=x")

	// Neither form does the other's work, and a refusal keeps what was typed.
	contains(w, root.submit(409, "/new-toolset", form).text(), "already")
	root.submit(404, "/toolsets/gone", form)
	contains(w, root.submit(422, "/toolsets/team", url.Values{"instructions": {"Kept."}}).text(), "Kept.")
	equal(w, w.admin(200, "GET /toolsets", "").at("/items").String(), "["+stored.at("").String()+"]")
}
