package catalog

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

func TestWhereANameMappedByHandComesBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get", "list")
	f.must(f.mapTool("alias", "s@1", "get"))

	steps := []struct {
		version    string
		operations []string
		live       string
	}{
		{version: "s@2", operations: []string{"get", "find"}, live: "alias=s@2/get"},
		{version: "s@3", operations: []string{"list"}},
		// A new operation with the old id is not the one that the admin chose.
		{version: "s@4", operations: []string{"get"}},
		{version: "s@1", operations: []string{"get", "list"}, live: "alias=s@1/get"},
		{version: "s@5", operations: []string{"get", "list=alias"}, live: "alias=s@5/list"},
		// The name has become the file's, and so goes with its `tool:`.
		{version: "s@6", operations: []string{"get", "list"}},
		{version: "s@2", operations: []string{"get", "find"}, live: "alias=s@2/get"},
	}
	for _, step := range steps {
		f.goLive(step.version, step.operations...)
		if got := f.live(); got != step.live {
			t.Fatalf("under %s the tools are %q, want %q", step.version, got, step.live)
		}
	}
}

func TestAFilesNameThatIsMappedAgainStaysTheFiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "wipe=s_wipe")
	if !f.unmap("s_wipe").ComesBack {
		t.Error("unmapping did not say that the name would come back")
	}
	f.must(f.mapTool("s_wipe", "s@1", "wipe"))

	f.goLive("s@2", "wipe")
	if got := f.live(); got != "" {
		t.Errorf("the tools are %s", got)
	}
}

func TestADamagedHistoryLosesNoTool(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get")
	f.must(f.mapTool("alias", "s@1", "get"))
	// The event of the mapping then lies beyond the first batch.
	for range eventBatch {
		event := newEvent(root, "host.allow", testHost, "")
		it, err := store.NewItem(eventKey(event.ID), event)
		f.must(err)
		f.must(f.table.Put(t.Context(), it))
	}
	damaged := store.Item{Key: handKey("alias"), Rev: "r", Format: store.FirstFormat, Data: []byte("[]")}
	f.must(f.table.Put(t.Context(), damaged))

	f.goLive("s@2", "get")
	if got := f.live(); got != "alias=s@2/get" {
		t.Errorf("the tools are %q", got)
	}
}

func TestManyNamesMappedByHandMoveInSeveralCommits(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get")
	for i := range itemsPerCommit {
		f.must(f.mapTool(fmt.Sprint("alias", i), "s@1", "get"))
	}

	f.goLive("s@2", "get")
	if got := strings.Count(f.live(), "=s@2/get"); got != itemsPerCommit {
		t.Errorf("%d names moved, want %d", got, itemsPerCommit)
	}
}

func TestAHistoryKeepsItsNewestPlaces(t *testing.T) {
	t.Parallel()
	var history handHistory
	for i := range maxHandPlaces + 1 {
		history = history.with(handPlace{Version: fmt.Sprint(i), Operation: "get"})
	}
	if history.operationIn("0") != "" || history.operationIn("1") != "get" {
		t.Errorf("the history starts with %v", history.Places[0])
	}
}

// An older release must refuse what it would serve too freely, and still read all else.
func TestOnlyWhatRestrictsGetsTheSecondFormat(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	wantFormat := func(what string, key store.Key, want int) {
		t.Helper()
		it, err := f.get(t.Context(), key)
		if err != nil || it.Format != want {
			t.Errorf("%s has format %d, want %d: %v", what, it.Format, want, err)
		}
	}
	keyWith := func(scope *Scope) store.Key {
		grant := Grant{Persona: contract.Persona{User: "ada"}, Admin: true, Scope: scope}
		made, err := f.CreateKey(t.Context(), root, grant)
		f.must(err)
		return bearerKey(made.Key.ID)
	}

	wantFormat("an admin's key", keyWith(nil), store.FirstFormat)
	wantFormat("a key whose scope allows nothing", keyWith(&Scope{}), store.SecondFormat)

	f.goLive("s@1", "get=s_get")
	f.must(f.mapTool("alias", "s@1", "get"))
	wantFormat("a tool mapped by hand", toolKey("alias"), store.FirstFormat)

	f.setDisabled("s_get", true)
	f.goLive("s@2", "get")
	wantFormat("a disabled name that is not mapped", toolKey("s_get"), store.SecondFormat)
	f.setDisabled("s_get", false)
	wantFormat("a name that is enabled again", toolKey("s_get"), store.FirstFormat)

	doc := document("s@3", "get")
	doc.Roles = []string{"agent"}
	wantFormat("a contract under default roles", contractKey(f.save(doc).Digest, "get"), store.SecondFormat)
}
