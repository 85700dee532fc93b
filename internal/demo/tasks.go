package demo

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
)

type task struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Completed bool   `json:"completed"`
	// Shard is a detail that the contract keeps from the model.
	Shard int `json:"shard"`
}

var tasks = []task{{"a", "Buy milk", false, 1}, {"b", "Book the dentist", true, 2}, {"c", "Buy milk", false, 1}}

type taskPage struct {
	Items      []task `json:"items"`
	Total      int    `json:"total"`
	NextOffset *int   `json:"next_offset"`
}

func listTasks(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	offset, errOffset := strconv.Atoi(cmp.Or(query.Get("offset"), "0"))
	limit, errLimit := strconv.Atoi(cmp.Or(query.Get("limit"), "10"))
	if errOffset != nil || errLimit != nil || offset < 0 || limit < 1 || limit > 20 {
		refuse(w, http.StatusBadRequest, "offset is 0 or more, and limit is from 1 to 20")
		return
	}
	matching := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool {
		return query.Has("completed") && query.Get("completed") != strconv.FormatBool(t.Completed)
	})
	start := min(offset, len(matching))
	end := min(start+limit, len(matching))
	page := taskPage{Items: matching[start:end], Total: len(matching)}
	if end < len(matching) {
		page.NextOffset = &end
	}
	reply(w, http.StatusOK, page)
}

func getTask(w http.ResponseWriter, r *http.Request) {
	if i := slices.IndexFunc(tasks, func(t task) bool { return t.ID == r.PathValue("id") }); i >= 0 {
		reply(w, http.StatusOK, tasks[i])
	} else {
		refuse(w, http.StatusNotFound, "no such task")
	}
}
