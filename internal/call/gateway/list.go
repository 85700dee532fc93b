package gateway

import (
	"context"

	"toolgate/internal/call/policy"
	"toolgate/internal/state/catalog"
)

// Offer is the tools that one caller has at one endpoint, as they stood after the request arrived.
type Offer struct {
	// Searches is whether the endpoint's tools are found by searching.
	Searches bool

	live []*catalog.Listed
	// isOffered says of each live tool whether the caller has it.
	isOffered []bool
}

// List returns what a caller is offered. Its errors are those of Call.
func (g *Gateway) List(ctx context.Context, arrival catalog.Arrival) (*Offer, error) {
	caller, live, err := g.Catalog.List(ctx, arrival)
	if err := requireCaller(caller, err); err != nil {
		return nil, err
	}

	isOffered := caller.Toolset.Mark(live)
	for i, tool := range live {
		isOffered[i] = isOffered[i] && policy.HasTool(caller.Principal, tool.Name, tool.Requirements).Allowed()
	}
	searches := caller.Toolset != nil && caller.Toolset.Search
	return &Offer{Searches: searches, live: live, isOffered: isOffered}, nil
}

// Tools returns the tools in the order of their names. They are shared between requests, and must not be changed.
func (o *Offer) Tools() []*catalog.Listed {
	tools := make([]*catalog.Listed, 0, len(o.live))
	for i, tool := range o.live {
		if o.isOffered[i] {
			tools = append(tools, tool)
		}
	}
	return tools
}

// Search returns at most limit of an offer's tools, best first. It fails only if the context ends.
func (g *Gateway) Search(ctx context.Context, offer *Offer, query string, limit int) ([]*catalog.Listed, error) {
	return g.Finder.Find(ctx, offer.live, offer.isOffered, query, limit)
}
