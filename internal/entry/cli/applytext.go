package cli

import (
	"slices"

	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// This file words the plan of `apply` for people.

// planIndent sets the lines of a plan off from its heading.
const planIndent = "  "

// sayPlan prints the plan of each file that has one, and what would be pruned.
func (c *cli) sayPlan(run *applyRun, options applyOptions) {
	for _, file := range run.planned() {
		c.sayHeading(file)
		if file.supersededBy == nil {
			c.sayFilePlan(file.comparison, options)
		} else {
			c.sayf(planIndent+"It is not activated, as %s comes after it.", file.supersededBy.Plan.Ref)
		}
		c.sayf("")
	}

	for _, version := range run.Prune {
		c.sayf("Plan for %s, whose service no file names:", version.Ref)
		c.sayf(planIndent + "Prune: it would be unpublished, which breaks its callers.")
		c.sayNames(planIndent+"Tools stopped", version.Tools)
		c.sayf("")
	}
}

func (c *cli) sayHeading(file *appliedFile) {
	plan := file.Plan
	against := wire.Ref{Service: plan.Service, Version: plan.Against}
	switch {
	case plan.Against == "":
		c.sayf("Plan for %s (%s), with no live version:", plan.Ref, file.File)
	case plan.AgainstLive:
		c.sayf("Plan for %s (%s), against %s:", plan.Ref, file.File, against)
	default:
		c.sayf("Plan for %s (%s), against %s, which is not live:", plan.Ref, file.File, against)
	}
}

func (c *cli) sayFilePlan(compared *comparison, options applyOptions) {
	plan := compared.Plan
	changesNothing := len(plan.Tools) == 0 && len(compared.Changes) == 0
	switch {
	case changesNothing:
		c.sayf(planIndent + "No changes.")
	case !options.publish:
		c.sayf(planIndent + "Without --publish it is only stored. This is what activating it would do.")
	}

	c.sayPlannedTools(plan.Tools)
	if len(compared.Changes) > 0 {
		// A first version would be printed whole, and its file says the same.
		c.sayChanges(planIndent, compared.Changes, layout{spellOutOperations: plan.Against != ""})
	}

	if len(plan.Breaks) > 0 {
		c.sayBreaks(plan.Breaks, options.allowBreaking)
	}
	for _, obstacle := range plan.Obstacles {
		c.sayf(planIndent+"Cannot %s: %s: %s", obstacle.Step, obstacle.Code, obstacle.Message)
	}
	if plan.Status == wire.StatusUnpublished {
		c.sayf(planIndent + "Cannot publish: it was unpublished, and apply never undoes that")
	}
	for _, warning := range plan.Warnings {
		c.sayf(planIndent+"Warning: %s", warning)
	}
}

func (c *cli) sayPlannedTools(tools []wire.PlannedTool) {
	namesBy := map[wire.ToolAction][]string{}
	var disabled []string
	for _, tool := range tools {
		namesBy[tool.Action] = append(namesBy[tool.Action], tool.Name)
		if tool.Disabled && tool.Action != wire.ToolRemoved {
			disabled = append(disabled, tool.Name)
		}
	}
	c.sayNames(planIndent+"Tools added", namesBy[wire.ToolAdded])
	c.sayNames(planIndent+"Tools moved", namesBy[wire.ToolMoved])
	c.sayNames(planIndent+"Tools removed", namesBy[wire.ToolRemoved])
	c.sayNames(planIndent+"Tools that stay disabled", disabled)
}

// sayBreaks names the live tools that would break. The changes have said how.
func (c *cli) sayBreaks(breaks []contract.Finding, allowBreaking bool) {
	var names []string
	for _, finding := range breaks {
		names = append(names, finding.Place)
	}
	c.sayNames(planIndent+"Live tools that break", slices.Compact(names))
	if !allowBreaking {
		c.sayf(planIndent + "It would not be activated without --allow-breaking.")
	}
}
