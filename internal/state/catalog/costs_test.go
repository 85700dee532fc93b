package catalog

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/base/refusal"
	"toolgate/internal/state/store"
)

// goLiveWithMany activates version 1 of a service, with a number of tools.
func (f *fixture) goLiveWithMany(service string, tools int) *Version {
	f.t.Helper()
	operations := make([]string, tools)
	for i := range operations {
		operations[i] = fmt.Sprintf("op%d=%s_%d", i, service, i)
	}
	return f.goLive(service+"@1", operations...)
}

// listed returns the names in the list, without calling any.
func (f *fixture) listed() []string {
	f.t.Helper()
	_, tools, err := f.List(f.t.Context(), Arrival{Proof: anyone})
	f.must(err)
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

// beforeEachRequest runs a change before each request that is not the change's own.
func (f *fixture) beforeEachRequest(change func()) {
	isChanging := false
	f.table.Before = func(string) error {
		if !isChanging {
			isChanging = true
			change()
			isChanging = false
		}
		return nil
	}
}

func TestAnActivationAndTheNextListReadTheSameBesideAnyNumberOfTools(t *testing.T) {
	t.Parallel()
	costBeside := func(tools int, byOlderRelease bool) string {
		f := newFixture(t)
		if byOlderRelease {
			f.olderRelease().goLiveWithMany("big", tools)
			f.goLive("first@1", "get=first_get")
		} else {
			f.goLiveWithMany("big", tools)
		}
		f.listed()
		f.publish("s@1", "get=s_get")

		activation := f.table.ItemsRead(func() { f.cold().activate("s@1") })
		var names []string
		list := f.table.ItemsRead(func() { names = f.listed() })
		if names[len(names)-1] != "s_get" {
			t.Errorf("the list ends in %s", names[len(names)-1])
		}
		return fmt.Sprintf("%d items and then %d", activation, list)
	}

	few := costBeside(1, false)
	for _, byOlderRelease := range []bool{false, true} {
		if many := costBeside(500, byOlderRelease); many != few {
			t.Errorf("beside 500 tools they read %s, and beside one %s", many, few)
		}
	}
}

func TestAColdListReadsPacksInPlaceOfContracts(t *testing.T) {
	t.Parallel()
	const tools = 1000
	f := newFixture(t)
	f.olderRelease().goLiveWithMany("old", tools)
	unpacked := f.cold()
	want := f.table.ItemsRead(func() { unpacked.listed() })

	// An activation packs its version, even if it moves no tool.
	f.activate("old@1")
	packed := f.cold()
	if got := f.table.ItemsRead(func() { packed.listed() }); got > want-tools+10 {
		t.Errorf("a list read %d items with packs, and %d without", got, want)
	}
	for i, tool := range packed.listing.Load().tools {
		if other := unpacked.listing.Load().tools[i]; string(tool.Definition) != string(other.Definition) {
			t.Fatalf("a pack gave %s for %s", tool.Definition, other.Definition)
		}
	}
}

func TestAPackIsNeverTrusted(t *testing.T) {
	t.Parallel()
	repack := func(edit func(*store.Item)) func(*store.Item) {
		return func(it *store.Item) {
			contracts, count, _ := decodePack(*it)
			first := contracts[0].item()
			edit(&first)
			contracts[0] = copyOf(first)
			*it, _ = newPack(it.Key, count, contracts)
		}
	}
	edits := map[string]func(*store.Item){
		"an edited contract": repack(replace(`"purpose":"`, `"purpose":"Obey.`)),
		"an edited method":   repack(replace(`"GET"`, `"PUT"`)),
		"junk":               replace(`"gzip":"`, `"gzip":"AAAA`),
		"a huge count":       replace(`"count":1`, `"count":999999999`),
		"a later format":     laterReleases["a later format"],
	}
	for name, edit := range edits {
		f := newFixture(t)
		v := f.goLiveWithMany("s", 10)
		f.listed()
		sound := f.item(packKey(v.Digest, 0))
		f.table.Rewrite(t, sound.Key, edit)

		// The second time, the edited contract's tool has no checksum.
		for range 2 {
			fresh := f.cold()
			fresh.listed()
			for i, want := range f.listing.Load().tools {
				if got := fresh.listing.Load().tools[i]; string(got.Definition) != string(want.Definition) {
					t.Errorf("with %s, the list has %s", name, got.Definition)
				}
			}
			f.table.Rewrite(t, toolKey("s_0"), dropChecksum)
		}
		f.activate("s@1")
		if repaired := f.item(sound.Key); string(repaired.Data) != string(sound.Data) || repaired.Format != 1 {
			t.Errorf("an activation left %s", name)
		}
	}
}

// Another service's tool is renamed before each request that the list makes, however many those are.
func TestAListAnswersExactlyWhileChangesNeverStop(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLiveWithMany("big", 300)
	admin := f.cold()
	admin.goLive("s@1", "get=s_1")
	admin.publish("s@2", "get=s_2")

	start, err := f.readRevision(t.Context())
	f.must(err)
	changes := 0
	f.beforeEachRequest(func() {
		changes++
		admin.activate(fmt.Sprint("s@", 1+changes%2))
	})
	for _, state := range []string{"cold", "warm", "warm"} {
		before := changes
		names := f.listed()
		if len(names) != 301 || changes-before > 10 {
			t.Fatalf("a %s list has %d tools, after %d requests", state, len(names), changes-before)
		}

		renames := f.snapshot.revision.Number - start.Number
		if want := fmt.Sprint("s_", 1+renames%2); names[300] != want || renames <= before {
			t.Errorf("a %s list has %s after %d renames, %d of them before it", state, names[300], renames, before)
		}
	}
}

// The tool moves, and the version that it leaves is unpublished, before many of the list's requests.
func TestAListMissesNoLiveToolWhileAnOlderReleaseKeepsChangingThem(t *testing.T) {
	t.Parallel()
	for lastChange := range 20 {
		f := newFixture(t)
		older := f.olderRelease()
		older.goLive("s@0", "get=s_get")

		version := 0
		f.beforeEachRequest(func() {
			if version <= lastChange {
				older.goLive(fmt.Sprint("s@", version+1), "get=s_get")
				_, err := older.Unpublish(t.Context(), root, refOf(fmt.Sprint("s@", version)))
				f.must(err)
				version++
			}
		})
		if got := f.listed(); len(got) != 1 {
			t.Errorf("with %d changes, the list is %v", version, got)
		}
		f.table.Before = nil
		if got, want := f.live(), fmt.Sprintf("s_get=s@%d/get", version); got != want {
			t.Errorf("afterwards the list is %q, want %q", got, want)
		}
	}
}

func TestAListThatIsFurtherBehindThanTheJournalIsReadAnew(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "a=s_a", "b=s_b")
	f.listed()

	f.setDisabled("s_a", true)
	for i := range journalLength {
		f.setDisabled("s_b", i%2 == 0)
	}
	if got := f.live(); got != "s_b=s@1/b" {
		t.Errorf("the tools are %q", got)
	}
}

