package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
)

// finding is an error or a warning in a file.
type finding struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitzero"`
	Severity string `json:"severity"`
	contract.Finding
}

const (
	severityError   = "error"
	severityWarning = "warning"
)

func (f *finding) String() string {
	if f.Line == 0 { // the file could not be read, and the message names it
		return f.Message
	}
	return fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, f.Severity, f.Finding)
}

// lintFile returns a service file's document, unless a finding is an error.
func lintFile(path string) (doc *contract.Document, findings []*finding) {
	tree, err := docfile.Read(os.Open, path, docfile.ServiceFile)
	if err != nil {
		return nil, []*finding{{File: path, Severity: severityError, Finding: contract.Finding{Message: err.Error()}}}
	}
	doc, report := lint.Parse(tree)
	for severity, list := range map[string][]contract.Finding{severityError: report.Faults, severityWarning: report.Warnings} {
		for _, f := range list {
			at, _ := jsontree.ParsePointer(f.Place)
			findings = append(findings, &finding{path, max(tree.LineOf(at), 1), severity, f})
		}
	}
	slices.SortStableFunc(findings, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Line, b.Line))
	})
	return doc, findings
}

// maxWarningsShown keeps the warnings of a large import from hiding what apply did.
const maxWarningsShown = 10

// readDocuments returns the documents of all the files, or prints why not.
func (c *cli) readDocuments(paths []string, withWarnings bool) (docs []*contract.Document, err error) {
	for _, path := range paths {
		doc, findings := lintFile(path)
		warnings := 0
		for _, f := range findings {
			if f.Severity == severityWarning {
				warnings++
			}
			if f.Severity == severityError || withWarnings && warnings <= maxWarningsShown {
				c.warnf("%s", f)
			}
		}
		if withWarnings && warnings > maxWarningsShown {
			c.warnf("%d more warnings: toolgate lint %s", warnings-maxWarningsShown, shellQuote(path))
		}
		if docs = append(docs, doc); doc == nil {
			err = errReported
		}
	}
	return docs, err
}

func (c *cli) lintCommand() *cobra.Command {
	return c.command("lint FILE...", "Check service files, offline", 1, many, func(_ context.Context, paths []string) (failure error) {
		var all adminapi.List[finding]
		for _, path := range paths {
			doc, findings := lintFile(path)
			for _, f := range findings {
				c.sayf("%s", f)
			}
			if all.Items = append(all.Items, findings...); doc == nil {
				failure = errReported
			} else {
				c.sayf("%s: ok (operations: %d)", path, len(doc.Operations))
			}
		}
		return cmp.Or(emit(c, all), failure)
	})
}

func (c *cli) diffCommand() *cobra.Command {
	return c.remote("diff OLD NEW", "Show what a version breaks or widens; each side is a file or SERVICE@VERSION", 2, 2, func(api *client, sides []string) error {
		old, err := c.readSide(api, sides[0])
		if err != nil {
			return err
		}
		next, err := c.readSide(api, sides[1])
		if err != nil {
			return err
		}
		var changes []*diff.Change
		for _, change := range diff.Documents(old, next) {
			changes = append(changes, &change)
		}
		if len(changes) == 0 && !c.asJSON {
			c.sayf("No changes.")
			return nil
		}
		return tabulate(c, changes, "kind,operation,change", func(ch *diff.Change) []string {
			return []string{string(ch.Kind), ch.Operation, ch.Message}
		})
	})
}

// readSide takes a side for a file if there is one of that name.
func (c *cli) readSide(api *client, side string) (*contract.Document, error) {
	_, noFile := os.Stat(side)
	if ref, err := parseRef(side); err == nil && noFile != nil {
		v, err := get[adminapi.VersionDetail](api, versionPath(ref))
		if err != nil {
			return nil, err
		}
		return v.Document, nil
	}
	docs, err := c.readDocuments([]string{side}, false)
	return docs[0], err
}
