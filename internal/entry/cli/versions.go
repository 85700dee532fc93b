package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) versionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "versions [SERVICE]",
		Short: "List versions and their status",
		Args:  cobra.RangeArgs(0, 1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.listVersions(ctx, optionalArg(args, 0))
		}),
	}
}

func (c *cli) listVersions(ctx context.Context, service string) error {
	versions, err := c.api.Versions(ctx, service)
	if err != nil {
		return err
	}
	titles := []string{"version", "status", "operations", "digest", "published", "by"}
	return printList(c, versions, titles, func(v wire.Version) []string {
		return []string{
			v.String(),
			string(v.Status),
			strconv.Itoa(v.OperationCount),
			fmt.Sprintf("%.12s", v.Digest),
			formatTime(v.PublishedAt),
			v.PublishedBy,
		}
	})
}

func (c *cli) publishCommand() *cobra.Command {
	var digest string
	var cmd *cobra.Command
	cmd = c.versionCommand("publish", "Approve a version and freeze its content",
		func(ctx context.Context, ref wire.Ref) error {
			// An empty digest that was given is sent too, and approves nothing.
			if cmd.Flags().Changed("digest") {
				return c.publish(ctx, ref, &digest)
			}
			return c.publish(ctx, ref, nil)
		})
	cmd.Flags().StringVar(&digest, "digest", "", "approve only the content with this digest")
	return cmd
}

func (c *cli) publish(ctx context.Context, ref wire.Ref, digest *string) error {
	version, err := c.api.Publish(ctx, ref, digest)
	if err != nil {
		return err
	}
	c.sayf("Published %s, digest %s.", ref, version.Digest)
	c.warnOfPublished(version)
	c.sayf("To put it behind its service's tools: toolgate activate %s", ref)
	return printJSON(c, version)
}

func (c *cli) warnOfPublished(published *wire.Published) {
	for _, warning := range published.Warnings {
		c.warnf("%s: warning: %s", published.Ref, warning)
	}
}

func (c *cli) unpublishCommand() *cobra.Command {
	return c.versionCommand("unpublish", "Stop a version's tools at once", c.unpublish)
}

func (c *cli) unpublish(ctx context.Context, ref wire.Ref) error {
	version, err := c.api.Unpublish(ctx, ref)
	if err != nil {
		return err
	}
	c.sayf("No new call reaches %s (%s).", ref, version.Status)
	return printJSON(c, version)
}

const allowBreakingHelp = "activate it even if that breaks live tools"

func (c *cli) activateCommand() *cobra.Command {
	var request wire.ActivateRequest
	cmd := c.versionCommand("activate", "Move a service's tools to a published version, newer or older",
		func(ctx context.Context, ref wire.Ref) error {
			activation, err := c.api.Activate(ctx, ref, request)
			if err != nil {
				return err
			}
			c.sayActivation(activation)
			return printJSON(c, activation)
		})
	cmd.Flags().BoolVar(&request.AllowBreaking, "allow-breaking", false, allowBreakingHelp)
	return cmd
}

func (c *cli) sayActivation(a *wire.Activation) {
	c.sayf("Activated %s: %d tools mapped, %d moved, %d unmapped.", a.Ref, len(a.Mapped), len(a.Moved), len(a.Unmapped))
	if len(a.Mapped) > 0 {
		c.sayf("New: %.500s", strings.Join(a.Mapped, ", "))
	}
	c.sayNames("Removed", a.Unmapped)
	c.sayNames("Still disabled", a.Disabled)
}
