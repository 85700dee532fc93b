package catalog

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/state/store/storetest"
)

const testHost = "api.example.com"

var (
	root = identity.Root()
	// anyone is the proof of a caller who needs no key.
	anyone      = identity.Proof{Verified: &identity.Principal{User: "ada"}}
	allowBreaks = ActivationRules{AllowBreaks: true}
	firstPage   = Window{Limit: 1000}
)

// fixture is a catalog on a real table, in which testHost is allowed.
type fixture struct {
	*Catalog
	t     *testing.T
	table *storetest.Table
	log   bytes.Buffer
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, table: storetest.Open(t)}
	f.Catalog = f.anotherInstance()
	_, err := f.AllowHost(t.Context(), root, Host{Host: testHost})
	f.must(err)
	return f
}

func (f *fixture) anotherInstance() *Catalog {
	return New(f.table, slog.New(slog.NewJSONHandler(&f.log, nil)))
}

// cold returns the same catalog on an instance that has read nothing yet.
func (f *fixture) cold() *fixture {
	return &fixture{Catalog: f.anotherInstance(), t: f.t, table: f.table}
}

// olderRelease returns an instance that writes only what an older release does.
func (f *fixture) olderRelease() *fixture {
	older := New(storetest.Older{Table: f.table}, slog.New(slog.DiscardHandler))
	return &fixture{Catalog: older, t: f.t, table: f.table}
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// wantRefusal takes the code "" for a request that must succeed.
func (f *fixture) wantRefusal(err error, code refusal.Code) {
	f.t.Helper()
	if refusal.CodeOf(err) != code || (err == nil) != (code == "") {
		f.t.Fatalf("got %v, want the refusal %q", err, code)
	}
}

func refOf(name string) Ref {
	service, version, _ := strings.Cut(name, "@")
	return Ref{Service: service, Version: version}
}

// document returns a version such as "s@1". Each operation is written as its id, or as id=tool.
func document(name string, operations ...string) *contract.Document {
	ref := refOf(name)
	doc := &contract.Document{
		Service: contract.Service{Name: ref.Service, Version: ref.Version, BaseURL: "https://" + testHost},
	}
	for _, operation := range operations {
		id, tool, _ := strings.Cut(operation, "=")
		doc.Operations = append(doc.Operations, contract.Operation{ID: id, Tool: tool, Method: "GET", Path: "/"})
	}
	return doc
}

func (f *fixture) save(doc *contract.Document) *Version {
	f.t.Helper()
	saved, err := f.SaveDraft(f.t.Context(), root, doc)
	f.must(err)
	return saved.Version
}

func (f *fixture) publish(name string, operations ...string) *Version {
	f.t.Helper()
	v, err := f.Publish(f.t.Context(), root, f.save(document(name, operations...)).Ref, "")
	f.must(err)
	return v
}

func (f *fixture) activate(name string) *Activation {
	f.t.Helper()
	activation, err := f.Activate(f.t.Context(), root, refOf(name), allowBreaks)
	f.must(err)
	return activation
}

func (f *fixture) goLive(name string, operations ...string) *Version {
	f.t.Helper()
	v := f.publish(name, operations...)
	f.activate(name)
	return v
}

func (f *fixture) resolve(tool string) *Resolution {
	f.t.Helper()
	_, resolution, err := f.Resolve(f.t.Context(), Arrival{Proof: anyone}, tool)
	f.must(err)
	return resolution
}

// live describes the listed tools as "name=service@version/operation", and checks that each can be called.
func (f *fixture) live() string {
	f.t.Helper()
	_, listed, err := f.List(f.t.Context(), Arrival{Proof: anyone})
	f.must(err)

	var tools []string
	for _, tool := range listed {
		found := f.resolve(tool.Name)
		if found.Contract == nil {
			f.t.Fatalf("%s is listed, but %s", tool.Name, found.WhyNotLive)
		}
		tools = append(tools, fmt.Sprintf("%s=%s/%s", tool.Name, found.Target.Ref, found.Target.Operation))
	}
	return strings.Join(tools, " ")
}

func (f *fixture) events() []*Event {
	f.t.Helper()
	page, err := f.Events(f.t.Context(), firstPage, anyTime)
	f.must(err)
	return page.Items
}

func (f *fixture) unmap(name string) Unmapped {
	f.t.Helper()
	unmapped, err := f.UnmapTool(f.t.Context(), root, name)
	f.must(err)
	return unmapped
}

func (f *fixture) setDisabled(name string, disabled bool) *Tool {
	f.t.Helper()
	tool, err := f.SetDisabled(f.t.Context(), root, name, disabled)
	f.must(err)
	return tool
}
