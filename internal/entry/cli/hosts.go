package cli

import (
	"context"

	"github.com/spf13/cobra"

	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) hostsCommand() *cobra.Command {
	var rights wire.HostRequest
	allow := &cobra.Command{
		Use:   "allow HOST",
		Short: "Let versions call name[:port]",
		Args:  exactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.allowHost(ctx, args[0], rights)
		}),
	}
	allow.Flags().BoolVar(&rights.Private, "private", false, "it may resolve to a private or loopback address")
	allow.Flags().BoolVar(&rights.HTTP, "http", false, "it may be reached without TLS")

	list := &cobra.Command{
		Use:   "list",
		Short: "List the allowed hosts",
		Args:  exactArgs(0),
		RunE:  c.run(c.listHosts),
	}
	remove := &cobra.Command{
		Use:   "remove HOST",
		Short: "Stop every call to a host",
		Args:  exactArgs(1),
		RunE:  c.run(c.removeHost),
	}
	return group("hosts", "Choose the upstreams that may be called", allow, list, remove)
}

func (c *cli) allowHost(ctx context.Context, given string, rights wire.HostRequest) error {
	name, err := contract.NormalHost(given)
	if err != nil {
		return err
	}
	host, err := c.api.AllowHost(ctx, name, rights)
	if err != nil {
		return err
	}
	c.sayf("Allowed %s (private addresses: %s, without TLS: %s).", host.Host, yesNo(host.Private), yesNo(host.HTTP))
	return printJSON(c, host)
}

func (c *cli) listHosts(ctx context.Context, _ []string) error {
	hosts, err := c.api.Hosts(ctx)
	if err != nil {
		return err
	}
	return printList(c, hosts, []string{"host", "private", "http"}, func(host wire.Host) []string {
		return []string{host.Host, yesNo(host.Private), yesNo(host.HTTP)}
	})
}

func (c *cli) removeHost(ctx context.Context, args []string) error {
	removed, err := c.api.RemoveHost(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Removed %s.", removed.Deleted)
	return printJSON(c, removed)
}
