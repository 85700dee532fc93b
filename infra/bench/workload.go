package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Both gateways get the same tools, each in its own format. Tool number N fetches a task of group N:
// it has three checked arguments, and gets about 1 KB of JSON back.

// workload is the tools that a Toolgate gets.
type workload struct {
	tools int
	// everythingOn gives each tool a rule, `fields` and a signed identity, and serves it in a toolset.
	everythingOn bool
}

// toolset has every tool of a workload with everything on.
const toolset = "bench"

// endpoint returns the path at which the tools are called.
func (w workload) endpoint() string {
	if w.everythingOn {
		return "/mcp/" + toolset
	}
	return "/mcp"
}

// measuredTool is the one that is called. The others only make the catalog large.
const measuredTool = "get_g00005"

// task is what the upstream answers with.
type task struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Priority    int    `json:"priority"`
	Done        bool   `json:"done"`
	Description string `json:"description"`
	// Note is sent only to a gateway that has everything on, whose `fields` must drop it.
	Note string `json:"note,omitempty"`
}

var taskDescription = strings.Repeat("Review the quarterly report and send notes to the team. ", 16)

// taskFor makes up the task of any id, so that a caller knows what the answer must be.
func taskFor(id string) task {
	return task{ID: id, Title: "Task " + id, Priority: 3, Done: false, Description: taskDescription}
}

// taskService returns the upstream of every tool.
func taskService() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{group}/tasks/{id}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(taskFor(r.PathValue("id")))
	})
	mux.HandleFunc("GET /signed/{group}/tasks/{id}", func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ey") {
			http.Error(w, "no signed identity", http.StatusUnauthorized)
			return
		}
		withNote := taskFor(r.PathValue("id"))
		withNote.Note = "Not for the model."
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(withNote)
	})
	mux.HandleFunc("GET /large", serveLargestReply)
	return mux
}

func purpose(group int) string {
	return fmt.Sprintf("Fetch one task from group %d by its id, with its owner, status and description.", group)
}

// toolgateOperation describes one tool to Toolgate, given its group, its purpose and any more members.
const toolgateOperation = `{%[3]s
"id":"g%05[1]d","tool":"get_g%05[1]d","purpose":%[2]q,"method":"GET","path":"/g%[1]d/tasks/{id}",
"input_schema":{"type":"object","required":["id"],"additionalProperties":false,"properties":{
"id":{"type":"string","description":"The task's id.","pattern":"^t[0-9]+$"},
"view":{"type":"string","description":"How much detail to return.","enum":["summary","full"]},
"limit":{"type":"integer","description":"Most comments to return.","minimum":1,"maximum":100}}}}`

// guards is the members that an operation has with everything on.
const guards = `"rules":[{"argument":"limit","schema":{"maximum":50},"message":"At most 50 comments."}],
"result":{"fields":["/id","/title","/priority","/done","/description"]},`

// serviceDocument describes the tools from first up to but not including end, as one service.
func (w workload) serviceDocument(name, upstream string, first, end int) string {
	reach := fmt.Sprintf(`"base_url":%q`, upstream)
	members := ""
	if w.everythingOn {
		reach = fmt.Sprintf(`"base_url":%q,"auth":{"type":"identity"}`, upstream+"/signed")
		members = guards
	}

	var operations []string
	for group := first; group < end; group++ {
		operations = append(operations, fmt.Sprintf(toolgateOperation, group, purpose(group), members))
	}
	return fmt.Sprintf(`{"service":%q,"version":"1",%s,"operations":[%s]}`, name, reach, strings.Join(operations, ","))
}

// toolboxSource describes the upstream to Toolbox, given its URL.
const toolboxSource = `kind: source
name: up
type: http
baseUrl: %s
allowedIpRanges: [127.0.0.1/32]
`

// toolboxTool describes one tool to Toolbox, given its group and its purpose.
const toolboxTool = `kind: tool
name: get_g%05[1]d
type: http
source: up
method: GET
path: /g%[1]d/tasks/{{.id}}
description: %[2]s
pathParams:
  - {name: id, type: string, description: "The task's id.", allowedValues: ["^t[0-9]+$"]}
queryParams:
  - {name: view, type: string, description: "How much detail to return.", required: false, ` +
	`allowedValues: ["^summary$", "^full$"]}
  - {name: limit, type: integer, description: "Most comments to return.", required: false, minValue: 1, maxValue: 100}
`

// toolboxConfig returns Toolbox's configuration file for a number of tools.
func toolboxConfig(upstream string, tools int) string {
	documents := []string{fmt.Sprintf(toolboxSource, upstream)}
	for group := range tools {
		documents = append(documents, fmt.Sprintf(toolboxTool, group, purpose(group)))
	}
	return strings.Join(documents, "---\n")
}
