package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/demo"
)

const refundTool = "refund_create"

// refundOf returns the arguments of a refund.
func refundOf(amount string) string {
	return `{"case_id":"C-1","amount":` + amount + `}`
}

// refunds is a world that has the demo's refund tool.
type refunds struct {
	*world
	// caller is an agent, and approver the token of their supervisor.
	caller   *session
	approver string
}

func withRefunds(w *world) refunds {
	w.Helper()
	w.publish(demo.RefundFile)
	return refunds{world: w, caller: w.connect(agent), approver: w.key(supervisor)}
}

// approved holds a refund, approves it, and returns the approval's id.
func (w refunds) approved(amount string) string {
	w.Helper()
	id := w.caller.hold(refundTool, refundOf(amount))
	w.decide(w.approver, id, "approve")
	return id
}

func TestRulesRefuseBeforeAnyoneIsAsked(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))

	listed := w.post(w.key(agent), listMessage).at("/result/tools/0/description").Str()
	contains(t, listed, "Rule: Refunds over 1,000 are for finance.", "may need a person's approval")
	manifest := w.admin(200, "GET /manifest", "")
	equal(t, manifest.at("/tools/0/rules/0/schema/maximum").String(), "1000")
	equal(t, manifest.at("/tools/0/approval/unless/0/schema/maximum").String(), "100")

	refused := w.caller.call("not_allowed", refundTool, refundOf("1000.01"))
	equal(t, refused.text, "Refunds error: not_allowed: Refunds over 1,000 are for finance.")
	equal(t, refused.about.Retryable, false)
	equal(t, w.record(refused.about.TraceID).Get("reason").Str(), "the call breaks /rules/0, on amount")
	equal(t, w.walk("/approvals?", 10, "id"), nil)

	// An excepted role passes the rule, and still needs approval.
	w.connect(`{"user":"u3","tenant":"t1","roles":["finance"],"write":true}`).hold(refundTool, refundOf("5000"))
	w.silent()
}

func TestAHeldCallRunsOnceAfterItsApproval(t *testing.T) {
	t.Parallel()
	everywhere(t, func(world *world) {
		w := withRefunds(world)
		w.caller.call("ok", refundTool, refundOf("100"))
		w.only()

		const arguments = `{"case_id":"C-1","amount":250.50,"note":"a private note"}`
		held := w.caller.call("approval_required", refundTool, arguments)
		id := held.about.Approval.ID
		contains(w, held.about.Approval.URL, "/console/approvals/"+id)
		contains(w, held.text, held.about.Approval.URL+"\n", "repeat the same call", "role supervisor")
		equal(w, w.caller.hold(refundTool, arguments), id)

		shown := w.adminAs(w.approver, 200, "GET /approvals/"+id, "")
		equal(w, shown.at("/arguments").String(), arguments)
		equal(w, column(shown.at("/injected"), "value"), []string{"t1", "u1"})
		equal(w, shown.at("/status").Str(), "pending")
		w.adminAs(w.approver, 200, "POST /approvals/"+id+"/approve", `{"reason":"a private reason"}`)
		w.adminAs(w.approver, 409, "POST /approvals/"+id+"/approve", "")

		// Nothing but the very call can use the approval.
		for _, other := range []string{"250.51", "250.5"} {
			lacks(w, w.caller.hold(refundTool, strings.Replace(arguments, "250.50", other, 1)), id)
		}
		lacks(w, w.connect(strings.Replace(agent, "u1", "u9", 1)).hold(refundTool, arguments), id)
		lacks(w, w.connect(strings.Replace(agent, "t1", "t2", 1)).hold(refundTool, arguments), id)
		w.silent()

		// Another key of the same person, on another instance, with the members in another order.
		again := w.connectTo(1, w.key(agent), eras[0])
		ran := again.call("ok", refundTool, `{"note":"a private note","amount":250.50,"case_id":"C-1"}`)
		contains(w, w.only().body, `"amount":250.50`)
		record := w.record(ran.about.TraceID)
		equal(w, []string{record.Get("approval").Str(), record.Get("approver").Str()}, []string{id, "u2"})
		equal(w, w.statusOf(id), "used")
		w.adminAs(w.approver, 409, "POST /approvals/"+id+"/deny", "")

		twin := w.caller.call("approval_required", refundTool, arguments)
		lacks(w, twin.about.Approval.ID, id)
		contains(w, twin.text, "already ran", "ended ok", ran.about.TraceID)
		w.silent()

		events := w.admin(200, "GET /events", "").body
		contains(w, events, `"action":"approval.approve","target":"`+id, "a private reason", `"actor":"u2 (key `)
		lacks(w, events, "a private note")
		w.keepsSecret("a private note", "a private reason")
	})
}

