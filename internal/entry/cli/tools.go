package cli

import (
	"context"

	"github.com/spf13/cobra"

	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) toolsCommand() *cobra.Command {
	mapTool := &cobra.Command{
		Use:   "map NAME SERVICE@VERSION [OPERATION]",
		Short: "Give an operation a tool's name",
		Args:  cobra.RangeArgs(2, 3),
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.mapTool(ctx, args[0], args[1], optionalArg(args, 2))
		}),
	}
	list := &cobra.Command{
		Use:   "list",
		Short: "List the mapped tools",
		Args:  exactArgs(0),
		RunE:  c.run(c.listTools),
	}
	unmap := &cobra.Command{
		Use:   "unmap NAME",
		Short: "Take a tool away; its name stays its service's",
		Args:  exactArgs(1),
		RunE:  c.run(c.unmapTool),
	}
	return group("tools", "Choose the names that assistants see", mapTool, list, unmap)
}

func (c *cli) mapTool(ctx context.Context, name, version, operation string) error {
	ref, err := parseRef(version)
	if err != nil {
		return err
	}
	tool, err := c.api.MapTool(ctx, wire.ToolRequest{Name: name, Ref: ref, Operation: operation})
	if err != nil {
		return err
	}
	c.sayf("Mapped %s to %s of %s.", tool.Name, tool.Operation, tool.Ref)
	return printJSON(c, tool)
}

func (c *cli) listTools(ctx context.Context, _ []string) error {
	tools, err := c.api.Tools(ctx)
	if err != nil {
		return err
	}
	return printList(c, tools, []string{"name", "version", "operation", "live"}, func(tool wire.Tool) []string {
		if tool.Damaged {
			return []string{tool.Name, "", "damaged: unmap it", yesNo(false)}
		}
		return []string{tool.Name, tool.String(), tool.Operation, yesNo(tool.Live)}
	})
}

func (c *cli) unmapTool(ctx context.Context, args []string) error {
	unmapped, err := c.api.UnmapTool(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Unmapped %s.", unmapped.Deleted)
	return printJSON(c, unmapped)
}
