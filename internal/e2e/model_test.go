package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"toolgate/internal/rig"
)

// An admin makes random changes while three callers list and call tools, and the store fails at
// random. Each change must happen wholly or not at all, and each answer must fit a state that the
// catalog had while that request was under way.
//
// A seed fixes the changes and the sequence of faults, but not how the goroutines interleave.
func TestModelUnderStoreFaults(t *testing.T) {
	t.Parallel()
	runInParallel(t, modelRuns)
}

// modelRuns gains longer runs, and one on DynamoDB, with the slow tag.
var modelRuns = []subtest{
	{
		name: "embedded, short",
		run: func(t *testing.T) {
			runModel(embedded(t), 0, 60)
		},
	},
}

// state is the model of a catalog with one service, whose versions 1 and 2 have the same operations.
type state struct {
	// Published says of each version whether it is.
	Published map[string]bool

	// Tools holds each mapped name's version.
	Tools map[string]string

	// Revoked says of each key id whether it is.
	Revoked map[string]bool
}

func (s state) clone() state {
	return state{
		Published: maps.Clone(s.Published),
		Tools:     maps.Clone(s.Tools),
		Revoked:   maps.Clone(s.Revoked),
	}
}

// listing returns what tools/list must give, as "name version" in the order of the names.
func (s state) listing() []string {
	var tools []string
	for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
		if s.Published[s.Tools[name]] {
			tools = append(tools, name+" "+s.Tools[name])
		}
	}
	return tools
}

// observation is an answer that a caller got.
type observation struct {
	response

	// key is the id of the caller's key.
	key string

	// tool is the one that was called, or "" for a list.
	tool string

	// first and last bound the indexes of the states in the history that the answer may reflect.
	first int
	last  int
}

// model is one run of the test.
type model struct {
	*world

	// sound is the URL of an instance whose store never fails, for reading the true state.
	sound string

	// tokens holds each key's token, by its id.
	tokens map[string]string

	// history holds the first state, and the state after each change.
	history []state

	// settled is the last index of the history. Callers read it while the history grows.
	settled atomic.Int64
}

// runModel makes a number of changes in a world, and then judges all that the callers saw meanwhile.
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

	// Six in 26 requests to the store get a fault. The other twenty get the zero value, NoFault.
	var dice sync.Mutex
	faults := rand.New(rand.NewPCG(seed, 0))
	w.fault.Store(new(func(string) rig.Fault {
		dice.Lock()
		defer dice.Unlock()
		return append(make([]rig.Fault, 20),
			rig.Throttle, rig.Conflict, rig.Conflict, rig.Unprocessed, rig.Unprocessed, rig.LostReply,
		)[faults.IntN(26)]
	}))

	var callers sync.WaitGroup
	var done atomic.Bool
	seen := make([][]observation, 3)
	for i := range seen {
		callers.Go(func() {
			r := rand.New(rand.NewPCG(seed, uint64(i+1)))
			for !done.Load() {
				seen[i] = append(seen[i], m.observe(r))
			}
		})
	}

	r := rand.New(rand.NewPCG(seed, 9))
	for len(m.history) <= changes && !w.Failed() {
		m.change(r)
	}
	done.Store(true)
	callers.Wait()

	w.fault.Store(nil)
	m.judge(slices.Concat(seen...))
}

// pick returns one of the values at random.
func pick[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}

// keys returns the ids of the keys, in a fixed order.
func (m *model) keys() []string {
	return slices.Sorted(maps.Keys(m.tokens))
}

// read returns the true state.
func (m *model) read() state {
	items := func(list string) response {
		return send("GET", m.sound+"/admin/"+list, rootToken, "")
	}
	s := state{Published: map[string]bool{}, Tools: map[string]string{}, Revoked: map[string]bool{}}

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

// change makes one random change. If the gateway acknowledges it, it must have happened. Otherwise
// it must have happened wholly or not at all.
func (m *model) change(r *rand.Rand) {
	before := m.history[len(m.history)-1]
	after := before.clone()
	v := pick(r, "1", "2")

	// Each case sets the request, and makes after the state that it should lead to.
	method := "POST"
	path := "/versions/s/" + v + "/"
	body := ""
	action := pick(r, "publish", "publish", "publish", "unpublish", "activate", "activate", "map", "unmap", "revoke")
	switch action {
	case "publish", "unpublish":
		path += action
		after.Published[v] = action == "publish"
	case "activate":
		path += action
		if before.Published[v] {
			after.Tools["s_read"] = v
			after.Tools["s_write"] = v
			if after.Tools["extra"] != "" {
				after.Tools["extra"] = v
			}
		}
	case "map":
		path = "/tools"
		body = `{"name":"extra","service":"s","version":"` + v + `","operation":"read"}`
		if before.Published[v] && before.Tools["extra"] == "" {
			after.Tools["extra"] = v
		}
	case "unmap":
		name := pick(r, "extra", "s_read")
		method = "DELETE"
		path = "/tools/" + name
		delete(after.Tools, name)
	case "revoke":
		// Half of the keys are never revoked, so that calls go on to the end.
		id := pick(r, m.keys()[:4]...)
		method = "DELETE"
		path = "/keys/" + id
		after.Revoked[id] = true
	}

	res := send(method, pick(r, m.urls...)+"/admin"+path, rootToken, body)
	now := m.read()
	got := fmt.Sprint(now)
	if got != fmt.Sprint(after) && (res.status/100 == 2 || got != fmt.Sprint(before)) {
		m.Errorf("%s %s answered %d %s, and turned %v into %v", method, path, res.status, res.body, before, now)
	}

	m.history = append(m.history, now)
	m.settled.Add(1)
}

// observe lists the tools or calls one, with a random key on a random instance.
func (m *model) observe(r *rand.Rand) observation {
	o := observation{
		key:   pick(r, m.keys()...),
		tool:  pick(r, "", "s_read", "s_write", "extra"),
		first: int(m.settled.Load()),
	}
	message := listMessage
	if o.tool != "" {
		message = callMessage(o.tool, "{}")
	}
	o.response = send("POST", pick(r, m.urls...)+"/mcp", m.tokens[o.key], message)

	// The next change may have taken effect already, though it has not been settled.
	o.last = int(m.settled.Load()) + 1
	return o
}
