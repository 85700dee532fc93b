package derive

import (
	"fmt"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// These end the descent into a shape that holds itself.
const (
	maxFieldTokens = 9
	// maxWildcardRun is how many arrays and maps may lie directly within one another.
	maxWildcardRun = 3
	maxVisits      = 200
)

// allowlist is result.fields in the making. It lists an object's members one by one, never the object
// whole, so that a member which the upstream adds later stays out until someone reviews it.
type allowlist struct {
	detail detail
	fields []jsontree.Pointer
	// undescribed lists the places that pass whole because they are all that the call is for, and nothing
	// is known of them.
	undescribed []jsontree.Pointer
	// unknown lists the other places of which nothing is known, and where only a scalar passes.
	unknown []string
	// faults holds a sentence for each schema that could not be read.
	faults []string
	// visits counts the objects that were looked into.
	visits int
	// openMaps lists the maps of texts that pass whatever their names are, and may be more than labels.
	openMaps []string
	omitted  omissions
	texts    textCount
}

// addValue lists what is kept of a value of a flat shape.
func (l *allowlist) addValue(s spot, shape *Shape) {
	switch {
	case len(s.at) >= maxFieldTokens || s.wildcardRun > maxWildcardRun:
		return
	case shape.Fault != "":
		// What cannot be read may be what marks a secret.
		l.faults = append(l.faults, fmt.Sprintf("The schema of %s cannot be read: %s.", placeName(s.at), shape.Fault))
	case s.isPayload && shape.isUndescribed() && !s.isCredential && !shape.IsSample:
		l.undescribed = append(l.undescribed, s.at)
		l.add(s.at)
		return
	case shape.is(Scalar) || shape.isListOfScalars():
		l.add(s.at)
		return
	case shape.isUnknown():
		l.unknown = append(l.unknown, s.at.String())
	}

	takesScalar := shape.may(Scalar) || shape.isUnknown()
	if takesScalar {
		l.add(s.at.Child(contract.OnlyScalar))
	}

	before := len(l.fields)
	describesElements := shape.may(Array) && shape.Element != nil
	if describesElements || shape.is(Array) {
		l.addValue(s.inside(contract.EveryElement), shape.Element.flat())
	}
	forArray := len(l.fields) - before
	if shape.may(Object) {
		l.addObject(s, shape, shape.fields())
	}
	forObject := len(l.fields) - before - forArray

	// Fields for only one of two kinds would make the other a violation. This field fits any.
	fitsOnlyOne := shape.may(Array) && shape.may(Object) && (forArray == 0) != (forObject == 0)
	if fitsOnlyOne && !takesScalar {
		l.add(s.at.Child(contract.OnlyScalar))
	}
}

func (l *allowlist) add(field jsontree.Pointer) {
	l.fields = append(l.fields, field)
}

// isUndescribed reports whether a value may be an object, of whose members nothing is said.
func (s *Shape) isUndescribed() bool {
	mayHaveMembers := s.IsOpen || s.isUnknown()
	return s.may(Object) && mayHaveMembers && s.Members == nil && s.Others == nil
}

// addObject lists what is kept of some of an object's members, and notes the rest.
func (l *allowlist) addObject(s spot, shape *Shape, members []field) {
	l.visits++
	record := newSubject(shape.TypeName, s.called)
	s.isCredential = s.isCredential || s.called.hasSecretStem() || newName(shape.TypeName).hasSecretStem()
	s.hasSalt = shape.member("salt") != nil
	simple, nested := l.sortOut(s, members, record)

	wrappers := wrappersAmong(s, simple, nested)
	if s.level > 0 && hasID(simple) {
		// This is another record, which a call of its own can read.
		simple = l.detail.chooseIdentifiers(simple)
		nested = nil
	} else {
		allowed := l.detail.levels[s.level]
		nested = l.detail.chooseNested(simple, nested, wrappers, allowed)
		simple = l.detail.chooseSimple(simple, allowed)
	}

	kept := map[string]bool{}
	note := l.omitted.begin(s.at)
	for _, f := range simple {
		kept[f.key] = l.addMember(s.below(f.field, false), f.shape)
		if s.level == 0 || f.isProse() {
			l.texts.add(f)
		}
	}
	for _, f := range nested {
		if len(l.fields) < l.detail.maxFields && l.visits < maxVisits {
			kept[f.key] = l.addMember(s.below(f.field, wrappers[f.key]), f.shape)
		}
	}
	for _, f := range members {
		if !kept[f.key] && !s.hides(f, record) {
			note.names = append(note.names, f.key)
		}
	}

	if shape.Others != nil && !l.addMap(s, shape, members) {
		note.names = append(note.names, contract.EveryMember)
	}
}

// addMember is addValue for a member of an object. It reports whether any of the member was listed.
func (l *allowlist) addMember(s spot, shape *Shape) bool {
	s.level = min(s.level, len(l.detail.levels)-1)
	before := len(l.fields)
	l.addValue(s, shape)
	return len(l.fields) > before
}

// sortOut returns the members that may be kept, sorted by need. It notes those that are secret.
func (l *allowlist) sortOut(s spot, members []field, record subject) (simple, nested []rankedField) {
	policy := linkPolicy{hasSecret: s.isCredential, isListed: l.detail.isListed, isNested: s.level > 0}
	var open []field
	for _, f := range members {
		if s.hides(f, record) {
			l.omitted.secrets = append(l.omitted.secrets, s.at.Child(f.key))
			policy.hasSecret = true
			continue
		}
		if f.isLink() && !f.has(machineLinks) {
			policy.links++
		}
		open = append(open, f)
	}

	for _, f := range byNeed(open, record) {
		isNavigation := f.isLink() && !policy.keeps(f.field)
		switch {
		case isNavigation || f.isPlumbing() || contract.IsFieldToken(f.key):
		case f.isSimple():
			simple = append(simple, f)
		default:
			nested = append(nested, f)
		}
	}
	return simple, nested
}
