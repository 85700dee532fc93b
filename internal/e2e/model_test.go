package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/store/storetest"
)

// An admin makes random changes while three callers list and call tools, and the store fails at
// random. Each change must happen wholly or not at all, and each answer must fit a state that the
// catalog had while that request was under way. The changes include renames, rollbacks and disabling, after
// any of which the live names must be the active file's, plus those mapped by hand, less those disabled.
// Another service is published and unpublished meanwhile, and a draft is replaced and deleted.
//
// In some runs a third instance writes only what an older release does.
//
// In other runs the callers make writes that need approval. modelapprovals_test.go says what must hold there.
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
			runModel(embedded(t), 0, 150)
		},
	},
	{
		name: "beside an older release, short",
		run: func(t *testing.T) {
			runModel(besideOlder(embedded(t)), 0, 150)
		},
	},
	{
		name: "approvals, embedded, short",
		run: func(t *testing.T) {
			runApprovalModel(embedded(t), 0, 200)
		},
	},
}

// besideOlder adds an instance that writes only what an older release does.
func besideOlder(w *world) *world {
	catalog := storetest.Older{Table: faultyTable{Table: w.catalog, world: w, name: "catalog"}}
	w.urls = append(w.urls, w.addInstance(catalog, w.calls))
	return w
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

// runModel makes a number of changes in a world, and then judges all that the callers saw meanwhile. It returns
// how many operations there were, counting the changes and the callers' requests.
func runModel(w *world, seed uint64, changes int) int {
	m := &model{world: w, sound: w.addInstance(w.catalog, w.calls), tokens: map[string]string{}}
	for _, version := range modelVersions {
		w.admin(200, "POST "+w.draft(modelFile(version))+"/publish", "")
	}
	w.admin(200, "POST /versions/s/1/activate", "")
	w.publish(otherFile())
	for range 8 {
		key := w.admin(201, "POST /keys", agent)
		m.tokens[key.at("/id").Str()] = key.at("/token").Str()
	}
	m.history = []state{firstState()}

	observations := underLoad(w, seed, m.observe, func(r *rand.Rand) {
		for len(m.history) <= changes && !w.Failed() {
			m.change(r)
		}
	})
	m.judge(observations)
	return changes + len(observations)
}

// underLoad runs an admin's work while the store fails at random and three callers repeat a step. It returns what
// each step gave.
func underLoad[T any](w *world, seed uint64, step func(*rand.Rand) T, work func(*rand.Rand)) []T {
	w.failAtRandom(seed)
	defer w.fault.Store(nil)

	var callers sync.WaitGroup
	var done atomic.Bool
	seen := make([][]T, 3)
	for i := range seen {
		callers.Go(func() {
			r := rand.New(rand.NewPCG(seed, uint64(i+1)))
			for !done.Load() {
				seen[i] = append(seen[i], step(r))
			}
		})
	}

	work(rand.New(rand.NewPCG(seed, 9)))
	done.Store(true)
	callers.Wait()
	return slices.Concat(seen...)
}

// pick returns one of the values at random.
func pick[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}

// keys returns the ids of the keys, in a fixed order.
func (m *model) keys() []string {
	return slices.Sorted(maps.Keys(m.tokens))
}

// ask reads a list of the admin API from the sound instance.
func (m *model) ask(list string) *jsontree.Value {
	return send("GET", m.sound+"/admin/"+list, rootToken, "").at("/items")
}

// read returns what the admin API shows of the true state.
func (m *model) read() []string {
	var facts []string
	for _, v := range m.ask("versions").Elements() {
		if v.Get("service").Str() == "u" {
			draft := send("GET", m.sound+"/admin/versions/u/draft", rootToken, "")
			facts = append(facts, draftFact(draft.at("/document/title").Str()))
			continue
		}
		facts = append(facts, versionFact(v.Get("version").Str(), v.Get("status").Str() == "published"))
	}
	for _, tool := range m.ask("tools").Elements() {
		at := place{version: tool.Get("version").Str(), operation: tool.Get("operation").Str()}
		facts = append(facts, toolFact(tool.Get("name").Str(), at, tool.Get("disabled") != nil))
	}
	unrevoked := column(m.ask("keys"), "id")
	for id := range m.tokens {
		if !slices.Contains(unrevoked, id) {
			facts = append(facts, revokedFact(id))
		}
	}
	slices.Sort(facts)
	return facts
}

// change makes one random change. If the gateway acknowledges it, or has an event for it, it must have
// happened wholly. Otherwise it must not have happened at all.
func (m *model) change(r *rand.Rand) {
	now := m.history[len(m.history)-1]
	after := now.clone()
	route, body := m.chooseChange(r, &after)
	method, path, _ := strings.Cut(route, " ")

	lastEvent := m.ask("events?limit=1").String()
	res := send(method, pick(r, m.urls...)+"/admin"+path, rootToken, body)
	if res.status/100 == 2 || m.ask("events?limit=1").String() != lastEvent {
		now = after
	}

	// A refusal is right only for a change that the model would not make either.
	wronglyRefused := res.status/100 == 4 && !slices.Equal(now.shown(), after.shown())
	if got := m.read(); wronglyRefused || !slices.Equal(got, now.shown()) {
		m.Errorf("%s %s answered %d %s, and gave %q for %q", route, body, res.status, res.body, got, after.shown())
	}
	lastingKey := m.tokens[m.keys()[revocableKeys]]
	if got := listedIn(send("POST", m.sound+"/mcp", lastingKey, listMessage)); !slices.Equal(got, now.listing()) {
		m.Errorf("after %s %s the tools are %q, want %q", route, body, got, now.listing())
	}

	m.history = append(m.history, now)
	m.settled.Add(1)
}

// revocableKeys is half of the keys. The others are never revoked, so that calls go on to the end.
const revocableKeys = 4

// chooseChange returns a random request, and turns s into the state that it should lead to.
func (m *model) chooseChange(r *rand.Rand, s *state) (route, body string) {
	version := pick(r, modelVersions...)
	name := pick(r, modelNames...)
	action := pick(r, "publish", "publish", "publish", "unpublish", "activate", "activate", "activate", "activate",
		"map", "map", "map", "unmap", "disable", "enable", "enable", "revoke",
		"other", "other", "draft", "draft", "discard")

	switch action {
	case "publish", "unpublish":
		s.published[version] = action == "publish"
		return "POST /versions/s/" + version + "/" + action, ""
	case "activate":
		s.activate(version)
		return "POST /versions/s/" + version + "/activate", `{"allow_breaking":true}`
	case "map":
		operation := pick(r, "read", "write", "spare")
		s.mapName(name, place{version: version, operation: operation})
		const format = `{"name":%q,"service":"s","version":%q,"operation":%q}`
		return "POST /tools", fmt.Sprintf(format, name, version, operation)
	case "unmap":
		s.unmap(name)
		return "DELETE /tools/" + name, ""
	case "disable", "enable":
		s.disabled[name] = s.used[name] && action == "disable"
		return "POST /tools/" + name + "/" + action, ""
	case "other":
		verb := pick(r, "publish", "unpublish")
		s.published[otherVersion] = verb == "publish"
		return "POST /versions/t/" + otherVersion + "/" + verb, ""
	case "draft":
		s.draft = pick(r, "A", "B", "C")
		return "POST /versions", draftFile(s.draft)
	case "discard":
		s.draft = ""
		return "DELETE /versions/u/draft", ""
	default:
		id := pick(r, m.keys()[:revocableKeys]...)
		s.revoked[id] = true
		return "DELETE /keys/" + id, ""
	}
}

// observe lists the tools or calls one, with a random key on a random instance.
func (m *model) observe(r *rand.Rand) observation {
	o := observation{
		key:   pick(r, m.keys()...),
		first: int(m.settled.Load()),
	}
	message := listMessage
	if r.IntN(4) > 0 {
		o.tool = pick(r, modelNames...)
		message = callMessage(o.tool, "{}")
	}
	o.response = send("POST", pick(r, m.urls...)+"/mcp", m.tokens[o.key], message)

	// The next change may have taken effect already, though it has not been settled.
	o.last = int(m.settled.Load()) + 1
	return o
}