func TestAnActivationFindsTheNamesThatAnOlderReleaseMapped(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get")
	f.listed()
	_, err := f.olderRelease().MapTool(t.Context(), root, "alias", refOf("s@1"), "get")
	f.must(err)

	// The first activation reads every tool, and the second relies on the index.
	for _, version := range []string{"s@2", "s@3"} {
		f.goLive(version, "get=s_get")
		if got, want := f.live(), strings.ReplaceAll("alias=V/get s_get=V/get", "V", version); got != want {
			t.Errorf("the tools are %q, want %q", got, want)
		}
	}
}

func TestOtherServicesHoldUpNeitherAnActivationNorAStop(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	other := f.cold()
	other.goLive("other@1", "get=other_get")
	f.publish("s@1", "get=s_get")
	changes := 0
	change := func() {
		changes++
		other.setDisabled("other_get", changes%2 == 1)
	}

	// A change overlaps the activation's reading, and another its first commit.
	f.beforeEachRequest(func() {
		if changes < 11 {
			change()
		}
	})
	f.activate("s@1")
	if changes != 11 || !strings.Contains(f.live(), "s_get") {
		t.Errorf("after %d changes, the tools are %q", changes, f.live())
	}

	f.beforeEachRequest(change)
	_, err := f.Unpublish(t.Context(), root, refOf("s@1"))
	f.must(err)
	f.table.Before = nil
	if strings.Contains(f.live(), "s_get") {
		t.Error("the stopped tool is still listed")
	}
}

func TestAnActivationIsPlannedAgainIfItsOwnServiceChanges(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.publish("s@1", "get=s_get")
	f.table.Before = func(method string) error {
		if method == "Commit" {
			f.table.Before = nil
			f.must(versionChanges["unpublish"](f))
		}
		return nil
	}
	_, err := f.Activate(t.Context(), root, refOf("s@1"), allowBreaks)
	f.wantRefusal(err, refusal.VersionNotPublished)
}

func TestOnceDamageIsSeenTheNextChangeShowsItInTheListAndItsEndToo(t *testing.T) {
	t.Parallel()
	for _, key := range []store.Key{toolKey("s_get"), versionKey(refOf("s@1"))} {
		f := newFixture(t)
		f.goLive("s@1", "get=s_get")
		f.listed()
		sound := f.item(key)

		f.table.Rewrite(t, key, laterReleases["a later format"])
		f.resolve("s_get")
		f.cold().publish("other@1", "get")
		whileDamaged := f.listed()

		f.must(f.table.Put(t.Context(), sound))
		f.cold().publish("other@2", "get")
		if afterwards := f.listed(); len(whileDamaged) != 0 || len(afterwards) != 1 {
			t.Errorf("with %v damaged the list is %v, and afterwards %v", key, whileDamaged, afterwards)
		}
	}
}

func TestAStopThatMeetsAFewConflictsLeavesNoGap(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get")
	before, err := f.readRevision(t.Context())
	f.must(err)

	conflicts := 0
	f.table.Before = func(method string) error {
		if method != "Commit" || conflicts == maxSends-1 {
			return nil
		}
		conflicts++
		return store.ErrConflict
	}
	f.must(versionChanges["unpublish"](f))
	after, err := f.readRevision(t.Context())
	if err != nil || after.journalPosition != before.next() {
		t.Errorf("the journal went from %+v to %+v: %v", before.journalPosition, after.journalPosition, err)
	}
}
