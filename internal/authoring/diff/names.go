package diff

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// A call can choose wire names of its own: by an unlisted argument, and by the keys of a whole body or of an exploded
// object. It is refused if such a name lands on one that is in use. So a new injection, credential or argument can
// fail a call that never mentions it. This file follows the package call/request in which names it refuses.

// nameInUse is a wire name that a call may be refused for, and the field that puts it to use.
type nameInUse struct {
	name string
	at   finding.Pair
}

// compareChosenNames reports the names that a call could choose and no longer can.
func (d *operationDiff) compareChosenNames() {
	if d.old.Open && d.next.Open {
		for _, used := range d.namesInUse(d.written.Child("input_schema")) {
			// A call that gives a declared argument is not refused, but one that spells it otherwise is.
			if !d.old.refusesUnlisted(used.name) && d.next.refusesUnlisted(used.name) {
				d.add(used.at, breaks, "an unlisted argument may no longer have a name like %q", used.name)
			}
		}
	}

	for _, argument := range d.next.Arguments {
		old, _ := d.old.Param(argument)
		next, _ := d.next.Param(argument)
		if d.old.takes(argument) && next.Spread() && d.old.arguments.Member(argument).MayBe(jsontree.Object) {
			d.compareKeys(argument, old, next)
		}
	}
	d.compareFreedNames()
}

// compareFreedNames reports the arguments that are gone, and whose names a call can now choose unchecked.
func (d *operationDiff) compareFreedNames() {
	isExplodedObject := func(argument string) bool {
		param, _ := d.next.Param(argument)
		return param.KeysBecomeNames() && d.next.arguments.Member(argument).MayBe(jsontree.Object)
	}
	if !d.next.Open && !slices.ContainsFunc(d.next.Arguments, isExplodedObject) {
		return
	}

	for _, property := range d.written.Child("input_schema", "properties").Members() {
		if property.Next == nil {
			d.add(property, widens, "the name of the argument %s is now free for a call to choose", property.Name())
		}
	}
}

// compareKeys reports the keys that an object could have and no longer can, as they are now refused as wire names.
func (d *operationDiff) compareKeys(argument string, old, next contract.Param) {
	at := d.placeOfMove(argument)
	keys := d.namesInUse(at)

	if listed, isClosed := d.old.arguments.Member(argument).Names(); isClosed {
		keys = nil
		for _, name := range listed {
			keys = append(keys, nameInUse{name: name, at: at})
		}
	}
	for _, key := range keys {
		if d.old.refusesKey(old, key.name) || !d.next.refusesKey(next, key.name) {
			continue
		}
		if !old.Spread() {
			d.add(at, breaks, "the keys of the argument %s are now wire names, and some are refused", argument)
			return
		}
		d.add(key.at, breaks, "the argument %s may no longer have a key like %q", argument, key.name)
	}
}

// oddNames stand for the names that are refused whatever the contract uses, and for any ordinary name.
var oddNames = []string{"_method", "", "\n", "any other name"}

// namesInUse returns each name that the new version may refuse. One that no field of the operation accounts for gets
// the given place.
func (d *operationDiff) namesInUse(otherwise finding.Pair) []nameInUse {
	var names []nameInUse
	isListed := map[string]bool{}
	add := func(name string, at finding.Pair) {
		if !isListed[name] {
			isListed[name] = true
			names = append(names, nameInUse{name: name, at: at})
		}
	}

	for _, inject := range d.next.Injects() {
		add(inject.Name, d.written.Child("inject"))
	}
	fixedNames := slices.Sorted(maps.Keys(d.next.Path.FixedQuery()))
	for _, name := range slices.Concat(fixedNames, d.next.Path.Names) {
		add(name, d.written.Child("path"))
	}
	for _, property := range d.written.Child("input_schema", "properties").Members() {
		if param, isDeclared := d.next.Param(property.Name()); isDeclared {
			add(param.Name, firstEdited(d.written.Child("params", property.Name()), property))
		}
	}

	var credentials []string
	for _, carrier := range d.next.Service.Auth.Carriers() {
		credentials = append(credentials, carrier.Name)
	}
	for _, name := range slices.Concat(credentials, oddNames) {
		add(name, firstEdited(d.written.Child("method"), d.written.Child("body_type"), otherwise))
	}
	return names
}

// refusesKey reports whether an object that is sent as a param says is refused for having a key like this one.
func (s side) refusesKey(param contract.Param, key string) bool {
	if param.In == contract.InWholeBody {
		return s.refusesName(contract.InBody, key)
	}
	return param.KeysBecomeNames() && s.refusesName(param.In, key)
}

// refusesUnlisted reports whether an unlisted argument is refused for having a name like this one.
func (s side) refusesUnlisted(name string) bool {
	in := contract.DefaultPlace(s.Operation.Method)
	hasNoFields := s.WholeBody != "" || s.BodyType() == contract.BodyText
	hasNoPlace := in == contract.InBody && hasNoFields
	return hasNoPlace || s.refusesName(in, name)
}

// refusesName reports whether a wire name that a call has chosen is refused.
func (s side) refusesName(in contract.Place, name string) bool {
	isJSON := !s.SendsForm() && s.BodyType() != contract.BodyText
	goesAsPair := in == contract.InQuery || !isJSON
	isInWholeBody := in == contract.InBody && s.WholeBody != ""

	switch {
	case !s.MayUseName(in, name).Allowed() || strings.ContainsFunc(name, unicode.IsControl):
		return true
	case strings.Trim(name, " []") == "":
		return goesAsPair
	default:
		return !isInWholeBody && s.Shadows(name)
	}
}
