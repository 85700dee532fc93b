package openapi

import (
	"slices"

	"toolgate/internal/contract"
)

// intake is all that an operation of the spec takes, apart from its path. Unlike an input, it has
// what the importer would not offer too, since a reviewer may have added that.
type intake struct {
	slots map[slot]bool
	// open holds the places at which the spec takes names that it does not list.
	open  map[contract.Place]bool
	needs []need
}

// need is something that the spec requires of a request.
type need struct {
	slot slot
	// standIns lists other slots of which any one will do, such as the members of an object in a query.
	standIns []slot
	// onlyWithBody marks a required field of a body that may be left out as a whole.
	onlyWithBody bool
}

func (t *intake) has(s slot) bool {
	return t.slots[s] || t.slots[s.outer()] || t.open[s.in]
}

// intakeOf reads what an operation takes. An optional body is read only if one is sent.
func (s *spec) intakeOf(op *operation, sendsBody bool) (*intake, error) {
	parameters, err := s.parametersOf(op)
	if err != nil {
		return nil, err
	}

	taken := &intake{slots: map[slot]bool{}, open: map[contract.Place]bool{}}
	// OpenAPI describes this header by the replies' types, and not as a parameter.
	taken.slots[newSlot(contract.InHeader, "Accept")] = true
	for _, parameter := range parameters {
		s.takeParameter(taken, parameter)
	}

	source, err := s.bodySource(op, parameters)
	if err != nil {
		return nil, err
	}
	hasBody := len(source.Get("content").Names()) > 0
	bodyMatters := sendsBody || source.Get("required").IsTrue()
	if !hasBody || !bodyMatters {
		return taken, nil
	}

	body, err := s.readBody(&input{}, source)
	if err != nil {
		return nil, err
	}
	s.takeBody(taken, body)
	return taken, nil
}

func (s *spec) takeParameter(taken *intake, parameter *node) {
	key := keyOf(parameter)
	if slices.Contains([]string{"path", swaggerBody, swaggerFormField}, key.in) {
		return
	}

	needed := need{slot: newSlot(contract.Place(key.in), key.name)}
	taken.slots[needed.slot] = true

	switch needed.slot.in {
	case contract.InHeader:
		// OpenAPI says to ignore a parameter for the credential's header, and the gateway sends the others.
		if key.name == "authorization" || slices.Contains(automaticHeaders, key.name) {
			return
		}
	case inCookie:
		needed.standIns = []slot{newSlot(contract.InHeader, "Cookie")}
	case contract.InQuery:
		needed.standIns = s.takeMembers(taken, parameter)
	}

	if parameter.Get("required").IsTrue() {
		taken.needs = append(taken.needs, needed)
	}
}

// takeMembers returns the slots of an object's members, if each goes in the query under its own name.
func (s *spec) takeMembers(taken *intake, parameter *node) []slot {
	style := contract.Style(parameter.Get("style").Str())
	isForm := style == "" || style == contract.StyleForm
	if !isForm || parameter.Get("explode").IsFalse() {
		return nil
	}

	// A broken reference costs only the members.
	flat, _ := s.flatten(parameter.Get("schema"))
	var members []slot
	for _, name := range flat.Get("properties").Names() {
		member := newSlot(contract.InQuery, name)
		taken.slots[member] = true
		members = append(members, member)
	}
	return members
}

// takeBody notes a body both as a whole and as its fields, since a document may send it either way.
func (s *spec) takeBody(taken *intake, body *requestBody) {
	taken.slots[wholeBody] = true
	if body.required {
		taken.needs = append(taken.needs, need{slot: wholeBody})
	}

	for _, flat := range s.withAlternatives(body.flat) {
		for name, field := range flat.Get("properties").Members() {
			if !s.isReadOnly(field) {
				taken.slots[newSlot(contract.InBody, name)] = true
			}
		}
		if takesUnnamedFields(flat) {
			taken.open[contract.InBody] = true
		}
	}

	for _, name := range s.requiredOfClient(body.flat).Strings() {
		field := newSlot(contract.InBody, name)
		taken.slots[field] = true
		taken.needs = append(taken.needs, need{slot: field, onlyWithBody: !body.required})
	}
}

// takesUnnamedFields reports whether a flat schema says that it takes other fields than its own, or
// is of an object about whose fields it says nothing.
func takesUnnamedFields(flat *node) bool {
	if contract.TakesUnlisted(flat) || flat.Get(unlistedSubtypes) != nil {
		return true
	}

	types := typesOf(flat)
	mayBeObject := types == nil || slices.Contains(types, "object")
	describesFields := flat.Get("properties") != nil || flat.Get("anyOf") != nil
	return mayBeObject && !describesFields && !flat.Get("additionalProperties").IsFalse()
}
