package audit

import (
	"cmp"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// These bound the arguments that an open schema lets the model name itself.
const (
	maxUndeclared     = 64
	maxUndeclaredName = 128
)

// SubjectUnder is Subject for the arguments that a contract audits. If that is every argument, and the model
// has named more than a record can hold, the list of cuts has contract.EveryArgument.
func SubjectUnder(c *contract.Compiled, arguments *jsontree.Value) *jsontree.Value {
	audited := c.Audit()
	if !slices.Contains(audited, contract.EveryArgument) {
		return Subject(audited, arguments)
	}

	var names []string
	undeclared := 0
	leftOut := false
	for name := range arguments.Members() {
		_, isDeclared := c.Param(name)
		hasRoom := undeclared < maxUndeclared && len(name) <= maxUndeclaredName
		switch {
		case name == cutMark:
			// It would pass for the list of cuts.
			leftOut = true
		case isDeclared:
			names = append(names, name)
		case c.Open && hasRoom:
			names = append(names, name)
			undeclared++
		default:
			leftOut = true
		}
	}

	subject := cmp.Or(Subject(names, arguments), jsontree.NewObject())
	if leftOut {
		cutNames := append(subject.Get(cutMark).Strings(), contract.EveryArgument)
		subject.Set(cutMark, jsontree.NewStrings(cutNames...))
	}
	return subject
}
