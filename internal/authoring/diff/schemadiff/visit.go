package schemadiff

import (
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// setting is all that decides how a change to a schema is judged, besides the schema itself. A schema that
// references lead to is compared once in each setting in which it is used.
type setting struct {
	polarity polarity
	// isOpaque is whether every change but one of wording counts as both.
	isOpaque bool
	// isRoot is set for the root of an input schema, which is closed unless it says otherwise.
	isRoot bool
	// isRootValue is whether the schema is held against the arguments as a whole.
	isRootValue bool
	// ofDefault is the effect of a change to the schema's default.
	ofDefault finding.Effect
}

// visit is two schemas that stand for each other, or one keyword of them, and the way to them.
type visit struct {
	finding.Pair
	setting
	// path names the value in messages, as in filter.tags[]. It is "" for the root.
	path string
	// note follows the path in messages, to say that the schema is not simply applied to the value.
	note string
	// valuePlace is the place of the value. It is nil if that is not known.
	valuePlace jsontree.Pointer
	// move is set if the two schemas do not stand at the same place. Pair.Place then means nothing.
	move *move
}

// at returns the visit for a pair that concerns the same value.
func (v visit) at(pair finding.Pair) visit {
	v.Pair = pair
	return v
}

// inner returns the visit for two schemas that are held against the same value.
func (v visit) inner(pair finding.Pair) visit {
	v.isRoot = false
	return v.at(pair)
}

// within returns the visit for two schemas of a member or an element. The step is added to the path.
func (v visit) within(pair finding.Pair, step string) visit {
	return visit{
		Pair:    pair,
		setting: setting{polarity: v.polarity},
		path:    finding.Shorten(strings.TrimPrefix(v.path+step, ".")),
		note:    v.note,
		move:    v.move,
	}
}

// member returns the visit for the schemas of the member that the pair is named after.
func (v visit) member(pair finding.Pair) visit {
	member := v.within(pair, "."+pair.Name())
	if v.valuePlace != nil {
		member.valuePlace = v.valuePlace.Child(pair.Name())
	}
	return member
}

// element returns the visit for the schemas of an array's elements.
func (v visit) element(pair finding.Pair) visit {
	element := v.within(pair, "[]")
	if v.valuePlace != nil {
		element.valuePlace = v.valuePlace.Child(contract.EveryElement)
	}
	return element
}

// under returns the visit with another polarity, which the keyword is the reason for.
func (v visit) under(keyword string, p polarity) visit {
	v.polarity = p
	v.note = " (under " + keyword + ")"
	v.isRootValue = false
	v.valuePlace = nil
	return v
}

// visitKey tells visits apart that can have different outcomes.
type visitKey struct {
	old     *jsontree.Value
	next    *jsontree.Value
	setting setting
}

func (v visit) key() visitKey {
	return visitKey{old: v.Old, next: v.Next, setting: v.setting}
}
