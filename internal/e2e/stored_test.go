package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/rig"
)

// storesDir has folders that each hold what one release stored, and the answers that it gave. A folder is never
// rewritten: a release that stores something new adds another.
var storesDir = filepath.Join(rig.Root(), "testdata", "stores")

// storedBackEnd is one of the back ends for which each of those folders holds a store.
type storedBackEnd struct {
	// name is the folder that has its store and its answers.json.
	name string

	// open returns a world on a copy of that store. The folder is given from the top of the repository.
	open func(t *testing.T, folder string) *world
}

// storedBackEnds gains DynamoDB with the slow tag.
var storedBackEnds = []storedBackEnd{
	{name: "embedded", open: openStoredEmbedded},
}

func openStoredEmbedded(t *testing.T, folder string) *world {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(rig.Root(), folder))))
	return embeddedIn(t, dir)
}

// This release reads all that any earlier one stored, answers as that one did, and can carry on.
func TestStoresOfEarlierReleasesOpenWhole(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob(storesDir + "/*")
	if len(folders) == 0 {
		t.Fatal("there are no stores to open")
	}

	for _, folder := range folders {
		for _, backEnd := range storedBackEnds {
			name := filepath.Base(folder) + "/" + backEnd.name
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				stored := "testdata/stores/" + name
				backEnd.open(t, stored).answersAsBefore(readFile(t, stored+"/answers.json"))
			})
		}
	}
}

// storedRoutes is enough of the admin API to show every kind of stored item.
var storedRoutes = []string{
	"/hosts", "/versions", "/versions/case/1", "/versions/tasks/1", "/versions/s/2",
	"/tools", "/toolsets", "/keys", "/events", "/calls",
}

// answers returns the content of an answers.json: a key's token, that key's tool list, and the
// reply to each of storedRoutes.
func (w *world) answers(token string) *jsontree.Value {
	answers := jsontree.NewObject().
		Add("token", jsontree.NewString(token)).
		Add("tools/list", w.post(token, listMessage).at("/result"))
	for _, route := range storedRoutes {
		answers.Add(route, w.admin(200, "GET "+route, "").at(""))
	}
	return answers
}

// covers reports whether an answer is as before, apart from members that a later release has added.
func covers(now, before *jsontree.Value) bool {
	switch {
	case now == nil || len(before.Items) == 0:
		return jsontree.Equal(now, before)
	case before.Kind == jsontree.Array:
		return slices.EqualFunc(now.Elements(), before.Items, covers)
	}

	for name, was := range before.Members() {
		if !covers(now.Get(name), was) {
			return false
		}
	}
	return true
}

// answersAsBefore checks a world on an earlier release's store against that release's answers.
func (w *world) answersAsBefore(before *jsontree.Value) {
	token := before.Get("token").Str()
	for route, now := range w.answers(token).Members() {
		was := before.Get(route)
		if was != nil && !covers(now, was) {
			w.Errorf("%s was\n%s\nand is\n%s", route, was, now)
		}
	}

	// The same content still has the same digest, the contracts still run, and the store still changes.
	w.admin(200, "POST /versions", before.Get("/versions/case/1").Get("document").String())
	s := w.connectTo(0, token, "2026-07-28")
	contains(w, s.call("invalid_argument", "case_lookup_context", `{"case_id":""}`).text, "minLength")
	w.refused(409, "name_taken", "POST /tools", `{"name":"s_gone","service":"case","version":"1"}`)
	w.admin(200, "POST /versions/case/1/unpublish", "")
	s.protocolError(-32602, "case_lookup_context")
	w.publish(service("s", "9", "get GET /x", "gone GET /y"))
	s.call("ok", "s_gone", `{}`)
}
