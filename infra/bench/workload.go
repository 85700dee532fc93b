package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Both gateways get the same tools: three checked arguments each, and about 1 KB of JSON back.

type task struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Priority    int    `json:"priority"`
	Done        bool   `json:"done"`
	Description string `json:"description"`
}

var description = strings.Repeat("Review the quarterly report and send notes to the team. ", 16)

func taskFor(id string) task { return task{id, "Task " + id, 3, false, description} }

func tasks() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{group}/tasks/{id}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(taskFor(r.PathValue("id")))
	})
	return mux
}

// measuredTool is the one that is called.
const measuredTool = "get_g00005"

const purpose = "Fetch one task from group %d by its id, with its owner, status and description."

// serviceDocument describes the tools from first up to end.
func serviceDocument(upstream string, first, end int) string {
	var operations []string
	for i := first; i < end; i++ {
		operations = append(operations, fmt.Sprintf(`{"id":"g%05d","tool":"get_g%05[1]d","purpose":%[2]q,"method":"GET","path":"/g%[1]d/tasks/{id}",
"input_schema":{"type":"object","required":["id"],"additionalProperties":false,"properties":{
"id":{"type":"string","description":"The task's id.","pattern":"^t[0-9]+$"},
"view":{"type":"string","description":"How much detail to return.","enum":["summary","full"]},
"limit":{"type":"integer","description":"Most comments to return.","minimum":1,"maximum":100}}}}`, i, fmt.Sprintf(purpose, i)))
	}
	return fmt.Sprintf(`{"service":"s%d","version":"1","base_url":%q,"operations":[%s]}`, first, upstream, strings.Join(operations, ","))
}

func toolboxConfig(upstream string, tools int) string {
	config := []string{fmt.Sprintf("kind: source\nname: up\ntype: http\nbaseUrl: %s\nallowedIpRanges: [127.0.0.1/32]\n", upstream)}
	for i := range tools {
		config = append(config, fmt.Sprintf(`kind: tool
name: get_g%05d
type: http
source: up
method: GET
path: /g%[1]d/tasks/{{.id}}
description: %[2]s
pathParams:
  - {name: id, type: string, description: "The task's id.", allowedValues: ["^t[0-9]+$"]}
queryParams:
  - {name: view, type: string, description: "How much detail to return.", required: false, allowedValues: ["^summary$", "^full$"]}
  - {name: limit, type: integer, description: "Most comments to return.", required: false, minValue: 1, maxValue: 100}
`, i, fmt.Sprintf(purpose, i)))
	}
	return strings.Join(config, "---\n")
}
