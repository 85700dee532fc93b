package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *cli) manifestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "manifest",
		Short: "Print what is live and who approved it, as JSON",
		Args:  exactArgs(0),
		RunE:  c.run(c.printManifest),
	}
}

func (c *cli) printManifest(ctx context.Context, _ []string) error {
	manifest, err := c.api.Manifest(ctx)
	if err != nil {
		return err
	}
	c.asJSON = true // The manifest has no other form.
	return printJSON(c, manifest)
}
