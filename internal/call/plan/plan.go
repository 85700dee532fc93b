// Package plan fixes what a call will do, before anything is done. It does no I/O.
//
// Everything after this step works from the Plan alone. So what policy decides on is exactly what the
// upstream is sent.
package plan

import (
	"fmt"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Tool is what is being called, as the catalog had it when the call arrived.
type Tool struct {
	// Name is what the caller called it.
	Name string
	// Digest identifies the version's content.
	Digest   string
	Contract *contract.Compiled
	// Hosts is the part of the allowlist that concerns the contract.
	Hosts contract.Allowlist
}

// Injected is a value that the gateway sets in the request, and the model cannot. A held call stores it.
type Injected struct {
	In    contract.Place  `json:"in"`
	Name  string          `json:"name"`
	Value *jsontree.Value `json:"value"`
}

// Plan is one call with every value decided. Only New makes one, and nothing changes it afterwards.
// What its methods return is shared, and must not be changed either.
type Plan struct {
	principal *identity.Principal
	tool      Tool
	arguments *jsontree.Value
	injected  []Injected
}

// New validates the arguments that the model gave, fills in their defaults, and looks up the values
// that the contract injects.
func New(principal *identity.Principal, tool Tool, given *jsontree.Value) (*Plan, *toolerr.Error) {
	arguments, failure := finalArguments(tool.Contract, given)
	if failure != nil {
		return nil, failure
	}
	if failure := refuseRiders(tool.Contract, arguments); failure != nil {
		return nil, failure
	}
	injected, failure := injectedValues(tool.Contract, principal)
	if failure != nil {
		return nil, failure
	}

	return &Plan{
		principal: principal,
		tool:      tool,
		arguments: arguments,
		injected:  injected,
	}, nil
}

func injectedValues(c *contract.Compiled, principal *identity.Principal) ([]Injected, *toolerr.Error) {
	var injected []Injected
	for _, inject := range c.Injects() {
		value := injectedValue(inject, principal)
		// A caller who lacks a fact does not have the tool, so only a fault of ours leads here.
		if value == nil {
			return nil, CannotInject(inject.Name, "the caller lacks the value")
		}
		injected = append(injected, Injected{In: inject.In, Name: inject.Name, Value: value})
	}
	return injected, nil
}

// injectedValue returns nil if the principal lacks the fact, or has none that the format can take.
func injectedValue(inject contract.Inject, principal *identity.Principal) *jsontree.Value {
	if inject.From == "" {
		return inject.Value
	}
	if inject.Format == "" {
		return principal.Fact(inject.From)
	}

	text, isPlain := principal.PlainFact(inject.From)
	if !isPlain {
		return nil
	}
	return jsontree.NewString(inject.Formatted(text))
}

// CannotInject is the failure of a call whose injected value cannot be set. It is not retryable, since
// the caller's facts will be the same next time.
func CannotInject(name, cause string) *toolerr.Error {
	failure := toolerr.GatewayFailure(fmt.Sprintf("cannot inject %s: %s", name, cause))
	failure.Retryable = false
	return failure
}

// Principal is in whose name the call is made.
func (p *Plan) Principal() *identity.Principal {
	return p.principal
}

// Tool is what is called.
func (p *Plan) Tool() Tool {
	return p.tool
}

// Contract is the tool's contract.
func (p *Plan) Contract() *contract.Compiled {
	return p.tool.Contract
}

// Arguments is an object that the input schema accepts, with the defaults filled in and the numbers spelt
// as they were checked.
func (p *Plan) Arguments() *jsontree.Value {
	return p.arguments
}

// Injected lists the service's injected values, then the operation's.
func (p *Plan) Injected() []Injected {
	return p.injected
}

// IsWrite reports whether the call may change something.
func (p *Plan) IsWrite() bool {
	return p.tool.Contract.Effect() == contract.Write
}
