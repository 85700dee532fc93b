package cli

import (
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
var toolsetURL = regexp.MustCompile(`[^/]/mcp/[^/]+$`)

// endpoint takes for the URL a base URL, that of /mcp, or "" for the gateway that the other commands use.
func (c *cli) endpoint(flags endpointFlags) (string, error) {
	url := flags.url
	if url == "" {
		var err error
		url, err = findURL()
		if err != nil {
			return "", err
		}
	}
	url = strings.TrimRight(url, "/")
	if toolsetURL.MatchString(flags.url) {
		c.warnf("warning: --url is taken as the gateway's own URL; a toolset is chosen with --toolset NAME")
	}

	endpoint := strings.TrimSuffix(url, "/mcp") + "/mcp"
	if flags.toolset != "" {
		endpoint += "/" + flags.toolset
	}
	return endpoint, nil
}
