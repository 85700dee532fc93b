package cli

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// endpointFlags says which MCP endpoint a command is about.
type endpointFlags struct {
	url     string
	toolset string
}

func addEndpointFlags(cmd *cobra.Command, flags *endpointFlags) {
	cmd.Flags().StringVar(&flags.url, "url", "", "the gateway's URL (default: TOOLGATE_URL, or the local server)")
	cmd.Flags().Var(toolsetFlag{name: &flags.toolset}, "toolset", "use this toolset, and not all the tools")
}

// toolsetFlag refuses an empty name, since an unset variable in a script must not stand for every tool.
type toolsetFlag struct {
	name *string
}

func (f toolsetFlag) String() string {
	return *f.name
}

func (f toolsetFlag) Set(name string) error {
	*f.name = name
	return checkToolsetName(name)
}

func (toolsetFlag) Type() string {
	return "NAME"
}

// toolsetURL matches the URL of a toolset, and also that of a gateway which a proxy has put below /mcp.
var toolsetURL = regexp.MustCompile(`^(.*[^/])/mcp/([^/]+)$`)

// endpoint takes for the URL a base URL, that of /mcp, or "" for the gateway that the other commands use. Only of
// that gateway can it tell a toolset's URL.
func (c *cli) endpoint(flags endpointFlags) (string, error) {
	usual, err := findURL()
	if flags.url == "" && err != nil {
		return "", err
	}
	url := strings.TrimRight(cmp.Or(flags.url, usual), "/")

	if parts := toolsetURL.FindStringSubmatch(url); parts != nil && flags.url != "" {
		if parts[1] == strings.TrimRight(usual, "/") {
			url = parts[1]
			flags.toolset = cmp.Or(flags.toolset, parts[2])
		} else {
			c.warnf("warning: --url is taken as a gateway's own URL; for a toolset, give --url %s --toolset %s",
				parts[1], parts[2])
		}
	}

	endpoint := strings.TrimSuffix(url, "/mcp") + "/mcp"
	if flags.toolset != "" {
		endpoint += "/" + flags.toolset
	}
	return endpoint, nil
}
