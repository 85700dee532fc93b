package contract

import (
	"cmp"
	"maps"
	"slices"

	"toolgate/internal/base/jsontree"
)

// A condition reads amount, and many servers take Amount for the same name. A value under such another spelling
// would ride past the condition. So the names that conditions read are reserved, on the wire and within values.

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

// NameTree holds the names that conditions read within one value. Its methods accept nil, which has none.
type NameTree struct {
	// below is keyed by a member's name, an index or EveryElement.
	below map[string]*NameTree
	// spellings holds the keys of below, by their folded form.
	spellings map[string][]string
	// Anywhere holds the names that are read at some depth of the value. It has no trees below them.
	Anywhere *NameTree
}

// NameTreeOf returns the tree of a value of which one member is read.
func NameTreeOf(member string) *NameTree {
	tree := &NameTree{}
	tree.add(member)
	return tree
}

// Below returns the tree of a member or an element.
func (t *NameTree) Below(token string) *NameTree {
	if t == nil {
		return nil
	}
	return t.below[token]
}

// IsRider reports whether a server could take a key for another, which is read here.
func (t *NameTree) IsRider(key string) bool {
	if t == nil || len(t.spellings) == 0 {
		return false
	}
	for _, folded := range Readings(key) {
		for _, read := range t.spellings[folded] {
			if read != key {
				return true
			}
		}
	}
	return false
}

// add returns the tree at a place, which it makes if need be.
func (t *NameTree) add(place ...string) *NameTree {
	if len(place) == 0 {
		return t
	}
	if t.below == nil {
		t.below = map[string]*NameTree{}
		t.spellings = map[string][]string{}
	}

	token := place[0]
	if t.below[token] == nil {
		t.below[token] = &NameTree{}
		folded := FoldName(token)
		t.spellings[folded] = append(t.spellings[folded], token)
	}
	return t.below[token].add(place[1:]...)
}

// guardNames fills GuardedTree and guardedNames. The arguments must have been bound.
func (c *Compiled) guardNames() {
	guards := c.Guards()
	if len(guards) == 0 {
		return
	}

	c.GuardedTree = &NameTree{}
	for _, guard := range guards {
		argument := c.GuardedTree.add(guard.Place[0])
		c.GuardedTree.add(guard.Place...)
		for _, member := range guard.Members {
			c.GuardedTree.add(member...)
		}
		for _, name := range guard.Unplaced {
			argument.Anywhere = cmp.Or(argument.Anywhere, &NameTree{})
			argument.Anywhere.add(name)
		}
	}

	c.guardedNames = map[string][]GuardedName{}
	for _, argument := range c.Arguments {
		if read := c.GuardedTree.Below(argument); read != nil {
			c.guardWireNames(argument, read)
		}
	}
}

func (c *Compiled) guardWireNames(argument string, read *NameTree) {
	add := func(name string, from ...string) {
		for _, folded := range Readings(name) {
			c.guardedNames[folded] = append(c.guardedNames[folded], GuardedName{Name: name, From: from})
		}
	}

	param, _ := c.Param(argument)
	if param.In == InPath || param.In == InQuery || param.In == InBody {
		add(param.Name, argument)
	}
	if !param.Spread() {
		return
	}
	for _, tree := range []*NameTree{read, cmp.Or(read.Anywhere, &NameTree{})} {
		for _, member := range slices.Sorted(maps.Keys(tree.below)) {
			add(member, argument, member)
		}
	}
}

// GuardedLike returns the guarded names of other values that a server could take a wire name for. from is the
// place in the arguments of the value that would go under it.
func (c *Compiled) GuardedLike(name string, from jsontree.Pointer) []GuardedName {
	var alike []GuardedName
	for _, folded := range Readings(name) {
		for _, guarded := range c.guardedNames[folded] {
			if !from.HasPrefix(guarded.From) {
				alike = append(alike, guarded)
			}
		}
	}
	return alike
}
