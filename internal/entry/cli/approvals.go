package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) approvalsCommand() *cobra.Command {
	cmd := c.listApprovalsCommand("approvals")
	cmd.Short = "List, approve and deny the calls that are held for approval"
	cmd.Long = cmd.Short + ".\n\nAn admin can read them. To decide one, set TOOLGATE_ADMIN_TOKEN to an approver's key."
	cmd.AddCommand(
		c.listApprovalsCommand("list"),
		&cobra.Command{
			Use:   "show ID",
			Short: "Show a held call with all its values",
			Args:  exactArgs(1),
			RunE:  c.run(c.showApproval),
		},
		c.decideCommand("approve", "Let a held call run once"),
		c.decideCommand("deny", "Refuse a held call, or withdraw an approval that is not yet used"),
	)
	return cmd
}

func (c *cli) listApprovalsCommand(name string) *cobra.Command {
	var status string
	var limit int
	cmd := &cobra.Command{
		Use:   name,
		Short: "List the held calls, newest first",
		Args:  cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			return c.listApprovals(ctx, status, limit)
		}),
	}
	cmd.Flags().StringVar(&status, "status", "", "only those that are pending, approved, denied, used or expired")
	cmd.Flags().IntVar(&limit, "limit", defaultListLimit, "the most to show; 0 is all")
	return cmd
}

func (c *cli) listApprovals(ctx context.Context, status string, limit int) error {
	approvals, err := c.api.Approvals(ctx, status, limit)
	if err != nil {
		return err
	}
	titles := []string{"id", "status", "user", "tenant", "tool", "expires"}
	err = printList(c, approvals, titles, func(held wire.Approval) []string {
		return []string{held.ID, held.Status, held.User, held.Tenant, held.Tool, formatTime(held.ExpiresAt)}
	})
	if reachesLimit(len(approvals), limit) {
		c.warnf("These are the newest %d; --limit reads more.", limit)
	}
	return err
}

func (c *cli) showApproval(ctx context.Context, args []string) error {
	held, err := c.api.Approval(ctx, args[0])
	if err != nil {
		return err
	}
	return c.printApproval(held)
}

func (c *cli) decideCommand(verb, short string) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   verb + " ID",
		Short: short,
		Args:  exactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			decided, err := c.api.Decide(ctx, args[0], verb, reason)
			if err != nil {
				return err
			}
			return c.printApproval(decided)
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why; it is kept in the event, and the model reads that of a denial")
	return cmd
}

func (c *cli) printApproval(held *wire.Approval) error {
	sayValue := func(label, name string, value *jsontree.Value) {
		member := printable.Unmistakable(fmt.Sprintf("%s: %s", jsontree.NewString(name), value))
		exact := printable.InSentOrder(member)
		c.sayField(label, exact)
		if exact != member {
			c.sayField("  read as", member)
		}
	}

	c.sayField("id", held.ID)
	c.sayField("status", held.Status)
	c.sayField("user", printable.Visible(held.User))
	c.sayField("email", printable.Visible(held.Email))
	c.sayField("tenant", printable.Visible(held.Tenant))
	c.sayField("tool", held.Tool)
	c.sayField("version", held.Service+"@"+held.Version)
	for name, value := range held.Arguments.Members() {
		sayValue("argument", name, value)
	}
	for _, injected := range held.Injected {
		sayValue("in "+string(injected.In), injected.Name, injected.Value)
	}
	if held.Twin != "" {
		c.sayField("twin", "the same call has already used the approval "+held.Twin)
	}
	c.sayField("expires", formatTime(held.ExpiresAt))
	c.sayField("approver", held.Approver)
	c.sayField("reason", held.Reason)
	c.sayField("page", held.URL)
	return printJSON(c, held)
}
