package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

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

func (c *cli) lintCommand() *cobra.Command {
	var spec string
	var mcp mcpFlags
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Check service files, or folders of them, with no gateway",
		Args:  cobra.RangeArgs(1, maxFiles),
	}
	variables := addVariablesFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, paths []string) error {
		switch err := mcp.check(); {
		case err != nil:
			return err
		case mcp.isMCP:
			return c.lintAgainstServer(ctx, paths, variables, spec, mcp.headers)
		case cmd.Flags().Changed("against"):
			return c.lintAgainst(paths, variables, spec)
		default:
			return c.lint(paths, variables, nil)
		}
	})
	cmd.Flags().StringVar(&spec, "against", "", "also compare with the OpenAPI file `SPEC`. "+specHelp)
	addMCPFlags(cmd, &mcp)
	return cmd
}

func (c *cli) lintAgainst(paths []string, variables docfile.Variables, spec string) error {
	if spec == "" {
		return usagef("--against is empty. %s", specHelp)
	}

	endOnSignal()
	baseline, err := openapi.OpenBaseline(spec)
	if err != nil {
		return err
	}
	defer baseline.Close()
	return c.lint(paths, variables, baseline)
}

func (c *cli) lintAgainstServer(
	ctx context.Context,
	paths []string,
	variables docfile.Variables,
	location string,
	headers []string,
) error {
	if location == "" {
		return usagef("--mcp needs --against URL")
	}
	source, err := newMCPSource(location, headers)
	if err != nil {
		return err
	}
	server, err := c.readServer(ctx, source)
	if err != nil {
		return err
	}
	return c.lint(paths, variables, server)
}

// baseline is what a service's owner says of it today: a spec, or an MCP server's list.
type baseline interface {
	Disagreements(doc *contract.Document) ([]contract.Finding, error)
}

// lint checks files, and compares those that pass with the baseline unless that is nil.
func (c *cli) lint(paths []string, variables docfile.Variables, baseline baseline) error {
	files, err := findFiles(paths)
	if err != nil {
		return err
	}

	var all wire.List[fileFinding]
	failed := false
	for _, path := range files {
		file := lintFile(path, variables)
		if file.doc != nil && baseline != nil {
			disagreements, err := baseline.Disagreements(file.doc)
			if err != nil {
				return err
			}
			file.errors = locate(firstFaults(disagreements), severityError, path, file.tree)
		}

		for _, finding := range slices.Concat(file.errors, file.warnings) {
			c.sayf("%s", finding)
			all.Items = append(all.Items, finding)
		}
		if file.doc == nil || len(file.errors) > 0 {
			failed = true
			continue
		}
		c.sayf("%s: ok (operations: %d)", path, len(file.doc.Operations))
	}

	if err := printJSON(c, all); err != nil {
		return err
	}
	if failed {
		return errReported
	}
	return nil
}
