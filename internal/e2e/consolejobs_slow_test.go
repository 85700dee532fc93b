//go:build slow

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
	"toolgate/internal/rig/browser"
	"toolgate/internal/rig/openid"
)

// These tests do the main jobs of each page, all from the keyboard.

func TestBrowserFromAnEmptyGatewayToAFirstCall(t *testing.T) {
	w := served(t)
	c := &consoleUser{world: w, Browser: browser.Start(t)}
	equal(t, c.Open(w.urls[0]), 200)
	c.Fill("Token", rootToken)
	c.follow("Sign in")

	c.follow("Allow a host")
	c.Fill("Host", "https://not a host")
	equal(t, c.Follow("Allow"), 422)
	contains(t, c.Text("main"), "not a host")
	c.Fill("Host", w.up.host)
	c.Toggle("Private address")
	c.Toggle("Plain HTTP")
	c.follow("Allow")
	c.sees("Allowed " + w.up.host)

	// A pasted file keeps its text, and each fault leads to its line.
	c.follow("Overview")
	c.follow("Add a version")
	file := strings.ReplaceAll(notesV1, demo.Addr, w.up.host)
	faulty := "\n" + strings.Replace(file, "GET", "FETCH", 1)
	c.Fill("Or paste it", faulty)
	equal(t, c.Follow("Save as a draft"), 422)
	c.Press("Line 13")
	const selected = "(e => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement)"
	equal(t, browser.Evaluate[string](c.Browser, selected), "    method: FETCH")
	equal(t, c.Value("Or paste it"), faulty)

	path := filepath.Join(t.TempDir(), "notes.yaml")
	check(t, os.WriteFile(path, []byte(file), 0o600))
	c.ChooseFile("Choose a service file", path)
	c.follow("Save as a draft")
	c.follow("Overview")
	c.follow("Review notes@1")
	c.sees(
		"Callers who have the role agent.",
		"GET "+w.up.url+"/notes/{id}",
		"The gateway sets the header X-User-Id to the caller's user.",
		"The secret cases_token, the same for every caller, as a bearer token.",
		"/title",
		"It writes, and may change or delete what exists.",
	)
	digest := c.Text("#digest")
	c.Press("Publish")
	c.follow("Publish this digest")
	equal(t, w.admin(200, "GET /versions/notes/1", "").at("/digest").Str(), digest)
	c.Press("Activate this version")
	c.follow("Activate")
	c.sees("Activated notes@1: 2 tools added.")

	c.follow("Overview")
	c.follow("Make a key")
	c.Fill("User", "u1")
	c.Fill("Roles", "agent")
	c.follow("Make the key")
	c.sees("claude mcp add --transport http toolgate "+w.urls[0]+"/mcp", "Codex", "Cursor", "Gemini CLI", "VS Code")
	c.Press("Copy")
	token := c.Clipboard()
	equal(t, token, c.Text("#token"))

	// The token is shown once, and a reload makes no second key.
	equal(t, c.Reload(), 400)
	lacks(t, c.Text("body"), keyPrefix)
	keyIDs := w.walk("/keys?", 10, "id")
	equal(t, len(keyIDs), 1)
	assistant := w.connectTo(0, token, newestRevision)
	assistant.call("ok", "notes_get", `{"id":"n1"}`)

	c.follow("Keys")
	c.Press("Revoke " + keyIDs[0])
	c.follow("Revoke")
	equal(t, w.post(token, listMessage).status, 401)
	c.follow("Hosts")
	c.Press("Remove " + w.up.host)
	c.follow("Remove")
	equal(t, len(w.walk("/hosts?", 10, "host")), 0)

	c.follow("Events")
	c.sees("host.allow", "version.publish", "key.revoke", "root")
	for _, requested := range c.Requests() {
		if !strings.HasPrefix(requested, w.urls[0]) && !strings.HasPrefix(requested, "data:") {
			t.Errorf("the browser asked for %s", requested)
		}
	}
	c.follow("Sign out")
	c.open("/tools")
	contains(t, c.URL(), "/console/signin")
}

