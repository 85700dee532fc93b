package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/base/moment"
	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) keysCommand() *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the keys",
		Args:  exactArgs(0),
		RunE:  c.run(c.listKeys),
	}
	revoke := &cobra.Command{
		Use:   "revoke ID",
		Short: "Stop a key at once",
		Args:  exactArgs(1),
		RunE:  c.run(c.revokeKey),
	}
	return group("keys", "Manage the bearer keys of callers, admins and approvers", c.createKeyCommand(), list, revoke)
}

// keyOptions is the flags of `keys create`.
type keyOptions struct {
	// grant has all but its user, its claims, its expiry and its scope.
	grant   wire.Grant
	scope   wire.Scope
	claims  []string
	expires string
}

func (c *cli) createKeyCommand() *cobra.Command {
	var options keyOptions
	cmd := &cobra.Command{
		Use:   "create USER",
		Short: "Make a key and print its token, this once",
		Args:  exactArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.createKey(ctx, args[0], options)
		}),
	}

	flags := cmd.Flags()
	addPersonaFlags(cmd, &options.grant.Persona, &options.claims)
	flags.BoolVar(&options.grant.Write, "write", false, "allow tools that change something")
	flags.BoolVar(&options.grant.Admin, "admin", false, "allow the admin API")
	flags.BoolVar(&options.grant.Approver, "approver", false,
		"allow deciding held calls, and no calling of tools; for a person, never an assistant")
	flags.StringArrayVar(&options.grant.Tools, "tool", nil,
		"allow only this tool or pattern, such as 'tasks_*'; repeat for more")
	flags.IntVar(&options.grant.PerMinute, "per-minute", 0, "the key's own quota of calls")
	flags.StringVar(&options.expires, "expires", "",
		"a time from now such as 12h or 90d, a date in UTC (its first moment), or an RFC 3339 time")
	addScopeFlags(cmd, &options.scope)
	return cmd
}

func (c *cli) createKey(ctx context.Context, user string, options keyOptions) error {
	claims, err := parseClaims(options.claims)
	if err != nil {
		return err
	}
	scope, err := checkScope(options.scope, options.grant.Admin)
	if err != nil {
		return err
	}
	expiresAt, err := parseTime("--expires", moment.Expiry, options.expires, time.Now())
	if err != nil {
		return err
	}
	// The gateway refuses any other time that is past, but this one would reach it as no expiry.
	if options.expires != "" && expiresAt.IsZero() {
		return fmt.Errorf("--expires must be in the future, and %s is past", options.expires)
	}
	grant := options.grant
	grant.User = user
	grant.Claims = claims
	grant.ExpiresAt = expiresAt
	grant.Scope = scope

	key, err := c.api.CreateKey(ctx, grant)
	if err != nil {
		return err
	}
	if grant.Admin && grant.Tools != nil {
		c.warnf("warning: --tool limits only this key's calls as an assistant, and not what --admin lets it do; " +
			"--scope-service and --read-only limit an admin")
	}
	c.sayf("Made the key %s for %s. Its token is shown only now:", key.ID, key.User)
	c.sayf("%s", key.Token)
	return printJSON(c, key)
}

func (c *cli) listKeys(ctx context.Context, _ []string) error {
	keys, err := c.api.Keys(ctx)
	if err != nil {
		return err
	}
	titles := []string{
		"id", "user", "tenant", "roles", "write", "admin", "tools", "per minute", "expires", "approver", "scope",
	}
	return printList(c, keys, titles, func(key wire.Key) []string {
		return []string{
			key.ID,
			key.User,
			key.Tenant,
			strings.Join(key.Roles, ","),
			yesNo(key.Write),
			yesNo(key.Admin),
			formatToolPatterns(key.Tools),
			blankIfZero(key.PerMinute),
			formatTime(key.ExpiresAt),
			yesNo(key.Approver),
			formatScope(key.Scope),
		}
	})
}

// formatToolPatterns tells a key with no list, which has every tool, from one with an empty list.
func formatToolPatterns(patterns []string) string {
	if patterns == nil {
		return "*"
	}
	return formatPatterns(patterns)
}

func (c *cli) revokeKey(ctx context.Context, args []string) error {
	revoked, err := c.api.RevokeKey(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Revoked %s.", revoked.Deleted)
	return printJSON(c, revoked)
}
