package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolgate/internal/rig"
)

// state is the model of a catalog with one service, whose versions 1 and 2 have the same operations.
type state struct {
	Published map[string]bool
	// Tools holds each mapped name's version.
	Tools   map[string]string
	Revoked map[string]bool
}

func (s state) clone() state {
	return state{maps.Clone(s.Published), maps.Clone(s.Tools), maps.Clone(s.Revoked)}
}

// listing is what tools/list must give, as "name version" by name.
func (s state) listing() (tools []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
		if s.Published[s.Tools[name]] {
			tools = append(tools, name+" "+s.Tools[name])
		}
	}
	return tools
}

// observation is an answer to a caller, with the range of states that it may reflect.
type observation struct {
	key, tool   string // tool is "" for a list
	first, last int
	response
}

type model struct {
	*world
	// sound is an instance with no faults before its store.
	sound  string
	tokens map[string]string // by key id
	// history holds the state after each change, and settled its last index.
	history []state
	settled atomic.Int64
}

func TestModelUnderStoreFaults(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("embedded, seed ", seed), func(t *testing.T) { runModel(embedded(t), seed, 120) })
	}
	t.Run("DynamoDB", func(t *testing.T) { runModel(onDynamo(t), 3, 40) })
}

func runModel(w *world, seed uint64, changes int) {
	m := &model{world: w, sound: w.addInstance(w.catalog, w.calls), tokens: map[string]string{}}
	for _, v := range []string{"1", "2"} {
		w.publish(service("s", v, "read GET /v"+v, "write POST /v"+v))
	}
	for range 8 {
		key := w.admin(201, "POST /keys", agent)
		m.tokens[key.at("/id").Str()] = key.at("/token").Str()
	}
	m.history = []state{m.read()}
	var dice sync.Mutex
	faults := rand.New(rand.NewPCG(seed, 0))
	w.fault.Store(new(func(string) rig.Fault {
		dice.Lock()
		defer dice.Unlock()
		return append(make([]rig.Fault, 20), rig.Throttle, rig.Conflict, rig.Conflict, rig.Unprocessed, rig.Unprocessed, rig.LostReply)[faults.IntN(26)]
	}))

	var callers sync.WaitGroup
	var done atomic.Bool
	seen := make([][]observation, 3)
	for i := range seen {
		callers.Go(func() {
			for r := rand.New(rand.NewPCG(seed, uint64(i+1))); !done.Load(); {
				seen[i] = append(seen[i], m.observe(r))
			}
		})
	}
	for r := rand.New(rand.NewPCG(seed, 9)); len(m.history) <= changes && !w.Failed(); {
		m.change(r)
	}
	done.Store(true)
	callers.Wait()
	w.fault.Store(nil)
	m.judge(slices.Concat(seen...))
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (m *model) keys() []string { return slices.Sorted(maps.Keys(m.tokens)) }

// read returns the true state.
func (m *model) read() state {
	items := func(list string) response { return send("GET", m.sound+"/admin/"+list, rootToken, "") }
	s := state{map[string]bool{}, map[string]string{}, map[string]bool{}}
	for _, v := range items("versions").at("/items").Elements() {
		s.Published[v.Get("version").Str()] = v.Get("status").Str() == "published"
	}
	for _, tool := range items("tools").at("/items").Elements() {
		s.Tools[tool.Get("name").Str()] = tool.Get("version").Str()
	}
	live := column(items("keys").at("/items"), "id")
	for id := range m.tokens {
		s.Revoked[id] = !slices.Contains(live, id)
	}
	return s
}

// change makes one random change. Acknowledged, it must have happened; otherwise wholly or not at all.
func (m *model) change(r *rand.Rand) {
	before := m.history[len(m.history)-1]
	after, v := before.clone(), pick(r, "1", "2")
	method, path, body := "POST", "/versions/s/"+v+"/", ""
	switch action := pick(r, "publish", "publish", "publish", "unpublish", "activate", "activate", "map", "unmap", "revoke"); action {
	case "publish", "unpublish":
		path, after.Published[v] = path+action, action == "publish"
	case "activate":
		if path += action; before.Published[v] {
			after.Tools["s_read"], after.Tools["s_write"] = v, v
			if after.Tools["extra"] != "" {
				after.Tools["extra"] = v
			}
		}
	case "map":
		if path, body = "/tools", `{"name":"extra","service":"s","version":"`+v+`","operation":"read"}`; before.Published[v] && before.Tools["extra"] == "" {
			after.Tools["extra"] = v
		}
	case "unmap":
		name := pick(r, "extra", "s_read")
		method, path = "DELETE", "/tools/"+name
		delete(after.Tools, name)
	case "revoke":
		id := pick(r, m.keys()[:4]...)
		method, path, after.Revoked[id] = "DELETE", "/keys/"+id, true
	}
	res := send(method, pick(r, m.urls...)+"/admin"+path, rootToken, body)
	now := m.read()
	if got := fmt.Sprint(now); got != fmt.Sprint(after) && (res.status/100 == 2 || got != fmt.Sprint(before)) {
		m.Errorf("%s %s answered %d %s, and turned %v into %v", method, path, res.status, res.body, before, now)
	}
	m.history = append(m.history, now)
	m.settled.Add(1)
}

func (m *model) observe(r *rand.Rand) observation {
	o := observation{key: pick(r, m.keys()...), tool: pick(r, "", "s_read", "s_write", "extra"), first: int(m.settled.Load())}
	message := listMessage
	if o.tool != "" {
		message = callMessage(o.tool, "{}")
	}
	o.response = send("POST", pick(r, m.urls...)+"/mcp", m.tokens[o.key], message)
	o.last = int(m.settled.Load()) + 1 // a change may have been under way
	return o
}

func (m *model) judge(observations []observation) {
	records, sent := map[string]string{}, map[string][]received{}
	traces, codes := m.walk("/calls?", 1000, "trace_id"), m.walk("/calls?", 1000, "code")
	for i, trace := range traces {
		records[trace] = codes[i]
	}
	equal(m, len(records), len(traces))
	for _, r := range m.up.drain() {
		trace := r.Header.Get("X-Request-Id")
		if sent[trace] = append(sent[trace], r); r.Method == http.MethodPost && (len(sent[trace]) > 1 || records[trace] == "") {
			m.Errorf("the write %s was sent twice, or with no record", trace)
		}
	}
	kinds := map[string]int{}
	for _, o := range observations {
		kind, right := m.judgeOne(o, records, sent)
		if kinds[kind]++; !right {
			m.Fatalf("%s by %s: %.500s\nis wrong for every state of %v", o.tool, o.key, o.body, m.window(o))
		}
	}
	unknown := len(slices.DeleteFunc(codes, func(code string) bool { return code != "unknown_tool" }))
	if kinds["call"] == 0 || kinds["list"] == 0 || unknown < kinds["unknown"] {
		m.Errorf("the answers were %v, with %d records of unknown tools", kinds, unknown)
	}
}

func (m *model) window(o observation) []state {
	return m.history[o.first:min(o.last+1, len(m.history))]
}

func (m *model) judgeOne(o observation, records map[string]string, sent map[string][]received) (kind string, right bool) {
	some := func(holds func(state) bool) bool { return slices.ContainsFunc(m.window(o), holds) }
	about := o.at("/result/_meta/toolgate~1call")
	switch trace := about.Get("trace_id").Str(); {
	case o.status == 401:
		return "revoked", some(func(s state) bool { return s.Revoked[o.key] })
	case o.at("/error/code").String() == "-32603":
		return "store", true
	case !some(func(s state) bool { return !s.Revoked[o.key] }):
		return "served after a revocation", false
	case o.tool == "":
		var listed []string
		for _, tool := range o.at("/result/tools").Elements() {
			listed = append(listed, tool.Get("name").Str()+" "+tool.Get("title").Str()[2:3])
		}
		return "list", some(func(s state) bool { return slices.Equal(s.listing(), listed) })
	case about == nil: // the items of one read need not be of one moment
		return "unknown", some(func(a state) bool { return some(func(b state) bool { return !b.Published[a.Tools[o.tool]] }) })
	case len(sent[trace]) == 0:
		return "unsent", about.Get("code").Str() == "internal"
	default:
		v := strings.TrimPrefix(sent[trace][0].URL.Path, "/v")
		return "call", (about.Get("code").Str() == "internal" || records[trace] == "ok") &&
			some(func(s state) bool { return s.Tools[o.tool] == v }) && some(func(s state) bool { return s.Published[v] })
	}
}
