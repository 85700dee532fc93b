// Package importing holds what the importers share: the draft that they give, and how they name and check things.
package importing

import (
	"net/url"
	"strings"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Draft is an imported service document, with what its reviewer should know.
type Draft struct {
	Document *jsontree.Value
	// Comments is for the reviewer who reads the document as YAML.
	Comments docfile.Comments
	// Imported counts the operations in the document.
	Imported int
	Skipped  []Skip
	// Notes say what was left out, and what is left for the reviewer to do.
	Notes []string
	// Tools counts the operations that have a tool's name.
	Tools int
	// ListBytes is the size of those tools in the reply to tools/list.
	ListBytes int
	// ChooseFewer tells the reviewer how to import only some of the operations.
	ChooseFewer string
}

// Skip is an operation that was chosen but cannot be imported.
type Skip struct {
	// Operation names it as its source does.
	Operation string
	Reason    string
}

// Count adds an imported operation to the figures.
func (d *Draft) Count(c *contract.Contract) {
	d.Imported++
	if c.Operation.Tool == "" {
		return
	}

	// Only the size matters, so any digest will do. Definition fails only for an input schema whose
	// root is not an object, and no imported one is like that.
	definition, _ := c.Definition(c.Operation.Tool, contract.Digest(nil), false)
	d.Tools++
	d.ListBytes += len(definition) + len(",")
}

// MaxTitleLength is in characters.
const MaxTitleLength = 60

// Lint checks a written operation as the admin API will, in a document of its own. service is that document without
// its operations. It returns either the contract, or faults whose places start at the operation.
func Lint(service, written *jsontree.Value) (*contract.Contract, []contract.Finding) {
	doc, report := lint.Parse(service.Copy().Add("operations", jsontree.NewArray(written)))
	if doc != nil {
		return doc.Contract(0), nil
	}
	for i, fault := range report.Faults {
		report.Faults[i].Place = strings.TrimPrefix(fault.Place, "/operations/0")
	}
	return nil, report.Faults
}

// DescribePattern adds to a description a pattern that cannot stay in its schema, so that the model still sees it.
func DescribePattern(description, pattern string) string {
	return strings.TrimSpace(description + " Must match the pattern " + pattern)
}

// WithoutCredentials returns a URL with only its scheme, host and path.
func WithoutCredentials(u *url.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
}