func TestADenialReachesTheModel(t *testing.T) {
	t.Parallel()
	everywhere(t, func(world *world) {
		w := withRefunds(world)
		pending := w.caller.hold(refundTool, refundOf("200"))
		withdrawn := w.approved("300")

		for amount, id := range map[string]string{"200": pending, "300": withdrawn} {
			w.adminAs(w.approver, 400, "POST /approvals/"+id+"/deny", `{"reason":"`+strings.Repeat("é", 1001)+`"}`)
			w.adminAs(w.approver, 200, "POST /approvals/"+id+"/deny", `{"reason":"Paid last week."}`)
			denied := w.caller.call("approval_denied", refundTool, refundOf(amount))
			contains(w, denied.text, "Their reason: Paid last week.")
			equal(w, w.record(denied.about.TraceID).Get("approver").Str(), "u2")

			refused := w.adminAs(w.approver, 409, "POST /approvals/"+id+"/approve", "")
			equal(w, refused.at("/error/code").Str(), "already_decided")
		}
		equal(w, w.walk("/approvals?status=denied&", 1, "id"), []string{withdrawn, pending})
		equal(w, w.walk("/approvals?status=pending&", 1, "id"), nil)
		w.admin(400, "GET /approvals?status=waiting", "")
		w.silent()
	})
}

func TestOnlyTheRightPersonDecides(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	id := w.caller.hold(refundTool, refundOf("200"))

	for _, grant := range []string{
		`{"user":"u1","tenant":"t1","roles":["supervisor"],"approver":true}`,
		`{"user":"u2","tenant":"t2","roles":["supervisor"],"approver":true}`,
		`{"user":"u2","roles":["supervisor"],"approver":true}`,
		`{"user":"u2","tenant":"t1","roles":["agent"],"approver":true}`,
	} {
		token := w.key(grant)
		for _, route := range []string{"GET /approvals/%s", "POST /approvals/%s/approve", "POST /approvals/%s/deny"} {
			refused := w.adminAs(token, 403, fmt.Sprintf(route, id), "")
			equal(t, refused.at("/error/code").Str(), "not_an_approver")
		}
		equal(t, w.adminAs(token, 200, "GET /approvals", "").at("/items").String(), "[]")
	}
	w.adminAs(w.key(strings.Replace(supervisor, "approver", "admin", 1)), 403, "POST /approvals/"+id+"/approve", "")
	w.adminAs(w.approver, 404, "POST /approvals/"+strings.Repeat("0", 32)+"/approve", "")
	w.adminAs(w.approver, 404, "GET /approvals/"+strings.Repeat("a", 2000), "")
	equal(t, w.statusOf(id), "pending")

	// Whatever else its key says, an approver is no caller.
	both := w.key(`{"user":"u1","tenant":"t1","roles":["agent"],"write":true,"approver":true}`)
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for _, message := range []string{ping, listMessage, callMessage(refundTool, refundOf("1"))} {
		res := w.post(both, message)
		equal(t, res.status, 401)
		contains(t, res.body, "approver's key")
	}
	w.silent()
}

func TestWithTwoPersonsOnlyRootMakesAnApprover(t *testing.T) {
	t.Parallel()
	w := embedded(t, app.EnvTwoPerson+"=true")
	refused := w.adminAs(w.key(`{"user":"ada","admin":true}`), 403, "POST /keys", supervisor)
	equal(t, refused.at("/error/code").Str(), "second_person_required")
	equal(t, w.admin(201, "POST /keys", supervisor).at("/approver").IsTrue(), true)
}

