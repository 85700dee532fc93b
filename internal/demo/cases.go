package demo

import (
	"net/http"
	"sync/atomic"
	"time"

	"toolgate/internal/base/identity"
)

// Cases is a support system for two tenants. It does not rely on the gateway's checks: it
// authorises each request again, from the identity that the gateway injected.
type Cases struct {
	Token string
	// Writes counts the requests that are not reads, whoever sent them.
	Writes atomic.Int64
}

type supportCase struct {
	ID             string `json:"case_id"`
	Tenant         string `json:"tenant_id"`
	RecordVersion  string `json:"record_version"`
	TaskType       string `json:"task_type"`
	Region         string `json:"region"`
	PurchasedAt    string `json:"purchased_at"`
	CustomerName   string `json:"customer_name"`
	SupervisorNote string `json:"supervisor_note"`
}

// Two cases show what the gateway does with an upstream that misbehaves.
const (
	slowCase    = "C-SLOW"
	doubledCase = "C-TWICE"
)

var cases = map[string]supportCase{
	"C-1":       {"C-1", "t1", "v7", "refund", "CN", "2031-04-09T08:30:00Z", "Sample Customer One", "Goodwill credit approved"},
	"C-2":       {"C-2", "t2", "v3", "repair", "DE", "2031-02-17T14:05:00Z", "Sample Customer Two", "Third claim this year"},
	slowCase:    {slowCase, "t1", "v1", "refund", "US", "2031-01-05T09:00:00Z", "Sample Customer Three", "Held in the archive"},
	doubledCase: {doubledCase, "t1", "v1", "exchange", "FR", "2031-03-01T10:00:00Z", "Sample Customer Four", "Entered twice"},
}

func (s *Cases) serveCase(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		s.Writes.Add(1)
	}
	found, exists := cases[r.PathValue("id")]
	switch {
	case !identity.Matches(identity.Bearer(r.Header), identity.Hash(s.Token)):
		refuse(w, http.StatusUnauthorized, "wrong token")
	case r.Method != http.MethodGet:
		refuse(w, http.StatusMethodNotAllowed, "the sample cases cannot be changed")
	case !exists:
		refuse(w, http.StatusNotFound, "no such case")
	case r.Header.Get("X-User-Id") == "" || r.Header.Get("X-Tenant-Id") != found.Tenant:
		refuse(w, http.StatusForbidden, "this case belongs to "+found.Tenant)
	case found.ID == doubledCase:
		reply(w, http.StatusOK, []supportCase{found, found})
	case found.ID == slowCase:
		select {
		case <-r.Context().Done():
		case <-time.After(30 * time.Second):
			reply(w, http.StatusOK, found)
		}
	default:
		w.Header().Set("ETag", `"`+found.RecordVersion+`"`)
		reply(w, http.StatusOK, found)
	}
}
