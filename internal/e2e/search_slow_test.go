//go:build slow

package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

// publishRealTools publishes the corpus's largest APIs again and again, until there are at least so many tools.
func (w *world) publishRealTools(atLeast int) int {
	w.Helper()
	specs := rig.LargestSpecs(w)

	var documents []string
	var counts []int
	for _, spec := range specs {
		options := openapi.Options{Service: "svc_00", BaseURL: w.up.url, Writes: true}
		imported, err := openapi.Import(spec, options)
		check(w, err)
		imported.Document.Delete("auth")
		documents = append(documents, imported.Document.String())
		counts = append(counts, imported.Tools)
	}

	tools := 0
	for i := 0; tools < atLeast; i++ {
		w.publish(strings.ReplaceAll(documents[i%len(specs)], "svc_00", fmt.Sprintf("svc_%02d", i)))
		tools += counts[i%len(specs)]
	}
	return tools
}

// copyLiveItems copies what the mcp function reads of a catalog. Moto is too slow to publish that much.
func copyLiveItems(t *testing.T, from, to store.Table) {
	var items []store.Item
	for _, partition := range []string{"tool", "version", "key", "host", "toolset", "revision"} {
		listed, err := from.Query(t.Context(), store.Range{Partition: partition})
		check(t, err)
		items = append(items, listed...)
	}

	var contractKeys []store.Key
	for _, it := range items {
		if tool := (response{body: string(it.Data)}); it.Partition == "tool" {
			partition := "contract#" + tool.at("/digest").Str() + "#" + tool.at("/operation").Str()
			contractKeys = append(contractKeys, store.Key{Partition: partition, Sort: "contract"})
		}
	}
	contracts, err := from.Get(t.Context(), contractKeys...)
	check(t, err)
	check(t, to.Put(t.Context(), append(items, contracts...)...))
}

// It is not parallel, for the reason that resources_slow_test.go gives. It also prints the CPU that a search takes.
func TestSearchAmong10000ToolsStaysBelow128MiB(t *testing.T) {
	needProc(t)
	dir := t.TempDir()
	source := newWorld(t, nil)
	publisher := source.startServe(dir)
	t.Logf("there are %d tools", source.publishRealTools(10_000))
	source.admin(200, "PUT /toolsets/all", `{"tools":["*"],"search":true}`)
	token := source.key(agent)
	publisher.Signal(syscall.SIGTERM)

	w := onLambda(t)
	copyLiveItems(t, openBolt(t, dir+"/catalog.db"), w.catalog)
	s := w.connectToToolset("all", token)
	function := &rig.Process{PID: w.functions["mcp"].Children()[0]}
	measure := func(query, want string, times int) {
		before, err := rig.CPUMilliseconds(function.PID)
		check(t, err)
		for range times {
			contains(t, strings.Join(s.search(query), " "), want)
		}
		after, err := rig.CPUMilliseconds(function.PID)
		check(t, err)
		t.Logf("%.1f ms of CPU for %q, as the mean of %d", (after-before)/float64(times), query, times)
	}

	measure("merge a pull request", "pulls_merge", 1)
	measure("merge a pull request", "pulls_merge", 200)
	measure("I want to refund a customer's payment, and then send them a message with their balance", "refund", 200)
	w.admin(200, "POST /tools/svc_00_pulls_merge/disable", "")
	measure("merge a pull request", "pulls_merge", 1)
	w.requirePeakBelow128MiB(function)
}

func TestApplyWarnsOfAListThatClientsDoNotTake(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.publish(manyTools("first", "1", 1000))
	apply := func(files ...string) string {
		folder := t.TempDir()
		for i, file := range files {
			check(w, os.WriteFile(fmt.Sprintf("%s/%d.json", folder, i), w.local(file).Append(nil), 0o600))
		}
		_, warnings := w.commandOutputs(0, "apply", folder, "--publish", "--dry-run")
		return warnings
	}

	lacks(w, apply(manyTools("first", "2", 1048), manyTools("second", "1", 1000)), "toolset")
	contains(w, apply(manyTools("first", "2", 1049), manyTools("second", "1", 1000)), "2049 tools", "Codex", "toolset")

	wordy := func(name string) string {
		return strings.ReplaceAll(manyTools(name, "1", 30), "Test.", strings.Repeat("x", 100_000))
	}
	lacks(w, apply(wordy("second")), "toolset")
	contains(w, apply(wordy("second"), wordy("third")), "1060 tools", "first page")
}
