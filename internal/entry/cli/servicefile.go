package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// This file reads and checks one service file, for `lint`, `diff` and `apply`.

// The severities of a finding.
const (
	severityError   = "error"
	severityWarning = "warning"
)

// fileFinding is an error or a warning, with its place in a file.
type fileFinding struct {
	File string `json:"file"`
	// Line is 0 if the file could not be read. The message then names the file itself.
	Line     int    `json:"line,omitzero"`
	Severity string `json:"severity"`
	contract.Finding
}

func (f fileFinding) String() string {
	if f.Line == 0 {
		return f.Message
	}
	return fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, f.Severity, f.Finding)
}

// lintedFile is a service file, checked. Its findings are in the order of their lines.
type lintedFile struct {
	// doc is nil if there are errors.
	doc *contract.Document
	// tree is the file's content, with its lines.
	tree     *jsontree.Value
	errors   []fileFinding
	warnings []fileFinding
}

// lintMemory is the size near which the garbage collector works harder while a file is checked. Left
// to itself, it lets the heap grow to twice what is in use.
const lintMemory = 80 << 20

func lintFile(path string, variables docfile.Variables) lintedFile {
	earlier := debug.SetMemoryLimit(lintMemory)
	defer debug.SetMemoryLimit(earlier)

	tree, err := docfile.Read(os.Open, path, docfile.ServiceFile)
	if err != nil {
		return unreadableFile(path, err)
	}
	unset, err := variables.Replace(tree)
	if err != nil {
		return unreadableFile(path, docfile.Locate(path, err))
	}

	doc, report := lint.Parse(tree)
	faults := explainUnset(firstFaults(report.Faults), unset)
	warnings := report.Warnings
	if doc != nil {
		warnings = append(warnings, unsetWarnings(unset)...)
	}
	return lintedFile{
		doc:      doc,
		tree:     tree,
		errors:   locate(faults, severityError, path, tree),
		warnings: locate(warnings, severityWarning, path, tree),
	}
}

func unreadableFile(path string, err error) lintedFile {
	unreadable := fileFinding{File: path, Severity: severityError}
	unreadable.Message = err.Error()
	return lintedFile{errors: []fileFinding{unreadable}}
}

// maxFaultsShown bounds the work of finding lines, as each takes a search among an object's keys.
const maxFaultsShown = 1000

// firstFaults cuts a list of faults that is too long to show, and adds one that says so.
func firstFaults(faults []contract.Finding) []contract.Finding {
	if len(faults) <= maxFaultsShown {
		return faults
	}
	rest := contract.Finding{Message: fmt.Sprintf("there are more errors than the %d shown", maxFaultsShown)}
	return append(slices.Clone(faults[:maxFaultsShown]), rest)
}

// locate finds the line of each finding in a file's tree, and sorts them by it.
func locate(findings []contract.Finding, severity, path string, tree *jsontree.Value) []fileFinding {
	var located []fileFinding
	for _, finding := range findings {
		located = append(located, fileFinding{
			File:     path,
			Line:     docfile.LineOf(tree, finding.Place),
			Severity: severity,
			Finding:  finding,
		})
	}
	slices.SortStableFunc(located, func(a, b fileFinding) int {
		return cmp.Compare(a.Line, b.Line)
	})
	return located
}

// warnOf prints findings on standard error, for a command whose output is something else.
func (c *cli) warnOf(findings []fileFinding) {
	for _, finding := range findings {
		c.warnf("%s", finding)
	}
}
