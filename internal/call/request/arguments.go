// Package request turns a contract, the model's arguments and the caller into an HTTP request.
// It does no I/O.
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

// maxFaultsShown keeps a refusal small enough for a model to read.
const maxFaultsShown = 50

// Validate returns the arguments with their defaults filled in, if the schema accepts them so.
func Validate(c *contract.Compiled, given *jsontree.Value) (*jsontree.Value, *toolerr.Error) {
	if given.IsNull() {
		given = jsontree.NewObject()
	}
	if !given.Is(jsontree.Object) {
		return nil, toolerr.Invalid("the arguments are not an object", "arguments: got %s, want object. %s", given.Kind, validNames(c))
	}
	args := given.Copy()
	for name, fallback := range c.Defaults.Members() {
		if given.Get(name) == nil {
			args.Add(name, fallback)
		}
	}
	faults := c.Input.Validate(args)
	if !c.Open {
		faults = withUnlisted(c, given, faults)
	}
	if len(faults) > 0 {
		return nil, toolerr.Invalid("the arguments break the schema: "+schema.Rules(faults), "%s", describe(c, faults))
	}
	return args, nil
}

// withUnlisted refuses unlisted arguments, whether or not the schema itself does.
func withUnlisted(c *contract.Compiled, given *jsontree.Value, faults []schema.Fault) []schema.Fault {
	faults = slices.DeleteFunc(faults, func(f schema.Fault) bool { return f.Rule == "additionalProperties" && len(f.At) == 1 })
	for _, name := range given.Keys {
		if _, declared := c.Param(name); !declared {
			faults = append(faults, schema.Fault{At: jsontree.Pointer{name}, Rule: "additionalProperties", Message: "unknown argument"})
		}
	}
	return faults
}

func describe(c *contract.Compiled, faults []schema.Fault) string {
	var b strings.Builder
	for _, f := range faults[:min(len(faults), maxFaultsShown)] {
		place := "arguments"
		if len(f.At) > 0 {
			place = f.At.String()
		}
		fmt.Fprintf(&b, "%.200s: %.1000s (%s). ", place, f.Message, f.Rule)
	}
	if rest := len(faults) - maxFaultsShown; rest > 0 {
		fmt.Fprintf(&b, "At least %d more faults are not shown. ", rest)
	}
	return b.String() + validNames(c)
}

func validNames(c *contract.Compiled) string {
	if len(c.Arguments) == 0 {
		return "This tool lists no arguments."
	}
	return "Correct the call; the arguments are: " + strings.Join(c.Arguments, ", ") + "."
}
