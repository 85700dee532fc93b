package plan

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// A rider is another spelling of a name that a condition reads, such as Amount for amount. Many servers take the
// two for one, so a value under it would ride past the condition.
//
// Each function here that looks for one returns its place within the value that it is given, or nil.

// refuseRiders refuses arguments that hold a rider, whoever calls.
func refuseRiders(c *contract.Compiled, arguments *jsontree.Value) *toolerr.Error {
	if c.GuardedTree == nil {
		return nil
	}
	rider := findRider(c, arguments)
	if rider == nil {
		return nil
	}
	const reason = "a name could be taken for one that a rule or an approval reads"
	return toolerr.Invalid(reason, "%.200s: this name could be taken for another, which the gateway checks. "+
		"Leave it out.", rider)
}

func findRider(c *contract.Compiled, arguments *jsontree.Value) jsontree.Pointer {
	for argument, value := range arguments.Members() {
		if rider := riderInArgument(c, argument, value); rider != nil {
			return under(argument, rider)
		}
	}
	return nil
}

func riderInArgument(c *contract.Compiled, argument string, value *jsontree.Value) jsontree.Pointer {
	if rider := riderOnTheWire(c, argument, value); rider != nil {
		return rider
	}
	read := c.GuardedTree.Below(argument)
	if read == nil {
		return nil
	}
	if rider := riderAlong(read, value); rider != nil {
		return rider
	}
	return riderAnywhere(read.Anywhere, value)
}

// riderOnTheWire looks at the wire names that the model has chosen. Lint has seen those that are declared.
func riderOnTheWire(c *contract.Compiled, argument string, value *jsontree.Value) jsontree.Pointer {
	param, isDeclared := c.Param(argument)
	if !isDeclared && c.GuardedLike(param.Name, jsontree.Pointer{argument}) != nil {
		return jsontree.Pointer{}
	}
	if !param.Spread() {
		return nil
	}
	for _, key := range value.Names() {
		if c.GuardedLike(key, jsontree.Pointer{argument, key}) != nil {
			return jsontree.Pointer{key}
		}
	}
	return nil
}

// riderAlong goes only where a condition reads.
func riderAlong(read *contract.NameTree, value *jsontree.Value) jsontree.Pointer {
	if read == nil {
		return nil
	}
	if i := slices.IndexFunc(value.Keys, read.IsRider); i >= 0 {
		return jsontree.Pointer{value.Keys[i]}
	}

	for i, item := range value.Items {
		token := value.Token(i)
		rider := riderAlong(read.Below(token), item)
		if rider == nil && value.Is(jsontree.Array) {
			rider = riderAlong(read.Below(contract.EveryElement), item)
		}
		if rider != nil {
			return under(token, rider)
		}
	}
	return nil
}

// riderAnywhere looks for the same names at every depth.
func riderAnywhere(names *contract.NameTree, value *jsontree.Value) jsontree.Pointer {
	if names == nil {
		return nil
	}
	if i := slices.IndexFunc(value.Keys, names.IsRider); i >= 0 {
		return jsontree.Pointer{value.Keys[i]}
	}
	for i, item := range value.Items {
		if rider := riderAnywhere(names, item); rider != nil {
			return under(value.Token(i), rider)
		}
	}
	return nil
}

// under puts a token before a place.
func under(token string, place jsontree.Pointer) jsontree.Pointer {
	return jsontree.Pointer{token}.Child(place...)
}
