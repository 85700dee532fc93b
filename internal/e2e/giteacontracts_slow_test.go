//go:build slow

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/rig"
)

// The contracts come from Gitea's own spec, and nobody edits them.
func TestGiteasIssuesAreReadUnderDerivedContracts(t *testing.T) {
	t.Parallel()
	const (
		issues    = 45
		longIssue = 23
		longBody  = 170_000
		// maxShare is the most that the model may get of what Gitea sends.
		maxShare = 0.4
	)
	w := newGiteaWorld(t)
	for number := 1; number <= issues; number++ {
		body := "The export stops after the first thousand rows."
		if number == longIssue {
			body = strings.Repeat("A log line\n", longBody)[:longBody]
		}
		w.gitea.CreateIssue(giteaRepository, fmt.Sprintf("Issue number %d", number), body)
	}

	file := w.importSpec("--contracts", "--only", "issueListIssues", "--only", "issueGetIssue")
	w.command(0, "apply", file, "--publish")
	s := w.connect(agent)
	pages := s.readToEnd("gitea_issue_list_issues", inRepository())

	times := map[int64]int{}
	for _, page := range pages {
		list, err := jsontree.Parse([]byte(page))
		check(t, err)
		for _, issue := range list.Elements() {
			number, _ := issue.Get("number").Int()
			times[number]++
			equal(t, issue.Get("title").Str(), fmt.Sprintf("Issue number %d", number))
			equal(t, issue.Get("state").Str(), "open")
			equal(t, issue.Get("user").Get("login").Str(), rig.GiteaUser)
		}
	}
	equal(t, len(times), issues)
	for number := range int64(issues) {
		equal(t, times[number+1], 1)
	}

	all := strings.Join(pages, "")
	lacks(t, all, "avatar_url", "email", "is_admin", w.gitea.URL)
	sent := w.bytesOfIssuesBut(longIssue)
	share := float64(len(all)) / float64(sent)
	t.Logf("%d pages; the model got %d bytes, and Gitea sent %d for the ordinary issues: %.2f",
		len(pages), len(all), sent, share)
	if share > maxShare {
		t.Errorf("that is more than %.1f", maxShare)
	}

	long := s.call("ok", "gitea_issue_get_issue", inRepository().Add("index", jsontree.NewInt(longIssue)).String())
	contains(t, long.text, `A log line\nA log line`, "characters cut: 150000")
}

// bytesOfIssuesBut returns the size of the issues in Gitea's own list, except for one.
func (w *giteaWorld) bytesOfIssuesBut(number int64) int {
	path := "/repos/" + rig.GiteaUser + "/" + giteaRepository + "/issues?limit=50"
	list, err := jsontree.Parse(w.gitea.Get(path))
	check(w, err)

	size := 0
	for _, issue := range list.Elements() {
		if own, _ := issue.Get("number").Int(); own != number {
			size += len(issue.String())
		}
	}
	return size
}
