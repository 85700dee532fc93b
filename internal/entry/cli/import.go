package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/printable"
	"toolgate/internal/contract"
)

const specHelp = "SPEC is a file, an http or https URL, or - for standard input."

// importFlags is the flags of `import`.
type importFlags struct {
	openapi.Options
	mcp mcpFlags
	// output is "" for standard output.
	output   string
	onlyList bool
}

func (c *cli) importCommand() *cobra.Command {
	var options importFlags
	cmd := &cobra.Command{
		Use:   "import SPEC --service ID",
		Short: "Turn an OpenAPI file, or an MCP server's tools, into a service file",
		Long:  "Turn an OpenAPI file, or an MCP server's tools, into a service file.\n\n" + specHelp,
		Args:  exactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			endOnSignal()
			if err := options.check(); err != nil {
				return err
			}
			switch {
			case options.mcp.isMCP:
				return c.importMCP(ctx, args[0], options)
			case options.onlyList:
				return c.listOperations(args[0], options.Options)
			default:
				return c.importSpec(args[0], options.output, options.Options)
			}
		}),
	}

	flags := cmd.Flags()
	flags.StringVar(&options.Service, "service", "", "the service's id, which starts each tool's name")
	flags.StringVar(&options.Version, "version", "", "the version (default: the file's own)")
	flags.StringVar(&options.BaseURL, "base-url", "", "where the service is; a bare origin keeps the file's base path")
	flags.StringArrayVar(&options.Tags, "tag", nil, "only operations with this tag; repeat for more")
	flags.StringArrayVar(&options.Only, "only", nil, "only operations with this id, such as 'issue*'; repeat for more")
	flags.StringArrayVar(&options.Paths, "path", nil,
		"only operations on this path, such as '/pets*'; repeat for more")
	flags.StringVar(&options.Auth, "auth", "",
		"the security scheme to use, with any that it requires (default: a common one, in a header if possible)")
	flags.BoolVar(&options.onlyList, "list", false, "print the operations and write nothing; needs no --service")
	flags.BoolVar(&options.Writes, "writes", false, "give writes a tool's name too")
	flags.BoolVar(&options.Contracts, "contracts", false, "also derive each operation's fields, pages and limits")
	flags.StringVarP(&options.output, "output", "o", "", "the file to write (default: standard output)")
	addMCPFlags(cmd, &options.mcp)
	return cmd
}

func (f importFlags) check() error {
	switch {
	case f.Service == "" && !f.onlyList:
		return usagef("--service is required, unless --list is given")
	case f.Service != "" && !contract.ValidService(f.Service):
		return usagef("--service takes at most 32 of a-z, 0-9 and _, starting with a letter")
	case f.Version != "" && !f.onlyList && !contract.ValidVersion(f.Version):
		return usagef("--version takes at most 32 letters, digits, dots, _ and -, starting with a letter or digit")
	default:
		return f.mcp.check()
	}
}

// importSpec writes to the file output, or to standard output if that is "".
func (c *cli) importSpec(spec, output string, options openapi.Options) error {
	if isSameFile(spec, output) {
		return usagef("-o names the OpenAPI file itself")
	}

	imported, err := openapi.Import(spec, options)
	if err != nil {
		return err
	}
	return c.deliverImport(&imported.Draft, output, describeContracts(imported, options))
}

// deliverImport writes a draft, and tells its reviewer of it. aboutResults says what the model may see.
func (c *cli) deliverImport(imported *importing.Draft, output, aboutResults string) error {
	written, err := c.writeImport(imported, output)
	if err != nil {
		return err
	}
	c.summarizeImport(imported)
	c.warnf("%s", aboutResults)
	c.adviseAfterImport(imported, written, output)
	return nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (c *cli) importsAsJSON(output string) bool {
	return c.asJSON || docfile.IsJSONName(output)
}

func (c *cli) encodeImport(imported *importing.Draft, output string) ([]byte, error) {
	if c.importsAsJSON(output) {
		return docfile.JSON(imported.Document)
	}
	return docfile.YAML(imported.Document, imported.Comments)
}

// writeImport writes the service file, and returns its content.
func (c *cli) writeImport(imported *importing.Draft, output string) ([]byte, error) {
	data, err := c.encodeImport(imported, output)
	if err != nil {
		return nil, err
	}

	if output != "" {
		return data, os.WriteFile(output, data, 0o644)
	}
	_, err = c.out.Write(data)
	return data, err
}

// summarizeImport prints on standard error, since standard output may be the file.
func (c *cli) summarizeImport(imported *importing.Draft) {
	for _, skip := range imported.Skipped {
		c.warnf("skipped %s: %s", skip.Operation, skip.Reason)
	}
	for _, note := range imported.Notes {
		c.warnf("note: %s", note)
	}

	skipped := len(imported.Skipped)
	c.warnf("Imported %d of %d operations; %d skipped.", imported.Imported, imported.Imported+skipped, skipped)
	c.warnf("The tool list has %d tools and is %d KiB.", imported.Tools, kibRoundedUp(imported.ListBytes))

	withoutTool := imported.Imported - imported.Tools
	if withoutTool > 0 {
		c.warnf("Writes with no tool: %d. Add --writes, or a tool: line for each that you want.", withoutTool)
	}
}

func describeContracts(imported *openapi.Result, options openapi.Options) string {
	if !options.Contracts {
		return "Every reply passes whole. Add --contracts to derive fields and pages from the spec."
	}
	figures := imported.Contracts
	return fmt.Sprintf("Operations with fields: %d. Lists: %d, of which %d are paged. Fields left out as secrets: %d.",
		figures.WithFields, figures.Lists, figures.Paged, figures.Secrets)
}

func kibRoundedUp(bytes int) int {
	const kib = 1024
	return (bytes + kib - 1) / kib
}

// manyTools is where a list starts to crowd a model's context, and where some clients stop reading it.
const manyTools = 100

// adviseAfterImport says what to do next.
func (c *cli) adviseAfterImport(imported *importing.Draft, written []byte, output string) {
	tooLarge := lint.CheckSize(imported.Document.Append(nil), imported.Imported)

	switch {
	case tooLarge != nil:
		c.warnf("warning: %s, so it cannot be applied. %s", tooLarge, imported.ChooseFewer)
	case !c.importsAsJSON(output) && docfile.CheckYAML(written, docfile.ServiceFile) != nil:
		c.warnf("warning: as YAML this file has too many values to be read. Add --json. %s", imported.ChooseFewer)
	case imported.Imported > manyTools:
		c.warnf("Models choose better among few tools. %s", imported.ChooseFewer)
	case output != "":
		c.warnf("Next: review it, then toolgate apply %s --publish", printable.ShellWord(output))
	}
}
