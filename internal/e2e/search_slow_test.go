//go:build slow

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/rig"
)

// publishRealTools publishes the corpus's largest APIs again and again, until there are at least so many tools.
func (w *world) publishRealTools(atLeast int) int {
	w.Helper()
	rig.Corpus(w)
	specs := []string{"github.json", "stripe.yaml", "kubernetes.json", "twilio.json", "slack.json", "discord.json"}

	var documents []string
	var counts []int
	for _, spec := range specs {
		options := openapi.Options{Service: "svc_00", BaseURL: w.up.url, Writes: true}
		imported, err := openapi.Import(filepath.Join(rig.CorpusDir(), spec), options)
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

// It is not parallel, for the reason that resources_slow_test.go gives. The gateway is started anew after publishing,
// which the mcp function never does.
func TestSearchAmong10000ToolsStaysBelow128MiB(t *testing.T) {
	needProc(t)
	dir := t.TempDir()
	w := newWorld(t, nil)
	publisher := w.startServe(dir)
	t.Logf("there are %d tools", w.publishRealTools(10_000))
	w.admin(200, "PUT /toolsets/all", `{"tools":["*"],"search":true}`)
	token := w.key(agent)
	publisher.Signal(syscall.SIGTERM)

	p := w.startServe(dir)
	s := w.connectToToolset("all", token)
	for i := range 200 {
		contains(w, s.search("merge a pull request")[0], "pulls_merge")
		contains(w, s.search("refund a charge")[0], "refund")
		if i == 100 {
			w.admin(200, "POST /tools/"+s.search("list pods")[0]+"/disable", "")
		}
	}
	w.requirePeakBelow128MiB(p)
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
