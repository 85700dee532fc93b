package catalog

import (
	"context"
	"slices"
	"strings"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

// Approval is what was approved for one live tool, and by whom.
type Approval struct {
	Name string `json:"name"`
	Target
	SchemaDigest string          `json:"schema_digest"`
	Effect       contract.Effect `json:"effect"`
	Roles        []string        `json:"roles"`
	// Fields is null if the whole reply is passed on.
	Fields    *[]string `json:"fields"`
	Limits    Limits    `json:"limits"`
	TimeoutMS int64     `json:"timeout_ms"`
	Owner     string    `json:"owner"`
	Approver  string    `json:"approver"`
}

// Limits bounds a tool's result.
type Limits struct {
	MaxReplyBytes int `json:"max_reply_bytes"`
	MaxBytes      int `json:"max_bytes"`
	MaxRecords    int `json:"max_records,omitzero"`
	MaxAgeS       int `json:"max_age_s,omitzero"`
}

// Approvals describes every live tool, by name.
func (c *Catalog) Approvals(ctx context.Context) ([]Approval, error) {
	revision, err := c.get(ctx, revisionKey)
	if err != nil {
		return nil, err
	}
	var approvals []Approval
	err = c.atOneRevision(ctx, revision.Rev, func(string) error {
		approvals = nil
		tools, versions, err := c.liveTools(ctx)
		if err != nil {
			return err
		}
		return c.eachContract(ctx, tools, func(t *Tool, stored *storedContract) {
			approvals = append(approvals, approval(t, &stored.Contract, versions[versionKey(t.Ref)]))
		})
	})
	slices.SortFunc(approvals, func(a, b Approval) int { return strings.Compare(a.Name, b.Name) })
	return approvals, err
}

func approval(t *Tool, c *contract.Contract, v *Version) Approval {
	rules := &c.Operation.Result
	a := Approval{
		Name: t.Name, Target: t.Target, SchemaDigest: contract.Digest(c.InputSchema()),
		Effect: c.Effect(), Roles: c.Operation.Roles, TimeoutMS: c.Timeout().Milliseconds(),
		Limits: Limits{MaxReplyBytes: egress.MaxReplyBytes, MaxBytes: c.MaxBytes(), MaxRecords: rules.MaxRecords},
		Owner:  c.Service.Owner, Approver: v.PublishedBy,
	}
	if rules.Fields != nil {
		a.Fields = &rules.Fields
	}
	if rules.Fresh != nil {
		a.Limits.MaxAgeS = rules.Fresh.MaxAgeS
	}
	return a
}
