package cli

import (
	"context"

	"github.com/spf13/cobra"

	"toolgate/internal/entry/adminapi/wire"
)

// This file holds the commands that show what was changed, and what is live.

func (c *cli) eventsCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Show who changed what, newest first",
		Args:  exactArgs(0),
		RunE: c.run(func(ctx context.Context, _ []string) error {
			return c.listEvents(ctx, limit)
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", defaultListLimit, "the most events to show; 0 is all")
	return cmd
}

func (c *cli) listEvents(ctx context.Context, limit int) error {
	events, err := c.api.Events(ctx, limit)
	if err != nil {
		return err
	}
	titles := []string{"time", "actor", "action", "target", "detail"}
	return printList(c, events, titles, func(event wire.Event) []string {
		return []string{formatTime(event.Time), event.Actor, event.Action, event.Target, event.Detail}
	})
}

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