func TestBrowserReviewsAChangeRollsBackAndUnpublishes(t *testing.T) {
	w := served(t)
	w.up.answer("GET /notes/", 200, noteReply)
	w.publish(notesV1)
	w.draft(notesV2)
	assistant := w.connect(agent)
	readNote := func() string {
		return assistant.call("ok", "notes_get", `{"id":"n1"}`).text
	}

	c := w.signedInBrowser()
	c.follow("Review notes@2")
	c.sees("Changes from version 1, which is live", "Breaks", "lang is gone", "Widens", "/author/email is new")
	c.follow("That write 1")
	c.sees("This is only a part: 1 of 2 operations.")
	c.Press("Publish")
	c.follow("Publish this digest")

	// Escape leaves a dialog, and the focus returns to its button.
	c.Press("Activate this version")
	equal(t, c.Focused(), "Cancel")
	c.Escape()
	equal(t, c.Focused(), "Activate this version")

	c.Press("Activate this version")
	c.Press("Activate")
	lacks(t, readNote(), "value-of-email")
	c.Toggle("Go on although it breaks")
	c.follow("Activate")
	contains(t, readNote(), "value-of-email")

	c.follow("Services")
	c.follow("notes")
	c.follow("notes@1")
	c.Press("Roll back to this version")
	c.Toggle("Go on although it breaks")
	c.follow("Roll back")
	lacks(t, readNote(), "value-of-email")

	c.Press("Unpublish notes@1")
	c.follow("Unpublish")
	w.up.drain()
	equal(t, len(assistant.tools()), 0)
	w.silent()
}

func TestBrowserFindsMapsAndStopsTools(t *testing.T) {
	w := served(t)
	w.publish(notesV1, manyTools("bulk", "1", 60))
	w.draft(notesV2)
	assistant := w.connect(`{"user":"u1","roles":["agent"],"tools":["note*"]}`)

	c := w.signedInBrowser()
	c.follow("Tools")
	c.sees("Showing 50 tools. More follow.")
	c.follow("Next")
	c.sees("notes_get", "Showing the last 12 tools.")

	c.follow("Map a tool")
	good := map[string]string{"Tool name": "note_read", "Service": "notes", "Version": "1", "Operation": "get"}
	for name, value := range good {
		c.Fill(name, value)
	}
	refusals := []struct {
		input string
		value string
		want  string
	}{
		{input: "Tool name", value: "Note Read", want: "not a tool name"},
		{input: "Service", value: "nothing", want: "nothing"},
		{input: "Version", value: "2", want: "draft"},
		{input: "Operation", value: "burn", want: "burn"},
	}
	for _, refusal := range refusals {
		c.Fill(refusal.input, refusal.value)
		equal(t, c.Follow("Map the tool")/100, 4)
		contains(t, c.Description(refusal.input), refusal.want)
		c.Fill(refusal.input, good[refusal.input])
	}
	c.follow("Map the tool")
	equal(t, assistant.tools(), []string{"note_read", "notes_get"})

	c.Fill("Search tools", "NOTE get")
	c.follow("Search")
	c.sees("note_read", "2 tools")
	c.follow("Disable notes_get")
	equal(t, assistant.tools(), []string{"note_read"})
	equal(t, c.Value("Search tools"), "NOTE get")
	c.follow("Enable notes_get")
	c.Press("Unmap note_read")
	c.follow("Unmap")
	equal(t, assistant.tools(), []string{"notes_get"})
}

