package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
)

const urlHelp = "the gateway's URL (default: TOOLGATE_URL, or the local server)"

// mcpURL takes a base URL or the endpoint itself, and "" for the gateway that the other commands use.
func mcpURL(given string) (url string, err error) {
	if url = given; url == "" {
		url, err = findURL()
	}
	return strings.TrimSuffix(strings.TrimRight(url, "/"), "/mcp") + "/mcp", err
}

func (c *cli) probeCommand() *cobra.Command {
	var token, url string
	cmd := c.command("probe --token TOKEN [TOOL [ARGUMENTS]]", "List the tools or call one, as an MCP client", 0, 2, func(ctx context.Context, args []string) error {
		args = append(args, "", "")
		arguments, err := jsontree.Parse([]byte(cmp.Or(args[1], "{}")))
		if err != nil || !arguments.Is(jsontree.Object) {
			return usagef(`ARGUMENTS must be a JSON object, such as '{"id": "a"}'`)
		}
		session, err := connectMCP(ctx, url, token)
		if err != nil {
			return err
		}
		defer session.Close()
		if args[0] == "" {
			return c.probeList(ctx, session)
		}
		return c.probeCall(ctx, session, args[0], arguments)
	})
	cmd.Flags().StringVar(&token, "token", "", "a key's token, or an access token")
	cmd.Flags().StringVar(&url, "url", "", urlHelp)
	_ = cmd.MarkFlagRequired("token") // fails only for a flag that is not there
	return cmd
}

func connectMCP(ctx context.Context, url, token string) (*mcpclient.Client, error) {
	url, err := mcpURL(url)
	if err != nil {
		return nil, err
	}
	session, err := mcpclient.NewStreamableHttpClient(url,
		transport.WithHTTPBasicClient(httpClient), transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	if err == nil {
		err = session.Start(ctx)
	}
	if err == nil {
		_, err = session.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ClientInfo: mcp.Implementation{Name: release.Name + "-probe", Version: release.Build()},
		}})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w\ncheck that the gateway is running, and that the token is from `toolgate keys create`", url, err)
	}
	return session, nil
}

func (c *cli) probeList(ctx context.Context, session *mcpclient.Client) error {
	list, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	tools := make([]*mcp.Tool, len(list.Tools))
	for i := range tools {
		tools[i] = &list.Tools[i]
	}
	return tabulate(c, tools, "tool,read only,description", func(t *mcp.Tool) []string {
		return []string{t.Name, yesNo(*cmp.Or(t.Annotations.ReadOnlyHint, new(false))), fmt.Sprintf("%.120s", t.Description)}
	})
}

func (c *cli) probeCall(ctx context.Context, session *mcpclient.Client, tool string, arguments *jsontree.Value) error {
	if _, err := session.ListTools(ctx, mcp.ListToolsRequest{}); err != nil { // the client learns there which arguments are headers too
		return err
	}
	res, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments.String())}})
	if err != nil {
		return err
	}
	for _, content := range res.Content {
		if text, ok := mcp.AsTextContent(content); !ok {
			c.sayf("(content that is not text; --json prints it)")
		} else if !c.asJSON {
			c.printLines(text.Text)
		}
	}
	if err := emit(c, res); err != nil || !res.IsError {
		return err
	}
	return errReported
}
