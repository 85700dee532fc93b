// Package cli is the toolgate command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/base/release"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// cli is one run of the command.
type cli struct {
	out, errOut io.Writer
	samples     Samples
	asJSON      bool
	// started is whether the command line was accepted.
	started bool
}

// usageError is a command line that cannot be right.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported is a failure whose details have been printed.
var errReported = errors.New("failed")

// Main runs the command and returns its exit status: 0, 1 (failed) or 2 (usage).
func Main(ctx context.Context, args []string, samples Samples) int {
	c := &cli{out: os.Stdout, errOut: os.Stderr, samples: samples}
	root := group(release.Name, "Publish HTTP services as tools that assistants can use safely",
		c.serveCommand(), c.hostsCommand(), c.applyCommand(), c.versionsCommand(), c.publishCommand(), c.unpublishCommand(),
		c.activateCommand(), c.checkCommand(), c.toolsCommand(), c.keysCommand(), c.callsCommand(), c.eventsCommand(),
		c.manifestCommand(), c.lintCommand(), c.diffCommand(), c.importCommand(), c.probeCommand(), c.connectCommand(),
		c.adminTokenCommand(), c.tablesCommand())
	root.Long = root.Short + ".\n\nCommands find the gateway by TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN, or else use the local `toolgate serve`."
	root.Version, root.SilenceErrors, root.SilenceUsage = release.Build(), true, true
	root.PersistentFlags().BoolVar(&c.asJSON, "json", false, "print JSON, for programs")
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		for line := range strings.Lines(err.Error()) {
			c.warnf("toolgate: %s", strings.TrimSuffix(line, "\n"))
		}
	}
	if _, usage := errors.AsType[usageError](err); usage || !c.started {
		c.warnf("Usage: %s (see --help)", cmd.UseLine())
		return 2
	}
	return 1
}

// command returns a command that takes from least to most arguments.
func (c *cli) command(use, short string, least, most int, run func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.RangeArgs(least, most), RunE: func(cmd *cobra.Command, args []string) error {
		c.started = true
		return run(cmd.Context(), args)
	}}
}

// many stands for any number of arguments.
const many = 10_000

// remote is command for one that needs the gateway.
func (c *cli) remote(use, short string, least, most int, run func(api *client, args []string) error) *cobra.Command {
	return c.command(use, short, least, most, func(ctx context.Context, args []string) error {
		return run(&client{ctx: ctx}, args)
	})
}

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		cmd.SetOut(os.Stderr)
		return errors.Join(cmd.Help(), errReported)
	}}
	cmd.AddCommand(commands...)
	return cmd
}

func readSettings(required ...string) (*app.Settings, error) {
	return app.ReadSettings(os.Environ(), required...)
}

func parseRef(text string) (catalog.Ref, error) {
	service, version, _ := strings.Cut(text, "@")
	if !contract.ValidService(service) || !contract.ValidVersion(version) {
		return catalog.Ref{}, usagef("%q is not SERVICE@VERSION, such as tasks@1; `toolgate versions` lists them", text)
	}
	return catalog.Ref{Service: service, Version: version}, nil
}

// onVersion is remote for a command whose one argument is a version.
func (c *cli) onVersion(name, short string, run func(*client, catalog.Ref) error) *cobra.Command {
	return c.remote(name+" SERVICE@VERSION", short, 1, 1, func(api *client, args []string) error {
		ref, err := parseRef(args[0])
		if err != nil {
			return err
		}
		return run(api, ref)
	})
}