func TestBrowserTriesToolsOnTheBench(t *testing.T) {
	w := served(t)
	w.publish(demo.TasksFile, demo.CaseFile, notesV1)
	c := w.signedInBrowser()

	c.follow("Test bench")
	c.follow("tasks_list")
	c.Fill("limit number", "many")
	equal(t, c.Follow("Run"), 400)
	contains(t, c.Description("limit number"), "must be a number")
	w.silent()

	c.Fill("limit number", "1")
	c.Choose("completed", "false")
	c.follow("Run")
	contains(t, c.Text("#model-view"), `"id": "a"`)
	equal(t, w.record(c.Text("#trace")).Get("admin").Str(), "root")
	c.follow("Next page")
	contains(t, c.Text("#model-view"), `"id": "c"`)
	equal(t, c.Value("offset number"), "1")
	w.up.drain()

	// Raw JSON, as someone else.
	c.open("/bench/case/1/lookup_context")
	c.follow("own case")
	c.follow("Edit as JSON")
	contains(t, c.Value("As JSON"), `"case_id": "C-1"`)
	c.Fill("As JSON", `{"case_id": "C-2", "fields": ["region"]}`)
	c.follow("Run")
	c.sees("not_available", "True reason")
	equal(t, w.only().Header.Get("X-User-Id"), "u1")

	// A write asks first, and is sent once.
	c.open("/bench/notes/1/add")
	c.Fill("text required", "two\nlines")
	c.Fill("rank number", "9007199254740993")
	c.follow("Run")
	c.sees("This is a write. Send it?")
	c.follow("Cancel")
	c.follow("Run")
	w.silent()
	c.follow("Send the write")
	equal(t, w.only().body, `{"text":"two\nlines","rank":9007199254740993}`)
	equal(t, c.Reload(), 400)
	w.silent()
}

func TestBrowserTicksFieldsIntoAResultBlock(t *testing.T) {
	w := served(t)
	w.up.answer("GET /notes/", 200, noteReply)
	w.draft(notesV1)
	c := w.signedInBrowser()
	c.follow("Review notes@1")
	c.follow("Try get")
	c.Fill("id required", "n1")
	c.follow("Run")

	// The page names the fields that the contract keeps back, and has none of their values.
	c.sees("/author/email", "May be secret")
	lacks(t, browser.Evaluate[string](c.Browser, "document.documentElement.outerHTML"), "value-of")

	c.Toggle("/id")
	c.Toggle("/title")
	c.sees("Tick at least one.")
	c.Toggle("/author/name")
	c.Press("Copy")
	block := c.Clipboard()
	equal(t, block, "result:\n  fields:\n    - /author/name\n")

	indented := strings.ReplaceAll(strings.TrimSpace(block), "\n", "\n    ")
	w.publish(strings.NewReplacer(`"1"`, `"2"`, "result: {fields: [/id, /title]}", indented).Replace(notesV1))
	equal(t, w.connect(agent).call("ok", "notes_get", `{"id":"n1"}`).text, `{"author":{"name":"value-of-name"}}`)
}

func TestBrowserFindsACallAndItsTrueReason(t *testing.T) {
	w := served(t)
	w.up.answer("GET /notes/lost", 500, `{}`)
	w.publish(notesV1)
	assistant := w.connect(agent)
	assistant.call("ok", "notes_get", `{"id":"n1"}`)
	assistant.call("upstream_error", "notes_get", `{"id":"lost"}`)
	w.connect(`{"user":"outsider"}`).protocolError(-32602, "notes_add")

	c := w.signedInBrowser()
	equal(t, strings.Fields(c.Text(".tiles"))[:4], []string{"Calls", "3", "Failed", "2"})
	contains(t, c.Text("#failing"), "1 of 2 calls failed", "upstream_error")
	c.follow("notes_get")
	c.sees("2 calls")

	c.follow("Clear")
	c.Fill("User", "outsider")
	c.Choose("Outcome", "unknown_tool")
	c.follow("Filter")
	equal(t, c.URL(), w.urls[0]+"/console/calls?code=unknown_tool&user=outsider")
	c.follow(c.Text("tbody a"))
	contains(t, c.Text("#reason"), "the caller may not write")

	c.open("/calls?subject=lost")
	c.sees("upstream_error", "1 call")
}

