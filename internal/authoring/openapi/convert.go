package openapi

import (
	"errors"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// conversion is one operation as the service document has it.
type conversion struct {
	op *operation
	// err says why the operation cannot be imported. If it is set, the fields below mean nothing.
	err error

	in      *input
	written *node
	// derived is nil unless contracts were asked for.
	derived *writtenContract
	// contract is the same operation as lint decoded it. It is nil until lint has passed it.
	contract *contract.Contract
}

// convert writes some operations of the document.
//
// Lint takes longer than any other step, and reads nothing of the spec. So it runs beside the writing.
func (w documentWriter) convert(ops []*operation) []*conversion {
	var linting errgroup.Group
	linting.SetLimit(runtime.GOMAXPROCS(0))

	var conversions []*conversion
	for _, op := range ops {
		c := w.draft(op)
		conversions = append(conversions, c)
		if c.err != nil {
			continue
		}
		linting.Go(func() error {
			c.contract, _ = importing.Lint(w.service, c.written)
			return nil
		})
	}
	_ = linting.Wait() // None of them returns an error.

	for _, c := range conversions {
		if c.err == nil && c.contract == nil {
			w.repair(c)
		}
	}
	return conversions
}

// draft writes an operation as the spec has it, whether or not lint will take that.
func (w documentWriter) draft(op *operation) *conversion {
	c := &conversion{op: op, err: op.skipReason}
	if c.err == nil {
		c.in, c.err = w.spec.collectInput(op, w.auths, w.options)
	}
	if c.err == nil {
		c.written, c.err = w.writeOperation(op, c.in)
	}
	if c.err == nil && w.contracts != nil {
		c.derived = w.contracts.addResult(op, c.written, c.in)
	}
	return c
}

// repair writes a draft anew, without what lint refuses. Its result rules come after that, so that none
// names an argument which is gone.
func (w documentWriter) repair(c *conversion) {
	c.written, _ = w.writeOperation(c.op, c.in) // It has succeeded before.
	c.contract, c.err = passLint(w.service, c.written, c.in)
	if c.err == nil && w.contracts != nil {
		c.derived = w.contracts.addResult(c.op, c.written, c.in)
		c.contract, c.err = passLint(w.service, c.written, c.in)
	}
}

// writeOperation returns an operation as the document has it, without result rules.
func (w documentWriter) writeOperation(op *operation, in *input) (*node, error) {
	inputSchema, err := w.spec.writeInputSchema(in.args, w.schemaBytes)
	if err != nil {
		return nil, err
	}
	params := writeParams(in.args, op.method)

	written := jsontree.NewObject()
	addString(written, "id", op.id)
	onlyReads := contract.DefaultEffect(op.method) == contract.ReadOnly
	if onlyReads || w.options.Writes {
		addString(written, "tool", op.toolName(w.options.Service))
	}
	addString(written, "purpose", op.purpose())
	addString(written, "method", op.method)
	addString(written, "path", op.basePath+op.route.template)
	if in.accept != "" {
		written.Add("inject", writeAccept(in.accept))
	}
	if in.bodyType != "" {
		addString(written, "body_type", in.bodyType)
	}
	written.Add("input_schema", inputSchema)
	if len(params.Keys) > 0 {
		written.Add("params", params)
	}

	return written, nil
}

// passLint removes from a written operation what lint refuses, if the operation can do without it, and checks
// again. If nothing can be removed, the first fault is its error.
func passLint(service, written *node, in *input) (*contract.Contract, error) {
	for {
		linted, faults := importing.Lint(service, written)
		if linted != nil {
			return linted, nil
		}

		removedAny := false
		for _, fault := range faults {
			if removeDefault(written, fault) || removeArgument(written, fault, in) {
				removedAny = true
			}
		}
		if !removedAny {
			return nil, errors.New(faults[0].String())
		}
	}
}

// These match the places in an operation at which a fault concerns one argument, and capture its
// name. The names that nameArguments gives need no unescaping.
var (
	atDefault  = lazy.Regexp(`^/input_schema/properties/([^/]+)/default$`)
	atProperty = lazy.Regexp(`^/input_schema/properties/([^/]+)$`)
	atParam    = lazy.Regexp(`^/params/([^/]+)`)
)

// argumentAt returns the name that one of those patterns captures from a place, or "".
func argumentAt(pattern *regexp.Regexp, place string) string {
	match := pattern.FindStringSubmatch(place)
	if match == nil {
		return ""
	}
	return match[1]
}

// removeDefault removes the argument's default at which a fault lies, and reports whether it did.
func removeDefault(written *node, fault contract.Finding) bool {
	name := argumentAt(atDefault(), fault.Place)
	property := written.Get("input_schema").Get("properties").Get(name)
	if property.Get("default") == nil {
		return false
	}

	property.Delete("default")
	return true
}

// removeArgument removes the optional argument at which a fault lies, and reports whether it did.
func removeArgument(written *node, fault contract.Finding, in *input) bool {
	name := argumentAt(atProperty(), fault.Place)
	if name == "" {
		name = argumentAt(atParam(), fault.Place)
	}

	inputSchema := written.Get("input_schema")
	properties := inputSchema.Get("properties")
	isNeeded := slices.ContainsFunc(in.args, func(arg *argument) bool {
		return arg.name == name && arg.isNeeded()
	})
	if properties.Get(name) == nil || isNeeded {
		return false
	}

	properties.Delete(name)
	for _, byArgument := range []*node{written.Get("params"), inputSchema.Get("dependentRequired")} {
		if byArgument != nil {
			byArgument.Delete(name)
		}
	}
	in.leaveOut("the argument %s: %s", name, fault.Message)
	return true
}
