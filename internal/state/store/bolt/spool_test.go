package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"toolgate/internal/state/store"
)

func openSpooled(t *testing.T, path string) *Spooled {
	t.Helper()
	table, err := OpenSpooled(t.Context(), path, quiet)
	must(t, err)
	t.Cleanup(func() {
		_ = table.Close()
	})
	return table
}

// kill leaves the files as a killed process would.
func (s *Spooled) kill(t *testing.T) {
	t.Helper()
	must(t, errors.Join(s.table.Close(), s.spool.file.Close()))
}

func sizeOf(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Size()
}

// Existing spools hold these bytes. If this test fails, change the code and not the test.
func TestFramesNeverChange(t *testing.T) {
	t.Parallel()
	item := store.Item{Key: store.Key{Partition: "p", Sort: "s"}, Rev: "r", Format: 1, Data: []byte("{}")}
	const want = "\x53\x29\x61\x34" + "\x00\x00\x00\x03" + "\x00\x00\x00\x0d" + "p\x00s" +
		"\x01\x00\x00\x00\x00\x00\x00\x00\x00\x01r{}"

	if got := appendFrame(nil, item); string(got) != want {
		t.Errorf("the frame is %q", got)
	}
	if items, size := decodeFrames([]byte(want)); size != len(want) || !reflect.DeepEqual(items[0], item) {
		t.Errorf("it reads back as %+v", items)
	}
}

// randomRequest returns a request of any kind on a few keys, which describes its answer.
func randomRequest(t *testing.T, r *rand.Rand) func(store.Table) string {
	item := newItem(r.IntN(40))
	item.Rev = fmt.Sprint(r.IntN(3))
	item.Data = bytes.Repeat([]byte("x"), 1+r.IntN(20_000))
	bound := func() string {
		return []string{"", newItem(r.IntN(40)).Sort}[r.IntN(2)]
	}
	span := store.Range{Partition: "p", After: bound(), Before: bound(), Descending: r.IntN(2) == 0, Limit: r.IntN(9)}
	describe := func(items []store.Item, err error) string {
		text := fmt.Sprint(err)
		for _, it := range items {
			text += fmt.Sprint(" ", it.Key, it.Rev, len(it.Data))
		}
		return text
	}

	kind := r.IntN(50)
	return func(table store.Table) string {
		switch {
		case kind == 0:
			return fmt.Sprint(table.Commit(t.Context(), store.Change{Key: item.Key, Rev: item.Rev, Delete: true}))
		case kind < 20:
			return fmt.Sprint(table.Put(t.Context(), item))
		case kind < 25:
			return fmt.Sprint(table.Commit(t.Context(), store.Change{Key: item.Key, Put: &item}))
		case kind < 30:
			return fmt.Sprint(table.Take(t.Context(), store.Key{Partition: "q", Sort: item.Sort}, 3, 0))
		case kind < 40:
			return describe(table.Get(t.Context(), item.Key))
		default:
			return describe(table.Query(t.Context(), span))
		}
	}
}

func TestASpooledTableAnswersAsAPlainOneEvenIfItIsKilled(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), callsFile)
	plain := openTable(t, filepath.Join(t.TempDir(), "t.db"))
	spooled := openSpooled(t, path)

	r := rand.New(rand.NewPCG(1, 2))
	for step := range 3000 {
		request := randomRequest(t, r)
		if got, want := request(spooled), request(plain); got != want {
			t.Fatalf("step %d gave %s, want %s", step, got, want)
		}
		if r.IntN(100) == 0 {
			spooled.kill(t)
			spooled = openSpooled(t, path)
		}
	}

	must(t, spooled.Close())
	if !isMissing(path+spoolSuffix) || !reflect.DeepEqual(allItems(t, openTable(t, path)), allItems(t, plain)) {
		t.Error("the table alone does not hold everything once it is closed")
	}
}

