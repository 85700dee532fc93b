package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
)

// setup tells one assistant of the gateway. No key is written into a file that might be shared.
type setup struct {
	Where string `json:"where"`
	// Text has one %s, for the quoted URL.
	Text  string `json:"text"`
	quote func(string) string
}

// keyVariable does not start with TOOLGATE_, as an unknown name that does stops the gateway.
const keyVariable = "MCP_TOOLGATE_KEY"

func jsonQuote(s string) string { return jsontree.NewString(s).String() }

var setups = map[string]setup{
	"claude-code": {"Set " + keyVariable + " to a key's token, then run:",
		`claude mcp add --transport http toolgate %s --header "Authorization: Bearer $` + keyVariable + `"`, shellQuote},
	"cursor": {"Set " + keyVariable + " to a key's token, and add this to ~/.cursor/mcp.json:", `{
  "mcpServers": {
    "toolgate": {
      "url": %s,
      "headers": {"Authorization": "Bearer ${env:` + keyVariable + `}"}
    }
  }
}`, jsonQuote},
	"vscode": {"Set " + keyVariable + " to a key's token, and add this to .vscode/mcp.json:", `{
  "servers": {
    "toolgate": {
      "type": "http",
      "url": %s,
      "headers": {"Authorization": "Bearer ${env:` + keyVariable + `}"}
    }
  }
}`, jsonQuote},
	"codex": {"Set " + keyVariable + " to a key's token, and add this to ~/.codex/config.toml:", `[mcp_servers.toolgate]
url = %s
bearer_token_env_var = "` + keyVariable + `"`, jsonQuote},
}

func (c *cli) connectCommand() *cobra.Command {
	var url string
	clients := slices.Sorted(maps.Keys(setups))
	cmd := c.command("connect CLIENT", "Print the set-up for "+strings.Join(clients, ", "), 1, 1, func(_ context.Context, args []string) error {
		squeeze := strings.NewReplacer("-", "", " ", "").Replace
		i := slices.IndexFunc(clients, func(name string) bool {
			given := squeeze(strings.ToLower(args[0]))
			return given == squeeze(name) || given+"-code" == name
		})
		if i < 0 {
			return usagef("unknown client %q; choose one of %s", args[0], strings.Join(clients, ", "))
		}
		endpoint, err := mcpURL(url)
		if err != nil {
			return err
		}
		s := setups[clients[i]]
		if s.Text = fmt.Sprintf(s.Text, s.quote(endpoint)); !c.asJSON {
			c.warnf("%s", s.Where)
			c.printLines(s.Text)
		}
		return emit(c, s)
	})
	cmd.ValidArgs = clients
	cmd.Flags().StringVar(&url, "url", "", urlHelp)
	return cmd
}
