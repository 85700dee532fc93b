//go:build slow

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/app"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contracttest"
	"toolgate/internal/rig"
)

// giteaRepository is the private repository that every giteaWorld has.
const giteaRepository = "notes"

// giteaWorld is a world whose gateways may call a real Gitea, and have its token.
type giteaWorld struct {
	*world
	gitea *rig.GiteaServer
}

func newGiteaWorld(t *testing.T) *giteaWorld {
	gitea := rig.StartGitea(t)
	gitea.CreateRepository(giteaRepository)

	w := embedded(t, fmt.Sprintf(`%s={"gitea_api_key":"token %s"}`, app.EnvSecrets, gitea.Token))
	w.command(0, "hosts", "allow", strings.TrimPrefix(gitea.URL, "http://"), "--private", "--http")
	return &giteaWorld{world: w, gitea: gitea}
}

// importSpec imports the running Gitea's own spec as the service gitea, and returns the file's path.
func (w *giteaWorld) importSpec(flags ...string) string {
	w.Helper()
	file := filepath.Join(w.TempDir(), "gitea.yaml")
	args := []string{"import", w.gitea.SpecURL(), "--service", "gitea", "--auth", "AuthorizationHeaderToken"}
	args = append(args, "-o", file)
	w.command(0, append(args, flags...)...)
	return file
}

// inRepository returns the arguments that name giteaRepository, to which a test adds its own.
func inRepository() *jsontree.Value {
	arguments := jsontree.NewObject()
	arguments.Add("owner", jsontree.NewString(rig.GiteaUser))
	return arguments.Add("repo", jsontree.NewString(giteaRepository))
}

// readToEnd calls a tool as a model would, until it names no next page, and returns the text of each page.
func (s *session) readToEnd(tool string, arguments *jsontree.Value) []string {
	s.t.Helper()
	const maxPages = 100

	var pages []string
	for range maxPages {
		page := s.call("ok", tool, arguments.String())
		pages = append(pages, page.text)

		next, err := jsontree.Parse([]byte(strings.TrimPrefix(page.next, "next_page: ")))
		check(s.t, err)
		if next.IsNull() {
			return pages
		}
		for name, position := range next.Members() {
			arguments.Set(name, position)
		}
	}
	s.t.Fatalf("%s has no end within %d pages", tool, maxPages)
	return nil
}

func TestALargeFileInGiteaIsReadWholeInSlices(t *testing.T) {
	t.Parallel()
	const tool = "gitea_repo_get_raw_file"
	w := newGiteaWorld(t)

	// Most of its bytes are inside a character, so a cut that ignored characters would split one.
	var content strings.Builder
	for line := 1; content.Len() < 600_000; line++ {
		fmt.Fprintf(&content, "%d: größer 一覧の項目 список 🙂🙂🙂\r\n", line)
	}
	w.gitea.CreateFile(giteaRepository, "large.txt", []byte(content.String()))
	arguments := inRepository().Add("filepath", jsontree.NewString("large.txt"))

	file := w.importSpec("--only", "repoGetRawFile")
	w.command(0, "apply", file, "--publish")
	s := w.connect(agent)
	refused := s.call("contract_violation", tool, arguments.String())
	contains(t, w.record(refused.about.TraceID).Get("reason").Str(), "too large")
	lacks(t, refused.whole, "größer")

	addSlices(t, file)
	w.command(0, "lint", file, "--against", w.gitea.SpecURL())
	w.command(0, "apply", file, "--publish")
	slices := s.readToEnd(tool, arguments)
	if strings.Join(slices, "") != content.String() {
		t.Errorf("the %d slices do not add up to the file", len(slices))
	}
	lacks(t, w.log.String(), w.gitea.Token)
}

// addSlices makes a reviewer's edit to a file's first operation, as a new version.
func addSlices(t *testing.T, file string) {
	doc, err := docfile.Read(os.Open, file, docfile.ServiceFile)
	check(t, err)
	doc.Set("version", jsontree.NewString("sliced"))

	op := doc.Get("operations").Items[0]
	op.Get("input_schema").Get("properties").Add("offset", contracttest.Tree(t, "{type: integer, minimum: 0}"))
	op.Add("params", contracttest.Tree(t, "{offset: {in: none}}"))
	op.Add("result", contracttest.Tree(t, "{page: {style: slice, argument: offset}}"))

	edited, err := docfile.YAML(doc, nil)
	check(t, err)
	check(t, os.WriteFile(file, edited, 0o644))
}