func TestADamagedSpoolIsKeptAndGivesTheItemsBeforeTheDamage(t *testing.T) {
	t.Parallel()
	first := appendFrame(nil, newItem(1))
	both := appendFrame(bytes.Clone(first), newItem(2))

	for at := len(first) + 1; at < len(both); at++ {
		flipped := bytes.Clone(both)
		flipped[at] ^= 0x80
		for _, damaged := range [][]byte{both[:at], flipped} {
			path := filepath.Join(t.TempDir(), callsFile)
			must(t, os.WriteFile(path+spoolSuffix, damaged, 0o600))

			table := openSpooled(t, path)
			must(t, table.Put(t.Context(), newItem(3)))
			table.kill(t)
			items, err := openSpooled(t, path).Query(t.Context(), store.Range{Partition: "p"})
			must(t, err)

			kept := setAside(path + spoolSuffix)
			wasKept := len(kept) == 1 && bytes.Equal(readFile(t, kept[0]), damaged)
			if len(items) != 2 || items[1].Sort != "3" || !wasKept {
				t.Fatalf("damage at byte %d leaves %v, and sets aside %v", at, items, kept)
			}
		}
	}
}

func TestWritesFailOnceTheSpoolCannotBeEmptied(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), callsFile)
	table := openSpooled(t, path)
	db := table.table.current.Load().db
	db.MaxSize = 32 * pageSize

	written := 0
	for table.Put(t.Context(), sampleItem(written)) == nil {
		written++
	}
	if table.CheckRoom(t.Context()) == nil || sizeOf(t, path+spoolSuffix) > 2*maxSpoolBytes || !holdsSample(t, table) {
		t.Fatal("it has room, the spool has grown on, or what was written cannot be read")
	}

	db.MaxSize = 0
	must(t, table.CheckRoom(t.Context()))
	must(t, table.Close())
	if got := len(allItems(t, openTable(t, path))); got != written {
		t.Errorf("of %d items that were acknowledged, %d are there", written, got)
	}
}

func TestAHealthCheckFindsASpoolThatIsDeletedOrCannotBeWritten(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), callsFile)
	table := openSpooled(t, path)
	must(t, table.Put(t.Context(), newItem(1)))
	must(t, os.Remove(path+spoolSuffix))
	must(t, table.CheckRoom(t.Context()))
	must(t, table.Put(t.Context(), newItem(2)))
	table.kill(t)

	table = openSpooled(t, path)
	items, err := table.Query(t.Context(), store.Range{Partition: "p"})
	if err != nil || len(items) != 2 {
		t.Errorf("got %v, %v", items, err)
	}

	must(t, table.CheckRoom(t.Context()))
	must(t, table.spool.file.Close())
	if table.Put(t.Context(), newItem(3)) == nil || table.CheckRoom(t.Context()) == nil {
		t.Error("a spool that cannot be written takes items, or is healthy")
	}
}

func TestASweepShrinksAFileThatItLeavesNearlyEmpty(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), callsFile)
	table := openSpooled(t, path)
	now := time.Unix(1000, 0)
	for i := range 2000 {
		item := sampleItem(i)
		if i >= sampleItems {
			item.Data = bytes.Repeat([]byte("x"), 10_000)
			item.Expires = now.Unix()
		}
		must(t, table.Put(t.Context(), item))
	}
	must(t, table.Sweep(t.Context(), now.Add(-time.Second)))
	full := sizeOf(t, path)

	// Reads and writes go on meanwhile.
	var using sync.WaitGroup
	using.Go(func() {
		for i := range 300 {
			if table.Put(t.Context(), newItem(10_000+i)) != nil || !holdsSample(t, table) {
				t.Error("a request failed")
			}
		}
	})
	must(t, table.Sweep(t.Context(), now))
	using.Wait()

	must(t, table.CheckRoom(t.Context()))
	must(t, table.Close())
	left := allItems(t, openTable(t, path))
	if size := sizeOf(t, path); size > full/20 || len(left) != sampleItems+300 || len(setAside(path)) > 0 {
		t.Errorf("the file went from %d to %d bytes, and has %d items", full, size, len(left))
	}
}

func TestTheSpoolsItemsOutliveATableThatIsDeleted(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), callsFile)
	table := openSpooled(t, path)
	must(t, table.Put(t.Context(), newItem(1)))
	must(t, os.Remove(path))
	must(t, table.Close())
	if left := allItems(t, openTable(t, path)); len(left) != 1 {
		t.Errorf("%d items are left", len(left))
	}
}
