package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/app/server"
	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/store"
	"toolgate/internal/state/store/storetest"
)

const rootToken = "root-token"

// service has a write on a host that is allowed, but not as a private one. So a call takes every step,
// and still never connects.
const service = `{"service":"s","version":"1","base_url":"http://%s",
	"operations":[{"id":"add","tool":"s_add","purpose":"Add.","method":"POST","path":"/"}]}`

// unusedHost returns a loopback address that the test holds.
func unusedHost(t *testing.T) string {
	upstream := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(upstream.Close)
	return upstream.Listener.Addr().String()
}

// outage makes the store hang, as a DynamoDB that accepts requests and never answers.
type outage struct {
	// answered is how many more requests are answered first. If it is negative, all are.
	answered int
	hasBegun bool
}

func (o *outage) wait(ctx context.Context) error {
	if o.answered != 0 {
		o.answered--
		return nil
	}
	o.hasBegun = true
	<-ctx.Done()
	return ctx.Err()
}

type hangingTable struct {
	store.Table
	*outage
}

func (h hangingTable) Get(ctx context.Context, keys ...store.Key) ([]store.Item, error) {
	if err := h.wait(ctx); err != nil {
		return nil, err
	}
	return h.Table.Get(ctx, keys...)
}

func (h hangingTable) Query(ctx context.Context, r store.Range) ([]store.Item, error) {
	if err := h.wait(ctx); err != nil {
		return nil, err
	}
	return h.Table.Query(ctx, r)
}

func (h hangingTable) Put(ctx context.Context, items ...store.Item) error {
	if err := h.wait(ctx); err != nil {
		return err
	}
	return h.Table.Put(ctx, items...)
}

func (h hangingTable) Commit(ctx context.Context, changes ...store.Change) error {
	if err := h.wait(ctx); err != nil {
		return err
	}
	return h.Table.Commit(ctx, changes...)
}

func (h hangingTable) Take(ctx context.Context, key store.Key, limit int, expires int64) (bool, error) {
	if err := h.wait(ctx); err != nil {
		return false, err
	}
	return h.Table.Take(ctx, key, limit, expires)
}

// fixture is a server with one live tool, and a key that may do everything.
type fixture struct {
	server *server.Server
	outage outage
	token  string
	log    bytes.Buffer
}

func newFixture(t *testing.T, host string) *fixture {
	t.Helper()
	settings, err := app.ReadSettings([]string{app.EnvAdminTokenHash + "=" + identity.Hash(rootToken)})
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{outage: outage{answered: -1}, token: rootToken}
	f.server = server.New(settings, app.Backends{
		Catalog: hangingTable{Table: storetest.Open(t), outage: &f.outage},
		Calls:   hangingTable{Table: storetest.Open(t), outage: &f.outage},
		Secrets: settings.Secrets,
		Log:     slog.New(slog.NewJSONHandler(&f.log, nil)),
	})

	t.Cleanup(f.server.Close)

	f.send("PUT /admin/hosts/"+host, `{"http":true}`)
	f.send("POST /admin/versions", fmt.Sprintf(service, host))
	f.send("POST /admin/versions/s/1/publish", "")
	f.send("POST /admin/versions/s/1/activate", "")
	made := f.send("POST /admin/keys", `{"user":"u","write":true,"admin":true,"per_minute":9}`)
	key, err := jsontree.Parse(made.Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	f.token = key.Get("token").Str()
	return f
}

func (f *fixture) send(route, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+f.token)
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	f.server.All().ServeHTTP(reply, request)
	return reply
}

func TestEveryRequestEndsWithin25SecondsWhereverTheStoreHangs(t *testing.T) {
	t.Parallel()
	host := unusedHost(t)
	const (
		message       = `{"jsonrpc":"2.0","id":1,"method":%q,"params":{"name":"s_add"}}`
		internal      = `"code":"internal"`
		protocolError = `"code":-32603`
	)
	tests := []struct {
		route string
		body  string
	}{
		{route: "POST /mcp", body: fmt.Sprintf(message, "tools/call")},
		{route: "POST /mcp", body: fmt.Sprintf(message, "tools/list")},
		{route: "POST /mcp", body: fmt.Sprintf(message, "ping")},
		{route: "POST /admin/versions", body: strings.Replace(fmt.Sprintf(service, host), `"1"`, `"2"`, 1)},
		{route: "POST /admin/versions/s/1/unpublish"},
		{route: "POST /admin/versions/s/1/activate"},
		{route: "POST /admin/versions/s/1/try", body: `{"write":true}`},
		{route: "POST /admin/keys", body: `{"user":"u"}`},
		{route: "GET /admin/calls"},
		{route: "GET /admin/manifest"},
	}
	for _, test := range tests {
		t.Run(test.route, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t, host)
				for answered := 0; ; answered++ {
					f.outage = outage{answered: answered}
					f.log.Reset()
					start := time.Now()
					reply := f.send(test.route, test.body).Body.String()
					if answered > 0 && !f.outage.hasBegun {
						return
					}

					isTyped := strings.Contains(reply, internal) || strings.Contains(reply, protocolError)
					// A change that is committed stands, even if the upkeep after it fails.
					onlyUpkeepFailed := strings.Contains(f.log.String(), "upkeep is left")
					if time.Since(start) >= 25*time.Second || isTyped == onlyUpkeepFailed {
						t.Errorf("with %d requests answered, it took %v: %s", answered, time.Since(start), reply)
					}
				}
			})
		})
	}
}

func TestHealthTellsTheTruth(t *testing.T) {
	t.Parallel()
	host := unusedHost(t)
	tests := []struct {
		name     string
		answered int
		room     error
		status   int
		body     string
	}{
		{name: "all is well", answered: -1, status: http.StatusOK, body: "ok\n"},
		{name: "the catalog hangs", answered: 0, status: http.StatusServiceUnavailable, body: "the catalog"},
		{name: "the calls hang", answered: 1, status: http.StatusServiceUnavailable, body: "the records"},
		{
			name:     "the disk is full",
			answered: -1,
			room:     errors.New("hush"),
			status:   http.StatusServiceUnavailable,
			body:     "cannot be written",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t, host)
				f.outage = outage{answered: test.answered}
				f.server.CheckRoom = func(context.Context) error {
					return test.room
				}

				reply := f.send("GET /healthz", "")
				body := reply.Body.String()
				if reply.Code != test.status || !strings.Contains(body, test.body) || strings.Contains(body, "hush") {
					t.Errorf("got %d %s", reply.Code, body)
				}
			})
		})
	}
}
