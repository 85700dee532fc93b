package store_test

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolgate/internal/state/store"
	"toolgate/internal/state/store/bolt"
)

// farFuture is a Unix time at which no item expires during a test.
const farFuture = 4e9

// backEnd is one implementation of store.Table.
type backEnd struct {
	name string

	// open returns an empty table that lasts until the test ends.
	open func(t *testing.T) store.Table
}

// backEnds gains DynamoDB with the slow tag.
var backEnds = []backEnd{
	{name: "embedded", open: openEmbedded},
	{name: "spooled", open: openSpooled},
}

func openEmbedded(t *testing.T) store.Table {
	table, err := bolt.Open(t.TempDir()+"/t.db", bolt.PowerLoss)
	check(t, err)
	t.Cleanup(func() {
		_ = table.Close()
	})
	return table
}

func openSpooled(t *testing.T) store.Table {
	table, err := bolt.OpenSpooled(t.Context(), t.TempDir()+"/t.db", slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() {
		check(t, table.Close())
	})
	return table
}

// Every back end keeps the contract of store.Table, so the code above it can rely on any of them.
// The subtests share a table, and each has partitions of its own.
func TestBothBackEnds(t *testing.T) {
	tests := map[string]func(*testing.T, store.Table){
		"get":    testGet,
		"query":  testQuery,
		"commit": testCommit,
		"create": testCreate,
		"take":   testTake,
		"limits": testLimits,
	}
	for _, backEnd := range backEnds {
		t.Run(backEnd.name, func(t *testing.T) {
			t.Parallel()
			table := backEnd.open(t)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					test(t, table)
				})
			}
		})
	}
}

// Reads are complete, even of more items than DynamoDB takes in one batch, and of more bytes than it
// gives in one page of a query. An absent item comes back with only its key.
func testGet(t *testing.T, table store.Table) {
	var items []store.Item
	for i := range 130 {
		items = append(items, item("get", fmt.Sprint(i), strings.Repeat("漢", 4000)))
	}
	items[0].Expires = farFuture
	check(t, table.Put(t.Context(), items...))

	absent := store.Item{Key: store.Key{Partition: "get", Sort: "absent"}}
	checkHolds(t, table, append(items, absent)...)

	all, err := table.Query(t.Context(), store.Range{Partition: "get"})
	if len(all) != len(items) {
		t.Errorf("got %d items, %v", len(all), err)
	}
}

// A query keeps to its bounds, order and limit, and never strays into a neighbouring partition.
func testQuery(t *testing.T, table store.Table) {
	check(t, table.Put(t.Context(),
		item("z", "a", ""), item("z", "b", ""), item("z", "c", ""), item("z", "d", ""),
		item("y", "e", ""),
		item("zz", "f", "")))

	tests := []struct {
		query store.Range
		want  string
	}{
		{query: store.Range{}, want: "abcd"},
		{query: store.Range{Descending: true}, want: "dcba"},
		{query: store.Range{After: "a", Limit: 2}, want: "bc"},
		{query: store.Range{Before: "c", Descending: true}, want: "ba"},
		{query: store.Range{After: "d"}, want: ""},
		{query: store.Range{After: "a", Before: "d"}, want: "bc"},
		{query: store.Range{After: "a", Before: "d", Descending: true, Limit: 1}, want: "c"},
		{query: store.Range{After: "c", Before: "b"}, want: ""},
	}
	for _, test := range tests {
		test.query.Partition = "z"
		items, err := table.Query(t.Context(), test.query)

		got := ""
		for _, it := range items {
			got += it.Sort
		}
		if err != nil || got != test.want {
			t.Errorf("%+v: got %q, %v", test.query, got, err)
		}
	}
}

// One failed condition stops a whole commit, and a commit whose conditions hold is applied whole.
func testCommit(t *testing.T, table store.Table) {
	a := item("commit", "a", "1")
	b := item("commit", "b", "1")
	nextA := item("commit", "a", "2")

	createA := store.Change{Key: a.Key, Put: &a}
	createB := store.Change{Key: b.Key, Put: &b}
	check(t, table.Commit(t.Context(), createA, createB))

	updateA := store.Change{Key: a.Key, Rev: a.Rev, Put: &nextA}
	staleChanges := []store.Change{
		{Key: b.Key}, // With no revision, b must not exist.
		{Key: b.Key, Rev: "old"},
		{Key: b.Key, Rev: "old", Delete: true},
	}
	for _, stale := range staleChanges {
		err := table.Commit(t.Context(), updateA, stale)
		if !errors.Is(err, store.ErrConflict) {
			t.Errorf("%+v: got %v", stale, err)
		}
		checkHolds(t, table, a, b)
	}

	overwriteA := store.Change{Key: a.Key, Always: true, Put: &nextA}
	deleteB := store.Change{Key: b.Key, Rev: b.Rev, Delete: true}
	check(t, table.Commit(t.Context(), overwriteA, deleteB))
	checkHolds(t, table, nextA, store.Item{Key: b.Key})
}

// A commit that only creates an item never replaces another.
func testCreate(t *testing.T, table store.Table) {
	first := item("create", "a", "started")
	last := item("create", "a", "ended")
	create := store.Change{Key: first.Key, Put: &first}
	check(t, table.Commit(t.Context(), create))
	checkHolds(t, table, first)

	check(t, table.Put(t.Context(), last))
	if err := table.Commit(t.Context(), create); !errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v", err)
	}
	checkHolds(t, table, last)
}

// Of callers that race for a counter, exactly as many succeed as its limit allows.
func testTake(t *testing.T, table store.Table) {
	const (
		callers = 12
		limit   = 5
	)
	counter := store.Key{Partition: "take", Sort: "1"}

	var racing sync.WaitGroup
	var taken atomic.Int64
	for range callers {
		racing.Go(func() {
			if ok, _ := table.Take(t.Context(), counter, limit, farFuture); ok {
				taken.Add(1)
			}
		})
	}
	racing.Wait()

	if got := taken.Load(); got != limit {
		t.Errorf("%d were taken", got)
	}
}

// Every back end refuses what DynamoDB would, so that nothing works locally and then fails on AWS.
func testLimits(t *testing.T, table store.Table) {
	largeItem := item("limits", "a", strings.Repeat("x", store.MaxItemBytes))
	var tooMany []store.Change
	for i := range store.MaxCommitItems + 1 {
		tooMany = append(tooMany, store.Change{Key: store.Key{Partition: "limits", Sort: fmt.Sprint(i)}})
	}
	repeated := tooMany[0]

	results := map[string]error{
		"a large item":   table.Put(t.Context(), largeItem),
		"an empty key":   table.Put(t.Context(), item("limits", "", "")),
		"a large commit": table.Commit(t.Context(), tooMany...),
		"an item twice":  table.Commit(t.Context(), repeated, repeated),
	}
	for name, err := range results {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// item returns a new revision of an item whose document is a string.
func item(partition, sort, text string) store.Item {
	it, _ := store.NewItem(store.Key{Partition: partition, Sort: sort}, text)
	return it
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkHolds fails the test unless reading the items' keys gives exactly those items.
func checkHolds(t *testing.T, table store.Table, want ...store.Item) {
	t.Helper()
	keys := make([]store.Key, len(want))
	for i, it := range want {
		keys[i] = it.Key
	}

	got, err := table.Get(t.Context(), keys...)

	// cmp takes seconds over large items, so it is used only to explain a failure.
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v %.1000s", err, cmp.Diff(want, got))
	}
}
