package console

import (
	"toolgate/internal/state/catalog"
)

type toolsView struct {
	Form  *form
	Tools []*catalog.Tool
	Pager pager
}

func (c *console) showTools(r *request) error {
	return c.renderTools(r, page{Template: "tools", Title: "Tools", Section: "tools"})
}

// renderTools shows a page that lists and searches the tools.
func (c *console) renderTools(r *request, p page) error {
	query, err := r.readList(smallItems, "q")
	if err != nil {
		return err
	}
	tools, err := c.Actions.Tools(r.Context(), r.admin, query.Window)
	if err != nil {
		return err
	}
	return render(r, p, toolsView{
		Form:  r.queryForm(),
		Tools: tools.Items,
		Pager: r.cursorPager(query, len(tools.Items), tools.Next, "tool"),
	})
}

func (c *console) unmapTool(r *request) error {
	name := r.PathValue("name")
	unmapped, err := c.Actions.UnmapTool(r.Context(), r.admin, name)
	if err != nil {
		return err
	}
	list := r.backToList("tools")
	if unmapped.ComesBack {
		return r.done(list, "Unmapped %s. Its file names it, so the next activation maps it again.", name)
	}
	return r.done(list, "Unmapped %s.", name)
}

func (c *console) disableTool(r *request) error {
	tool, err := c.Actions.DisableTool(r.Context(), r.admin, r.PathValue("name"))
	if err != nil {
		return err
	}
	return r.done(r.backToList("tools"), "Disabled %s. It stays off until it is enabled.", tool.Name)
}

func (c *console) enableTool(r *request) error {
	tool, err := c.Actions.EnableTool(r.Context(), r.admin, r.PathValue("name"))
	if err != nil {
		return err
	}
	return r.done(r.backToList("tools"), "Enabled %s.", tool.Name)
}
