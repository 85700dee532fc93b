// Package request turns a contract, the model's arguments and the caller into an HTTP request.
// It does no I/O.
//
// Validate checks the arguments against the contract's schema, and Build puts them on the wire. No
// argument can change the host, leave the operation's path, or replace what the gateway sets.
package request

import (
	"fmt"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

const (
	// maxFaultsShown keeps a refusal small enough for a model to read.
	maxFaultsShown = 50
	// unlistedRule is the keyword that refuses members which a schema does not list.
	unlistedRule = "additionalProperties"
)

// Validate returns the arguments with their defaults filled in, if the schema accepts them so. It
// reads absent or null arguments as none, and does not change given.
func Validate(c *contract.Compiled, given *jsontree.Value) (*jsontree.Value, *toolerr.Error) {
	if given.IsNull() {
		given = jsontree.NewObject()
	}
	if !given.Is(jsontree.Object) {
		return nil, toolerr.Invalid("the arguments are not an object",
			"arguments: got %s, want object. %s", given.Kind, listArguments(c))
	}

	args := given.Copy()
	for name, value := range c.Defaults.Members() {
		if given.Get(name) == nil {
			args.Add(name, value)
		}
	}

	faults := c.Input.Validate(args)
	if !c.Open {
		// A schema may be silent about unlisted arguments, so the gateway refuses them itself. What
		// the schema said about them is dropped, or it would be said twice.
		faults = slices.DeleteFunc(faults, isUnlistedArgument)
		faults = appendUnlistedArguments(faults, c, given)
	}
	if len(faults) > 0 {
		reason := "the arguments break the schema: " + schema.Rules(faults)
		return nil, toolerr.Invalid(reason, "%s%s", describeFaults(faults), listArguments(c))
	}
	return args, nil
}

// isUnlistedArgument reports whether a fault is about an unlisted member of the root.
func isUnlistedArgument(fault schema.Fault) bool {
	return fault.Rule == unlistedRule && len(fault.At) == 1
}

// appendUnlistedArguments adds a fault for each given argument that the contract does not declare.
func appendUnlistedArguments(faults []schema.Fault, c *contract.Compiled, given *jsontree.Value) []schema.Fault {
	for _, name := range given.Keys {
		_, declared := c.Param(name)
		if declared {
			continue
		}
		faults = append(faults, schema.Fault{
			At:      jsontree.Pointer{name},
			Rule:    unlistedRule,
			Message: "unknown argument",
		})
	}
	return faults
}

// describeFaults words faults for the model, as sentences that each end in a space.
func describeFaults(faults []schema.Fault) string {
	shown := faults[:min(len(faults), maxFaultsShown)]

	var text strings.Builder
	for _, fault := range shown {
		place := "arguments"
		if len(fault.At) > 0 {
			place = fault.At.String()
		}
		fmt.Fprintf(&text, "%.200s: %.1000s (%s). ", place, fault.Message, fault.Rule)
	}

	if len(faults) > len(shown) {
		fmt.Fprintf(&text, "At least %d more faults are not shown. ", len(faults)-len(shown))
	}
	return text.String()
}

// listArguments ends a refusal by telling the model which arguments there are.
func listArguments(c *contract.Compiled) string {
	if len(c.Arguments) == 0 {
		return "This tool lists no arguments."
	}
	return "Correct the call; the arguments are: " + strings.Join(c.Arguments, ", ") + "."
}
