// Package contracttest builds contracts and values for tests.
package contracttest

import (
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Tree reads YAML or JSON.
func Tree(t testing.TB, text string) *jsontree.Value {
	t.Helper()
	tree, err := docfile.Parse([]byte(text), false, docfile.ServiceFile)
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return tree
}

// Source returns a document of one operation, from the members of a YAML flow mapping. Those that
// belong to the service go there, and any that is required and missing is made up.
func Source(t testing.TB, members string) *jsontree.Value {
	t.Helper()
	doc := Tree(t, `{service: s, version: "1", base_url: "https://api.example.com", operations: [{id: op, purpose: p, method: GET, path: /x}]}`)
	for key, value := range Tree(t, "{"+members+"}").Members() {
		switch key {
		case "service", "version", "base_url", "auth":
			doc.Set(key, value)
		default:
			doc.Get("operations").Items[0].Set(key, value)
		}
	}
	return doc
}

// Document is Source, checked.
func Document(t testing.TB, members string) *contract.Document {
	t.Helper()
	doc, report := lint.Parse(Source(t, members))
	if doc == nil {
		t.Fatal(report.Faults)
	}
	return doc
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
