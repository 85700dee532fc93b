package contract

import (
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// Guard is a condition made ready for calls.
type Guard struct {
	*Condition
	// At is where the condition stands in its operation.
	At jsontree.Pointer
	// Place is what it reads of the arguments. It has at least one token.
	Place jsontree.Pointer
	// Check is the condition's schema. It is nil if there is none.
	Check *schema.Schema
	// Members holds the places in the arguments of the members that the schema names. Unplaced holds the names
	// of those that have no one place, as within a definition.
	Members  []jsontree.Pointer
	Unplaced []string
}

// Guards returns the conditions of the rules, then the exemptions.
func (c *Compiled) Guards() []*Guard {
	return slices.Concat(c.RuleGuards, c.Exemptions)
}

// ruleGuards compiles the conditions of the rules, in their order.
func (c *compiler) ruleGuards(rules []Rule) []*Guard {
	var guards []*Guard
	for i := range rules {
		guards = append(guards, c.guard(&rules[i].Condition, jsontree.Pointer{"rules", strconv.Itoa(i)}))
	}
	return guards
}

// exemptions compiles approval.unless. It accepts nil.
func (c *compiler) exemptions(approval *Approval) []*Guard {
	if approval == nil {
		return nil
	}
	var guards []*Guard
	for i := range approval.Unless {
		guards = append(guards, c.guard(&approval.Unless[i], jsontree.Pointer{"approval", "unless", strconv.Itoa(i)}))
	}
	return guards
}

func (c *compiler) guard(condition *Condition, at jsontree.Pointer) *Guard {
	guard := &Guard{Condition: condition, At: at, Place: jsontree.Pointer{condition.Argument}}
	if strings.HasPrefix(condition.Argument, "/") {
		place, err := ParsePointer(condition.Argument)
		if err == nil {
			guard.Place = place
		} else {
			c.addFault(at.Child("argument"), err.Error())
		}
	}

	if condition.Schema != nil {
		guard.Check = c.schema(condition.Schema, at.Child("schema"))
	}
	if guard.Check != nil {
		schema.Walk(guard.Check.Source, guard.addMembers)
	}
	return guard
}

// addMembers notes the members that one part of the guard's schema names.
func (g *Guard) addMembers(at jsontree.Pointer, node *jsontree.Value) {
	names := node.Get("required").Strings()
	for _, keyword := range []string{"properties", "dependentRequired", "dependentSchemas", "dependencies"} {
		names = append(names, node.Get(keyword).Names()...)
	}

	object, hasPlace := schema.ValuePlace(at, EveryElement)
	if !hasPlace {
		g.Unplaced = append(g.Unplaced, names...)
		return
	}
	for _, name := range names {
		g.Members = append(g.Members, g.Place.Child(object...).Child(name))
	}
}
