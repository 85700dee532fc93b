package lint

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// checkDefaults checks that each default can be used, and warns of those in the body that never are.
func (r *Report) checkDefaults(c *contract.Compiled, opAt jsontree.Pointer) {
	root := c.Input.Source
	bodyDefaults := jsontree.NewObject()
	for _, argument := range c.Arguments {
		param, _ := c.Param(argument)
		isInBody := param.In == contract.InBody || param.In == contract.InWholeBody
		if !isInBody || c.SendsBodyDefaults() {
			continue
		}
		r.warnOfUnsentDefaults(root, root, argument, opAt.Child("input_schema"))

		value := c.Keyword(argument, "default")
		if !value.IsNull() {
			bodyDefaults.Add(argument, value)
		}
	}

	for _, misfit := range misfits(c, c.Defaults) {
		r.fault(opAt.Child(misfit.At...), "the default breaks its own schema: %s", misfit.Message)
	}
	for _, misfit := range misfits(c, bodyDefaults) {
		r.warn(opAt.Child(misfit.At...), "this default is not sent, as it breaks its own schema: %s", misfit.Message)
	}
}

// misfits validates defaults as if they were a call's arguments. That call may well lack a required
// argument, so only what is wrong within a default counts. Its place is that of the default.
func misfits(c *contract.Compiled, defaults *jsontree.Value) []schema.Fault {
	var faults []schema.Fault
	for _, fault := range c.Input.Validate(defaults) {
		if len(fault.At) > 0 && defaults.Get(fault.At[0]) != nil {
			fault.At = jsontree.Pointer{"input_schema", "properties", fault.At[0], "default"}
			faults = append(faults, fault)
		}
	}
	return faults
}

// warnOfUnsentDefaults looks at one property of an object's schema, and at the properties written within
// it. root is the whole input schema, and objectAt is where the object's schema stands.
func (r *Report) warnOfUnsentDefaults(root, object *jsontree.Value, name string, objectAt jsontree.Pointer) {
	property := object.Get("properties").Get(name)
	at := objectAt.Child("properties", name)

	// To leave a field out says the same as null to most services.
	hasDefault := !schema.Keyword(root, property, "default").IsNull()
	if hasDefault && !mayRequire(object, name) {
		r.warn(at.Child("default"), "this default is not sent, as it would overwrite what an update leaves out: "+
			"list %q under required to have it sent, or else describe it in words", name)
	}

	for _, inner := range property.Get("properties").Names() {
		r.warnOfUnsentDefaults(root, property, inner, at)
	}
}

// mayRequire reports whether an object's schema asks for a member, so that its default is sent.
func mayRequire(object *jsontree.Value, name string) bool {
	for _, part := range object.Get("allOf").Elements() {
		if mayRequire(part, name) {
			return true
		}
	}
	return slices.Contains(object.Get("required").Strings(), name) || contract.RequiresItself(object, name)
}
