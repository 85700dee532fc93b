// Command missing says which slow tests were skipped for want of a tool or of the corpus.
// `make test-all` runs it last, because `go test` reports a package with skipped tests as ok.
package main

import (
	"fmt"

	"toolgate/internal/rig"
)

func main() {
	tools := []rig.Tool{
		rig.Moto, rig.Emulator, rig.Conformance, rig.Everything, rig.Gitea, rig.Chromium, rig.Axe, rig.Released,
	}
	for _, tool := range tools {
		if !tool.Installed() {
			fmt.Printf("Skipped %s: %s\n", tool.UsedBy, tool.Absence())
		}
	}

	if len(rig.CorpusFiles()) == 0 {
		fmt.Printf("Skipped the tests on real OpenAPI files: %s has none. OPENAPI_CORPUS names another folder.\n",
			rig.CorpusDir())
	}
}
