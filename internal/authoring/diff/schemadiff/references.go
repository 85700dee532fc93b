package schemadiff

import (
	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/schema"
)

// compareReferences compares $ref. What a reference leads to is reported at its own place if both versions
// refer to the same place, and otherwise at the reference.
func (c *comparison) compareReferences(v visit, keyword finding.Pair) {
	targets := v.inner(finding.Pair{Old: c.old.target(v.Old), Next: c.next.target(v.Next)})
	switch {
	case !keyword.Differs():
		place, _ := schema.LocalReference(v.Old)
		targets.Place = c.root.Place.Child(place...)
		c.queueTarget(targets)
	case v.isOpaque || !keyword.HasBoth():
		c.reportEdit(v.at(keyword), c.ofPresence(v, keyword))
	default:
		c.compareMoved(v.at(keyword), targets, ": "+finding.Edit("$ref", keyword.Old, keyword.Next))
	}
}

// queueTarget has two schemas at one place compared later, once for each setting. In an opaque document a
// reference may lead elsewhere than it seems to, so there every definition counts as used instead.
func (c *comparison) queueTarget(v visit) {
	if c.isOpaque || c.isQueued[v.key()] {
		return
	}
	v.move = nil
	v.valuePlace = nil
	c.isQueued[v.key()] = true
	c.isUsed[v.Old] = true
	c.targets = append(c.targets, v)
}

// compareDefinitions compares $defs. A definition does nothing until a reference leads to it, so here its
// polarity cancels every effect.
func (c *comparison) compareDefinitions(v visit) {
	c.compareSpelling(v, v.Name())

	for _, pair := range v.Members() {
		definition := visit{Pair: pair, setting: setting{polarity: unused}, move: v.move}
		definition.path = v.Name() + "." + pair.Name()
		if c.isOpaque {
			definition.polarity = direct.mixed()
		}

		subject := "the definition " + pair.Name()
		switch {
		case pair.Old == nil:
			c.record(definition, finding.Both, subject, " is new")
		case pair.Next == nil:
			c.record(definition, finding.Both, subject, " is gone")
		case v.move != nil:
			c.compare(definition)
		default:
			c.definitions = append(c.definitions, definition)
		}
	}
}
