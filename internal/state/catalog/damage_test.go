package catalog

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/state/store"
)

// replace returns an edit of an item's data.
func replace(old, with string) func(*store.Item) {
	return func(it *store.Item) {
		it.Data = bytes.Replace(it.Data, []byte(old), []byte(with), 1)
	}
}

// dropChecksum makes a tool's item what an older release would have written.
func dropChecksum(it *store.Item) {
	it.Rev, _, _ = strings.Cut(it.Rev, checksumMark)
}

func (f *fixture) wantDamage(what string, err error) {
	f.t.Helper()
	if !errors.Is(err, store.ErrDamaged) {
		f.t.Errorf("%s: got %v, want damage", what, err)
	}
}

func (f *fixture) item(key store.Key) store.Item {
	f.t.Helper()
	it, err := f.get(f.t.Context(), key)
	f.must(err)
	return it
}

// wantUncallable checks a tool on an instance that has nothing cached.
func (f *fixture) wantUncallable(tool string) {
	f.t.Helper()
	fresh := f.cold()
	found := fresh.resolve(tool)
	if found.Contract != nil || found.Damage == nil {
		f.t.Errorf("%s resolves to %+v", tool, found)
	}
	if strings.Contains(fresh.live(), tool) {
		f.t.Errorf("%s is listed", tool)
	}
}

func TestAnEditedContractIsRefusedEverywhereUntilItIsRepaired(t *testing.T) {
	t.Parallel()
	edits := map[string]func(*store.Item){
		"the path":          replace(`"path":"/"`, `"path":"/admin"`),
		"the method":        replace(`"GET"`, `"DELETE"`),
		"the service's URL": replace(testHost, testHost+"/other"),
		"the host":          replace(testHost, "elsewhere.example.com"),
		"the version":       replace(`"version":"1"`, `"version":"2"`),
		"the id":            replace(`"id":"put"`, `"id":"get"`),
		"a known member":    replace(`"method"`, `"effect":"write","method"`),
		"an unknown member": replace(`"method"`, `"rule":1,"method"`),
		"being alone":       replace(`{"service":{`, `{"only":true,"service":{`),
		"the path and the revision": func(it *store.Item) {
			replace(`"path":"/"`, `"path":"/admin"`)(it)
			it.Rev = "AAAAAAAAAAAAAAAA"
		},
	}
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			f := newFixture(t)
			v := f.goLive("s@1", "get=s_get", "put=s_put")
			f.table.Rewrite(t, contractKey(v.Digest, "put"), edit)

			f.wantUncallable("s_put")
			if got := f.live(); got != "s_get=s@1/get" {
				t.Errorf("the tools are %s", got)
			}

			// The whole version is refused, also where only its other operation is asked for.
			_, err := f.Publish(ctx, root, v.Ref, v.Digest)
			f.wantDamage("publishing", err)
			_, err = f.Activate(ctx, root, v.Ref, allowBreaks)
			f.wantDamage("activating", err)
			_, err = f.MapTool(ctx, root, "s_more", v.Ref, "get")
			f.wantDamage("mapping", err)
			_, err = f.Document(ctx, v)
			f.wantDamage("showing", err)
			_, err = f.ResolveOperation(ctx, v, "get")
			f.wantDamage("trying", err)

			f.save(document("s@1", "get=s_get", "put=s_put"))
			if got := f.live(); got != "s_get=s@1/get s_put=s@1/put" || f.events()[0].Action != "version.repair" {
				t.Errorf("after the repair, the tools are %s", got)
			}
		})
	}
}

func TestAVersionWithDamagedContentCanBeStoppedButNotPublished(t *testing.T) {
	t.Parallel()
	outlineAt := func(v *Version) store.Key { return outlineKey(v.Digest) }
	versionOf := func(v *Version) store.Key { return versionKey(v.Ref) }
	tests := []struct {
		name string
		key  func(*Version) store.Key
		edit func(*store.Item)
	}{
		{name: "an operation dropped", key: outlineAt, edit: replace(`"get",`, "")},
		{name: "an operation twice", key: outlineAt, edit: replace(`"put"`, `"get"`)},
		{name: "an operation that is not stored", key: outlineAt, edit: replace(`"put"`, `"zap"`)},
		{name: "another order", key: outlineAt, edit: replace(`"get","put"`, `"put","get"`)},
		{name: "no operations", key: outlineAt, edit: replace(`"get","put"`, "")},
		{name: "an unknown member", key: outlineAt, edit: laterReleases["an unknown member"]},
		{name: "another host", key: versionOf, edit: replace(testHost, "elsewhere.example.com")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			v := f.publish("s@1", "get", "put")
			f.table.Rewrite(t, test.key(v), test.edit)

			_, err := f.Unpublish(t.Context(), root, v.Ref)
			f.must(err)
			_, err = f.Publish(t.Context(), root, v.Ref, "")
			f.wantDamage("publishing", err)
		})
	}
}

