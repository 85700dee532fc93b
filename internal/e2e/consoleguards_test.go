package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/demo"
	"toolgate/internal/state/store"
)

// consoleChange is a form that changes the catalog, or calls the upstream.
type consoleChange struct {
	path string
	form url.Values
}

// prepareChanges fills a world, and returns a form for each kind of change but an upload. They work in their order.
func (w *world) prepareChanges() []consoleChange {
	w.Helper()
	w.publish(notesV1)
	w.draft(service("notes", "old", "get GET /old"))
	digest := w.admin(200, "GET "+w.draft(notesV2), "").at("/digest").Str()
	keyID := w.admin(201, "POST /keys", agent).at("/id").Str()

	mapping := url.Values{"name": {"notes_two"}, "service": {"notes"}, "version": {"1"}, "operation": {"get"}}
	write := url.Values{"step": {"write"}, "form_id": {"1"}, "argument.text": {"hi"}, "roles": {"agent"}}
	return []consoleChange{
		{path: "/bench/notes/1/add", form: write},
		{path: "/tools/map", form: mapping},
		{path: "/tools/notes_two/disable"},
		{path: "/tools/notes_two/enable"},
		{path: "/tools/notes_two/unmap"},
		{path: "/services/notes/2/publish", form: url.Values{"digest": {digest}}},
		{path: "/services/notes/2/activate", form: url.Values{"allow_breaking": {"on"}}},
		{path: "/services/notes/2/unpublish"},
		{path: "/services/notes/old/delete"},
		{path: "/keys/new", form: url.Values{"user": {"u2"}, "form_id": {"2"}}},
		{path: "/keys/" + keyID + "/revoke"},
		{path: "/new-toolset", form: url.Values{"name": {"team"}, "tools": {"notes_*"}}},
		{path: "/toolsets/team", form: url.Values{"tools": {"notes_get"}}},
		{path: "/toolsets/team/remove"},
		{path: "/hosts", form: url.Values{"host": {"api.example"}}},
		{path: "/hosts/remove", form: url.Values{"subject": {"api.example"}}},
	}
}

// traces counts the events and the records. Every change and every trial adds one.
func (w *world) traces() int {
	w.Helper()
	return len(w.walk("/events?", 1000, "id")) + len(w.walk("/calls?", 1000, "trace_id"))
}

func TestConsoleChangesOnlyForAnAdminsOwnPost(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		changes := w.prepareChanges()
		root := w.visit(rootToken)
		reader := w.visit(w.key(`{"user":"r","admin":true,"scope":{"services":["*"],"read_only":true}}`))
		stranger := w.visit(w.key(`{"user":"s","admin":true,"scope":{"services":["other"]}}`))

		for _, change := range changes {
			before := w.traces()
			root.request(http.MethodGet, change.path+"?"+change.form.Encode(), "")
			root.submit(403, change.path, change.form, "Sec-Fetch-Site", "cross-site")
			root.submit(403, change.path, change.form, "Sec-Fetch-Site", "same-site")
			root.submit(403, change.path, change.form, "Origin", "https://other.example")
			root.submit(403, change.path, change.form, "Origin", "null")
			w.newVisitor().submit(401, change.path, change.form)
			for _, v := range []*visitor{reader, stranger} {
				status := v.request(http.MethodPost, change.path, withOwnFormID(change.form, v)).status
				if status != 403 && status != 404 {
					w.Fatalf("%s: a scoped admin got %d", change.path, status)
				}
			}
			equal(w, w.traces(), before)
			w.silent()

			page := root.request(http.MethodPost, change.path, change.form.Encode(), "Sec-Fetch-Site", "same-origin")
			if page.status >= 400 || w.traces() == before {
				w.Fatalf("%s did nothing for the root token: %d %s", change.path, page.status, page.text())
			}
			w.up.drain()
		}
		reader.upload(403, "notes.yaml", notesV1)
		stranger.upload(403, "notes.yaml", notesV1)
	})
}

// withOwnFormID keeps a visitor from using up the id that another will send.
func withOwnFormID(form url.Values, v *visitor) string {
	return "form_id=" + url.QueryEscape(cookieHeader(v)+form.Get("form_id")) + "&" + form.Encode()
}

func TestConsolePagesChangeNothingAndKeepTheirPolicy(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.prepareChanges()
	w.publish(demo.TasksFile)
	w.connect(agent).call("ok", "notes_get", `{"id":"n1"}`)
	w.up.drain()
	before := w.traces()

	root := w.visit(rootToken)
	pages := root.crawl()
	if len(pages) < 40 {
		t.Fatalf("the crawl found only %d pages", len(pages))
	}
	for path, page := range pages {
		root.expect(200, path, page)
	}
	equal(t, w.traces(), before)
	w.silent()

	pages["sign-in"] = w.newVisitor().get(200, "/signin")
	pages["error"] = root.get(404, "/nothing")
	for path, page := range pages {
		policy := page.header.Get("Content-Security-Policy")
		contains(t, policy, "default-src 'none'", "frame-ancestors 'none'", "form-action 'self'", "base-uri 'none'")
		lacks(t, policy, "unsafe", "http", "*", "data:")
		equal(t, page.header.Get("Cache-Control"), "no-store")
		lacks(t, page.body, upstreamSecret, keyPrefix, "ZgotmplZ", "<no value>", "&lt;nil&gt;")
		requireOnlyOwnMarkup(t, path, page)
	}
}

