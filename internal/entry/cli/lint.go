package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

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
		if err := mcp.check(); err != nil {
			return err
		}
		switch {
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
