package routes

import (
	"slices"

	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/state/catalog"
)

func (rt routes) plan(r *adminapi.Request) (adminapi.Reply, error) {
	source, err := readDocument(r)
	if err != nil {
		return adminapi.Reply{}, err
	}
	plan, err := rt.actions.Plan(r.Context(), r.Admin, source)
	if err != nil {
		return adminapi.Reply{}, err
	}

	body := wire.Plan{
		Ref:         wire.Ref(plan.Ref),
		Digest:      plan.Digest,
		Against:     plan.Against,
		AgainstLive: plan.IsLive,
		Breaks:      adminapi.BoundFindings(plan.Breaks),
		Warnings:    adminapi.BoundFindings(plan.Warnings),
		Obstacles: slices.Concat(
			wireObstacles(wire.StepStore, plan.AtStore),
			wireObstacles(wire.StepPublish, plan.AtPublish),
			wireObstacles(wire.StepActivate, plan.AtActivate),
		),
	}
	if plan.Stored != nil {
		body.Status = wire.Status(plan.Stored.Status)
	}
	if plan.List != nil {
		body.List = &wire.ListGrowth{Before: wire.ListSize(plan.List.Before), After: wire.ListSize(plan.List.After)}
	}
	for _, change := range plan.Names {
		body.Tools = append(body.Tools, wirePlannedTool(change))
	}
	return adminapi.OK(body)
}

func wireObstacles(step wire.Step, refusals []*refusal.Error) []wire.Obstacle {
	var obstacles []wire.Obstacle
	for _, refused := range refusals {
		obstacles = append(obstacles, wire.Obstacle{
			Step:  step,
			Error: wire.Error{Code: refused.Code, Message: refused.Message},
		})
	}
	return obstacles
}

func wirePlannedTool(change catalog.NameChange) wire.PlannedTool {
	tool := wire.PlannedTool{
		Name:      change.Name,
		Action:    wire.ToolAdded,
		Operation: change.Operation,
		Disabled:  change.Disabled,
	}
	if change.From == nil {
		return tool
	}

	tool.From = &wire.PlannedFrom{
		Version:   change.From.Version,
		Operation: change.From.Operation,
		Published: change.FromPublished,
	}
	tool.Action = wire.ToolMoved
	if change.Operation == "" {
		tool.Action = wire.ToolRemoved
	}
	return tool
}