func TestEverythingIsCheckedAgainWhenTheCallRuns(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	finance := w.admin(201, "POST /keys", `{"user":"u1","tenant":"t1","roles":["finance"],"write":true}`)
	token := finance.at("/token").Str()
	caller := w.connectTo(0, token, newestRevision)
	id := caller.hold(refundTool, refundOf("5000"))
	w.decide(w.approver, id, "approve")

	// The same person, with a key that the rule does not except.
	w.caller.call("not_allowed", refundTool, refundOf("5000"))

	w.admin(200, "DELETE /hosts/"+w.up.host, "")
	caller.call("upstream_error", refundTool, refundOf("5000"))
	w.publish(strings.Replace(demo.RefundFile, `version: "1"`, `version: "2"`, 1))
	lacks(t, caller.hold(refundTool, refundOf("5000")), id)

	w.admin(200, "POST /versions/refund/1/activate", "")
	w.admin(200, "POST /versions/refund/1/unpublish", "")
	caller.protocolError(-32602, refundTool)
	w.admin(200, "POST /versions/refund/1/publish", "")

	w.admin(200, "DELETE /keys/"+finance.at("/id").Str(), "")
	equal(t, w.post(token, callMessage(refundTool, refundOf("5000"))).status, 401)
	w.silent()
	equal(t, w.statusOf(id), "approved")
}

func TestAnApprovalExpires(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(strings.Replace(demo.RefundFile, "roles: [supervisor]", "roles: [supervisor]\n      expires_s: 2", 1))
	caller := w.connect(agent)
	approver := w.key(supervisor)

	ids := map[string]string{}
	var last time.Time
	for amount, verb := range map[string]string{"201": "approve", "202": "deny", "203": ""} {
		held := caller.call("approval_required", refundTool, refundOf(amount)).about.Approval
		if verb != "" {
			w.decide(approver, held.ID, verb)
		}
		ids[amount] = held.ID
		last = held.ExpiresAt
	}
	time.Sleep(time.Until(last))

	for amount, status := range map[string]string{"201": "expired", "202": "denied", "203": "expired"} {
		equal(t, w.statusOf(ids[amount]), status)
		w.adminAs(approver, 409, "POST /approvals/"+ids[amount]+"/approve", "")
		lacks(t, caller.hold(refundTool, refundOf(amount)), ids[amount])
	}
	w.silent()
}

// race makes many calls at once, on both instances, and counts the codes and the approvals' ids.
func (w *world) race(token string, calls int, argumentsOf func(i int) string) (codes, ids map[string]int) {
	answers := make([]response, calls)
	var callers sync.WaitGroup
	for i := range answers {
		callers.Go(func() {
			answers[i] = send("POST", w.urls[i%instanceCount]+"/mcp", token, callMessage(refundTool, argumentsOf(i)))
		})
	}
	callers.Wait()

	codes = map[string]int{}
	ids = map[string]int{}
	for _, answer := range answers {
		about := answer.at("/result/_meta/toolgate~1call")
		codes[about.Get("code").Str()]++
		ids[about.Get("approval").Get("id").Str()]++
	}
	return codes, ids
}

func TestCallsThatRaceShareOneApproval(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	token := w.key(agent)
	same := func(int) string {
		return refundOf("200")
	}

	_, ids := w.race(token, 16, same)
	id := w.caller.hold(refundTool, same(0))
	equal(t, ids, map[string]int{id: 16})

	w.decide(w.approver, id, "approve")
	codes, ids := w.race(token, 16, same)
	equal(t, codes, map[string]int{"ok": 1, "approval_required": 15})
	equal(t, len(ids), 2)
	w.only()
}

func TestACallerHasAtMostTwentyWaiting(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	codes, _ := w.race(w.key(agent), 24, func(i int) string {
		return refundOf(fmt.Sprint(200 + i))
	})
	equal(t, codes, map[string]int{"approval_required": 20, "rate_limited": 4})

	// What waits can be repeated, what needs no approval runs, and other people have their own twenty.
	first := w.admin(200, "GET /approvals", "").at("/items/0")
	equal(t, w.caller.hold(refundTool, first.Get("arguments").String()), first.Get("id").Str())
	w.caller.call("ok", refundTool, refundOf("1"))
	w.connect(strings.Replace(agent, "u1", "u9", 1)).hold(refundTool, refundOf("300"))

	w.caller.call("rate_limited", refundTool, refundOf("300"))
	w.decide(w.approver, first.Get("id").Str(), "deny")
	w.caller.hold(refundTool, refundOf("300"))
	w.caller.call("rate_limited", refundTool, refundOf("301"))
}

