package console

import (
	"maps"
	"net/url"
	"strconv"
	"strings"

	"toolgate/internal/entry/admin/listquery"
	"toolgate/internal/entry/console/words"
)

// The sizes of pages. An event, a key or a toolset can hold 16 KiB, so fewer of them fit a Lambda reply.
var (
	smallItems = listquery.Limits{Default: 50, Max: 200}
	largeItems = listquery.Limits{Default: 25, Max: 25}
)

// maxRead bounds the catalog's items that one list reads. It is twice the number of tools that a gateway is
// tested with.
const maxRead = 20_000

// readList reads the query of a list. The filter "q", if the list has it, is a search.
func (r *request) readList(limits listquery.Limits, filters ...string) (*listquery.Query, error) {
	query, err := listquery.Read(r.URL, limits, filters...)
	if err != nil {
		return nil, err
	}
	query.Window.Search = query.Filters.Get("q")
	query.Window.MaxRead = maxRead
	return query, nil
}

// pager is the foot of a list: how much of it is shown, and the way to the rest.
type pager struct {
	// Summary is "" for a list that is empty and complete.
	Summary string
	// First, Previous and Next are links, or "" where there is no such page.
	First    string
	Previous string
	Next     string
}

// cursorPager is for a list of which a page of shown items has been read. next is the page's Next.
func (r *request) cursorPager(query *listquery.Query, shown int, next, noun string) pager {
	var p pager
	if query.Window.After != "" {
		p.First = r.withParameter(query.Filters, "cursor", "")
	}
	if next != "" {
		p.Next = r.withParameter(query.Filters, "cursor", listquery.Cursor(next))
	}

	counted := words.Count(shown, noun)
	switch {
	case next != "" && shown < query.Window.Limit:
		p.Summary = "Found " + counted + " so far. This is only a part: Next goes on searching."
	case next != "":
		p.Summary = "Showing " + counted + ". More follow."
	case p.First != "":
		p.Summary = "Showing the last " + counted + "."
	case shown > 0:
		p.Summary = counted
	}
	return p
}

// span is a page of a list that is in memory whole.
type span struct {
	start int
	end   int
	total int
	// previous is where the page before it starts.
	previous int
}

// indexIn returns the index in a query's parameter, or 0 if a list of total items has no such index.
func indexIn(query url.Values, parameter string, total int) int {
	index, err := strconv.Atoi(query.Get(parameter))
	if err != nil || index < 0 || index >= total {
		return 0
	}
	return index
}

// spanOf returns the page that starts at the index in a query's parameter.
func spanOf(query url.Values, parameter string, size, total int) span {
	start := indexIn(query, parameter, total)
	return span{start: start, end: min(start+size, total), total: total, previous: max(0, start-size)}
}

// spanPager is for a span. The parameter is also the id of the list's heading, where each link leads.
func (r *request) spanPager(query url.Values, parameter string, s span, noun string) pager {
	link := func(start int) string {
		return r.withParameter(query, parameter, strconv.Itoa(start)) + "#" + parameter
	}

	var p pager
	if s.start > 0 {
		p.Previous = link(s.previous)
	}
	if s.end < s.total {
		p.Next = link(s.end)
	}
	if p.Previous != "" || p.Next != "" {
		shown := words.Number(s.start+1) + "–" + words.Number(s.end)
		p.Summary = "Showing " + shown + " of " + words.Count(s.total, noun)
	}
	return p
}

// withParameter returns the link to this page with one parameter of a query changed. It leaves out those that
// are empty.
func (r *request) withParameter(query url.Values, name, value string) string {
	changed := maps.Clone(query)
	changed.Set(name, value)
	maps.DeleteFunc(changed, func(name string, _ []string) bool {
		return changed.Get(name) == ""
	})

	link := r.console.root + strings.TrimPrefix(r.URL.EscapedPath(), Path)
	if len(changed) == 0 {
		return link
	}
	return link + "?" + changed.Encode()
}
