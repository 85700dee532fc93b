//go:build slow

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
	"toolgate/internal/rig/browser"
)

// inspect checks the page that is open: axe-core finds nothing, and it does not scroll sideways. Two looks cover
// both widths and both colours. If SCREENSHOTS names a folder, a picture of the page in all four goes there.
func (c *consoleUser) inspect(name string) {
	c.Helper()
	looks := []browser.Look{browser.PhoneDark, browser.WideLight}
	folder := os.Getenv("SCREENSHOTS")
	if folder != "" {
		looks = append([]browser.Look{browser.PhoneLight, browser.WideDark}, looks...)
	}

	for _, look := range looks {
		c.Wear(look)
		for _, barrier := range c.Barriers() {
			c.Errorf("%s, %s: %s", name, look.Name, barrier)
		}
		if c.IsTooWide() {
			c.Errorf("%s, %s: the page scrolls sideways", name, look.Name)
		}
		if folder != "" {
			check(c, os.WriteFile(filepath.Join(folder, name+"."+look.Name+".png"), c.Screenshot(), 0o600))
		}
	}
}

// inspectSections inspects the first page of each section.
func (c *consoleUser) inspectSections(state string) {
	c.Helper()
	sections := []string{"", "services", "tools", "toolsets", "bench", "approvals", "calls", "events", "keys", "hosts"}
	for _, section := range sections {
		c.open("/" + section)
		c.inspect(state + "-" + cmp.Or(section, "overview"))
	}
}

func TestConsoleLooksWhenEmpty(t *testing.T) {
	rig.Need(t, rig.Axe)
	w := served(t)
	c := &consoleUser{world: w, Browser: browser.Start(t)}

	c.open("")
	c.inspect("empty-signin")
	c.Fill("Token", "wrong")
	equal(t, c.Follow("Sign in"), 401)
	c.inspect("empty-signin-refused")
	c.Open(w.consoleLink(rootToken))
	c.inspect("empty-link")
	c.follow("Sign in")

	c.inspectSections("empty")
	for _, path := range []string{"upload", "tools/map", "new-toolset", "keys/new"} {
		c.open("/" + path)
		c.inspect("empty-" + strings.ReplaceAll(path, "/", "-"))
	}
	equal(t, c.Open(w.urls[0]+"/console/nothing"), 404)
	c.inspect("empty-error")
}

func TestConsoleLooksWithManyTools(t *testing.T) {
	rig.Need(t, rig.Axe)
	dir := t.TempDir()
	w := newWorld(t, nil)
	w.startServe(dir).Signal(syscall.SIGTERM)
	calls := openBolt(t, dir+"/calls.db")
	addRecords(t, calls, 3000)
	check(t, calls.Close())

	w.startServe(dir)
	w.up.answer("GET /notes/", 200, noteReply)
	w.publish(demo.TasksFile, demo.CaseFile, notesV1)
	w.publishTools(2)
	w.draft(notesV2)
	longest := strings.Repeat("w", 32)
	w.draft(service(longest, longest, strings.Repeat("w", 31)+" DELETE /"+strings.Repeat("w", 200)))
	w.key(`{"user":"u1","tenant":"t1","roles":["agent"],"write":true,"tools":["notes_*"],"per_minute":60}`)
	w.key(`{"user":"team","admin":true,"scope":{"services":["notes"]},"expires_at":"2099-01-01T00:00:00Z"}`)
	w.admin(200, "POST /tools/bulk00_op001/disable", "")

	w.admin(200, "PUT /toolsets/"+longest+longest, `{"tools":["bulk*"],"search":true}`)
	w.serveCRM(stateless)
	w.publish(crmFile)

	c := w.signedInBrowser()
	c.open("/new-toolset")
	c.Fill("Name", "support")
	c.Fill("Tools", "notes_* crm_*")
	c.Fill("Instructions", "Read a case before you add a note.")
	c.follow("Make the toolset")
	c.sees("notes_add", "/mcp/support")
	c.inspect("full-toolset")
	c.open("/toolsets/" + longest + longest)
	c.inspect("full-toolset-large")
	c.open("/services/crm/1")
	c.inspect("full-review-mcp")

	c.inspectSections("full")
	c.open("/services/notes")
	c.inspect("full-service")
	c.open("/services/bulk00/1")
	c.inspect("full-review-long")
	c.open("/services/" + longest + "/" + longest)
	c.inspect("full-review-wide-names")
	c.open("/services/notes/2")
	c.inspect("full-review")
	c.Press("Publish")
	c.inspect("full-review-publish")
	c.follow("Publish this digest")
	c.Press("Activate this version")
	c.inspect("full-review-activate")
	equal(t, c.Open(w.urls[0]+"/console/services/notes/2?digest=other"), 409)
	c.inspect("full-replaced")

	c.open("/upload")
	c.Fill("Or paste it", strings.NewReplacer("GET", "FETCH", "roles:", "role:").Replace(notesV1))
	equal(t, c.Follow("Save as a draft"), 422)
	c.inspect("full-upload-faults")
	c.open("/tools/map?name=notes_two&service=notes&version=7&operation=get")
	equal(t, c.Follow("Map the tool"), 404)
	c.inspect("full-map-refused")

	c.open("/bench/case/1/lookup_context?example=0")
	c.inspect("full-bench-form")
	c.open("/bench/notes/1/get")
	c.Fill("id required", "n1")
	c.Fill("Roles", "agent")
	c.follow("Run")
	c.inspect("full-bench-result")
	c.open("/bench/notes/1/add")
	c.Fill("text required", "Called back.")
	c.follow("Edit as JSON")
	c.follow("Run")
	c.inspect("full-bench-write")
	c.follow("Send the write")
	c.follow(c.Text("#trace"))
	c.inspect("full-call")

	c.open("/keys/new")
	c.Fill("User", "u2")
	c.follow("Make the key")
	c.inspect("full-new-key")
}
