package e2e

import (
	"strings"
	"testing"
)

// plannedTools returns each name in a plan as "action name".
func plannedTools(plan response) []string {
	var tools []string
	for _, tool := range plan.at("/tools").Elements() {
		tools = append(tools, tool.Get("action").Str()+" "+tool.Get("name").Str())
	}
	return tools
}

// The first release wrote this store. It activated shop@1 and mapped shop_alias, shop_old and shop_tried by
// hand, and unmapped the last. Then it activated shop@2, which renames shop_search to shop_find, deletes the
// `tool:` of shop_refund, and lacks the operation of shop_old. It left shop_search and shop_refund live.
func TestNamesThatTheFirstReleaseLeftBehindGo(t *testing.T) {
	t.Parallel()
	w := openStoredEmbedded(t, "internal/e2e/testdata/renamed-in-format-1")
	s := w.connect(agent)
	equal(w, s.tools(), []string{"shop_alias", "shop_find", "shop_get", "shop_refund", "shop_search"})

	plan := w.admin(200, "POST /plan", w.admin(200, "GET /versions/shop/2", "").at("/document").String())
	equal(w, plannedTools(plan), []string{"remove shop_refund", "remove shop_search"})
	refusal := w.refused(409, "breaking_change", "POST /versions/shop/2/activate", "")
	equal(w, column(refusal.at("/error/details"), "place"), []string{"shop_refund", "shop_search"})

	for range 2 {
		w.admin(200, "POST /versions/shop/2/activate", `{"allow_breaking":true}`)
		equal(w, w.connect(agent).tools(), []string{"shop_alias", "shop_find", "shop_get"})

		w.admin(200, "POST /versions/shop/1/activate", `{"allow_breaking":true}`)
		equal(w, w.connect(agent).tools(), []string{"shop_alias", "shop_get", "shop_old", "shop_refund", "shop_search"})
	}
}

func TestADisabledToolStaysOffWhereAnUnmappedOneComesBack(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.publish(service("s", "1", "get GET /x", "wipe POST /x"))
		w.admin(201, "POST /tools", `{"name":"alias","service":"s","version":"1","operation":"get"}`)
		s := w.connect(agent)

		equal(w, w.admin(200, "DELETE /tools/alias", "").body, `{"deleted":"alias"}`+"\n")
		equal(w, w.admin(200, "DELETE /tools/s_wipe", "").at("/comes_back").String(), "true")
		w.publish(service("s", "2", "get GET /x", "wipe POST /x"))
		s.call("ok", "s_wipe", "{}")
		w.only()

		w.admin(200, "DELETE /tools/s_wipe", "")
		contains(w, w.admin(200, "POST /tools/s_wipe/disable", "").body, `"live":false`, `"disabled":true`)
		w.publish(service("s", "3", "get GET /x"), service("s", "4", "get GET /x", "wipe POST /x"))
		equal(w, w.admin(200, "POST /versions/s/1/activate", "").at("/disabled").Strings(), []string{"s_wipe"})

		s.protocolError(-32602, "s_wipe")
		w.silent()
		equal(w, w.walk("/calls?", 10, "reason")[0], "the tool is disabled")
		lacks(w, w.post(w.key(agent), listMessage).body+w.admin(200, "GET /manifest", "").body, "s_wipe")

		contains(w, w.admin(200, "POST /tools/s_wipe/enable", "").body, `"live":true`, `"version":"1"`)
		s.call("ok", "s_wipe", "{}")
		w.refused(404, "not_found", "POST /tools/never_used/disable", "")
	})
}

func TestAPlanSaysWhatEachStepWouldMeet(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	live := service("s", "1", "get GET /x", "list GET /y")
	w.publish(live, service("other", "1", "get GET /x"))
	waiting := service("waiting", "1", "get GET /x")
	w.admin(200, "POST "+w.draft(waiting)+"/publish", "")
	events := w.admin(200, "GET /events", "").body

	// To be published is not to be live.
	lacks(w, w.admin(200, "POST /plan", w.local(waiting).String()).body, `"against`)
	same := w.admin(200, "POST /plan", w.local(live).String())
	contains(w, same.body, `"status":"published","against":"1","against_live":true,`,
		`"tools":[],"breaks":[],"obstacles":[],"warnings":[]`)

	file := service("s", "1", "get GET /x", "add POST /x", "steal GET /z") + "auth: {type: bearer, secret: absent}"
	file = strings.Replace(file, "s_steal", "other_get", 1)
	file = strings.Replace(file, "http://", "https://new.example/", 1)
	plan := w.admin(200, "POST /plan", w.local(file).String())

	equal(w, plannedTools(plan), []string{"add s_add", "move s_get", "remove s_list"})
	equal(w, column(plan.at("/breaks"), "place"), []string{"s_list"})
	equal(w, column(plan.at("/obstacles"), "step"), []string{"store", "publish", "activate"})
	equal(w, column(plan.at("/obstacles"), "code"), []string{"version_frozen", "host_not_allowed", "name_taken"})
	equal(w, column(plan.at("/warnings"), "place"), []string{"/auth/secret"})
	equal(w, w.admin(200, "GET /events", "").body, events)
}

func TestAPlanAfterAStopIsAgainstTheVersionThatRanLast(t *testing.T) {
	t.Parallel()
	for _, stop := range []string{"POST /versions/s/1/unpublish", "DELETE /tools/s_get"} {
		w := embedded(t)
		w.publish(service("s", "1", "get GET /x"))
		w.admin(200, stop, "")

		for _, operation := range []string{"get GET /y", "renamed GET /y"} {
			plan := w.admin(200, "POST /plan", w.local(service("s", "2", operation)).String())
			contains(w, plan.body, `"against":"1","tools"`)
		}
	}
}

func TestRenamingADisabledToolIsABreak(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(service("s", "1", "wipe POST /x"))
	w.admin(200, "DELETE /tools/s_wipe", "")
	w.admin(200, "POST /tools/s_wipe/disable", "")

	const reopens = "it is disabled, but its operation would be on under the name s_erase"
	renamed := strings.Replace(service("s", "2", "wipe POST /x"), "s_wipe", "s_erase", 1)
	contains(w, w.admin(200, "POST /plan", w.local(renamed).String()).at("/warnings").String(), reopens)
	version := w.draft(renamed)
	w.admin(200, "POST "+version+"/publish", "")
	contains(w, w.refused(409, "breaking_change", "POST "+version+"/activate", "").body, reopens)
	equal(w, w.connect(agent).tools(), nil)

	// Once it has been allowed, it does not hold up the versions that follow.
	w.admin(200, "POST "+version+"/activate", `{"allow_breaking":true}`)
	w.publish(strings.Replace(renamed, `"2"`, `"3"`, 1))
	equal(w, w.connect(agent).tools(), []string{"s_erase"})
}
