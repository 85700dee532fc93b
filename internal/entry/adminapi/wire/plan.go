package wire

import "toolgate/internal/contract"

// Plan is the answer to POST /admin/plan: what storing, publishing and activating a document would do.
type Plan struct {
	Ref
	Digest string `json:"digest"`
	// Status is that of the stored version. It is absent unless the version has this very content.
	Status Status `json:"status,omitzero"`
	// Against is the version to compare the document with: the one that it would replace. It is absent for a
	// service's first version.
	Against string `json:"against,omitzero"`
	// AgainstLive is whether that version is published and has tools.
	AgainstLive bool `json:"against_live,omitzero"`
	// Tools holds the names that the activation would change, in order.
	Tools []PlannedTool `json:"tools"`
	// Breaks says how live tools would break, by name. The activation would then need allow_breaking.
	Breaks []contract.Finding `json:"breaks"`
	// Obstacles holds the other refusals that the steps would meet, such as a host that is not allowed.
	Obstacles []Obstacle `json:"obstacles"`
	// Warnings holds what would stop no step, such as a secret that is missing. Those of lint are left out.
	Warnings []contract.Finding `json:"warnings"`
	// List is absent if the live tools could not be read in time.
	List *ListGrowth `json:"list,omitzero"`
}

// ListGrowth is the size of the tool list at /mcp, for a caller who has every tool of the admin's services.
type ListGrowth struct {
	Before ListSize `json:"before"`
	After  ListSize `json:"after"`
}

// ListSize is the size of a tool list. Bytes is what its definitions take of a Lambda reply.
type ListSize struct {
	Tools int `json:"tools"`
	Bytes int `json:"bytes"`
}

// PlannedTool is what an activation would do to one name.
type PlannedTool struct {
	Name   string     `json:"name"`
	Action ToolAction `json:"action"`
	// From is where the name points now. It is absent for a name that would be added.
	From *PlannedFrom `json:"from,omitzero"`
	// Operation is the one that the name would have. It is absent for a name that would be removed.
	Operation string `json:"operation,omitzero"`
	// Disabled is whether the name would stay off.
	Disabled bool `json:"disabled,omitzero"`
}

// PlannedFrom is an operation of the plan's service.
type PlannedFrom struct {
	Version   string `json:"version"`
	Operation string `json:"operation"`
	// Published is whether that version is.
	Published bool `json:"published"`
}

// ToolAction is a kind of change to a name.
type ToolAction string

// The kinds of change to a name.
const (
	ToolAdded   ToolAction = "add"
	ToolMoved   ToolAction = "move"
	ToolRemoved ToolAction = "remove"
)

// Obstacle is a refusal that a step would meet.
type Obstacle struct {
	Step Step `json:"step"`
	Error
}

// Step is one of the steps that take a document live.
type Step string

// The steps, in their order.
const (
	StepStore    Step = "store"
	StepPublish  Step = "publish"
	StepActivate Step = "activate"
)
