package secrets_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"toolgate/internal/call/secrets"
	"toolgate/internal/rig"
)

func TestRotationIsSeenWithinFiveMinutes(t *testing.T) {
	var reads atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"SecretString":"v%d"}`, reads.Add(1))
	}))
	defer server.Close()
	start, age := time.Now(), time.Duration(0)
	manager := &secrets.Manager{Client: secretsmanager.NewFromConfig(rig.AWSConfig(server.URL)), Now: func() time.Time { return start.Add(age) }}
	for i, want := range []string{"v1", "v1", "v2"} {
		age = []time.Duration{0, 5*time.Minute - 1, 5 * time.Minute}[i]
		if got, err := manager.Get(t.Context(), "name"); got != want {
			t.Errorf("after %v: got %q, %v", age, got, err)
		}
	}
}
