package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/contract"
)

// breaksOf lists, by name, what an activation may do only if breaks are allowed. The digest is that of the
// version to be activated.
func (c *Catalog) breaksOf(
	ctx context.Context,
	plan namePlan,
	digest string,
	rules ActivationRules,
) ([]contract.Finding, error) {
	var tools []*Tool
	becomes := map[string]*contract.Contract{}
	for _, m := range plan.moves {
		if m.from.isMapped() && !m.staysIn(digest) {
			tools = append(tools, newTool(m.name, m.from))
			becomes[m.name] = m.to
		}
	}
	if err := c.markLive(ctx, tools); err != nil {
		return nil, err
	}

	breaks := plan.reopenings()
	err := c.eachContract(ctx, onlyLive(tools), func(tool *Tool, current *storedContract) {
		for _, message := range rules.FindBreaks(&current.Contract, becomes[tool.Name]) {
			breaks = append(breaks, contract.Finding{Place: tool.Name, Message: message})
		}
	})
	slices.SortStableFunc(breaks, func(a, b contract.Finding) int {
		return strings.Compare(a.Place, b.Place)
	})
	return breaks, err
}

// reopenings lists each disabled name whose operation would gain another name that is on. Otherwise to rename
// a tool would quietly undo an emergency stop.
func (p namePlan) reopenings() []contract.Finding {
	var findings []contract.Finding
	for _, m := range p.moves {
		if m.to == nil || m.isDisabled() {
			continue
		}
		operation := m.to.Operation.ID
		hasItAlready := m.from.isMapped() && m.from.Operation == operation
		if disabled := p.disabledAt[operation]; disabled != "" && !hasItAlready {
			findings = append(findings, contract.Finding{
				Place:   disabled,
				Message: fmt.Sprintf("it is disabled, but its operation would be on under the name %s", m.name),
			})
		}
	}
	return findings
}
