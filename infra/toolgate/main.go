// Command toolgate runs and administers the gateway.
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Main(ctx, os.Args[1:], demo.Samples()))
}
