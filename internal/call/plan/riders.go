package plan

import (
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// A condition reads amount, and many servers take Amount for the same name. A value under such another spelling
// would ride past the condition, so it is refused here, whoever calls.

// refuseRiders returns nil at once for a contract that has no conditions.
func refuseRiders(c *contract.Compiled, arguments *jsontree.Value) *toolerr.Error {
	guards := c.Guards()
	if len(guards) == 0 {
		return nil
	}

	rider := riderOnTheWire(c, arguments)
	for i := 0; i < len(guards) && rider == nil; i++ {
		rider = newRiderSearch(guards[i]).inArguments(arguments)
	}
	if rider == nil {
		return nil
	}
	const reason = "a name could be taken for one that a rule or an approval reads"
	return toolerr.Invalid(reason, "%.200s: this name could be taken for another, which the gateway checks. "+
		"Leave it out.", rider)
}

// riderOnTheWire looks at the wire names that the model has chosen. Lint has seen those that are declared.
func riderOnTheWire(c *contract.Compiled, arguments *jsontree.Value) jsontree.Pointer {
	for argument, value := range arguments.Members() {
		param, isDeclared := c.Param(argument)
		at := jsontree.Pointer{argument}
		if !isDeclared && c.GuardedLike(param.Name, at) != nil {
			return at
		}
		if !param.Spread() {
			continue
		}
		for _, key := range value.Names() {
			if c.GuardedLike(key, at.Child(key)) != nil {
				return at.Child(key)
			}
		}
	}
	return nil
}

// riderSearch looks within the argument that one condition reads. Its methods return the place of a rider, below
// the value that they are given, or nil.
type riderSearch struct {
	guard *contract.Guard
	// foldedMembers holds the guard's Members, folded.
	foldedMembers map[string]bool
}

func newRiderSearch(guard *contract.Guard) riderSearch {
	search := riderSearch{guard: guard, foldedMembers: map[string]bool{}}
	for _, member := range guard.Members {
		search.foldedMembers[contract.FoldName(member)] = true
	}
	return search
}

func (s riderSearch) inArguments(arguments *jsontree.Value) jsontree.Pointer {
	argument := s.guard.Place[0]
	return under(argument, s.along(arguments.Get(argument), s.guard.Place[1:]))
}

// along follows the rest of the condition's place.
func (s riderSearch) along(value *jsontree.Value, rest jsontree.Pointer) jsontree.Pointer {
	if value == nil {
		return nil
	}
	if len(rest) == 0 {
		return s.within(value)
	}

	token := rest[0]
	folded := contract.FoldName(token)
	for i, item := range value.Items {
		key := value.Token(i)
		if key == token || token == contract.EveryElement {
			if rider := s.along(item, rest[1:]); rider != nil {
				return under(key, rider)
			}
		} else if slices.Contains(contract.Readings(key), folded) {
			return jsontree.Pointer{key}
		}
	}
	return nil
}

// within looks for other spellings of the members that the condition's schema reads.
func (s riderSearch) within(value *jsontree.Value) jsontree.Pointer {
	if len(s.foldedMembers) == 0 {
		return nil
	}
	for _, key := range value.Keys {
		_, isRead := slices.BinarySearch(s.guard.Members, key)
		isAlike := slices.ContainsFunc(contract.Readings(key), func(folded string) bool {
			return s.foldedMembers[folded]
		})
		if isAlike && !isRead {
			return jsontree.Pointer{key}
		}
	}
	for i, item := range value.Items {
		if rider := s.within(item); rider != nil {
			return under(value.Token(i), rider)
		}
	}
	return nil
}

// under puts a token before a place. It keeps nil.
func under(token string, place jsontree.Pointer) jsontree.Pointer {
	if place == nil {
		return nil
	}
	return jsontree.Pointer{token}.Child(place...)
}
