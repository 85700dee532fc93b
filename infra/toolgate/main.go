// Command toolgate runs and administers the gateway. Its subcommands are in internal/entry/cli.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"toolgate/internal/demo"
	"toolgate/internal/entry/cli"
)

func main() {
	// The first signal cancels the context, so that the command can finish cleanly. Signals then get
	// their usual effect back, so a second one ends the process at once.
	ctx, stopCatching := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stopCatching)

	status := cli.Main(ctx, os.Args[1:], demo.Samples())
	os.Exit(status)
}
