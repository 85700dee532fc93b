//go:build slow

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"toolgate/internal/rig"
)

func needFirstRelease(t *testing.T) {
	t.Helper()
	hasHistory := exec.Command("git", "-C", rig.Root(), "cat-file", "-e", "ec645be072682d80b39c9f1ca7d9909a19a18421")
	if hasHistory.Run() != nil {
		t.Skip("this checkout lacks the first release's commit")
	}
	rig.Need(t, rig.Released)
}

// twoReleases is a world whose store the first release and this one both use. Each function turns its requests to one.
type twoReleases struct {
	*world
	useFirst func()
	useThis  func()
}

// On DynamoDB both run all the time, as in the middle of a deployment. The first release's `serve` has the very
// handlers of its admin and unpublish functions.
func TestTheFirstReleaseAndThisOneShareDynamoDB(t *testing.T) {
	t.Parallel()
	needFirstRelease(t)
	w := onLambda(t)
	functions := w.urls
	first := w.startServeOf(rig.Released.Path(), t.TempDir(), rig.AWSEnv(moto.URL, "first")...)

	twoReleases{
		world:    w.world,
		useFirst: func() { w.urls = []string{first.URL} },
		useThis:  func() { w.urls = functions },
	}.takeTurns()
}

func TestTheFirstReleaseAndThisOneTakeTurnsOnAFolder(t *testing.T) {
	t.Parallel()
	needFirstRelease(t)
	w := newWorld(t, nil)
	dir := t.TempDir()
	var running *rig.Process
	use := func(command string) func() {
		return func() {
			if running != nil {
				running.Signal(syscall.SIGTERM)
			}
			running = w.startServeOf(command, dir)
		}
	}
	twoReleases{world: w, useFirst: use(rig.Released.Path()), useThis: use(binary(t, "toolgate"))}.takeTurns()
}

// takeTurns has each release build on what the other has written. After each change, both must list the same.
func (w twoReleases) takeTurns() {
	withFiveTools := func(version string) string {
		var operations []string
		for _, id := range otherOperations {
			operations = append(operations, id+" GET /"+version+"/"+id)
		}
		return service("s", version, operations...)
	}
	mapByHand := func(name, version string) {
		const format = `{"name":%q,"service":"s","version":%q,"operation":"a"}`
		w.admin(201, "POST /tools", fmt.Sprintf(format, name, version))
	}
	var token string
	calls := 0
	// bothList takes the tools as listedIn words them, and calls the first.
	bothList := func(want string) {
		w.Helper()
		for _, use := range []func(){w.useFirst, w.useThis} {
			use()
			equal(w, strings.Join(listedIn(w.post(token, listMessage)), ", "), want)
			name, version, _ := strings.Cut(want, " ")
			contains(w, w.post(token, callMessage(name, "{}")).body, `"isError":false`)
			contains(w, w.only().URL.Path, "/"+version[:1]+"/")
			calls++
		}
	}
	const toolsOfS = "s_a V, s_b V, s_c V, s_d V, s_e V"
	inVersion := func(version, tools string) string {
		return strings.ReplaceAll(tools, "V", version)
	}

	w.useFirst()
	w.publish(withFiveTools("1"))
	mapByHand("early", "1")
	token = w.key(agent)
	bothList(inVersion("1", "early V, "+toolsOfS))

	// This activation also indexes what the first release has stored.
	w.publish(service("t", "7", "get GET /7/get"))
	bothList(inVersion("1", "early V, "+toolsOfS+", t_get 7"))

	w.useFirst()
	w.publish(withFiveTools("2"))
	mapByHand("late", "2")
	bothList(inVersion("2", "early V, late V, "+toolsOfS+", t_get 7"))

	// The name that the index lacks moves too.
	w.publish(withFiveTools("3"))
	bothList(inVersion("3", "early V, late V, "+toolsOfS+", t_get 7"))

	w.useFirst()
	w.admin(200, "POST /versions/s/3/unpublish", "")
	bothList("t_get 7")
	contains(w, w.post(token, callMessage("s_a", "{}")).body, "-32602")
	calls++
	w.silent()

	// Content that this release has reclaimed is stored and published by the first.
	reclaimed := withFiveTools("4")
	w.admin(200, "DELETE "+w.draft(reclaimed), "")
	w.useFirst()
	w.publish(reclaimed)
	bothList(inVersion("4", "early V, late V, "+toolsOfS+", t_get 7"))

	w.admin(200, "POST /versions/s/4/unpublish", "")
	bothList("t_get 7")
	equal(w, len(w.walk("/calls?", 1000, "trace_id")), calls)
}