func TestBrowserWorksWithoutJavaScript(t *testing.T) {
	w := served(t)
	w.draft(notesV1)
	c := &consoleUser{world: w, Browser: browser.Start(t)}
	c.TurnScriptsOff()

	c.Open(strings.TrimSpace(w.command(0, "console")))
	c.follow("Sign in")
	c.follow("Review notes@1")
	lacks(t, c.Text("main"), "Copy")
	c.Press("Publish")
	c.follow("Publish this digest")
	equal(t, w.admin(200, "GET /versions/notes/1", "").at("/status").Str(), "published")
}

func TestBrowserSignsInAtTheIssuer(t *testing.T) {
	provider, settings := consoleIssuer(t, openid.ConsoleClient)
	w := served(t, settings...)
	registerAt(provider, w.urls[0])
	c := &consoleUser{world: w, Browser: browser.Start(t)}

	c.open("/hosts")
	c.follow("Sign in with your company account")
	c.Fill("User", "bob")
	equal(t, c.Follow("Go on"), 403)
	contains(t, c.Text(".account"), "bob", "Approver")
	c.follow("Sign in as someone else")
	c.follow("Sign in with your company account")
	c.Fill("User", "ada")
	c.follow("Go on")
	equal(t, c.URL(), w.urls[0]+"/console/hosts")
	contains(t, c.Text(".account"), "ada")
}

// Another port is another origin of the same site, so the browser would send it the session's cookie.
func TestBrowserKeepsAnotherOriginOut(t *testing.T) {
	w := served(t)
	w.publishMarkup()
	c := w.signedInBrowser()

	other := w.serve(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(reply, `<iframe src="%[1]s/console/tools" tabindex="-1"></iframe>
			<form method="post" action="%[1]s/console/tools/s_get/unmap"><button>Send</button></form>`, w.urls[0])
	}))
	c.Open(other)
	contains(t, strings.Join(c.Complaints(), "\n"), "frame-ancestors")
	equal(t, c.Follow("Send"), 403)
	equal(t, w.walk("/tools?", 10, "name"), []string{"s_get"})

	// Markup stays text, and comes back from a form as it was.
	w.up.drain()
	c.open("/bench/s/1/get?example=0")
	c.follow("Run")
	equal(t, w.only().URL.Query(), url.Values{"kind": {markup}, markup: {markup}})
	c.sees(markup)
}

func TestBrowserOnLambda(t *testing.T) {
	w := onLambda(t)
	w.publish(notesV1)
	assistant := w.connect(agent)

	// API Gateway has only HTTPS, and the function's links and cookies rely on that.
	front := httptest.NewTLSServer(w.apiGateway())
	t.Cleanup(front.Close)
	c := &consoleUser{world: w.world, Browser: browser.Start(t)}
	equal(t, c.Open(front.URL+"/console"+belowConsole(w.consoleLink(rootToken))), 200)
	c.follow("Sign in")
	c.follow("Tools")
	equal(t, browser.Evaluate[string](c.Browser, "getComputedStyle(document.body).display"), "grid")

	// The session outlives the instance that made it.
	w.functions["admin"].Kill()
	w.startFunction("admin")
	second := httptest.NewTLSServer(w.apiGateway())
	t.Cleanup(second.Close)
	equal(t, c.Open(second.URL+"/console/tools"), 200)
	c.follow("Disable notes_add")
	c.sees("Disabled notes_add.")
	equal(t, assistant.tools(), []string{"notes_get"})
}

// `make run` is `toolgate serve --demo`.
func TestBrowserFollowsTheLinkThatTheDemoPrints(t *testing.T) {
	addr := rig.FreeAddr()
	w := newWorld(t, nil)
	output := &rig.Log{}
	env := []string{"HOME=" + t.TempDir()}
	p, err := rig.Start(addr, env, output, binary(t, "toolgate"), "serve", "--demo", "--addr", addr)
	check(t, err)
	t.Cleanup(p.Kill)

	c := &consoleUser{world: w, Browser: browser.Start(t)}
	c.Open(await(t, output, `http://\S+/console/signin/link\S+`))
	c.follow("Sign in")
	c.follow("Test bench")
	c.follow("tasks_list")
	c.follow("Run")
	c.sees("Buy milk")
}
