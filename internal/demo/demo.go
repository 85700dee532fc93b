// Package demo is the two sample upstreams of `toolgate serve --demo`, with their service files.
// One is a to-do list that anyone may read, and the other a support system with several tenants, which
// also makes refunds. The tests use them too.
package demo

import (
	_ "embed" // The service files are compiled in.
	"encoding/json"
	"net/http"

	"toolgate/internal/contract"
	"toolgate/internal/entry/cli"
)

// TasksFile is the service file of the to-do list.
//
//go:embed tasks.yaml
var TasksFile string

// CaseFile is the service file of the support system.
//
//go:embed case.yaml
var CaseFile string

// RefundFile is the service file of the support system's refunds.
//
//go:embed refund.yaml
var RefundFile string

// Addr is the address in the service files' base URLs. Whoever runs the upstreams replaces it with
// the address that they really listen on.
const Addr = "127.0.0.1:8081"

// Samples returns all that the command needs to start the upstreams, publish them, and suggest a
// first call.
func Samples() cli.Samples {
	return cli.Samples{
		Handler: func(secret string) http.Handler {
			return Handler(&Cases{Token: secret})
		},
		Secret: "cases_token",
		Files:  []string{TasksFile, CaseFile, RefundFile},
		Addr:   Addr,
		As:     contract.Persona{User: "u1", Tenant: "t1", Roles: []string{"agent"}},
		Call:   `tasks_list '{"limit": 2}'`,

		Approver:      contract.Persona{User: "u2", Tenant: "t1", Roles: []string{"supervisor"}},
		HeldTool:      "refund_create",
		HeldArguments: `'{"case_id": "C-1", "amount": 250}'`,
	}
}

// Handler serves the to-do list under /todo and the support system under /support.
func Handler(cases *Cases) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /todo/tasks", listTasks)
	mux.HandleFunc("GET /todo/tasks/{id}", getTask)

	// This route takes every method, so that an attempt to write can be counted.
	mux.HandleFunc("/support/cases/{id}", cases.serveCase)
	mux.HandleFunc("POST /support/refunds", cases.createRefund)
	mux.HandleFunc("GET /support/stats", cases.serveStats)
	return mux
}

// reply answers with a JSON body.
func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // This fails only if the caller has gone.
}

// refuse answers with an error, in the shape that both upstreams use.
func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message})
}
