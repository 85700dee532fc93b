package derive

import (
	"slices"

	"toolgate/internal/contract"
)

// labelMaps name the maps of texts that describe a record. Others, such as env, headers or annotations,
// often hold secrets under names that no schema shows.
var labelMaps = setOf(`labels tags metadata translations`)

// addMap lists what is kept of each member of a map, and reports whether that is anything. named holds the
// members that are listed by name.
func (l *allowlist) addMap(s spot, shape *Shape, named []field) bool {
	// The wildcard would match every named member too, and so get around the choice among them.
	hasSecret := slices.ContainsFunc(shape.allFields(), func(f field) bool {
		return f.isSecret
	})
	values := shape.Others.flat()
	if len(named) > 0 || hasSecret || values.holdsSecret() {
		return false
	}

	leaf := values
	if values.is(Array) {
		leaf = values.Element.flat()
	}
	each := s.inside(contract.EveryMember)
	holdsAnswer := s.isPayload || s.isAttributes
	isLabels := s.called.is(labelMaps) && !l.detail.isListed

	switch {
	case !leaf.may(Text) && !leaf.isUnknown():
	case s.isCredential:
		return false
	case holdsAnswer:
		l.openMaps = append(l.openMaps, each.at.String())
	case !isLabels:
		return false
	}
	return l.addMember(each, values)
}
