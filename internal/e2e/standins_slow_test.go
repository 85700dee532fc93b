//go:build slow

package e2e

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/contracttest"
	"toolgate/internal/rig"
)

// standIn pages a list as one API's documentation says.
type standIn struct {
	file      string
	operation string
	arguments string
	// record is the format of one record, given its number.
	record string
	// reply answers a request. It may set headers.
	reply func(list pagedList, query url.Values, header http.Header) string
}

// pagedList holds every record as JSON.
type pagedList []string

// from returns at most size records from an index on, as a JSON array, and whether more follow.
func (l pagedList) from(start, size int) (string, bool) {
	start = min(start, len(l))
	end := min(start+size, len(l))
	return "[" + strings.Join(l[start:end], ",") + "]", end < len(l)
}

// numberIn reads a parameter that is a number.
func numberIn(query url.Values, name string, byDefault int) int {
	number, err := strconv.Atoi(query.Get(name))
	if err != nil {
		return byDefault
	}
	return number
}

// opaque makes a cursor with the characters that a URL must escape, and indexOf reads it again.
func opaque(index int) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "\xfb\xff\xbf%d", index))
}

func indexOf(cursor string) int {
	decoded, _ := base64.StdEncoding.DecodeString(cursor)
	index, _ := strconv.Atoi(strings.TrimPrefix(string(decoded), "\xfb\xff\xbf"))
	return index
}

var standIns = []standIn{
	{
		file:      "github.json",
		operation: "issues/list-for-repo",
		arguments: `{owner: o, repo: r}`,
		record:    `{"id":%[1]d,"title":"record-%[1]d.","user":{"login":"u"},"labels":["a",{"name":"b"}]}`,
		reply: func(list pagedList, query url.Values, header http.Header) string {
			page := numberIn(query, "page", 1)
			size := min(numberIn(query, "per_page", 30), 100)
			records, more := list.from((page-1)*size, size)
			if more {
				const link = `<https://api.example.com/repositories/1/issues?per_page=%d&page=%d>; rel="%s"`
				header.Set("Link", fmt.Sprintf(link+", "+link, size, page+1, "next", size, 1, "first"))
			}
			return records
		},
	},
	{
		file:      "stripe.yaml",
		operation: "GetCharges",
		record:    `{"id":"ch_%[1]d","description":"record-%[1]d.","customer":"cus_1"}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			after, _ := strconv.Atoi(strings.TrimPrefix(cmp.Or(query.Get("starting_after"), "-1"), "ch_"))
			records, more := list.from(after+1, numberIn(query, "limit", 10))
			return fmt.Sprintf(`{"object":"list","url":"/v1/charges","has_more":%t,"data":%s}`, more, records)
		},
	},
	{
		file:      "twilio.json",
		operation: "ListMessage",
		arguments: `{AccountSid: AC00000000000000000000000000000000}`,
		record:    `{"sid":"SM%[1]d","body":"record-%[1]d."}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			// Page is only the client's own count.
			start := indexOf(query.Get("PageToken"))
			size := numberIn(query, "PageSize", 50)
			records, more := list.from(start, size)
			next := "null"
			if more {
				const uri = `"/2010-04-01/Accounts/AC0/Messages.json?PageSize=%d&Page=%d&PageToken=%s"`
				next = fmt.Sprintf(uri, size, numberIn(query, "Page", 0)+1, url.QueryEscape(opaque(start+size)))
			}
			return fmt.Sprintf(`{"messages":%s,"page_size":%d,"next_page_uri":%s}`, records, size, next)
		},
	},
	{
		file:      "slack.json",
		operation: "conversations_list",
		record:    `{"id":"C%[1]d","name":"record-%[1]d."}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			// A page may be short although more follow.
			start := indexOf(query.Get("cursor"))
			size := numberIn(query, "limit", 100) - 3
			records, more := list.from(start, size)
			next := ""
			if more {
				next = opaque(start + size)
			}
			return fmt.Sprintf(`{"ok":true,"channels":%s,"response_metadata":{"next_cursor":%q}}`, records, next)
		},
	},
	{
		file:      "kubernetes.json",
		operation: "listCoreV1NamespacedPod",
		arguments: `{namespace: default}`,
		record:    `{"metadata":{"name":"record-%d."},"status":{"phase":"Running"}}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			start := indexOf(query.Get("continue"))
			size := numberIn(query, "limit", len(list))
			records, more := list.from(start, size)
			metadata := `{"resourceVersion":"7"}`
			if more {
				metadata = fmt.Sprintf(`{"resourceVersion":"7","continue":%q}`, opaque(start+size))
			}
			return fmt.Sprintf(`{"kind":"PodList","apiVersion":"v1","metadata":%s,"items":%s}`, metadata, records)
		},
	},
	{
		file:      "discord.json",
		operation: "list_message_reactions_by_emoji",
		arguments: `{channel_id: "1", message_id: "2", emoji_name: x}`,
		record:    `{"id":"1300000000000000%03[1]d","username":"record-%[1]d."}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			const firstID = 1300000000000000000
			after := numberIn(query, "after", firstID-1)
			records, _ := list.from(after-firstID+1, numberIn(query, "limit", 25))
			return records
		},
	},
	{
		file:      "airflow-fastapi.yaml",
		operation: "get_dags",
		record:    `{"dag_id":"record-%d.","is_paused":false}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			records, _ := list.from(numberIn(query, "offset", 0), min(numberIn(query, "limit", 50), 100))
			return fmt.Sprintf(`{"dags":%s,"total_entries":%d}`, records, len(list))
		},
	},
	{
		file:      "komga-spring.json",
		operation: "getSeriesLatest",
		record:    `{"id":"%[1]d","name":"record-%[1]d."}`,
		reply: func(list pagedList, query url.Values, _ http.Header) string {
			page := numberIn(query, "page", 0)
			size := numberIn(query, "size", 20)
			records, more := list.from(page*size, size)
			const format = `{"content":%s,"number":%d,"size":%d,"last":%t,"totalElements":%d}`
			return fmt.Sprintf(format, records, page, size, !more, len(list))
		},
	},
}

// The largest files take much memory, so the test is not parallel.
func TestAListOfEachLargeAPIIsWalkedToItsEnd(t *testing.T) {
	rig.Corpus(t)
	for _, api := range standIns {
		t.Run(api.file, func(t *testing.T) {
			w := embedded(t)
			imported, err := openapi.Import(filepath.Join(rig.CorpusDir(), api.file), openapi.Options{
				Service:   "s",
				BaseURL:   w.up.url + "/api",
				Only:      []string{api.operation},
				Contracts: true,
			})
			check(t, err)
			imported.Document.Delete("auth")
			w.publish(imported.Document.String())

			// The lists are empty, within a page, of whole pages, and of more.
			for _, length := range []int{0, 7, 40, 57} {
				api.walk(w, length)
			}
		})
	}
}

// walk serves a list of some length, and ends the test unless a model that pages sees each record once.
func (api standIn) walk(w *world, length int) {
	var list pagedList
	for i := range length {
		list = append(list, fmt.Sprintf(api.record, i))
	}
	w.up.ServeMux = http.NewServeMux()
	w.up.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "application/json")
		_, _ = rw.Write([]byte(api.reply(list, r.URL.Query(), rw.Header())))
	})

	s := w.connect(agent)
	seen := strings.Join(s.readToEnd(s.tools()[0], contracttest.Tree(w, cmp.Or(api.arguments, "{}"))), "\n")
	equal(w, strings.Count(seen, "record-"), length)
	for i := range length {
		contains(w, seen, fmt.Sprintf("record-%d.", i))
	}
}
