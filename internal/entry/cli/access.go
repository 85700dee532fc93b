package cli

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/state/catalog"
)

// The commands for hosts, tools and keys.

// listCommand prints the whole of a list.
func listCommand[T any](c *cli, short, path, header string, row func(*T) []string) *cobra.Command {
	return c.remote("list", short, 0, 0, func(api *client, _ []string) error {
		items, err := collect[T](api, path, nil, 0)
		if err != nil {
			return err
		}
		return tabulate(c, items, header, row)
	})
}

// deleteCommand removes the item of a list that its argument names.
func (c *cli) deleteCommand(use, short, path, done string) *cobra.Command {
	return c.remote(use, short, 1, 1, func(api *client, args []string) error {
		res, err := exchange[adminapi.Deleted](api, http.MethodDelete, path+"/"+url.PathEscape(args[0]), nil)
		return report(c, res, err, func(d *adminapi.Deleted) { c.sayf("%s %s.", done, d.Deleted) })
	})
}

func (c *cli) hostsCommand() *cobra.Command {
	var in adminapi.HostRequest
	allow := c.remote("allow HOST", "Let versions call name[:port]", 1, 1, func(api *client, args []string) error {
		name, err := contract.NormalHost(args[0])
		if err != nil {
			return err
		}
		host, err := send[catalog.Host](api, http.MethodPut, "/hosts/"+url.PathEscape(name), in)
		return report(c, host, err, func(h *catalog.Host) {
			c.sayf("Allowed %s (private addresses: %s, without TLS: %s).", h.Host, yesNo(h.Private), yesNo(h.HTTP))
		})
	})
	allow.Flags().BoolVar(&in.Private, "private", false, "it may resolve to a private or loopback address")
	allow.Flags().BoolVar(&in.HTTP, "http", false, "it may be reached without TLS")
	return group("hosts", "Choose the upstreams that may be called", allow,
		listCommand(c, "List the allowed hosts", "/hosts", "host,private,http", func(h *catalog.Host) []string {
			return []string{h.Host, yesNo(h.Private), yesNo(h.HTTP)}
		}),
		c.deleteCommand("remove HOST", "Stop every call to a host", "/hosts", "Removed"))
}

func (c *cli) toolsCommand() *cobra.Command {
	mapTool := c.remote("map NAME SERVICE@VERSION [OPERATION]", "Give an operation a tool's name", 2, 3, func(api *client, args []string) error {
		ref, err := parseRef(args[1])
		if err != nil {
			return err
		}
		tool, err := send[catalog.Tool](api, http.MethodPost, "/tools", adminapi.ToolRequest{Name: args[0], Ref: ref, Operation: strings.Join(args[2:], "")})
		return report(c, tool, err, func(t *catalog.Tool) { c.sayf("Mapped %s to %s of %s.", t.Name, t.Operation, t.Ref) })
	})
	return group("tools", "Choose the names that assistants see", mapTool,
		listCommand(c, "List the mapped tools", "/tools", "name,version,operation,live", func(t *catalog.Tool) []string {
			if t.Damaged {
				return []string{t.Name, "", "damaged: unmap it", yesNo(false)}
			}
			return []string{t.Name, t.String(), t.Operation, yesNo(t.Live)}
		}),
		c.deleteCommand("unmap NAME", "Take a tool away; its name stays its service's", "/tools", "Unmapped"))
}

func (c *cli) keysCommand() *cobra.Command {
	return group("keys", "Manage the bearer keys of callers and admins", c.createKeyCommand(),
		listCommand(c, "List the keys", "/keys", "id,user,tenant,roles,write,admin,tools,per minute,expires", func(k *catalog.Key) []string {
			return []string{
				k.ID, k.User, k.Tenant, strings.Join(k.Roles, ","), yesNo(k.Write), yesNo(k.Admin),
				toolPatterns(k.Tools), blankIfZero(k.PerMinute), clock(k.ExpiresAt),
			}
		}),
		c.deleteCommand("revoke ID", "Stop a key at once", "/keys", "Revoked"))
}

// toolPatterns tells a key with no list, which has every tool, from one with an empty list.
func toolPatterns(patterns []string) string {
	if patterns == nil {
		return "*"
	}
	return cmp.Or(strings.Join(patterns, ","), "(none)")
}

func (c *cli) createKeyCommand() *cobra.Command {
	var grant catalog.Grant
	var claims []string
	var expires string
	cmd := c.remote("create USER", "Make a key and print its token, this once", 1, 1, func(api *client, args []string) (err error) {
		grant.User = args[0]
		if grant.Claims, err = parseClaims(claims); err != nil {
			return err
		}
		if grant.ExpiresAt, err = parseTime("--expires", expires, time.Now().Add); err != nil {
			return err
		}
		key, err := send[adminapi.NewKey](api, http.MethodPost, "/keys", grant)
		return report(c, key, err, func(k *adminapi.NewKey) {
			c.sayf("Made the key %s for %s. Its token is shown only now:", k.ID, k.User)
			c.sayf("%s", k.Token)
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&grant.Tenant, "tenant", "", "the caller's tenant")
	flags.StringArrayVar(&grant.Roles, "role", nil, "a role; repeat for more")
	flags.BoolVar(&grant.Write, "write", false, "allow tools that change something")
	flags.BoolVar(&grant.Admin, "admin", false, "allow the admin API")
	flags.StringArrayVar(&claims, "claim", nil, "NAME=VALUE, for inject; repeat for more")
	flags.StringArrayVar(&grant.Tools, "tool", nil, "allow only this tool or pattern, such as 'tasks_*'; repeat for more")
	flags.IntVar(&grant.PerMinute, "per-minute", 0, "the key's own quota of calls")
	flags.StringVar(&expires, "expires", "", "an RFC 3339 time, or a time from now such as 720h")
	return cmd
}

func parseClaims(pairs []string) (*jsontree.Value, error) {
	if pairs == nil {
		return nil, nil
	}
	claims := jsontree.NewObject()
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, usagef("--claim %q is not NAME=VALUE", pair)
		}
		claims.Set(name, jsontree.NewString(value))
	}
	return claims, nil
}

// parseTime reads a time, or a duration that relative turns into one. "" is the zero time.
func parseTime(flag, text string, relative func(time.Duration) time.Time) (time.Time, error) {
	if d, err := time.ParseDuration(text); err == nil {
		return relative(d).UTC(), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		return t, usagef("%s takes an RFC 3339 time such as 2030-01-31T12:00:00Z, or a duration such as 24h", flag)
	}
	return t, nil
}
