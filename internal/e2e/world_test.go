package e2e

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/rig"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/bolt"
)

const (
	rootToken      = "local-admin-token" // as in events/
	upstreamSecret = "s3cret-for-the-upstream"
)

var (
	binDir string
	moto   *rig.Process

	startMoto = sync.OnceValue(func() (err error) { moto, err = rig.StartMoto(); return err })
	build     = sync.OnceValue(func() error { return rig.Build(binDir, "./functions/...", "./infra/toolgate") })
)

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "toolgate-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
	if moto != nil {
		moto.Kill()
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func binary(t *testing.T, name string) string {
	check(t, build())
	return filepath.Join(binDir, name)
}

// world is two instances of the gateway over one store, and an upstream that they may call.
type world struct {
	*testing.T
	urls     []string
	up       *upstream
	log      *rig.Log
	settings []string
	// catalog and calls are the tables, with no faults before them.
	catalog, calls store.Table
	// fault, if set, decides what happens to each request to a table: "catalog" or "calls".
	fault atomic.Pointer[func(table string) rig.Fault]
	// proxy and functions are set on DynamoDB and on Lambda.
	proxy     *rig.DynamoProxy
	functions map[string]*rig.Function
}

func newWorld(t *testing.T, settings []string) *world {
	defaults := []string{app.EnvAdminTokenHash + "=" + identity.Hash(rootToken), fmt.Sprintf(`%s={"cases_token":%q}`, app.EnvSecrets, upstreamSecret)}
	w := &world{T: t, up: newUpstream(t), log: &rig.Log{}, settings: append(defaults, settings...)}
	t.Cleanup(func() {
		if log := w.log.String(); strings.Contains(log, upstreamSecret) || strings.Contains(log, rootToken) || strings.Contains(log, "tg_") {
			t.Error("a secret is in the log")
		}
		if log := w.log.String(); t.Failed() {
			t.Log(log[max(len(log)-3000, 0):])
		}
	})
	return w
}

// everywhere runs a test on the embedded store, and through the Lambda binaries on moto.
func everywhere(t *testing.T, test func(w *world), settings ...string) {
	t.Run("embedded", func(t *testing.T) { test(embedded(t, settings...)) })
	t.Run("lambda", func(t *testing.T) { test(onLambda(t, settings...)) })
}

func (w *world) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	w.Cleanup(server.Close)
	return server.URL
}

// addInstance starts one more gateway in this process, and returns its URL.
func (w *world) addInstance(catalog, calls store.Table) string {
	s, err := app.ReadSettings(w.settings)
	check(w, err)
	instance := app.New(s, app.Backends{Catalog: catalog, Calls: calls, Secrets: s.Secrets, Log: slog.New(slog.NewJSONHandler(w.log, nil))})
	w.Cleanup(instance.Close)
	return w.serve(instance.All())
}

func openBolt(t *testing.T, path string) *bolt.Table {
	table, err := bolt.Open(path, bolt.ProcessKill)
	check(t, err)
	t.Cleanup(func() { _ = table.Close() })
	return table
}

func embedded(t *testing.T, settings ...string) *world {
	return embeddedIn(t, t.TempDir(), settings...)
}

func embeddedIn(t *testing.T, dir string, settings ...string) *world {
	w := newWorld(t, settings)
	w.catalog, w.calls = openBolt(t, dir+"/catalog.db"), openBolt(t, dir+"/calls.db")
	for range 2 {
		w.urls = append(w.urls, w.addInstance(faulty{w.catalog, w, "catalog"}, faulty{w.calls, w, "calls"}))
	}
	return w
}

// useMoto gives the world fresh tables, and returns their names and the URL of a proxy before them.
func (w *world) useMoto(allows func(*rig.DynamoRequest) bool) (s *app.Settings, endpoint string) {
	rig.Need(w, rig.Moto)
	check(w, startMoto())
	catalog, err := rig.NewTable(moto.URL, "catalog")
	check(w, err)
	calls, err := rig.NewTable(moto.URL, "calls")
	check(w, err)
	w.catalog, w.calls = catalog, calls
	w.proxy = &rig.DynamoProxy{Target: moto.URL, Decide: func(r *rig.DynamoRequest) rig.Fault {
		if !allows(r) {
			w.Errorf("template.yaml does not let %s do %v", r.KeyID, r.Accesses)
			return rig.Denied
		}
		return w.faultOf(tableOf(r.Accesses[0]))
	}}
	return &app.Settings{CatalogTable: catalog.Name, CallsTable: calls.Name}, w.serve(w.proxy)
}

