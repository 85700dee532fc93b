package catalog

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/state/store"
)

func TestAWarmCallOrListMakesOneRequest(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get")
	proof := identity.Proof{KeyToken: f.createKey(Grant{Persona: adasPersona}).Token}

	call := func() {
		_, _, err := f.Resolve(t.Context(), Arrival{Proof: proof}, "s_get")
		f.must(err)
	}
	list := func() {
		_, _, err := f.List(t.Context(), Arrival{Proof: proof})
		f.must(err)
	}
	if got := f.table.Requests(call); got != 2 {
		t.Errorf("the first call made %d requests", got)
	}
	if got := f.table.Requests(call); got != 1 {
		t.Errorf("a warm call made %d requests", got)
	}
	list()
	if got := f.table.Requests(list); got != 1 {
		t.Errorf("a warm list made %d requests", got)
	}
}

// Each change is made by another instance, after this one has cached all that it can.
func TestAChangeHoldsFromTheVeryNextRequest(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		change func(other *fixture)
		live   string
		// hosts is how many hosts the tool may then reach.
		hosts int
	}{
		{name: "nothing", change: func(*fixture) {}, live: "s_get=s@1/get", hosts: 1},
		{name: "an unpublish", change: func(f *fixture) { f.must(versionChanges["unpublish"](f)) }},
		{name: "an unmapping", change: func(f *fixture) { f.unmap("s_get") }},
		{name: "a disabling", change: func(f *fixture) { f.setDisabled("s_get", true) }},
		{
			name:   "an activation",
			change: func(f *fixture) { f.goLive("s@2", "get=s_get") },
			live:   "s_get=s@2/get",
			hosts:  1,
		},
		{
			name:   "a host's removal",
			change: func(f *fixture) { f.must(f.RemoveHost(f.t.Context(), root, testHost)) },
			live:   "s_get=s@1/get",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.goLive("s@1", "get=s_get")
			f.live()

			test.change(f.cold())

			found := f.resolve("s_get")
			if (found.Contract != nil) != (test.live != "") || len(found.Hosts) != test.hosts {
				t.Errorf("the tool resolves to %+v", found)
			}
			if got := f.live(); got != test.live {
				t.Errorf("the tools are %q, want %q", got, test.live)
			}
		})
	}
}

func TestAListIsReadAgainIfAChangeOverlapsIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get")
	f.publish("s@2", "get=s_get")

	// The tool moves after the names are read, and its old version goes before the versions are.
	namesWereRead := false
	f.table.Before = func(method string) error {
		if namesWereRead {
			f.table.Before = nil
			f.activate("s@2")
			f.must(versionChanges["unpublish"](f))
		}
		namesWereRead = method == "Query"
		return nil
	}
	if got := f.live(); got != "s_get=s@2/get" {
		t.Errorf("the tools are %q, although s_get was live throughout", got)
	}
}

func TestARequestThatWaitsForARebuildCanGiveUp(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.goLive("s@1", "get=s_get")
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()

	// While the first request is rebuilding the list, a second one comes to wait for it.
	var second error
	f.table.Before = func(method string) error {
		if method == "Query" {
			f.table.Before = nil
			_, second = f.rebuildListing(ctx, "any")
		}
		return nil
	}
	if got := f.live(); got != "s_get=s@1/get" || !errors.Is(second, context.Canceled) {
		t.Errorf("the first request got %q, and the second %v", got, second)
	}
}

// laterReleases holds the ways in which a later release could leave an item that this one must not trust.
var laterReleases = map[string]func(*store.Item){
	"a later format": func(it *store.Item) {
		it.Format = store.LatestFormat + 1
	},
	"an unknown member": func(it *store.Item) {
		it.Data = bytes.Replace(it.Data, []byte("{"), []byte(`{"needs_approval":true,`), 1)
	},
}

func TestAToolThatDependsOnADamagedItemCannotBeCalled(t *testing.T) {
	t.Parallel()
	items := map[string]func(*Version) store.Key{
		"its name":     func(*Version) store.Key { return toolKey("s_get") },
		"its version":  func(v *Version) store.Key { return versionKey(v.Ref) },
		"its contract": func(v *Version) store.Key { return contractKey(v.Digest, "get") },
	}
	for item, keyOf := range items {
		for way, damage := range laterReleases {
			t.Run(item+" has "+way, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t)
				f.goLive("other@1", "get=other_get")
				f.table.Rewrite(t, keyOf(f.goLive("s@1", "get=s_get")), damage)

				found := f.resolve("s_get")
				if found.Contract != nil || found.Damage == nil {
					t.Errorf("the tool resolves to %+v", found)
				}
				if got := f.live(); got != "other_get=other@1/get" {
					t.Errorf("the tools are %s", got)
				}
				if !strings.Contains(f.log.String(), "a damaged item is left out") {
					t.Error("the damage is not in the log")
				}
			})
		}
	}
}

func TestADamagedKeyOrHostGrantsNothing(t *testing.T) {
	t.Parallel()
	for way, damage := range laterReleases {
		f := newFixture(t)
		f.goLive("s@1", "get=s_get")
		made := f.createKey(Grant{Persona: adasPersona})
		f.table.Rewrite(t, bearerKey(made.Key.ID), damage)
		f.table.Rewrite(t, hostKey(testHost), damage)

		principal, err := f.Authenticate(t.Context(), identity.Proof{KeyToken: made.Token})
		if principal != nil || !errors.Is(err, store.ErrDamaged) {
			t.Errorf("a key with %s gave %+v, %v", way, principal, err)
		}
		if found := f.resolve("s_get"); found.Contract != nil {
			t.Errorf("a host with %s can be called", way)
		}

		// An admin can still clear both away.
		f.must(f.RevokeKey(t.Context(), root, made.Key.ID))
		f.must(f.RemoveHost(t.Context(), root, testHost))
	}
}

// The edits keep each item's Rev, as one in DynamoDB's console would.
func TestAWarmInstanceSeesAnEditOfWhatEveryCallReads(t *testing.T) {
	t.Parallel()
	for way, damage := range laterReleases {
		f := newFixture(t)
		f.goLive("s@1", "get=s_get")
		made := f.createKey(Grant{Persona: adasPersona})
		_, err := f.PutToolset(t.Context(), root, Toolset{Name: "all", Tools: []string{"*"}}, func(*Toolset) error {
			return nil
		})
		f.must(err)
		isCallable := func() bool {
			arrival := Arrival{Proof: identity.Proof{KeyToken: made.Token}, Toolset: "all"}
			_, found, err := f.Resolve(t.Context(), arrival, "s_get")
			return err == nil && found.Contract != nil
		}

		keys := []store.Key{
			bearerKey(made.Key.ID), toolsetKey("all"), toolKey("s_get"), versionKey(refOf("s@1")), hostKey(testHost),
		}
		for _, key := range keys {
			sound := f.item(key)
			wasCallable := isCallable()
			f.table.Rewrite(t, key, damage)
			if !wasCallable || isCallable() {
				t.Errorf("%v with %s does not stop the next call", key, way)
			}
			f.must(f.table.Put(t.Context(), sound))
		}
	}
}
