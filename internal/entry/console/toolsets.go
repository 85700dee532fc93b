package console

import (
	"net/url"
	"strings"
	"unicode"

	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/assistants"
	"toolgate/internal/state/catalog"
)

type toolsetsView struct {
	Search   *form
	Toolsets []*catalog.Toolset
	Pager    pager
}

func (c *console) showToolsets(r *request) error {
	query, err := r.readList(largeItems, "q")
	if err != nil {
		return err
	}
	toolsets, err := c.Actions.Toolsets(r.Context(), r.admin, query.Window)
	if err != nil {
		return err
	}
	return render(r, page{Template: "toolsets", Title: "Toolsets", Section: "toolsets"}, toolsetsView{
		Search:   r.queryForm(),
		Toolsets: toolsets.Items,
		Pager:    r.cursorPager(query, len(toolsets.Items), toolsets.Next, "toolset"),
	})
}

// showNewToolset takes nothing from the query, or a link could fill in instructions for someone who does not notice.
func (c *console) showNewToolset(r *request) error {
	return renderNewToolset(r, &form{})
}

func renderNewToolset(r *request, f *form) error {
	return render(r, page{Template: "newtoolset", Title: "New toolset", Section: "toolsets", Status: f.status()}, f)
}

func (c *console) createToolset(r *request) error {
	f, err := r.readForm()
	if err != nil {
		return err
	}
	made, err := c.Actions.SetToolset(r.Context(), r.admin, f.toolset(f.Text("name")), actions.OnlyNew)
	if err := f.refuse(err); err != nil {
		return err
	}
	if f.Refusal != nil {
		return renderNewToolset(r, f)
	}
	return r.done(c.href("toolsets", made.Name), "Made the toolset %s.", made.Name)
}

// toolset takes commas, spaces or line ends between the patterns.
func (f *form) toolset(name string) catalog.Toolset {
	toolset := catalog.Toolset{
		Name: name,
		// A browser sends each line end of a text area as CRLF.
		Instructions: strings.ReplaceAll(f.Values.Get("instructions"), "\r\n", "\n"),
		Search:       f.Has("search"),
	}
	for pattern := range strings.FieldsFuncSeq(f.Values.Get("tools"), separatesPatterns) {
		toolset.Tools = append(toolset.Tools, pattern)
	}
	return toolset
}

func separatesPatterns(r rune) bool {
	return r == ',' || unicode.IsSpace(r)
}

type toolsetView struct {
	*catalog.Toolset
	Form *form
	// Matching counts the live tools that the stored patterns match, and Shown holds the first of them.
	Matching int
	Shown    []*catalog.Listed

	Endpoint   string
	Assistants []assistants.Assistant
}

// maxToolsShown bounds toolsetView.Shown.
const maxToolsShown = 50

func (c *console) showToolset(r *request) error {
	return c.renderToolset(r, nil)
}

// renderToolset shows a form that was refused or, for nil, one that holds the toolset as it is.
func (c *console) renderToolset(r *request, f *form) error {
	toolset, err := c.Actions.Toolset(r.Context(), r.admin, r.PathValue("name"))
	if err != nil {
		return err
	}
	live, err := c.Actions.LiveTools(r.Context(), r.admin)
	if err != nil {
		return err
	}
	if f == nil {
		f = formOfToolset(toolset)
	}

	view := toolsetView{
		Toolset:    toolset,
		Form:       f,
		Endpoint:   c.Actions.GatewayURL(r.Context()) + "/mcp/" + toolset.Name,
		Assistants: assistants.All,
	}
	for i, isIn := range toolset.Mark(live) {
		if !isIn {
			continue
		}
		view.Matching++
		if len(view.Shown) < maxToolsShown {
			view.Shown = append(view.Shown, live[i])
		}
	}
	return render(r, page{Template: "toolset", Title: toolset.Name, Section: "toolsets", Status: f.status()}, view)
}

func formOfToolset(toolset *catalog.Toolset) *form {
	values := url.Values{}
	values.Set("tools", strings.Join(toolset.Tools, "\n"))
	values.Set("instructions", toolset.Instructions)
	if toolset.Search {
		values.Set("search", "on")
	}
	return &form{Values: values}
}

func (c *console) changeToolset(r *request) error {
	f, err := r.readForm()
	if err != nil {
		return err
	}
	name := r.PathValue("name")
	_, err = c.Actions.SetToolset(r.Context(), r.admin, f.toolset(name), actions.OnlyExisting)
	if err := f.refuse(err); err != nil {
		return err
	}
	if f.Refusal != nil {
		return c.renderToolset(r, f)
	}
	return r.done(c.href("toolsets", name), "Saved %s. It holds from the very next request.", name)
}

func (c *console) removeToolset(r *request) error {
	name := r.PathValue("name")
	if err := c.Actions.RemoveToolset(r.Context(), r.admin, name); err != nil {
		return err
	}
	return r.done(c.href("toolsets"), "Removed the toolset %s.", name)
}
