package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
	"toolgate/internal/entry/adminclient"
)

// These tests need answers that the scripts cannot get from a real gateway.

// withAnswers returns a command and what it prints. Its gateway has a fixed body for each path, and no other route.
func withAnswers(t *testing.T, bodies map[string]string) (*cli, *strings.Builder) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, ok := bodies[r.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
			body = `{"error": {"code": "not_found", "message": "no such route"}}`
		}
		_, _ = io.WriteString(w, body)
	}))
	return commandOn(t, server)
}

// commandOn returns a command whose gateway is a server, and what it prints.
func commandOn(t *testing.T, server *httptest.Server) (*cli, *strings.Builder) {
	t.Cleanup(server.Close)
	api := adminclient.New(server.Client(), func() (adminclient.Gateway, error) {
		return adminclient.Gateway{URL: server.URL}, nil
	})
	printed := &strings.Builder{}
	return &cli{out: printed, errOut: printed, api: api}, printed
}

func TestCompareWithLive(t *testing.T) {
	doc := &contract.Document{
		Service:    contract.Service{Name: "notes", Version: "1", BaseURL: "https://api.example.com"},
		Operations: []contract.Operation{{ID: "get", Purpose: "Read.", Method: "GET", Path: "/x"}},
	}
	const notes = `"service": "notes", "version": "1"`
	tests := []struct {
		name string
		// plan is "" for a gateway that has no such route.
		plan    string
		wantErr string
	}{
		{
			name: "content that is live is not fetched, so applying it can repair a damaged copy",
			plan: `{` + notes + `, "status": "published", "against": "1"}`,
		},
		{
			name:    "other content under the same version must be fetched",
			plan:    `{` + notes + `, "against": "1"}`,
			wantErr: "not_found",
		},
		{
			name:    "an operation that the document lacks",
			plan:    `{` + notes + `, "tools": [{"name": "notes_list", "action": "add", "operation": "list"}]}`,
			wantErr: `the operation "list", which notes@1 does not have`,
		},
		{name: "a gateway that cannot plan", wantErr: "older than this command"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			bodies := map[string]string{}
			if test.plan != "" {
				bodies["/admin/plan"] = test.plan
			}
			c, _ := withAnswers(t, bodies)

			compared, err := c.compareWithLive(t.Context(), doc)
			checkError(t, err, test.wantErr)
			if err == nil && len(compared.Changes) > 0 {
				t.Errorf("got the changes %v", compared.Changes)
			}
		})
	}
}

func TestALiveVersionThatCannotBeReadCountsAsBoth(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := `{"service": "notes", "version": "2", "against": "1", "tools": [
			{"name": "notes_get", "action": "remove", "from": {"version": "1", "operation": "x", "published": true}}]}`
		if r.URL.Path != "/admin/plan" {
			w.WriteHeader(http.StatusInternalServerError)
			body = `{"error": {"code": "internal", "message": "damaged item"}}`
		}
		_, _ = io.WriteString(w, body)
	}))
	c, _ := commandOn(t, server)

	compared, err := c.compareWithLive(t.Context(), contracttest.Document(t, ""))
	checkError(t, err, "")
	found := compared.impact()
	if !found.breaks || !found.widens || !strings.Contains(compared.Changes[0].Message, "damaged item") {
		t.Errorf("got the changes %v", compared.Changes)
	}
}

func TestACallShowsItsEmailAndClient(t *testing.T) {
	c, printed := withAnswers(t, map[string]string{
		"/admin/calls/t1": `{"trace_id": "t1", "email": "alice@example.com", "client": "desktop"}`,
	})
	checkError(t, c.showCall(t.Context(), "t1"), "")

	const want = "email      alice@example.com\nclient     desktop\n"
	if !strings.Contains(printed.String(), want) {
		t.Errorf("got\n%s\nwhich lacks\n%s", printed, want)
	}
}
