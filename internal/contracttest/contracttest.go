// Package contracttest builds contracts and values for tests. Its functions are safe to call from
// parallel tests, and each call returns a value of its own.
package contracttest

import (
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// smallestDocument has only the fields that are required.
const smallestDocument = `
service: s
version: "1"
base_url: https://api.example.com
operations: [{id: op, purpose: p, method: GET, path: /x}]
`

// Tree reads YAML or JSON.
func Tree(t testing.TB, text string) *jsontree.Value {
	t.Helper()
	const onlyJSON = false
	tree, err := docfile.Parse([]byte(text), onlyJSON, docfile.ServiceFile)
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return tree
}

// Source returns a document of one operation, from the members of a YAML flow mapping such as
// `method: POST, path: /cases`. The members service, version, base_url, protocol, auth and tls go to
// the service, and all others to the operation. Any that is required and missing is made up.
func Source(t testing.TB, members string) *jsontree.Value {
	t.Helper()
	document := Tree(t, smallestDocument)
	operation := document.At(jsontree.Pointer{"operations", "0"})

	for key, value := range Tree(t, "{"+members+"}").Members() {
		switch key {
		case "protocol":
			document.Set(key, value)
			operation.Delete("method")
			operation.Delete("path")
			operation.Set("remote", jsontree.NewString("remote-tool"))
		case "service", "version", "base_url", "auth", "tls":
			document.Set(key, value)
		default:
			operation.Set(key, value)
		}
	}
	return document
}

// Document returns the document that Source describes. It fails the test if lint finds a fault.
func Document(t testing.TB, members string) *contract.Document {
	t.Helper()
	document, report := lint.Parse(Source(t, members))
	if document == nil {
		t.Fatal(report.Faults)
	}
	return document
}

// Compile returns Document's one operation, ready for calls.
func Compile(t testing.TB, members string) *contract.Compiled {
	t.Helper()
	compiled, err := contract.Compile(Document(t, members).Contract(0))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}
