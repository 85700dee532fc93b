package e2e

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// judge checks a finished run of the model: no trace id has two records, no write was sent twice or
// without a record, and every observation fits the history.
func (m *model) judge(observations []observation) {
	// By trace id, records holds the recorded code, and sent the requests that the upstream got.
	records := map[string]string{}
	sent := map[string][]received{}

	traces := m.walk("/calls?", 1000, "trace_id")
	codes := m.walk("/calls?", 1000, "code")
	for i, trace := range traces {
		records[trace] = codes[i]
	}
	equal(m, len(records), len(traces))

	for _, r := range m.up.drain() {
		trace := r.Header.Get("X-Request-Id")
		sent[trace] = append(sent[trace], r)
		if r.Method == http.MethodPost && (len(sent[trace]) > 1 || records[trace] == "") {
			m.Errorf("the write %s was sent twice, or with no record", trace)
		}
	}

	kinds := map[string]int{}
	for _, o := range observations {
		kind, right := m.judgeOne(o, records, sent)
		kinds[kind]++
		if !right {
			m.Fatalf("%s by %s: %.500s\nis wrong for every state of %v", o.tool, o.key, o.body, m.window(o))
		}
	}

	// A run with no successful call or list proves nothing, and each refusal needs its record.
	unknown := len(slices.DeleteFunc(codes, func(code string) bool { return code != "unknown_tool" }))
	if kinds["call"] == 0 || kinds["list"] == 0 || unknown < kinds["unknown"] {
		m.Errorf("the answers were %v, with %d records of unknown tools", kinds, unknown)
	}
}

// window returns the states that an observation may reflect.
func (m *model) window(o observation) []state {
	return m.history[o.first:min(o.last+1, len(m.history))]
}

// judgeOne says what kind of answer an observation is, and whether the states in its window justify it.
func (m *model) judgeOne(
	o observation, records map[string]string, sent map[string][]received,
) (kind string, right bool) {
	some := func(holds func(state) bool) bool {
		return slices.ContainsFunc(m.window(o), holds)
	}
	about := o.at("/result/_meta/toolgate~1call")
	trace := about.Get("trace_id").Str()

	switch {
	case o.status == 401:
		return "revoked", some(func(s state) bool { return s.revoked[o.key] })

	case o.at("/error/code").String() == "-32603":
		// The store may fail at any moment.
		return "store", true

	case !some(func(s state) bool { return !s.revoked[o.key] }):
		return "served after a revocation", false

	case o.tool == "":
		listed := listedIn(o.response)
		isExact := some(func(s state) bool { return slices.Equal(s.listing(), listed) })
		hasOlderRelease := len(m.urls) > instanceCount
		if !isExact && hasOlderRelease {
			return "list", isRightForEachTool(listed, m.window(o))
		}
		return "list", isExact

	case about == nil:
		// The tool and its version need not have been read at the same moment, so two states count.
		return "unknown", some(func(a state) bool {
			return some(func(b state) bool { return !a.isOn(o.tool) || !b.published[a.tools[o.tool].version] })
		})

	case len(sent[trace]) == 0:
		return "unsent", about.Get("code").Str() == "internal"

	default:
		// The path that the upstream got, such as /1/read, shows which operation served the call.
		version, operation, _ := strings.Cut(strings.TrimPrefix(sent[trace][0].URL.Path, "/"), "/")
		served := place{version: version, operation: operation}
		isRecorded := about.Get("code").Str() == "internal" || records[trace] == "ok"
		return "call", isRecorded &&
			some(func(s state) bool { return s.isOn(o.tool) && s.tools[o.tool] == served }) &&
			some(func(s state) bool { return s.published[version] })
	}
}

// isRightForEachTool is what a list promises while an older release keeps changing the tools: it has each tool that
// was live throughout, and only those that were mapped, and whose version was published, at some moment.
func isRightForEachTool(listed []string, window []state) bool {
	timesLive := map[string]int{}
	for _, s := range window {
		for _, tool := range s.listing() {
			name, _, _ := strings.Cut(tool, " ")
			timesLive[name]++
		}
	}

	for _, tool := range listed {
		name, version, _ := strings.Cut(tool, " ")
		delete(timesLive, name)
		wasMapped := version == otherVersion || slices.ContainsFunc(window, func(s state) bool {
			return s.isOn(name) && s.tools[name].version == version
		})
		wasPublished := slices.ContainsFunc(window, func(s state) bool { return s.published[version] })
		if !wasMapped || !wasPublished {
			return false
		}
	}
	return !slices.Contains(slices.Collect(maps.Values(timesLive)), len(window))
}

// listedIn returns the tools in an answer to tools/list, as state.listing words them.
func listedIn(res response) []string {
	var listed []string
	for _, tool := range res.at("/result/tools").Elements() {
		// A title such as "s 2: read" has the version as its third character.
		listed = append(listed, tool.Get("name").Str()+" "+tool.Get("title").Str()[2:3])
	}
	return listed
}
