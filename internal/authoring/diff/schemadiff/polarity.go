package schemadiff

import "toolgate/internal/authoring/diff/finding"

// The effects of a change on the schema that holds it, which a polarity turns into those on the whole.
const (
	narrows = finding.Breaks
	widens  = finding.Widens
)

// polarity says what it does to the whole schema if one schema within it takes less, or more.
type polarity struct {
	ifNarrowed finding.Effect
	ifWidened  finding.Effect
}

var (
	// direct is the polarity of the root. Most keywords pass their own on to the schemas that they hold.
	direct = polarity{ifNarrowed: finding.Breaks, ifWidened: finding.Widens}
	// unused is that of a schema which no value is held against.
	unused = polarity{}
)

// reversed is the polarity under not.
func (p polarity) reversed() polarity {
	return polarity{ifNarrowed: p.ifWidened, ifWidened: p.ifNarrowed}
}

// mixed is the polarity where a value can be refused for fitting as well as for not fitting, as under if.
func (p polarity) mixed() polarity {
	either := p.ifNarrowed | p.ifWidened
	return polarity{ifNarrowed: either, ifWidened: either}
}

// apply returns the effect on the whole schema.
func (p polarity) apply(local finding.Effect) finding.Effect {
	return p.ifNarrowed.If(local.Has(narrows)) | p.ifWidened.If(local.Has(widens))
}
