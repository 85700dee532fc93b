package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolgate/internal/base/glob"
	"toolgate/internal/base/printable"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

func (c *cli) toolsetsCommand() *cobra.Command {
	var body wire.ToolsetRequest
	set := &cobra.Command{
		Use:   "set NAME --tool PATTERN...",
		Short: "Create or replace the toolset at /mcp/NAME",
		Args:  toolsetArg,
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.setToolset(ctx, args[0], body)
		}),
	}
	flags := set.Flags()
	flags.StringArrayVar(&body.Tools, "tool", nil, "a tool's name, or a pattern such as 'tasks_*'; repeat for more")
	flags.StringVar(&body.Instructions, "instructions", "", "what an assistant is told when it connects")
	flags.BoolVar(&body.Search, "search", false, "list a search in place of the tools, for a set too large to list")
	_ = set.MarkFlagRequired("tool") // It fails only for a flag that is not there.

	list := &cobra.Command{
		Use:   "list",
		Short: "List the toolsets",
		Args:  exactArgs(0),
		RunE:  c.run(c.listToolsets),
	}
	show := &cobra.Command{
		Use:   "show NAME",
		Short: "Print one toolset, with its instructions",
		Args:  toolsetArg,
		RunE:  c.run(c.showToolset),
	}
	remove := &cobra.Command{
		Use:   "remove NAME",
		Short: "Stop serving a toolset",
		Args:  toolsetArg,
		RunE:  c.run(c.removeToolset),
	}
	return group("toolsets", "Give an assistant a part of the tools, or a search among them", set, list, show, remove)
}

// toolsetArg accepts one argument, which is a toolset's name.
func toolsetArg(cmd *cobra.Command, args []string) error {
	if err := exactArgs(1)(cmd, args); err != nil {
		return err
	}
	return checkToolsetName(args[0])
}

func checkToolsetName(name string) error {
	if !contract.ValidToolset(name) {
		return usagef(contract.ToolsetNameRule)
	}
	return nil
}

func (c *cli) setToolset(ctx context.Context, name string, body wire.ToolsetRequest) error {
	toolset, err := c.api.SetToolset(ctx, name, body)
	if err != nil {
		return err
	}
	c.sayf("Set the toolset %s, at /mcp/%s.", name, name)
	c.warnOfIdlePatterns(ctx, toolset.Tools)
	c.sayf("Next: toolgate connect CLIENT --toolset %s", name)
	return printJSON(c, toolset)
}

// warnOfIdlePatterns points at what may be misspelt. The toolset is set by now, so it says nothing if it fails.
func (c *cli) warnOfIdlePatterns(ctx context.Context, patterns []string) {
	tools, err := c.api.Tools(ctx)
	if err != nil {
		return
	}
	for _, pattern := range patterns {
		isUsed := slices.ContainsFunc(tools, func(tool wire.Tool) bool {
			return tool.Live && glob.Match(pattern, tool.Name)
		})
		if !isUsed {
			c.warnf("warning: no live tool matches %s yet", pattern)
		}
	}
}

func (c *cli) listToolsets(ctx context.Context, _ []string) error {
	toolsets, err := c.api.Toolsets(ctx)
	if err != nil {
		return err
	}
	titles := []string{"toolset", "search", "instructions", "tools"}
	return printList(c, toolsets, titles, func(toolset wire.Toolset) []string {
		tools := printable.Clip(100, strings.Join(toolset.Tools, ","))
		return []string{toolset.Name, yesNo(toolset.Search), yesNo(toolset.Instructions != ""), tools}
	})
}

func (c *cli) showToolset(ctx context.Context, args []string) error {
	toolset, err := c.api.Toolset(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayField("toolset", toolset.Name)
	c.sayField("tools", strings.Join(toolset.Tools, ", "))
	c.sayField("search", yesNo(toolset.Search))
	if toolset.Instructions != "" && !c.asJSON {
		c.sayf("instructions:")
		c.printLines(toolset.Instructions)
	}
	return printJSON(c, toolset)
}

func (c *cli) removeToolset(ctx context.Context, args []string) error {
	removed, err := c.api.RemoveToolset(ctx, args[0])
	if err != nil {
		return err
	}
	c.sayf("Removed the toolset %s.", removed.Deleted)
	return printJSON(c, removed)
}
