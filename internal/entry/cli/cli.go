// Package cli is the toolgate command. A file holds a command or a group of them, or something that several share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/app"
	"toolgate/internal/base/release"
	"toolgate/internal/entry/adminclient"
)

// The exit statuses.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// cli is one run of the command.
type cli struct {
	out     io.Writer
	errOut  io.Writer
	api     *adminclient.Client
	samples Samples

	// asJSON is the --json flag.
	asJSON bool
	// started is whether cobra accepted the command line. An error before that is one of usage.
	started bool
}

// httpClient waits longer than any request to the gateway can take. It follows no redirect, so a token
// goes only where it was meant to.
var httpClient = &http.Client{
	Timeout: app.RequestTimeout + 5*time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	},
}

// usageError is a command line that cannot be right.
type usageError struct {
	error
}

func usagef(format string, args ...any) error {
	return usageError{error: fmt.Errorf(format, args...)}
}

// errReported is a failure whose details have already been printed.
var errReported = errors.New("failed")

// Main runs the command and returns its exit status: 0, 1 if it failed, or 2 for a wrong command line.
func Main(ctx context.Context, args []string, samples Samples) int {
	c := &cli{
		out:     os.Stdout,
		errOut:  os.Stderr,
		api:     adminclient.New(httpClient, findGateway),
		samples: samples,
	}
	root := c.rootCommand()
	root.SetArgs(args)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	if !errors.Is(err, errReported) {
		for line := range strings.Lines(err.Error()) {
			c.warnf("toolgate: %s", strings.TrimSuffix(line, "\n"))
		}
	}

	_, isUsageError := errors.AsType[usageError](err)
	if isUsageError || !c.started {
		c.warnf("Usage: %s (see --help)", cmd.UseLine())
		return exitUsage
	}
	return exitFailed
}

func (c *cli) rootCommand() *cobra.Command {
	root := group(release.Name, "Publish HTTP services and MCP servers as tools that assistants can use safely",
		c.activateCommand(),
		c.adminTokenCommand(),
		c.applyCommand(),
		c.approvalsCommand(),
		c.callsCommand(),
		c.checkCommand(),
		c.connectCommand(),
		c.consoleCommand(),
		c.diffCommand(),
		c.eventsCommand(),
		c.hostsCommand(),
		c.importCommand(),
		c.keysCommand(),
		c.lintCommand(),
		c.manifestCommand(),
		c.probeCommand(),
		c.publishCommand(),
		c.serveCommand(),
		c.signingKeysCommand(),
		c.tablesCommand(),
		c.toolsCommand(),
		c.toolsetsCommand(),
		c.tryCommand(),
		c.unpublishCommand(),
		c.versionsCommand(),
	)
	root.Long = root.Short + ".\n\n" +
		"Commands find the gateway by TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN, or else use the local `toolgate serve`."
	root.Version = release.Build()
	root.PersistentFlags().BoolVar(&c.asJSON, "json", false, "print JSON, for programs")

	// Main prints errors itself, so that a terminal acts on none of their text.
	root.SilenceErrors = true
	root.SilenceUsage = true
	return root
}

// group returns a command that only holds others. Run by itself, it prints its help and fails.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(os.Stderr)
			return errors.Join(cmd.Help(), errReported)
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// run adapts a function to cobra, and notes that the command line was accepted.
func (c *cli) run(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		return do(cmd.Context(), args)
	}
}

// endOnSignal gives signals their usual effect back. It is for a command that has nothing to clean up,
// and may wait for a spec on standard input, which no context can interrupt.
func endOnSignal() {
	signal.Reset(os.Interrupt, syscall.SIGTERM)
}

// exactArgs accepts n arguments.
func exactArgs(n int) cobra.PositionalArgs {
	return cobra.RangeArgs(n, n)
}

func readSettings(required ...string) (*app.Settings, error) {
	return app.ReadSettings(os.Environ(), required...)
}
