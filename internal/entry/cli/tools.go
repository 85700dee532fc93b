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
	disable := &cobra.Command{
		Use:   "disable NAME",
		Short: "Turn a tool off, and keep it off through every activation",
		Args:  exactArgs(1),
		RunE:  c.run(c.disableTool),
	}
	enable := &cobra.Command{
		Use:   "enable NAME",
		Short: "Let a disabled tool run again",
		Args:  exactArgs(1),
		RunE:  c.run(c.enableTool),
	}
	return group("tools", "Choose the names that assistants see", mapTool, list, unmap, disable, enable)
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
	if tool.Disabled {
		c.sayf("It is disabled, and stays off until: toolgate tools enable %s", tool.Name)
	}
	return printJSON(c, tool)
}

func (c *cli) listTools(ctx context.Context, _ []string) error {
	tools, err := c.api.Tools(ctx)
	if err != nil {
		return err
	}
	return printList(c, tools, []string{"name", "version", "operation", "live"}, toolCells)
}

func toolCells(tool wire.Tool) []string {
	switch {
	case tool.Damaged:
		return []string{tool.Name, "", "damaged: unmap it", yesNo(false)}
	case tool.Disabled:
		return []string{tool.Name, tool.String(), tool.Operation, "no (disabled)"}
	default:
		return []string{tool.Name, tool.String(), tool.Operation, yesNo(tool.Live)}
	}
}

func (c *cli) unmapTool(ctx context.Context, args []string) error {
	unmapped, err := c.api.UnmapTool(ctx, args[0])
	if err != nil {
		return err
	}
	name := unmapped.Deleted.Deleted
	c.sayf("Unmapped %s.", name)
	if unmapped.ComesBack {
		c.sayf("Its service file names it, so the next activation or apply --publish brings it back.")
		c.sayf("To keep it off: toolgate tools disable %s", name)
	}
	return printJSON(c, unmapped)
}

func (c *cli) disableTool(ctx context.Context, args []string) error {
	tool, err := c.api.DisableTool(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Disabled %s. It stays off through every activation, until: toolgate tools enable %s", tool.Name, tool.Name)
	return printJSON(c, tool)
}

func (c *cli) enableTool(ctx context.Context, args []string) error {
	tool, err := c.api.EnableTool(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Enabled %s.", tool.Name)
	if !tool.Live {
		c.sayf("It is not live yet, as it is not mapped to a published version.")
	}
	return printJSON(c, tool)
}
