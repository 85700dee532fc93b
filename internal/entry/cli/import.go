package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/contract"
)

func (c *cli) importCommand() *cobra.Command {
	var o openapi.Options
	var output string
	cmd := c.command("import SPEC --service ID", "Turn an OpenAPI file into a service file, offline", 1, 1, func(_ context.Context, args []string) error {
		if !contract.ValidService(o.Service) {
			return usagef("--service takes at most 32 of a-z, 0-9 and _, starting with a letter")
		}
		if o.Version != "" && !contract.ValidVersion(o.Version) {
			return usagef("--version takes at most 32 letters, digits, dots, _ and -, starting with a letter or digit")
		}
		if sameFile(args[0], output) {
			return usagef("-o names the OpenAPI file itself")
		}
		res, err := openapi.Import(args[0], o)
		if err == nil {
			err = c.writeImport(res, output)
		}
		if err == nil {
			c.summariseImport(res, output)
		}
		return err
	})
	flags := cmd.Flags()
	flags.StringVar(&o.Service, "service", "", "the service's id, which starts each tool's name")
	flags.StringVar(&o.Version, "version", "", "the version (default: the file's own)")
	flags.StringVar(&o.BaseURL, "base-url", "", "where the service is; a bare origin keeps the file's base path")
	flags.StringArrayVar(&o.Tags, "tag", nil, "only operations with this tag; repeat for more")
	flags.StringArrayVar(&o.Only, "only", nil, "only the operation with this id; repeat for more")
	flags.BoolVar(&o.Writes, "writes", false, "give writes a tool's name too")
	flags.StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	_ = cmd.MarkFlagRequired("service") // fails only for a flag that is not there
	return cmd
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

func (c *cli) writeImport(res *openapi.Result, output string) error {
	encode := docfile.YAML
	if c.asJSON || docfile.IsJSONName(output) {
		encode = docfile.JSON
	}
	data, err := encode(res.Document)
	if err != nil {
		return err
	}
	if output != "" {
		return os.WriteFile(output, data, 0o644)
	}
	_, err = c.out.Write(data)
	return err
}

// manyTools is where a list starts to crowd a model's context, and some clients stop.
const manyTools = 100

func (c *cli) summariseImport(res *openapi.Result, output string) {
	for _, skip := range res.Skipped {
		c.warnf("skipped %s: %s", skip.Operation, skip.Reason)
	}
	for _, note := range res.Notes {
		c.warnf("note: %s", note)
	}
	c.warnf("Imported %d of %d operations; %d skipped.", res.Imported, res.Imported+len(res.Skipped), len(res.Skipped))
	c.warnf("The tool list has %d tools and is %d KiB.", res.Tools, (res.ListBytes+1023)>>10)
	if writes := res.Imported - res.Tools; writes > 0 {
		c.warnf("Writes with no tool: %d. Add --writes, or a tool: line for each that you want.", writes)
	}
	const fewer = "Choose fewer with --tag TAG or --only ID"
	switch tooLarge := lint.CheckSize(res.Document.Append(nil), res.Imported); {
	case res.Imported == 0:
		c.warnf("warning: with no operations, this file cannot be applied.")
	case tooLarge != nil:
		c.warnf("warning: %s, so it cannot be applied. %s%s", tooLarge, fewer, res.TagHint)
	case res.Imported > manyTools:
		c.warnf("Models choose better among few tools. %s%s", fewer, res.TagHint)
	case output != "":
		c.warnf("Next: review it, then toolgate apply %s --publish", shellQuote(output))
	}
}
