package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolgate/internal/rig"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/bolt"
)

type suite struct {
	*testing.T
	store.Table
}

func TestBothBackEnds(t *testing.T) {
	run := func(t *testing.T, table store.Table) {
		for name, test := range map[string]func(suite){"get": suite.get, "query": suite.query, "commit": suite.commit, "take": suite.take, "limits": suite.limits} {
			t.Run(name, func(t *testing.T) { test(suite{t, table}) })
		}
	}
	t.Run("embedded", func(t *testing.T) {
		table, err := bolt.Open(t.TempDir()+"/t.db", bolt.PowerLoss)
		suite{T: t}.check(err)
		defer table.Close()
		run(t, table)
	})
	t.Run("DynamoDB", func(t *testing.T) {
		rig.Need(t, rig.Moto)
		moto, err := rig.StartMoto()
		suite{T: t}.check(err)
		defer moto.Kill()
		table, err := rig.NewTable(moto.URL, "t")
		suite{T: t}.check(err)
		run(t, table)
	})
}

func (s suite) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func item(partition, sort, text string) store.Item {
	it, _ := store.NewItem(store.Key{Partition: partition, Sort: sort}, text)
	return it
}

func (s suite) holds(want ...store.Item) {
	s.Helper()
	keys := make([]store.Key, len(want))
	for i, it := range want {
		keys[i] = it.Key
	}
	got, err := s.Get(s.Context(), keys...)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		s.Errorf("%v %.1000s", err, diff)
	}
}

// get reads more items than a batch holds, and more bytes than a page of a query.
func (s suite) get() {
	var items []store.Item
	for i := range 130 {
		items = append(items, item("get", fmt.Sprint(i), strings.Repeat("漢", 4000)))
	}
	items[0].Expires = 4e9
	s.check(s.Put(s.Context(), items...))
	s.holds(append(items, store.Item{Key: store.Key{Partition: "get", Sort: "absent"}})...)
	if all, err := s.Query(s.Context(), store.Range{Partition: "get"}); len(all) != len(items) {
		s.Errorf("got %d items, %v", len(all), err)
	}
}

func (s suite) query() {
	s.check(s.Put(s.Context(), item("z", "a", ""), item("z", "b", ""), item("z", "c", ""), item("z", "d", ""), item("y", "e", ""), item("zz", "f", "")))
	for r, want := range map[store.Range]string{
		{}: "abcd", {Descending: true}: "dcba", {After: "a", Limit: 2}: "bc", {Before: "c", Descending: true}: "ba", {After: "d"}: "",
		{After: "a", Before: "d"}: "bc", {After: "a", Before: "d", Descending: true, Limit: 1}: "c", {After: "c", Before: "b"}: "",
	} {
		r.Partition = "z"
		items, err := s.Query(s.Context(), r)
		got := ""
		for _, it := range items {
			got += it.Sort
		}
		if err != nil || got != want {
			s.Errorf("%+v: got %q, %v", r, got, err)
		}
	}
}

func (s suite) commit() {
	a, b, next := item("commit", "a", "1"), item("commit", "b", "1"), item("commit", "a", "2")
	s.check(s.Commit(s.Context(), store.Change{Key: a.Key, Put: &a}, store.Change{Key: b.Key, Put: &b}))
	for _, stale := range []store.Change{{Key: b.Key}, {Key: b.Key, Rev: "old"}, {Key: b.Key, Rev: "old", Delete: true}} {
		if err := s.Commit(s.Context(), store.Change{Key: a.Key, Rev: a.Rev, Put: &next}, stale); !errors.Is(err, store.ErrConflict) {
			s.Errorf("%+v: got %v", stale, err)
		}
		s.holds(a, b)
	}
	s.check(s.Commit(s.Context(), store.Change{Key: a.Key, Always: true, Put: &next}, store.Change{Key: b.Key, Rev: b.Rev, Delete: true}))
	s.holds(next, store.Item{Key: b.Key})
}

func (s suite) take() {
	var racing sync.WaitGroup
	var taken atomic.Int64
	for range 12 {
		racing.Go(func() {
			if ok, _ := s.Take(s.Context(), store.Key{Partition: "take", Sort: "1"}, 5, 4e9); ok {
				taken.Add(1)
			}
		})
	}
	if racing.Wait(); taken.Load() != 5 {
		s.Errorf("%d were taken", taken.Load())
	}
}

func (s suite) limits() {
	var changes []store.Change
	for i := range store.MaxCommitItems + 1 {
		changes = append(changes, store.Change{Key: store.Key{Partition: "limits", Sort: fmt.Sprint(i)}})
	}
	for name, err := range map[string]error{
		"a large item": s.Put(s.Context(), item("limits", "a", strings.Repeat("x", store.MaxItemBytes))), "an empty key": s.Put(s.Context(), item("limits", "", "")),
		"a large commit": s.Commit(s.Context(), changes...), "an item twice": s.Commit(s.Context(), changes[0], changes[0]),
	} {
		if err == nil {
			s.Errorf("%s was accepted", name)
		}
	}
}