// requireOnlyOwnMarkup fails for a script, a style or a link that is not the console's own.
func requireOnlyOwnMarkup(t *testing.T, path string, page consolePage) {
	t.Helper()
	if len(page.elements("script")) != 1 || len(page.elements("img")) != 1 || len(page.elements("style")) > 0 {
		t.Errorf("%s has a script, an image or a style of someone else's", path)
	}
	for _, tag := range page.elements("") {
		for name, value := range tag {
			isLink := name == "href" || name == "src" || name == "action"
			isOwn := strings.HasPrefix(value, "/console") || strings.HasPrefix(value, "#")
			if isLink && !isOwn {
				t.Errorf("%s leads to %s", path, value)
			}
			if name == "style" || strings.HasPrefix(name, "on") {
				t.Errorf("%s has the attribute %s", path, name)
			}
		}
	}
}

// markup would end any element or attribute that it got into unescaped.
const markup = `"'></textarea></title></pre><img src=x onerror=alert(1)><script>alert(2)</script>`

// publishMarkup puts markup wherever a service file, a caller or an upstream can put text, and makes one call.
func (w *world) publishMarkup() {
	w.Helper()
	file := `service: s
version: "1"
title: MARKUP
owner: MARKUP
base_url: http://` + demo.Addr + `
operations:
  - id: get
    tool: s_get
    purpose: MARKUP
    method: GET
    path: /markup
    audit: ["*"]
    input_schema:
      type: object
      properties:
        MARKUP: {type: string, description: MARKUP, default: MARKUP}
        kind: {enum: [MARKUP]}
    examples: [{name: MARKUP, as: {user: MARKUP}, arguments: {kind: MARKUP, MARKUP: MARKUP}}]
`
	quoted := jsontree.NewString(markup).String()
	fill := strings.NewReplacer("MARKUP", quoted).Replace
	w.up.answer("/markup", 200, fill(`{MARKUP:MARKUP}`))
	w.publish(fill(file))
	w.draft(fill(strings.NewReplacer(`"1"`, `"2"`, "purpose: MARKUP", "purpose: Other.").Replace(file)))

	caller := w.connect(fill(`{"user":MARKUP,"tenant":MARKUP,"claims":{"c":MARKUP}}`))
	caller.call("ok", "s_get", fill(`{MARKUP:MARKUP}`))
	caller.call("invalid_argument", "s_get", `{"kind":"other"}`)
}

func TestConsoleKeepsTextAsText(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publishMarkup()
	root := w.visit(rootToken)

	pages := root.crawl()
	inQuery := url.QueryEscape(markup)
	for _, path := range []string{"/tools?q=", "/calls?user=", "/calls?since=", "/tools/map?name=", "/signin?next="} {
		pages[path] = root.request(http.MethodGet, path+inQuery, "")
	}
	pages["path"] = root.get(404, "/services/"+url.PathEscape(markup))
	pages["upload"] = root.upload(422, markup, "service: "+markup+"\n")
	pages["host"] = root.submit(422, "/hosts", url.Values{"host": {markup}})
	pages["key"] = root.submit(200, "/keys/new", url.Values{"user": {markup}, "form_id": {"1"}})
	pages["trial"] = root.submit(200, "/bench/s/1/get", url.Values{"step": {"run"}, "argument." + markup: {markup}})

	for path, page := range pages {
		requireOnlyOwnMarkup(t, path, page)
	}
	for _, path := range []string{"/services/s/1", "/bench/s/1/get", "/keys", "upload", "key"} {
		contains(t, pages[path].text(), markup)
	}
}

func TestConsoleShowsWhatOnlyAModelWouldSee(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.up.answer("/hidden", 200, "{\"note\":\"a\u202eb\U000E0041\"}")
	w.publish(service("s", "1", "get GET /hidden input_schema: {type: object, properties: {q: {type: string}}}"))

	page := w.visit(rootToken).submit(200, "/bench/s/1/get", url.Values{"step": {"run"}, "argument.q": {"x\u200dy"}})
	contains(t, page.text(), `a\u202eb\udb40\udc41`)
	lacks(t, page.body, "\u202e", "\U000E0041")

	// An input keeps such a character, or running again would send something else.
	var values []string
	for _, input := range page.elements("input") {
		values = append(values, input["value"])
	}
	contains(t, fmt.Sprint(values), "x\u200dy")
}

