package demo

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
)

// A page of tasks has this many items.
const (
	defaultLimit = 10
	maxLimit     = 20
)

// task is one entry of the to-do list.
type task struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Completed bool   `json:"completed"`

	// Shard is an internal detail, which the service file keeps from the model.
	Shard int `json:"shard"`
}

// Two of the tasks share a title, so that only the id tells them apart.
var tasks = []task{
	{ID: "a", Title: "Buy milk", Completed: false, Shard: 1},
	{ID: "b", Title: "Book the dentist", Completed: true, Shard: 2},
	{ID: "c", Title: "Buy milk", Completed: false, Shard: 1},
}

// taskPage is one page of the tasks that match a query.
type taskPage struct {
	Items []task `json:"items"`

	// Total counts the matching tasks on all pages.
	Total int `json:"total"`

	// NextOffset is null on the last page.
	NextOffset *int `json:"next_offset"`
}

// listTasks answers with a page of tasks. The query may have offset, limit and completed.
func listTasks(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	offset, offsetErr := intParameter(query, "offset", 0)
	limit, limitErr := intParameter(query, "limit", defaultLimit)
	isValidOffset := offsetErr == nil && offset >= 0
	isValidLimit := limitErr == nil && limit >= 1 && limit <= maxLimit
	if !isValidOffset || !isValidLimit {
		refuse(w, http.StatusBadRequest, fmt.Sprintf("offset is 0 or more, and limit is from 1 to %d", maxLimit))
		return
	}

	matching := matchingTasks(query)
	start := min(offset, len(matching))
	end := min(start+limit, len(matching))

	page := taskPage{Items: matching[start:end], Total: len(matching)}
	if end < len(matching) {
		page.NextOffset = &end
	}
	reply(w, http.StatusOK, page)
}

// intParameter returns a query parameter's value, or the fallback if it is absent or empty.
func intParameter(query url.Values, name string, fallback int) (int, error) {
	text := query.Get(name)
	if text == "" {
		return fallback, nil
	}
	return strconv.Atoi(text)
}

// matchingTasks returns the tasks that pass the query's filter. It never returns nil, which would be
// encoded as null and not as an empty list.
func matchingTasks(query url.Values) []task {
	if !query.Has("completed") {
		return tasks
	}

	matching := []task{}
	for _, t := range tasks {
		if strconv.FormatBool(t.Completed) == query.Get("completed") {
			matching = append(matching, t)
		}
	}
	return matching
}

func getTask(w http.ResponseWriter, r *http.Request) {
	for _, t := range tasks {
		if t.ID == r.PathValue("id") {
			reply(w, http.StatusOK, t)
			return
		}
	}
	refuse(w, http.StatusNotFound, "no such task")
}
