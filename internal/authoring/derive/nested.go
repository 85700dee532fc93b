package derive

import "slices"

// weakIDs name a value as often as they identify a record, as in {key, value} and {code, message}.
var weakIDs = setOf(`key code number ts sku`)

func hasID(simple []rankedField) bool {
	return slices.ContainsFunc(simple, func(f rankedField) bool {
		return f.rank == rankID && !f.is(weakIDs)
	})
}

var (
	// wrapperNames hold the answer in an envelope.
	wrapperNames = setOf(`data result item record response payload value resource entity`)
	// attributeNames hold a record's own members, as in JSON:API, a connection's edges or a search's hits.
	attributeNames = setOf(`attributes fields properties node source`)
)

// unlessTold returns the name of a wrapper or a list if that says what it holds, and else the name around it.
func (n name) unlessTold(inner name) name {
	isGeneric := inner.is(wrapperNames) || inner.is(attributeNames) || inner.is(recordNames)
	if isGeneric || inner.joined == "" || inner.joined == "metadata" {
		return n
	}
	return inner
}

// wrappersAmong returns the keys of the nested members that hold a record's own members.
func wrappersAmong(s spot, simple, nested []rankedField) map[string]bool {
	if s.level > 0 || len(s.at) > maxWrapperTokens {
		return nil
	}

	// Some records have their id and name in their metadata.
	for _, f := range nested {
		if f.joined == "metadata" && !hasID(simple) && f.shape.member("name") != nil {
			return map[string]bool{f.key: true}
		}
	}

	wrappers := map[string]bool{}
	isEnvelope := s.isPayload && !slices.ContainsFunc(simple, isRecordMember)
	for _, f := range nested {
		isAttributes := f.is(attributeNames) && f.key != "source"
		isInEnvelope := isEnvelope && !f.is(pagingParts) && !f.is(besideRecords)
		isOwnObject := isAttributes && f.shape.is(Object)
		wrappers[f.key] = isOwnObject || isInEnvelope
	}
	return wrappers
}

const maxWrapperTokens = 3

func isRecordMember(f rankedField) bool {
	return !f.isOfEnvelope()
}

// holdsOnlyLists reports whether a flat shape is an envelope whose answer is in lists.
func (s *Shape) holdsOnlyLists() bool {
	answers := slices.DeleteFunc(s.fields(), field.isOfEnvelope)
	return len(answers) > 0 && !slices.ContainsFunc(answers, func(f field) bool {
		return !f.shape.is(Array)
	})
}

// chooseNested returns the nested members that fit an allowance, with the wrappers first.
func (d detail) chooseNested(simple, nested []rankedField, wrappers map[string]bool, allowed allowance) []rankedField {
	isCrowded := d.isListed && len(simple) > allowed.filled

	var first []rankedField
	var others []rankedField
	for _, f := range nested {
		switch {
		case wrappers[f.key]:
			first = append(first, f)
		case f.shape.isUndescribed():
		case !isCrowded || f.isTelling():
			others = append(others, f)
		}
	}
	chosen := slices.Concat(first, others)
	return chosen[:min(len(chosen), allowed.nested)]
}

// isTelling reports whether a nested member is named as one that matters, or has a name or a state.
func (f rankedField) isTelling() bool {
	object := f.shape
	if object.is(Array) {
		object = object.Element.flat()
	}
	record := newSubject(object.TypeName, f.name)
	return f.rank <= rankContent || slices.ContainsFunc(object.fields(), func(inner field) bool {
		return inner.rankIn(record) <= rankState
	})
}
