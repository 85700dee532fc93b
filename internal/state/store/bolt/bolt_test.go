package bolt

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"testing"
	"time"

	"toolgate/internal/state/store"
)

// The rules that all back ends share are tested in the store package.

func openTable(t *testing.T, path string) *Table {
	t.Helper()
	table, err := Open(path, ProcessKill)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := table.Close(); err != nil {
			t.Error(err)
		}
	})
	return table
}

func newItem(number int) store.Item {
	return store.Item{Key: store.Key{Partition: "p", Sort: strconv.Itoa(number)}, Rev: "r", Format: 1}
}

func allItems(t *testing.T, table *Table) []store.Item {
	t.Helper()
	items, err := table.Query(t.Context(), store.Range{Partition: "p"})
	if err != nil {
		t.Fatal(err)
	}
	return items
}

// Existing files hold these bytes. If this test fails, change the code and not the test.
func TestEncodingNeverChanges(t *testing.T) {
	t.Parallel()
	item := store.Item{
		Key:     store.Key{Partition: "p", Sort: "s"},
		Rev:     "rev",
		Format:  1,
		Data:    []byte("{}"),
		Expires: 0x0102,
	}
	const wantValue = "\x01" + "\x00\x00\x00\x00\x00\x00\x01\x02" + "\x03" + "rev" + "{}"

	if string(encodeKey(item.Key)) != "p\x00s" {
		t.Errorf("the key is %q", encodeKey(item.Key))
	}
	if string(encodeItem(item)) != wantValue {
		t.Errorf("the value is %q", encodeItem(item))
	}

	decoded := decodeItem(item.Key, []byte(wantValue))
	if !reflect.DeepEqual(decoded, item) {
		t.Errorf("it reads back as %+v", decoded)
	}
}

func TestABrokenValueExistsAndIsDamaged(t *testing.T) {
	t.Parallel()
	const formatAndExpiry = "\x01\x00\x00\x00\x00\x00\x00\x00\x00"
	tests := []struct {
		name  string
		value string
	}{
		{name: "empty", value: ""},
		{name: "cut in the header", value: formatAndExpiry},
		{name: "cut in the revision", value: formatAndExpiry + "\x03re"},
		{name: "no revision", value: formatAndExpiry + "\x00{}"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			item := decodeItem(store.Key{}, []byte(test.value))
			_, err := store.Decode[struct{}](item)
			if !item.Exists() || !errors.Is(err, store.ErrDamaged) {
				t.Errorf("got %+v, %v", item, err)
			}
		})
	}
}

func TestOpenSaysWhyItFails(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	openTable(t, filepath.Join(dir, "open.db"))
	junk := bytes.Repeat([]byte("junk"), 10_000)
	if err := os.WriteFile(filepath.Join(dir, "junk.db"), junk, 0o600); err != nil {
		t.Fatal(err)
	}

	tests := []struct {
		name string
		file string
		want error
	}{
		{name: "open elsewhere", file: "open.db", want: ErrLocked},
		{name: "no database", file: "junk.db", want: ErrUnreadable},
		{name: "no folder", file: "absent/new.db", want: fs.ErrNotExist},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			_, err := Open(filepath.Join(dir, test.file), ProcessKill)
			if !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}

			// Callers set a damaged file aside, so no other failure may pass for one.
			if errors.Is(err, ErrUnreadable) && !errors.Is(test.want, ErrUnreadable) {
				t.Errorf("%v passes for damage", err)
			}
		})
	}
}

func TestAPanicIsReportedAsDamage(t *testing.T) {
	t.Parallel()
	err := catchDamage(func() error {
		panic("a bad page")
	})
	if !errors.Is(err, ErrUnreadable) {
		t.Errorf("got %v", err)
	}
}

func TestEachOfManyPutsIsWrittenWhenItReturns(t *testing.T) {
	t.Parallel()
	table := openTable(t, filepath.Join(t.TempDir(), "t.db"))

	var puts sync.WaitGroup
	for i := range 50 {
		puts.Go(func() {
			item := newItem(i)
			if err := table.Put(t.Context(), item); err != nil {
				t.Error(err)
			}

			got, err := table.Get(t.Context(), item.Key)
			if err != nil || !got[0].Exists() {
				t.Errorf("item %d: got %v, %v", i, got, err)
			}
		})
	}
	puts.Wait()
}

func TestSweepRemovesWhatHasExpired(t *testing.T) {
	t.Parallel()
	table := openTable(t, filepath.Join(t.TempDir(), "t.db"))
	now := time.Unix(1000, 0)

	// A third of the items never expire, a third expire just now, and a third later. There are
	// enough to need several batches.
	expiries := []int64{0, now.Unix(), now.Unix() + 1}
	items := make([]store.Item, len(expiries)*sweepBatch)
	for i := range items {
		items[i] = newItem(i)
		items[i].Expires = expiries[i%len(expiries)]
	}
	if err := table.Put(t.Context(), items...); err != nil {
		t.Fatal(err)
	}

	if err := table.Sweep(t.Context(), now); err != nil {
		t.Fatal(err)
	}

	left := allItems(t, table)
	if len(left) != 2*sweepBatch {
		t.Errorf("%d items are left", len(left))
	}
	for _, item := range left {
		if item.Expires == now.Unix() {
			t.Fatalf("item %s is left", item.Sort)
		}
	}
}
