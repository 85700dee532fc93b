//go:build slow

package e2e

import (
	"testing"

	"toolgate/internal/contracttest"
)

func TestTheCommandPrintsASuggestionToPaste(t *testing.T) {
	t.Parallel()
	w := embedded(t)
	w.serveNotes()
	w.up.answer("/broken", 400, `{"error":{"message":"private words"}}`)
	w.draft(unspecified)
	w.draft(service("other", "1", "broken GET /broken", "add POST /notes"))

	block := w.command(0, "try", "notes@1", "list", "--suggest")
	contains(t, block, "result:\n", "# Left out, as they may be secret: /notes/*/share_token", "- /notes/*/名前\n")
	asJSON := w.command(0, "try", "notes@1", "list", "--suggest", "--json")
	equal(t, contracttest.Tree(t, asJSON).String(), contracttest.Tree(t, block).String())
	equal(t, contracttest.Tree(t, asJSON).Names(), []string{"result"})

	stdout, stderr := w.commandOutputs(1, "try", "other@1", "broken", "--suggest")
	equal(t, stdout, "")
	contains(t, stderr, "answered 400", "error: /error/message")

	w.up.drain()
	_, stderr = w.commandOutputs(1, "try", "other@1", "add", "--suggest")
	contains(t, stderr, "--write")
	_, stderr = w.commandOutputs(1, "try", "notes@1", "list", `{"cursor":1}`, "--suggest")
	contains(t, stderr, "no reply to learn from: invalid_argument")
	w.silent()
}
