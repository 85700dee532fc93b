package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/demo"
	"toolgate/internal/rig/openid"
	"toolgate/internal/state/store"
)

func TestOnlyAnApproversOwnPostDecides(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	id := w.caller.hold(refundTool, refundOf("200"))
	page := "/approvals/" + id

	approver := w.visit(w.approver)
	root := w.visit(rootToken)
	stranger := w.visit(w.key(strings.Replace(supervisor, "t1", "t2", 1)))
	for _, path := range []string{page + "/approve", page + "/deny"} {
		approver.request(http.MethodGet, path, "")
		approver.submit(403, path, nil, "Sec-Fetch-Site", "cross-site")
		approver.submit(403, path, nil, "Sec-Fetch-Site", "same-site")
		w.newVisitor().submit(401, path, nil)
		root.submit(403, path, nil)
		lacks(t, stranger.submit(403, path, nil).text(), "C-1")
	}
	w.newVisitor().submit(403, "/signin", url.Values{"token": {w.key(agent)}})
	equal(t, w.statusOf(id), "pending")

	contains(t, root.get(200, page).text(), "not decide it", "role supervisor", "C-1")
	lacks(t, root.get(200, page).body, "/approve", "/deny")
	contains(t, stranger.get(403, page).text(), "Sign in as someone else")
	lacks(t, stranger.get(200, "/approvals?status=all").body, id)

	// A refused reason stays in the form.
	long := strings.Repeat("x", 1001)
	contains(t, approver.submit(400, page+"/deny", url.Values{"reason": {long}}).text(), long, "at most 1000")
	approver.submit(303, page+"/approve", nil)
	contains(t, approver.submit(409, page+"/approve", nil).text(), "has been approved", "Withdraw the approval")
	approver.submit(303, page+"/deny", url.Values{"reason": {"One\r\nTwo"}})
	contains(t, w.caller.call("approval_denied", refundTool, refundOf("200")).text, "One\nTwo")
}

func TestAnApproverHasNoOtherPage(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	changes := w.prepareChanges()
	id := w.caller.hold(refundTool, refundOf("200"))
	before := w.traces()

	approver := w.newVisitor()
	link := belowConsole(w.consoleLink(w.approver))
	approver.submit(303, "/signin/link", approver.get(200, link).hidden())
	equal(t, approver.get(303, "").header.Get("Location"), "/console/approvals")
	contains(t, approver.get(200, "/approvals").body, id)

	for path := range w.visit(rootToken).crawl() {
		isAdminsPage := strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "/approvals")
		if isAdminsPage && !strings.HasPrefix(path, "/signin") {
			approver.get(403, path)
		}
	}
	for _, change := range changes {
		approver.submit(403, change.path, change.form)
	}
	equal(t, w.traces(), before)
}

func TestAPersonApprovesAfterSigningInAtTheIssuer(t *testing.T) {
	t.Parallel()
	provider, settings := consoleIssuer(t, openid.PublicConsoleClient)
	w := embedded(t, append(settings, app.EnvPublicURL+"=http://localhost:8080")...)
	registerAt(provider, "http://localhost:8080")
	w.publish(service("s", "1", "get GET /x approval: {self: true}"))

	accessToken := provider.SignIn("bob")
	assistant := w.connectTo(0, accessToken, newestRevision)
	held := assistant.call("approval_required", "s_get", `{}`).about.Approval
	equal(t, held.URL, "http://localhost:8080/console/approvals/"+held.ID)
	approve := "/approvals/" + held.ID + "/approve"

	// Neither the assistant's own token nor another person, even an admin, will do.
	w.adminAs(accessToken, 401, "POST "+approve, "")
	signedIn := func(user string) *visitor {
		person := w.newVisitor()
		person.get(303, person.returnAs(provider, user))
		return person
	}
	signedIn("ada").submit(403, approve, nil)
	signedIn("nobody").submit(403, approve, nil)
	signedIn("bob").submit(303, approve, nil)
	equal(t, w.record(assistant.call("ok", "s_get", `{}`).about.TraceID).Get("approver").Str(), "bob")
}

// misleadingValues has all that could make a value look like another.
const misleadingValues = `{"id":"1","to":"ada\u202egnp.exe\u200b\u00a0\u2028\udb40\udc41\u2800",` +
	`"not hidden":"\\u202e","a\u200bb":[1,"1",{"שם":"ערך"}],"lines":"one\ntwo  \tend",` +
	`"accounts":["DE89\u05f3 3704 0044"]}`

func TestThePageShowsEveryValueWholeAndVisibly(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(notesFile)
	caller := w.connect(agent)
	approver := w.visit(w.key(inPerson))

	page := approver.get(200, "/approvals/"+caller.hold("notes_add", misleadingValues))
	contains(t, page.text(),
		`"ada\u202egnp.exe\u200b\u00a0\u2028\udb40\udc41\u2800"`,
		`"not hidden""\\u202e"`,
		`"a\u200bb"[ 1, "1", { "שם": "ערך" } ]`,
		`"one\ntwo \tend"`,
		"characters that cannot be seen",
	)
	lacks(t, page.body, "\u202e", "\u200b", "\u00a0", "<details")

	long := strings.Repeat("ü", 30_000) + "the end"
	quoted := jsontree.NewString(markup).String()
	id := caller.hold("notes_add", `{"id":"1",`+quoted+`:`+quoted+`,"long":"`+long+`"}`)
	approver.submit(303, "/approvals/"+id+"/deny", url.Values{"reason": {markup}})
	page = approver.get(200, "/approvals/"+id)
	contains(t, page.text(), long, markup, quoted)
	lacks(t, page.text(), "characters that cannot be seen")
	requireOnlyOwnMarkup(t, "the page", page)
}

func TestValuesThatWereEditedInTheTableCannotBeApproved(t *testing.T) {
	t.Parallel()
	w := withRefunds(embedded(t))
	id := w.caller.hold(refundTool, refundOf("999"))
	other := w.caller.hold(refundTool, refundOf("200"))

	items, err := w.calls.Get(t.Context(), store.Key{Partition: "held#" + id, Sort: "content"})
	check(t, err)
	content := items[0]
	if kept := time.Until(time.Unix(content.Expires, 0)); kept <= 0 || kept > 25*time.Hour {
		t.Errorf("the arguments are kept for %v", kept)
	}
	content.Data = []byte(strings.Replace(string(content.Data), "999", "101", 1))
	check(t, w.calls.Put(t.Context(), content))

	contains(t, w.adminAs(w.approver, 500, "POST /approvals/"+id+"/approve", "").body, "not the call that was held")
	w.visit(w.approver).get(500, "/approvals/"+id)
	equal(t, w.walk("/approvals?", 10, "id"), []string{other})
	equal(t, w.caller.hold(refundTool, refundOf("999")), id)
}

func TestTheReviewPageShowsRulesAndApproval(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(demo.RefundFile)
	raise := strings.NewReplacer(`version: "1"`, `version: "2"`, "maximum: 100}", "maximum: 900}")
	w.draft(raise.Replace(demo.RefundFile))

	contains(t, w.visit(rootToken).get(200, "/services/refund/2").text(),
		`refused unless each value of amount fits {"maximum":1000}, or the caller has the role finance.`,
		"The model is told: Refunds over 1,000 are for finance.",
		`each value of amount fits {"maximum":900}.`,
		"may approve, if they have the role supervisor.",
		"within 900 seconds",
		"without approval on amount: maximum rises from 100 to 900",
	)
}
