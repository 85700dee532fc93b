package e2e

import (
	"log/slog"
	"testing"

	"toolgate/internal/state/store/bolt"
)

// deployment is one way to run the gateway.
type deployment struct {
	name  string
	start func(t *testing.T, settings ...string) *world
}

// deployments is where everywhere runs a test. The slow tag adds Lambda.
var deployments = []deployment{
	{name: "embedded", start: embedded},
}

// everywhere runs a test once in each deployment, as parallel subtests. Like any parallel subtest,
// they start only after the calling test function has returned.
func everywhere(t *testing.T, test func(w *world), settings ...string) {
	for _, d := range deployments {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			test(d.start(t, settings...))
		})
	}
}

// subtest is one run of a test whose runs differ in more than their deployment. Such a test keeps
// them in a list, to which a slow file appends.
type subtest struct {
	name string
	run  func(t *testing.T)
}

func runInParallel(t *testing.T, subtests []subtest) {
	for _, s := range subtests {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.run(t)
		})
	}
}

// embedded returns a world whose instances run in this process, on an empty embedded store.
func embedded(t *testing.T, settings ...string) *world {
	return embeddedIn(t, t.TempDir(), settings...)
}

// embeddedIn is like embedded, but keeps the store in dir, which may hold one already.
func embeddedIn(t *testing.T, dir string, settings ...string) *world {
	w := newWorld(t, settings)
	w.catalog = openBolt(t, dir+"/catalog.db")
	w.calls = openCalls(t, dir)

	catalog := faultyTable{Table: w.catalog, world: w, name: "catalog"}
	calls := faultyTable{Table: w.calls, world: w, name: "calls"}
	for range instanceCount {
		w.urls = append(w.urls, w.addInstance(catalog, calls))
	}
	return w
}

// openBolt opens an embedded table until the test ends. The test may close it sooner.
func openBolt(t *testing.T, path string) *bolt.Table {
	table, err := bolt.Open(path, bolt.ProcessKill)
	check(t, err)
	t.Cleanup(func() {
		_ = table.Close()
	})
	return table
}

// openCalls opens a folder's table of calls as `toolgate serve` does, until the test ends.
func openCalls(t *testing.T, dir string) *bolt.Spooled {
	table, err := bolt.OpenSpooled(t.Context(), dir+"/calls.db", slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() {
		_ = table.Close()
	})
	return table
}
