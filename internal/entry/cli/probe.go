package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
)

// probeOptions is the command line of `probe`.
type probeOptions struct {
	endpointFlags
	token string
	// tool is "" to list the tools.
	tool      string
	arguments string
}

func (c *cli) probeCommand() *cobra.Command {
	var options probeOptions
	cmd := &cobra.Command{
		Use:   "probe --token TOKEN [TOOL [ARGUMENTS]]",
		Short: "List the tools or call one, as an MCP client",
		Args:  cobra.RangeArgs(0, 2),
		RunE: c.run(func(ctx context.Context, args []string) error {
			options.tool = optionalArg(args, 0)
			options.arguments = optionalArg(args, 1)
			return c.probe(ctx, options)
		}),
	}
	cmd.Flags().StringVar(&options.token, "token", "", "a key's token, or an access token")
	addEndpointFlags(cmd, &options.endpointFlags)
	_ = cmd.MarkFlagRequired("token") // It fails only for a flag that is not there.
	return cmd
}

func (c *cli) probe(ctx context.Context, options probeOptions) error {
	arguments, err := parseArguments(options.arguments)
	if err != nil {
		return err
	}
	endpoint, err := c.endpoint(options.endpointFlags)
	if err != nil {
		return err
	}

	session, instructions, err := connectAsAssistant(ctx, endpoint, options.token)
	// The library takes a 404 for a sign of an older transport.
	if errors.Is(err, transport.ErrLegacySSEServer) && !strings.HasSuffix(endpoint, "/mcp") {
		return fmt.Errorf("there is no toolset at %s; `toolgate toolsets list` shows those that there are", endpoint)
	}
	if err != nil {
		return fmt.Errorf("cannot connect to %s: %w\n"+
			"check that the gateway is running, and that the token is from `toolgate keys create`", endpoint, err)
	}
	defer session.Close()

	// A call needs the list too: the client learns there which arguments are also sent as headers.
	list, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	if options.tool == "" {
		for line := range strings.Lines(instructions) {
			c.warnf("instructions: %s", strings.TrimRight(line, "\r\n"))
		}
		return c.printTools(list.Tools)
	}
	return c.probeCall(ctx, session, options.tool, arguments)
}

// connectAsAssistant also returns the instructions that an assistant is given.
func connectAsAssistant(ctx context.Context, endpoint, token string) (*client.Client, string, error) {
	session, err := client.NewStreamableHttpClient(endpoint,
		transport.WithHTTPBasicClient(httpClient),
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}),
	)
	if err != nil {
		return nil, "", err
	}
	if err := session.Start(ctx); err != nil {
		return nil, "", err
	}

	var initialize mcp.InitializeRequest
	initialize.Params.ClientInfo = mcp.Implementation{Name: release.Name + "-probe", Version: release.Build()}
	greeting, err := session.Initialize(ctx, initialize)
	if err != nil {
		_ = session.Close()
		return nil, "", err
	}
	return session, greeting.Instructions, nil
}

func (c *cli) printTools(tools []mcp.Tool) error {
	return printList(c, tools, []string{"tool", "read only", "description"}, func(tool mcp.Tool) []string {
		hint := tool.Annotations.ReadOnlyHint
		readOnly := hint != nil && *hint
		return []string{tool.Name, yesNo(readOnly), fmt.Sprintf("%.120s", tool.Description)}
	})
}

func (c *cli) probeCall(ctx context.Context, session *client.Client, tool string, arguments *jsontree.Value) error {
	var call mcp.CallToolRequest
	call.Params.Name = tool
	call.Params.Arguments = json.RawMessage(arguments.String())
	result, err := session.CallTool(ctx, call)
	if err != nil {
		return err
	}

	if !c.asJSON {
		c.printContent(result.Content)
	}
	if err := printJSON(c, result); err != nil {
		return err
	}
	if result.IsError {
		return errReported
	}
	return nil
}

func (c *cli) printContent(blocks []mcp.Content) {
	for _, block := range blocks {
		if text, ok := mcp.AsTextContent(block); ok {
			c.printLines(text.Text)
		} else {
			c.sayf("(content that is not text; --json prints it)")
		}
	}
}
