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
	// Members holds the names that the schema reads within a value, at any depth.
	Members []string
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
		guard.Members = membersReadBy(guard.Check.Source)
	}
	return guard
}

func membersReadBy(root *jsontree.Value) []string {
	var names []string
	schema.Walk(root, func(_ jsontree.Pointer, node *jsontree.Value) {
		names = append(names, node.Get("required").Strings()...)
		for _, keyword := range []string{"properties", "dependentRequired", "dependentSchemas", "dependencies"} {
			names = append(names, node.Get(keyword).Names()...)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// GuardedName is a wire name under which a value goes that a condition reads. Many frameworks merge the path,
// the query and the body, so no other value may go under a name like it in either of the last two.
type GuardedName struct {
	Name string
	// From is the value's place in the arguments: an argument, or a member of one that is Spread.
	From jsontree.Pointer
}

// Spread reports whether the keys of an object that is given for the argument go as wire names of their own.
func (p Param) Spread() bool {
	return p.In == InWholeBody || p.KeysBecomeNames()
}

// guardNames fills guardedNames. The arguments must have been bound.
func (c *Compiled) guardNames() {
	add := func(name string, from ...string) {
		if c.guardedNames == nil {
			c.guardedNames = map[string][]GuardedName{}
		}
		folded := FoldName(name)
		c.guardedNames[folded] = append(c.guardedNames[folded], GuardedName{Name: name, From: from})
	}

	for _, guard := range c.Guards() {
		argument := guard.Place[0]
		param, _ := c.Param(argument)
		if param.In == InPath || param.In == InQuery || param.In == InBody {
			add(param.Name, argument)
		}
		if !param.Spread() {
			continue
		}

		members := guard.Members
		if len(guard.Place) > 1 {
			members = guard.Place[1:2]
		}
		for _, member := range members {
			add(member, argument, member)
		}
	}
}

// GuardedLike returns the guarded names that a server could take a wire name for. from is the place in the
// arguments of the value that would go under it. There are none if a condition reads that very value.
func (c *Compiled) GuardedLike(name string, from jsontree.Pointer) []GuardedName {
	var alike []GuardedName
	for _, folded := range Readings(name) {
		alike = append(alike, c.guardedNames[folded]...)
	}

	isItself := func(guarded GuardedName) bool {
		return slices.Equal(guarded.From, from)
	}
	if slices.ContainsFunc(alike, isItself) {
		return nil
	}
	return alike
}
