package approval_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"toolgate/internal/base/identity"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/egress"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/secrets"
	"toolgate/internal/state/catalog"
)

func TestTheWebhooksSecretMayEndInALineEnd(t *testing.T) {
	t.Parallel()
	paths := make(chan string, 1)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		paths <- r.URL.Path
	}))
	t.Cleanup(chat.Close)

	f := newFixture(t)
	host := catalog.Host{Host: chat.Listener.Addr().String(), Private: true, HTTP: true}
	if _, err := f.desk.Catalog.AllowHost(t.Context(), identity.Root(), host); err != nil {
		t.Fatal(err)
	}
	f.desk.Webhook = &approval.Webhook{
		SecretName: "webhook",
		Secrets:    secrets.Static{"webhook": chat.URL + "/hook\n"},
		Egress:     egress.New(),
	}

	// The fixture's own call is held already, so it takes another caller's to be announced.
	another, _ := plan.New(&identity.Principal{User: "eve"}, f.plan.Tool(), nil)
	f.desk.Check(t.Context(), another, "trace")

	if len(paths) == 0 {
		t.Fatal("nothing was posted")
	}
	if path := <-paths; path != "/hook" {
		t.Errorf("it was posted to %q", path)
	}
}
