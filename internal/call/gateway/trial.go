package gateway

import (
	"context"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/refusal"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// Trial is an admin's call to an operation, in someone else's name. The version may have any status,
// so a draft can be tried before it is published.
type Trial struct {
	// Operation may be "" if the version has only one.
	Operation string
	Arguments *jsontree.Value
	// As is whom the trial stands in for.
	As contract.Persona
	// Write confirms that the admin means to run a write, which really happens.
	Write bool
}

// Exchange is what a trial sent and what came back, before any result rule. It is there to be learnt from,
// and no value in the reply may leave the gateway.
type Exchange struct {
	Plan  *plan.Plan
	Reply *result.Reply
}

// Try runs a trial. It takes every step of a call but the quota, and its record names the admin.
// It runs the content that the version had when it was read, even if the draft has been replaced since.
// Its error is a refusal, or a failure of the store.
func (g *Gateway) Try(
	ctx context.Context,
	admin *identity.Principal,
	version *catalog.Version,
	trial *Trial,
) (*Outcome, error) {
	trace := newTrace("")

	found, err := g.Catalog.ResolveOperation(ctx, version, trial.Operation)
	if err != nil {
		return nil, err
	}
	if found.Contract.Effect() == contract.Write && !trial.Write {
		return nil, refusal.New(refusal.WriteNotConfirmed,
			`%s is a write, which really happens; add "write": true to run it`, found.Target.Operation)
	}

	principal := identity.FromPersona(trial.As)
	principal.Write = trial.Write
	call := &Call{
		Tool:      found.Contract.Operation.Tool,
		Arguments: trial.Arguments.Append(nil),
		triedBy:   admin,
	}
	return g.run(ctx, trace, principal, call, found), nil
}
