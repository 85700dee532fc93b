package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"toolgate/internal/contract"
)

// Summary is what a live tool was published to do, and by whom. The manifest is made of these.
type Summary struct {
	Name string
	Target
	// Protocol and Remote are "" unless the tool is an MCP server's.
	Protocol contract.Protocol
	Remote   string
	// SchemaDigest is the digest of the input schema alone.
	SchemaDigest string
	Effect       contract.Effect
	Roles        []string
	// Auth and TLS are the service's. They hold secrets' names, and no value.
	Auth contract.Auths
	TLS  *contract.TLS
	// Inject holds the service's injections, then the operation's.
	Inject []contract.Inject
	// Rules and Approval are the operation's.
	Rules    []contract.Rule
	Approval *contract.Approval
	// Fields is nil if the whole reply is passed on.
	Fields []string
	// Headers, FailsIf and Page are the result's rules of those names.
	Headers []string
	FailsIf *contract.FailsIf
	Page    *contract.Page

	MaxBytes int
	// MaxRecords, MaxText and MaxAgeS are 0 where the contract sets no such limit.
	MaxRecords int
	MaxText    int
	MaxAgeS    int
	Timeout    time.Duration

	Owner       string
	PublishedBy string
}

// Summaries describes every live tool at one moment, in the order of their names.
func (c *Catalog) Summaries(ctx context.Context) ([]Summary, error) {
	s, err := c.readSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	if !s.isExact {
		return nil, busy()
	}

	var summaries []Summary
	err = c.eachContract(ctx, s.live(), func(tool *Tool, stored *storedContract) {
		summaries = append(summaries, summarize(tool, &stored.Contract))
	})
	if err != nil {
		return nil, err
	}

	slices.SortFunc(summaries, func(a, b Summary) int {
		return strings.Compare(a.Name, b.Name)
	})
	return summaries, nil
}

func summarize(tool *Tool, c *contract.Contract) Summary {
	rules := c.Operation.Result
	summary := Summary{
		Name:         tool.Name,
		Target:       tool.Target,
		Protocol:     c.Service.Protocol,
		Remote:       c.Operation.Remote,
		SchemaDigest: contract.Digest(c.InputSchema()),
		Effect:       c.Effect(),
		Roles:        c.Roles(),
		Auth:         c.Service.Auth,
		TLS:          c.Service.TLS,
		Inject:       c.Injects(),
		Rules:        c.Operation.Rules,
		Approval:     c.Operation.Approval,
		Fields:       rules.Fields,
		Headers:      rules.Headers,
		FailsIf:      rules.FailsIf,
		Page:         rules.Page,
		MaxText:      rules.MaxText,
		MaxBytes:     c.MaxBytes(),
		MaxRecords:   rules.MaxRecords,
		Timeout:      c.Timeout(),
		Owner:        c.Service.Owner,
		PublishedBy:  tool.version.PublishedBy,
	}
	if rules.Fresh != nil {
		summary.MaxAgeS = rules.Fresh.MaxAgeS
	}
	return summary
}
