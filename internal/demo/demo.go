// Package demo is the sample upstreams of `toolgate serve --demo`, with their service files.
package demo

import (
	_ "embed"
	"encoding/json"
	"net/http"

	"toolgate/internal/contract"
	"toolgate/internal/entry/cli"
)

// The service files, whose base URLs are on Addr.
var (
	//go:embed tasks.yaml
	TasksFile string
	//go:embed case.yaml
	CaseFile string
)

// Addr is where the service files expect the upstreams.
const Addr = "127.0.0.1:8081"

// Samples describes the demo to the command.
func Samples() cli.Samples {
	return cli.Samples{
		Handler: func(secret string) http.Handler { return Handler(&Cases{Token: secret}) },
		Secret:  "cases_token", Files: []string{TasksFile, CaseFile}, Addr: Addr,
		As: contract.Persona{User: "u1", Tenant: "t1", Roles: []string{"agent"}}, Call: `tasks_list '{"limit": 2}'`,
	}
}

// Handler serves both upstreams.
func Handler(cases *Cases) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /todo/tasks", listTasks)
	mux.HandleFunc("GET /todo/tasks/{id}", getTask)
	mux.HandleFunc("/support/cases/{id}", cases.serveCase)
	mux.HandleFunc("GET /support/stats", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]int64{"writes": cases.Writes.Load()})
	})
	return mux
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a caller who has gone cannot be told
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message})
}
