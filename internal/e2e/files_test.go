package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contracttest"
	"toolgate/internal/demo"
	"toolgate/internal/rig"
)

// service returns a service file. Each operation is written as its id, method and path, and then
// any more members in YAML's flow style:
//
//	service("notes", "1", "get GET /note", "add POST /note roles: [editor], timeout_ms: 200")
//
// Each operation gets the tool SERVICE_ID, here notes_get and notes_add.
func service(name, version string, operations ...string) string {
	var file strings.Builder
	fmt.Fprintf(&file, "service: %s\nversion: %q\nbase_url: http://%s\noperations:\n", name, version, demo.Addr)

	for _, operation := range operations {
		id, rest, _ := strings.Cut(operation, " ")
		method, rest, _ := strings.Cut(rest, " ")
		path, members, _ := strings.Cut(rest, " ")
		tool := name + "_" + id
		fmt.Fprintf(&file, "  - {id: %s, tool: %s, purpose: Test., method: %s, path: %q, %s}\n",
			id, tool, method, path, members)
	}
	return file.String()
}

// manyTools returns a service file with n operations, whose ids count up from op000.
func manyTools(name, version string, n int) string {
	operations := make([]string, n)
	for i := range operations {
		operations[i] = fmt.Sprintf("op%03d GET /v%s", i, version)
	}
	return service(name, version, operations...)
}

// local parses a service file, and points it at this world's upstream in place of the demo's address.
func (w *world) local(file string) *jsontree.Value {
	w.Helper()
	return contracttest.Tree(w, strings.ReplaceAll(file, demo.Addr, w.up.host))
}

// readFile parses a YAML or JSON file, given its path from the top of the repository.
func readFile(t *testing.T, name string) *jsontree.Value {
	t.Helper()
	tree, err := docfile.Read(os.Open, filepath.Join(rig.Root(), name), docfile.ServiceFile)
	check(t, err)
	return tree
}
