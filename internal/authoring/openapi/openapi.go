// Package openapi turns a Swagger 2.0 or OpenAPI 3 file into a service document. It reads nothing
// outside the file's own folder, and the same input gives the same output.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Options says what to import, and as what.
type Options struct {
	Service, Version, BaseURL string
	// Tags and Only choose operations; with neither, all are chosen.
	Tags, Only []string
	// Writes gives writes a tool's name too.
	Writes bool
}

// Skip is an operation that was chosen and cannot be a tool.
type Skip struct{ Operation, Reason string }

// Result is the document, with what its reviewer should know.
type Result struct {
	Document *jsontree.Value
	Imported int
	Skipped  []Skip
	Notes    []string
	// Tools and ListBytes measure the tools/list that the document would give.
	Tools, ListBytes int
	// TagHint ends a sentence that suggests --tag.
	TagHint string
}

func (r *Result) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

var notInVersion = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// Import reads the file. Every operation that it writes has passed the API's own checks.
func Import(file string, o Options) (*Result, error) {
	s, err := openSpec(file)
	if err != nil {
		return nil, err
	}
	defer s.dir.Close()
	all := s.operations()
	if len(all) == 0 {
		return nil, errors.New(file + " describes no operations")
	}
	name(all, o.Service)
	chosen, err := choose(all, o)
	if err != nil {
		return nil, err
	}
	baseURL, err := s.placeOnServer(chosen, o.BaseURL)
	if err != nil {
		return nil, err
	}
	res := &Result{TagHint: tagHint(all)}
	res.Document = s.head(o, baseURL)
	auth := s.auth(chosen, o.Service, baseURL, res)
	if auth != nil {
		res.Document.Add("auth", auth)
	}
	operations := jsontree.NewArray()
	for _, op := range chosen {
		written, err := s.convert(op, o, res)
		if err != nil {
			res.Skipped = append(res.Skipped, Skip{op.String(), err.Error()})
			continue
		}
		operations.Items = append(operations.Items, written)
	}
	res.Imported = len(operations.Items)
	res.Document.Add("operations", operations)
	return res, nil
}

func str(s string) *node { return jsontree.NewString(s) }

func (s *spec) head(o Options, baseURL string) *node {
	info := s.root.Get("info")
	version := fmt.Sprintf("%.32s", strings.Trim(notInVersion.ReplaceAllString(scalarText(info.Get("version")), "-"), "._-"))
	head := jsontree.NewObject().Add("service", str(o.Service)).Add("version", str(cmp.Or(o.Version, version, "1")))
	if title := brief(info.Get("title").Str(), 60); title != "" {
		head.Add("title", str(title))
	}
	return head.Add("base_url", str(baseURL))
}

// convert returns one operation of the document, or why there can be none.
func (s *spec) convert(op *operation, o Options, res *Result) (*node, error) {
	if op.unusable != nil {
		return nil, op.unusable
	}
	in, err := s.input(op, res.Document.Get("auth"))
	if err != nil {
		return nil, err
	}
	written := jsontree.NewObject().Add("id", str(op.id))
	if o.Writes || op.method == "GET" || op.method == "HEAD" {
		written.Add("tool", str(o.Service+"_"+op.id))
	}
	written.Add("purpose", str(op.purpose())).Add("method", str(op.method)).Add("path", str(op.basePath+op.template()))
	if err := s.writeInput(written, in); err != nil {
		return nil, err
	}
	c, err := settle(res.Document, written, in)
	if err != nil {
		return nil, err
	}
	for _, left := range in.leftOut {
		res.notef("%s: left out %s", op, left)
	}
	if tool := c.Operation.Tool; tool != "" {
		definition, _ := c.Definition(tool, contract.Digest(nil), false) // its root is an object
		res.Tools, res.ListBytes = res.Tools+1, res.ListBytes+len(definition)+1
	}
	return written, nil
}

// settle runs the API's checks on an operation. What they refuse is dropped if the operation can
// do without it: a default, or an optional argument.
func settle(head, written *node, in *input) (*contract.Contract, error) {
	for {
		doc, report := lint.Parse(head.Copy().Add("operations", jsontree.NewArray(written)))
		if doc != nil {
			return doc.Contract(0), nil
		}
		mended := false
		for _, fault := range report.Faults {
			at, _ := jsontree.ParsePointer(strings.TrimPrefix(fault.Place, "/operations/0"))
			mended = in.mend(written, at, fault.Message) || mended
		}
		if !mended {
			fault := report.Faults[0]
			fault.Place = strings.TrimPrefix(fault.Place, "/operations/0")
			return nil, errors.New(fault.String())
		}
	}
}

// scalarText reads a field that should be a string, but that YAML lets pass as a number.
func scalarText(v *node) string {
	if !v.IsScalar() {
		return ""
	}
	return v.Text
}
