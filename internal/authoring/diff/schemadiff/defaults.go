package schemadiff

import (
	"slices"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// The gateway sends some defaults: that of an argument outside the body, and that of any member which is
// required. It adds them before it checks the arguments, so a default can also make a call pass or fail.

// findFilled returns the names of the members that have a default somewhere, and are required somewhere.
func (d *document) findFilled() map[string]bool {
	isRequired := map[string]bool{}
	for _, node := range d.nodes {
		lists := []*jsontree.Value{node.Get("required")}
		for _, list := range node.Get("dependentRequired").Members() {
			lists = append(lists, list)
		}
		for _, list := range lists {
			for _, name := range list.Strings() {
				isRequired[name] = true
			}
		}
	}

	filled := map[string]bool{}
	for _, node := range d.nodes {
		for name, property := range node.Get("properties").Members() {
			if isRequired[name] && d.findDefault(property) != nil {
				filled[name] = true
			}
		}
	}
	return filled
}

// findDefault returns a schema's default, or that of what it refers to or wraps in an allOf, or nil.
func (d *document) findDefault(node *jsontree.Value) *jsontree.Value {
	for range jsontree.MaxDepth {
		parts := d.parts(node)
		if node.Get("default") != nil || len(parts) == 0 {
			break
		}
		node = parts[0]
	}
	return node.Get("default")
}

func (c *comparison) isFilled(name string) bool {
	return c.old.filled[name] || c.next.filled[name]
}

// mayFill reports whether a part of the schemas can have a say in which required members get a default.
func (c *comparison) mayFill(pair finding.Pair) bool {
	if len(c.old.filled)+len(c.next.filled) == 0 {
		return false
	}
	hasSay := func(word string) bool {
		return word == "$ref" || word == "default" || c.isFilled(word)
	}
	isReference := len(pair.Place) > 0 && pair.Name() == "$ref"
	return isReference || mentions(pair.Old, hasSay) || mentions(pair.Next, hasSay)
}

// ofDefault returns the effect of a change to the default of an object's member. Whether that of an argument
// also breaks is left to compareRootDefaults.
func (c *comparison) ofDefault(object visit, name string) finding.Effect {
	if !object.isRoot {
		return finding.Both.If(c.isFilled(name))
	}
	isSent := c.old.input.Defaults.Get(name) != nil || c.next.input.Defaults.Get(name) != nil
	return widens.If(isSent || c.isFilled(name))
}

// ofRequiring returns the effect of requiring a member, which a call may still leave out if it has a default.
func (c *comparison) ofRequiring(object visit, name string) finding.Effect {
	switch {
	case object.isRoot && !object.isOpaque && c.next.hasSafeDefault(name):
		return widens.If(c.old.input.Defaults.Get(name) == nil)
	case object.isOpaque || c.isFilled(name):
		return finding.Both
	default:
		return narrows
	}
}

// ofNotRequiring returns the effect of no longer requiring a member, whose default may then no longer be added.
func (c *comparison) ofNotRequiring(object visit, name string) finding.Effect {
	standsAlone := object.isRoot && !c.next.isEntangled(name)
	mayBeMissed := c.isFilled(name) && !standsAlone
	return widens | narrows.If(object.isOpaque || mayBeMissed)
}

// compareRootDefaults reports each argument for which a call that leaves it out now sends something else.
func (c *comparison) compareRootDefaults() {
	root := visit{Pair: c.root, setting: setting{polarity: direct}}
	isRequired := map[string]bool{}
	for _, name := range c.next.root.Get("required").Strings() {
		isRequired[name] = true
	}

	for _, property := range c.root.Child("properties").Members() {
		name := property.Name()
		old := c.old.sentDefault(name, property.Old)
		next := c.next.sentDefault(name, property.Next)
		if finding.Identical(old, next) {
			continue
		}

		mayFail := c.next.isEntangled(name) || isRequired[name]
		if next != nil {
			mayFail = !c.next.hasSafeDefault(name)
		}
		// That an argument is new has a finding of its own, which widens.
		if property.Old == nil && !mayFail {
			continue
		}

		member := root.member(property)
		if own := property.Child("default"); own.Differs() {
			member = member.at(own)
		}
		c.report(member, widens|narrows.If(mayFail), ": %s", finding.Edit("default", old, next))
	}
}

// sentDefault returns what may be sent for an argument that a call leaves out, or nil. property is its schema.
func (d *document) sentDefault(argument string, property *jsontree.Value) *jsontree.Value {
	if value := d.input.Defaults.Get(argument); value != nil {
		return value
	}
	if d.filled[argument] {
		return d.findDefault(property)
	}
	return nil
}

// hasSafeDefault reports whether an argument has a default that is sent, and that no call can be refused for.
func (d *document) hasSafeDefault(argument string) bool {
	value := d.sentDefault(argument, d.root.Get("properties").Get(argument))
	if value == nil || d.isEntangled(argument) {
		return false
	}

	faults := d.input.Input.Validate(jsontree.NewObject().Add(argument, value))
	isAboutIt := func(fault schema.Fault) bool {
		return len(fault.At) == 0 || fault.At[0] == argument
	}
	return len(faults) < schema.MaxFaults && !slices.ContainsFunc(faults, isAboutIt)
}

// isEntangled reports whether an argument's value or presence can matter to more than its own schema.
func (d *document) isEntangled(argument string) bool {
	mayConcernIt := func(word string) bool {
		return word == argument || slices.Contains(keywordsOnAllMembers, word)
	}
	for _, keyword := range checksOf(d.root) {
		switch keyword {
		case "type", "properties", "required", "additionalProperties":
		default:
			if mayConcernIt(keyword) || mentions(d.root.Get(keyword), mayConcernIt) {
				return true
			}
		}
	}
	return false
}

// keywordsOnAllMembers can refuse an object for a member that they do not name.
var keywordsOnAllMembers = []string{
	"$ref", "$dynamicRef", "$recursiveRef", "const", "enum", "minProperties", "maxProperties",
	"additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties",
}
