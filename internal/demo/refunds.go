package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// refund is both the request for one and the answer.
type refund struct {
	ID     string      `json:"refund_id"`
	CaseID string      `json:"case_id"`
	Amount json.Number `json:"amount"`
}

// createRefund pays nothing, and only counts. It has no limit of its own, so all that holds an amount back is the
// service file.
func (c *Cases) createRefund(w http.ResponseWriter, r *http.Request) {
	if !c.hasToken(r) {
		refuse(w, http.StatusUnauthorized, "wrong token")
		return
	}
	var asked refund
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		refuse(w, http.StatusBadRequest, "send a case_id and an amount")
		return
	}
	found, exists := casesByID[asked.CaseID]
	if !exists || found.Tenant != r.Header.Get("X-Tenant-Id") {
		refuse(w, http.StatusNotFound, "no such case")
		return
	}

	asked.ID = fmt.Sprintf("R-%d", c.refunds.Add(1))
	reply(w, http.StatusCreated, asked)
}
