package lint

import (
	"strconv"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// checkInjects checks the values that the gateway itself puts in an operation's request: the fixed
// query, the credentials and the injections. No two of them may share a name, in any case.
func (r *Report) checkInjects(c *contract.Compiled, opAt jsontree.Pointer) {
	taken := map[wireName]bool{}

	for name := range c.Path.FixedQuery() {
		taken[caselessName(contract.InQuery, name)] = true
	}

	carriers := c.Service.Auth.Carriers()
	for _, carrier := range carriers {
		if taken[caselessName(carrier.In, carrier.Name)] {
			r.fault(opAt.Child("path"), "its fixed query sets %q, which carries the credential", carrier.Name)
		}
	}
	for _, carrier := range carriers {
		taken[caselessName(carrier.In, carrier.Name)] = true
	}

	for i, inject := range c.Service.Inject {
		r.checkInject(c, inject, taken, jsontree.Pointer{"inject", strconv.Itoa(i)}, opAt)
	}
	for i, inject := range c.Operation.Inject {
		r.checkInject(c, inject, taken, opAt.Child("inject", strconv.Itoa(i)), opAt)
	}
}

func caselessName(in contract.Place, name string) wireName {
	return wireName{in: in, name: strings.ToLower(name)}
}

// checkInject notes the first fault of one injection, and adds its name to those that are taken.
func (r *Report) checkInject(
	c *contract.Compiled, inject contract.Inject, taken map[wireName]bool, at, opAt jsontree.Pointer,
) {
	target := caselessName(inject.In, inject.Name)
	hasFrom := inject.From != ""
	hasValue := inject.Value != nil
	needsOneLine := inject.In == contract.InHeader || inject.In == contract.InPath

	switch {
	case hasFrom == hasValue:
		r.fault(at, "needs either from or value")
	case taken[target]:
		r.fault(at.Child("name"), "the %s name %q is set twice in operation %q", inject.In, inject.Name, c.Operation.ID)
	case inject.In == contract.InPath && !c.Path.Has(inject.Name):
		// Passing over it would send the request without the identity that was meant to scope it.
		r.fault(opAt.Child("path"), "has no {%s} for the injected value", inject.Name)
	case inject.In == contract.InBody && c.BodyType() == contract.BodyText:
		r.fault(at.Child("in"), "the text/plain body of operation %q has no fields", c.Operation.ID)
	case hasValue && needsOneLine && !isOneLine(inject.Value):
		r.fault(at.Child("value"), "a %s takes a string, number or boolean, on one line", inject.In)
	case inject.In == contract.InHeader:
		r.checkHeaderName(inject.Name, at.Child("name"))
	}

	taken[target] = true

	if inject.Format != "" {
		r.checkFormat(inject, needsOneLine, at.Child("format"))
	}
}

// checkFormat checks the text that goes around an injected fact.
func (r *Report) checkFormat(inject contract.Inject, needsOneLine bool, at jsontree.Pointer) {
	switch {
	case inject.From == "":
		r.fault(at, "applies only with from: write a constant out in full")
	case inject.From == "roles":
		r.fault(at, "does not apply to roles, which are a list")
	case strings.Count(inject.Format, contract.FormatPlaceholder) != 1:
		r.fault(at, "must hold {} exactly once, where the value goes, as in eq.{}")
	case needsOneLine && hasControl(inject.Format):
		r.fault(at, "a %s takes text on one line", inject.In)
	}
}

func isOneLine(value *jsontree.Value) bool {
	return value.IsScalar() && !hasControl(value.Text)
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, unicode.IsControl)
}