func tableOf(a rig.Access) string { return strings.Split(a.Table, "-")[0] }

// onDynamo runs the instances in this process, on moto.
func onDynamo(t *testing.T, settings ...string) *world {
	w := newWorld(t, settings)
	tables, endpoint := w.useMoto(func(*rig.DynamoRequest) bool { return true })
	for range 2 {
		w.urls = append(w.urls, w.addInstance(tables.Tables(rig.AWSConfig(endpoint))))
	}
	return w
}

// onLambda runs the real binaries as template.yaml describes them: with its routes, only the
// settings that it declares, and its policies enforced. The mcp function has two instances.
func onLambda(t *testing.T, settings ...string) *world {
	rig.Need(t, rig.Emulator)
	w, described := newWorld(t, settings), readTemplate(t).functions()
	tables, endpoint := w.useMoto(func(r *rig.DynamoRequest) bool { return described[r.KeyID].allows(r) })
	w.settings = append(w.settings, app.EnvCatalogTable+"="+tables.CatalogTable, app.EnvCallsTable+"="+tables.CallsTable)
	start := func(name string) *rig.Function {
		env := append(rig.AWSEnv(endpoint, name), "AWS_LAMBDA_FUNCTION_NAME=function", "AWS_LAMBDA_FUNCTION_TIMEOUT=29")
		for _, pair := range w.settings {
			if setting, _, _ := strings.Cut(pair, "="); strings.HasPrefix(setting, "AWS_") || slices.Contains(described[name].settings, setting) {
				env = append(env, pair)
			}
		}
		f, err := rig.StartFunction(binary(t, name), env, w.log)
		check(t, err)
		t.Cleanup(f.Kill)
		return f
	}
	w.functions = map[string]*rig.Function{"admin": start("admin"), "unpublish": start("unpublish")}
	for range 2 {
		w.functions["mcp"] = start("mcp")
		mux := http.NewServeMux()
		for name, f := range described {
			for _, route := range f.routes {
				mux.Handle(route, w.functions[name])
			}
		}
		w.urls = append(w.urls, w.serve(mux))
	}
	return w
}

func (w *world) faultOf(table string) rig.Fault {
	if decide := w.fault.Load(); decide != nil {
		return (*decide)(table)
	}
	return rig.NoFault
}

// breakTable fails every request to a table, or to none for "".
func (w *world) breakTable(broken string) {
	w.fault.Store(new(func(table string) rig.Fault {
		if table == broken {
			return rig.Throttle
		}
		return rig.NoFault
	}))
}

// faulty does to an embedded table what the proxy does to DynamoDB.
type faulty struct {
	store.Table
	world *world
	name  string
}

var errInjected = errors.New("an injected fault")

func (f faulty) do(request func() error) error {
	switch f.world.faultOf(f.name) {
	case rig.Throttle:
		return errInjected
	case rig.LostReply:
		_ = request()
		return errInjected
	}
	return request()
}

func (f faulty) Get(ctx context.Context, keys ...store.Key) (items []store.Item, err error) {
	err = f.do(func() error { items, err = f.Table.Get(ctx, keys...); return err })
	return items, err
}

func (f faulty) Query(ctx context.Context, r store.Range) (items []store.Item, err error) {
	err = f.do(func() error { items, err = f.Table.Query(ctx, r); return err })
	return items, err
}

func (f faulty) Put(ctx context.Context, items ...store.Item) error {
	return f.do(func() error { return f.Table.Put(ctx, items...) })
}

func (f faulty) Commit(ctx context.Context, changes ...store.Change) error {
	if f.world.faultOf(f.name) == rig.Conflict {
		return store.ErrConflict
	}
	return f.do(func() error { return f.Table.Commit(ctx, changes...) })
}
