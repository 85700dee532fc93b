//go:build slow

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
	"toolgate/internal/rig/browser"
)

// The official SDK's client is the assistant, and the approver has Chromium on a phone.
func TestBrowserApprovesAndDeniesARefund(t *testing.T) {
	rig.Need(t, rig.Axe)
	w := withRefunds(served(t))
	c := &consoleUser{world: w.world, Browser: browser.Start(t)}
	link := func(held *outcome) string {
		_, rest, _ := strings.Cut(held.text, "this link: ")
		return strings.Fields(rest)[0]
	}

	w.caller.call("ok", refundTool, refundOf("20"))
	w.only()
	held := w.caller.call("approval_required", refundTool, refundOf("250"))
	w.silent()

	c.Wear(browser.PhoneLight)
	equal(t, c.Open(link(held)), 200)
	c.Fill("Token", w.approver)
	c.follow("Sign in")
	c.sees(refundTool, "refund@1", "The assistant of u1")
	contains(t, c.Text("#arguments"), `"C-1"`, "250")
	contains(t, c.Text("#injected"), "X-Tenant-Id", `"t1"`)
	c.inspect("approval-pending")
	c.Wear(browser.PhoneLight)
	c.follow("Approve")
	c.sees("Approved by", "Withdraw the approval")
	c.inspect("approval-approved")

	// One other digit is another call, and leaves the approval alone.
	other := w.caller.call("approval_required", refundTool, refundOf("260"))
	w.silent()
	w.caller.call("ok", refundTool, refundOf("250"))
	equal(t, w.only().body, refundOf("250"))
	twin := w.caller.call("approval_required", refundTool, refundOf("250"))
	equal(t, c.Open(link(twin)), 200)
	c.sees("would make it happen again")

	c.TurnScriptsOff()
	equal(t, c.Open(link(other)), 200)
	c.Fill("Reason", "The case has had its refund.")
	c.follow("Deny")
	contains(t, w.caller.call("approval_denied", refundTool, refundOf("260")).text, "The case has had its refund.")
	w.silent()
	equal(t, c.Complaints(), nil)
}

func TestConsoleLooksWithHeldCalls(t *testing.T) {
	rig.Need(t, rig.Axe)
	w := withRefunds(served(t))
	w.publish(notesFile)
	w.approved("300")
	w.caller.hold(refundTool, refundOf("400"))
	wide := fmt.Sprintf(`,"wide":"%s%300s","%s":1}`, strings.Repeat("w", 300), "end", strings.Repeat("n", 200))
	id := w.caller.hold("notes_add", strings.TrimSuffix(misleadingValues, "}")+wide)

	c := w.signedInBrowser()
	c.open("/approvals?status=all")
	c.inspect("approvals-all")
	c.open("/services/refund/1")
	c.inspect("approvals-review")
	c.open("/approvals/" + id)
	c.inspect("approval-read-only")

	c.follow("Sign in as an approver")
	c.Fill("Token", w.key(inPerson))
	c.follow("Sign in")
	c.inspect("approval-misleading")
	c.Wear(browser.PhoneLight)
	const isClipped = `[...document.querySelectorAll(".held dt, .held pre")].some(
		e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2)`
	equal(t, browser.Evaluate[bool](c.Browser, isClipped), false)

	// After a right-to-left mark that looks like an apostrophe, the digits are still drawn in their order.
	c.Wear(browser.WideLight)
	const isInOrder = `(() => {
		const value = [...document.querySelectorAll(".held pre bdo")].find(e => e.textContent.includes("3704"))
		const left = digits => {
			const range = new Range()
			const start = value.textContent.indexOf(digits)
			range.setStart(value.firstChild, start)
			range.setEnd(value.firstChild, start + digits.length)
			return range.getBoundingClientRect().left
		}
		return left("3704") < left("0044")
	})()`
	equal(t, browser.Evaluate[bool](c.Browser, isInOrder), true)
}

// After a rollback, no tool runs without the rule or the approval that it was published with.
func TestTheFirstReleaseRunsNoGuardedTool(t *testing.T) {
	t.Parallel()
	needFirstRelease(t)

	dir := t.TempDir()
	w := newWorld(t, nil)
	today := w.startServe(dir)
	const input = ", input_schema: {type: object, properties: {n: {}}}"
	w.publish(demo.RefundFile, service("s", "1",
		"plain POST /plain",
		"ruled POST /ruled rules: [{argument: n, schema: {maximum: 1}}]"+input,
		"held GET /held approval: {self: true}"))
	token := w.key(agent)
	approver := w.key(`{"user":"u2","tenant":"t1","roles":["agent","supervisor"],"write":true,"approver":true}`)
	id := w.connectTo(0, token, newestRevision).hold(refundTool, refundOf("200"))
	w.decide(approver, id, "approve")
	today.Signal(syscall.SIGTERM)

	released := w.startServeOf(rig.Released.Path(), dir)
	equal(t, column(w.post(token, listMessage).at("/result/tools"), "name"), []string{"s_plain"})
	for _, call := range [][2]string{
		{refundTool, refundOf("1")}, {refundTool, refundOf("200")}, {refundTool, refundOf("5000")},
		{"s_ruled", `{"n":1}`}, {"s_ruled", `{"n":2}`}, {"s_held", `{}`},
	} {
		lacks(t, w.post(token, callMessage(call[0], call[1])).body, `"isError":false`)
	}
	lacks(t, w.post(approver, callMessage("s_plain", `{}`)).body, `"isError":false`)
	for _, route := range []string{"s/1/try", "refund/1/try"} {
		for _, operation := range []string{"ruled", "held", "create"} {
			send("POST", w.urls[0]+"/admin/versions/"+route, rootToken, `{"write":true,"operation":"`+operation+`"}`)
		}
	}
	w.silent()
	contains(t, w.post(token, callMessage("s_plain", `{}`)).body, `"isError":false`)
	w.only()
	released.Signal(syscall.SIGTERM)

	// Nothing was lost meanwhile.
	w.startServe(dir)
	w.connectTo(0, token, newestRevision).call("ok", refundTool, refundOf("200"))
	equal(t, w.statusOf(id), "used")
}