// An empty list makes its struct appear in the JSON as {}, but would not once it was read back.
func TestContentThatReadsBackDifferentlyIsNotDamaged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	doc := document("s@1", "get=s_get")
	doc.Title = "<\u2028é\"}"
	doc.Operations[0].InputSchema = []byte(`{ "type": "object", "title": "\u00e9\/", "x": 1.50 }`)
	doc.Operations[0].Examples = []contract.Example{{As: contract.Persona{Roles: []string{}}}}

	_, err := f.Publish(t.Context(), root, f.save(doc).Ref, "")
	f.must(err)
	f.activate("s@1")
	f.table.Rewrite(t, toolKey("s_get"), dropChecksum)
	if got := f.live(); got != "s_get=s@1/get" {
		t.Errorf("the tools are %q", got)
	}
}

func TestWhatIsCaughtForAToolThatAnOlderReleaseMapped(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name       string
		operations []string
		edit       func(*store.Item)
	}{
		{name: "any edit of the only operation", operations: []string{"get=s_get"}, edit: replace(`"/"`, `"/x"`)},
		{name: "no longer being alone", operations: []string{"get=s_get"}, edit: replace(`,"only":true`, "")},
		{name: "another operation", operations: []string{"get=s_get", "put"}, edit: replace(`"get"`, `"put"`)},
		{name: "another version", operations: []string{"get=s_get", "put"}, edit: replace(`"1"`, `"2"`)},
		{name: "another host", operations: []string{"get=s_get", "put"}, edit: replace("api.", "evil.")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			v := f.goLive("s@1", test.operations...)
			f.table.Rewrite(t, toolKey("s_get"), dropChecksum)
			f.table.Rewrite(t, contractKey(v.Digest, "get"), test.edit)
			f.wantUncallable("s_get")
		})
	}
}

func TestActivatingAgainGivesAnOlderReleasesToolsTheirChecksums(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	v := f.goLive("s@1", "get=s_get", "put")
	f.table.Rewrite(t, toolKey("s_get"), dropChecksum)
	before := f.item(toolKey("s_get"))

	done := f.activate("s@1")
	after := f.item(toolKey("s_get"))
	if len(done.Mapped)+len(done.Moved) > 0 || !bytes.Equal(after.Data, before.Data) || after.Format != 1 {
		t.Errorf("the activation did %+v, and left %+v", done, after)
	}
	f.activate("s@1")
	if f.item(toolKey("s_get")).Rev != after.Rev {
		t.Error("a further activation wrote the tool again")
	}

	f.table.Rewrite(t, contractKey(v.Digest, "get"), replace(`"/"`, `"/x"`))
	f.wantUncallable("s_get")
}

func TestNoChangeErasesWhatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	ref := refOf("s@1")
	tests := []struct {
		name   string
		key    store.Key
		change func(*fixture) error
	}{
		{name: "allowing a host", key: hostKey(testHost), change: func(f *fixture) error {
			_, err := f.AllowHost(f.t.Context(), root, Host{Host: testHost, Private: true})
			return err
		}},
		{name: "saving", key: versionKey(ref), change: func(f *fixture) error {
			_, err := f.SaveDraft(f.t.Context(), root, document("s@1", "other"))
			return err
		}},
		{name: "publishing", key: versionKey(ref), change: func(f *fixture) error {
			_, err := f.Publish(f.t.Context(), root, ref, "")
			return err
		}},
		{name: "unpublishing", key: versionKey(ref), change: versionChanges["unpublish"]},
		{name: "deleting", key: versionKey(ref), change: func(f *fixture) error {
			return f.DeleteDraft(f.t.Context(), root, ref)
		}},
		{name: "mapping", key: toolKey("s_get"), change: func(f *fixture) error {
			_, err := f.MapTool(f.t.Context(), root, "s_get", ref, "get")
			return err
		}},
		{name: "activating", key: toolKey("s_get"), change: func(f *fixture) error {
			_, err := f.Activate(f.t.Context(), root, f.publish("s@2", "get=s_get").Ref, allowBreaks)
			return err
		}},
	}
	for _, test := range tests {
		for way, damage := range laterReleases {
			t.Run(test.name+" with "+way, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t)
				f.goLive("s@1", "get=s_get")
				f.table.Rewrite(t, test.key, damage)
				before := f.item(test.key)

				err := test.change(f)
				if err == nil || !strings.Contains(err.Error(), "damaged") {
					t.Errorf("got %v", err)
				}
				if !reflect.DeepEqual(f.item(test.key), before) {
					t.Error("the item was changed")
				}
			})
		}
	}
}

func TestAnUnknownValueOrAMisplacedItemIsDamage(t *testing.T) {
	t.Parallel()
	version := versionKey(refOf("s@1"))
	tests := []struct {
		name string
		key  store.Key
		edit func(*store.Item)
	}{
		{name: "an unknown status", key: version, edit: replace(`"published"`, `"suspended"`)},
		{name: "another version's item", key: version, edit: replace(`"version":"1"`, `"version":"2"`)},
		{name: "another digest", key: version, edit: replace(`"digest":"`, `"digest":"0`)},
		{name: "an unknown state", key: toolKey("s_get"), edit: replace(`"mapped"`, `"disabled"`)},
		{name: "another operation", key: toolKey("s_get"), edit: replace(`"get"`, `"put"`)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.goLive("s@1", "get=s_get", "put")
			f.table.Rewrite(t, test.key, test.edit)
			f.wantUncallable("s_get")
			f.unmap("s_get")
		})
	}
}