func TestConsoleShowsAScopedAdminOnlyTheirServices(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(notesV1, service("payroll", "1", "get GET /salary"))
	w.draft(service("payroll", "2", "get GET /salary"))
	caller := w.connect(agent)
	caller.call("ok", "notes_get", `{"id":"n1"}`)
	caller.call("ok", "payroll_get", `{}`)
	payrollCall := w.walk("/calls?service=payroll&", 1, "trace_id")[0]

	scopes := []string{`"services":["notes"]`, `"services":["notes"],"read_only":true`}
	for _, scope := range scopes {
		team := w.visit(w.key(`{"user":"team","admin":true,"scope":{` + scope + `}}`))
		pages := team.crawl()
		for path, page := range pages {
			team.expect(200, path, page)
			lacks(t, page.body, "payroll", "salary", "/console/keys", "/console/hosts")
		}
		contains(t, pages["/calls"].text(), "notes_get")

		for _, path := range []string{"/services/payroll/1", "/bench/payroll/1/get", "/calls/" + payrollCall} {
			page := team.request(http.MethodGet, path, "")
			equal(t, page.status/100, 4)
			lacks(t, page.body, "salary")
		}
		team.get(403, "/keys")
		team.get(403, "/hosts")
	}
}

func TestConsolePublishesOnlyTheDigestThatItShowed(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	root := w.visit(rootToken)
	path := w.draft(manyTools("s", "1", 30))
	review := root.get(200, "/services/s/1")
	contains(t, review.text(), review.hidden().Get("digest"))

	root.upload(303, "s.json", w.local(strings.ReplaceAll(manyTools("s", "1", 30), "/v1", "/swapped")).String())
	lacks(t, root.get(409, review.link("next")).body, "swapped")
	contains(t, root.submit(409, "/services/s/1/publish", review.hidden()).text(), "Nothing was published")
	root.submit(400, "/services/s/1/publish", nil)
	equal(t, w.admin(200, "GET "+path, "").at("/status").Str(), "draft")

	root.submit(303, "/services/s/1/publish", root.get(200, "/services/s/1").hidden())
	equal(t, w.admin(200, "GET "+path, "").at("/status").Str(), "published")
}

func TestConsoleKeepsTheTwoPersonRule(t *testing.T) {
	t.Parallel()
	w := embedded(t, twoPersons)
	w.admin(200, "PUT /hosts/"+w.up.host, `{"private":true,"http":true}`)
	ada := w.visit(w.key(adaTheAdmin))
	bob := w.visit(w.key(bobTheAdmin))

	ada.upload(303, "s.json", w.local(service("s", "1", "get GET /one")).String())
	review := ada.get(200, "/services/s/1")
	contains(t, review.text(), "Before this version can go live")
	ada.submit(403, "/services/s/1/publish", review.hidden())
	ada.submit(403, "/bench/s/1/get", url.Values{"step": {"run"}})
	w.silent()
	contains(t, w.log.String(), `"action":"version.publish","service":"s","refusal":"`+secondPerson)

	lacks(t, bob.get(200, "/services/s/1").text(), "Before this version can go live")
	bob.submit(303, "/services/s/1/publish", review.hidden())
	contains(t, w.admin(200, "GET /versions/s/1", "").at("/published_by").Str(), "bob")
}

func TestConsoleUploadTakesFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	root := w.visit(rootToken)
	clean := strings.Replace(notesV1, "title: Notes", "title: Заметки 便笺", 1)
	root.upload(303, "notes.yaml", clean)
	digest := w.admin(200, "GET /versions/notes/1", "").at("/digest").Str()

	saved := "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")
	root.upload(303, "notes.yaml", saved)
	equal(t, w.admin(200, "GET /versions/notes/1", "").at("/digest").Str(), digest)

	faults := map[string]string{
		strings.Replace(saved, "GET", "FETCH", 1): "Line 12 /operations/0/method",
		"service: a\nservice: b\n":                "Line 2",
		"":                                        "empty",
	}
	for file, want := range faults {
		contains(t, root.upload(422, "notes.yaml", file).text(), want)
	}
	contains(t, root.upload(413, "large.yaml", strings.Repeat("#\n", 3<<20)).text(), "4 MiB")
}

func TestConsoleMarksAKeyThatHasExpired(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	id := w.admin(201, "POST /keys", `{"user":"u","expires_at":"2999-01-01T00:00:00Z"}`).at("/id").Str()
	root := w.visit(rootToken)
	text := root.get(200, "/keys").text()
	contains(t, text, "Jan 1, 2999")
	lacks(t, text, "Expired")

	w.edit(store.Key{Partition: "key", Sort: id}, "2999-01-01", "2001-01-01")
	contains(t, root.get(200, "/keys").text(), "Expired")
}
