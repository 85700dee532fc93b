package docfile_test

import (
	"testing"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/contract"
	"toolgate/internal/demo"
)

// FuzzServiceFile holds that whatever is accepted can be stored, compiled and accepted again unchanged.
func FuzzServiceFile(f *testing.F) {
	f.Add(demo.CaseFile)
	f.Add(demo.TasksFile)

	f.Fuzz(func(t *testing.T, text string) {
		// A text that cannot be read gives a nil tree, which lint refuses.
		tree, _ := read("f.yaml", text)
		doc, _ := lint.Parse(tree)
		if doc == nil {
			return
		}

		stored, err := doc.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if digest(t, "f.json", string(stored)) != contract.Digest(stored) {
			t.Fatalf("%s changes when it is read again", stored)
		}
		changes := diff.Documents(doc, doc)
		if len(changes) > 0 {
			t.Fatalf("%s differs from itself: %v", stored, changes)
		}

		for i := range doc.Operations {
			if _, err := contract.Compile(doc.Contract(i)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
