package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/entry/assistants"
)

func (c *cli) connectCommand() *cobra.Command {
	var flags endpointFlags
	cmd := &cobra.Command{
		Use:       "connect CLIENT",
		Short:     "Print the set-up for " + strings.Join(assistants.Names(), ", "),
		Args:      exactArgs(1),
		ValidArgs: assistants.Names(),
		RunE: c.run(func(_ context.Context, args []string) error {
			return c.connect(args[0], flags)
		}),
	}
	addEndpointFlags(cmd, &flags)
	return cmd
}

func (c *cli) connect(name string, flags endpointFlags) error {
	found, ok := assistants.Find(name)
	if !ok {
		return usagef("unknown client %q; choose one of %s", name, strings.Join(assistants.Names(), ", "))
	}
	endpoint, err := c.endpoint(flags)
	if err != nil {
		return err
	}

	s := found.Setup(endpoint)
	if c.asJSON {
		return printJSON(c, s)
	}
	// Only the text goes to standard output, so that it can be sent to a file.
	c.warnf("%s", s.Where)
	c.printLines(s.Text)
	return nil
}