// notesFile has a write that takes any text, and that the caller approves in person.
var notesFile = service("notes", "1", "add POST /notes/{id} approval: {self: true}, input_schema: "+
	"{type: object, required: [id], additionalProperties: true, properties: {id: {type: string}}}")

// inPerson is the grant with which an agent approves their own calls.
const inPerson = `{"user":"u1","tenant":"t1","approver":true}`

func TestOnlyACallThatCouldRunIsHeld(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(notesFile)
	caller := w.connect(agent)

	large := caller.call("invalid_argument", "notes_add", `{"id":"1","text":"`+strings.Repeat("x", 64<<10)+`"}`)
	contains(t, large.text, "64 KiB")
	caller.call("invalid_argument", "notes_add", `{"id":".."}`)

	tried := w.admin(200, "POST /versions/notes/1/try", `{"write":true,"arguments":{"id":"1"}}`)
	contains(t, tried.body, "approval_required", "A trial is not held")
	equal(t, w.walk("/approvals?", 10, "id"), nil)
	w.silent()
}

func TestAPageOfLargeHeldCallsStaysSmall(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(notesFile)
	const calls = 20
	caller := w.connect(agent)
	for i := range calls {
		caller.hold("notes_add", fmt.Sprintf(`{"id":"%d","text":"%s"}`, i, strings.Repeat("x", 63<<10)))
	}
	if size := len(w.admin(200, "GET /approvals", "").body); size > 1200<<10 {
		t.Errorf("the page has %d bytes", size)
	}
	equal(t, len(w.walk("/approvals?", 1000, "id")), calls)
}

func TestAMissingCredentialDoesNotCostTheApproval(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t, app.EnvSecrets+`={"other":"value"}`))
	id := w.approved("200")
	w.caller.call("internal", refundTool, refundOf("200"))
	equal(t, w.statusOf(id), "approved")
}

func TestACallThatWasNeverSentIsNoTwin(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	id := w.approved("200")
	w.admin(200, "PUT /hosts/"+w.up.host, `{"http":true}`) // Its address may then not be dialled.

	contains(t, w.caller.call("upstream_error", refundTool, refundOf("200")).text, "the approval is used up")
	equal(t, w.statusOf(id), "used")
	again := w.caller.call("approval_required", refundTool, refundOf("200"))
	lacks(t, again.text, "already")
	equal(t, w.admin(200, "GET /approvals/"+again.about.Approval.ID, "").at("/twin"), nil)
	w.silent()
}

func TestAWebhookIsToldOfEachHeldCall(t *testing.T) {
	t.Parallel()
	chat := newUpstream(t)
	const path = "/hook/the-secret-part"
	secrets := fmt.Sprintf(`%s={"approvals+webhook":%q}`, app.EnvSecrets, chat.url+path)

	w := embedded(t, secrets, app.EnvApprovalWebhook+"=approvals+webhook")
	w.publish(notesFile)
	caller := w.connect(`{"user":"<!channel> ` + "`" + `","write":true}`)
	caller.hold("notes_add", `{"id":"1"}`)
	contains(t, w.log.String(), "the approval webhook failed", "is not allowed")
	equal(t, len(chat.drain()), 0)

	w.admin(200, "PUT /hosts/"+chat.host, `{"private":true,"http":true}`)
	held := caller.call("approval_required", "notes_add", `{"id":"a private id"}`).about.Approval
	caller.hold("notes_add", `{"id":"a private id"}`)
	posts := chat.drain()
	equal(t, len(posts), 1)
	equal(t, posts[0].Method+" "+posts[0].RequestURI, "POST "+path)
	equal(t, posts[0].body, "{\"text\":\"`&lt;!channel&gt; '` asks for approval to call `notes_add`: "+held.URL+`"}`)

	chat.answer("/hook/", http.StatusInternalServerError, "")
	caller.hold("notes_add", `{"id":"2"}`)
	chat.HandleFunc(path, hang)
	caller.hold("notes_add", `{"id":"3"}`)
	contains(t, w.log.String(), "it answered 500", "timed out")
	w.keepsSecret("the-secret-part")
}
