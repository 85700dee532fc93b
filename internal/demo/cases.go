package demo

import (
	"net/http"
	"sync/atomic"
	"time"

	"toolgate/internal/base/identity"
)

// Cases is a support system for two tenants. Like any careful upstream, it does not rely on the
// gateway's checks: it authorises each request again, from the identity that the gateway injected.
type Cases struct {
	// Token is the bearer token that every request for a case must carry.
	Token string

	// Writes counts the requests that tried to change a case, whoever sent them. It shows that a
	// read-only tool never led to one.
	Writes atomic.Int64

	// refunds counts those that were made.
	refunds atomic.Int64
}

// supportCase holds more than a model should see. The service file lets only some fields through.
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
	// slowCase is answered only after slowCaseDelay, which is far past the operation's timeout.
	slowCase      = "C-SLOW"
	slowCaseDelay = 30 * time.Second

	// doubledCase is answered with two records, where the contract allows one.
	doubledCase = "C-TWICE"
)

var casesByID = map[string]supportCase{
	"C-1": {
		ID:             "C-1",
		Tenant:         "t1",
		RecordVersion:  "v7",
		TaskType:       "refund",
		Region:         "CN",
		PurchasedAt:    "2031-04-09T08:30:00Z",
		CustomerName:   "Sample Customer One",
		SupervisorNote: "Goodwill credit approved",
	},
	"C-2": {
		ID:             "C-2",
		Tenant:         "t2",
		RecordVersion:  "v3",
		TaskType:       "repair",
		Region:         "DE",
		PurchasedAt:    "2031-02-17T14:05:00Z",
		CustomerName:   "Sample Customer Two",
		SupervisorNote: "Third claim this year",
	},
	slowCase: {
		ID:             slowCase,
		Tenant:         "t1",
		RecordVersion:  "v1",
		TaskType:       "refund",
		Region:         "US",
		PurchasedAt:    "2031-01-05T09:00:00Z",
		CustomerName:   "Sample Customer Three",
		SupervisorNote: "Held in the archive",
	},
	doubledCase: {
		ID:             doubledCase,
		Tenant:         "t1",
		RecordVersion:  "v1",
		TaskType:       "exchange",
		Region:         "FR",
		PurchasedAt:    "2031-03-01T10:00:00Z",
		CustomerName:   "Sample Customer Four",
		SupervisorNote: "Entered twice",
	},
}

// serveCase gives a case to a user of its tenant. Its refusals say too much on purpose: that a case
// exists, and whose it is. The gateway keeps that from the model.
func (c *Cases) serveCase(w http.ResponseWriter, r *http.Request) {
	isWrite := r.Method != http.MethodGet
	if isWrite {
		c.Writes.Add(1)
	}

	found, exists := casesByID[r.PathValue("id")]
	hasUser := r.Header.Get("X-User-Id") != ""
	isOwnTenant := r.Header.Get("X-Tenant-Id") == found.Tenant

	switch {
	case !c.hasToken(r):
		refuse(w, http.StatusUnauthorized, "wrong token")
	case isWrite:
		refuse(w, http.StatusMethodNotAllowed, "the sample cases cannot be changed")
	case !exists:
		refuse(w, http.StatusNotFound, "no such case")
	case !hasUser || !isOwnTenant:
		refuse(w, http.StatusForbidden, "this case belongs to "+found.Tenant)
	case found.ID == doubledCase:
		reply(w, http.StatusOK, []supportCase{found, found})
	case found.ID == slowCase:
		replyLate(w, r, found)
	default:
		w.Header().Set("ETag", `"`+found.RecordVersion+`"`)
		reply(w, http.StatusOK, found)
	}
}

func (c *Cases) hasToken(r *http.Request) bool {
	return identity.Matches(identity.Bearer(r.Header), identity.Hash(c.Token))
}

// replyLate answers after slowCaseDelay, unless the caller gives up first.
func replyLate(w http.ResponseWriter, r *http.Request, found supportCase) {
	select {
	case <-r.Context().Done():
		return
	case <-time.After(slowCaseDelay):
		reply(w, http.StatusOK, found)
	}
}

func (c *Cases) serveStats(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, map[string]int64{"writes": c.Writes.Load()})
}
