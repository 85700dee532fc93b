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

// isWrapper reports whether a nested member holds the record's own members. simple holds those beside it.
func isWrapper(s spot, simple []rankedField, f field) bool {
	if s.level > 0 || len(s.at) > maxWrapperTokens {
		return false
	}

	isAttributes := f.is(attributeNames) && f.key != "source"
	isObjectMeta := f.joined == "metadata" && !hasID(simple) && f.shape.member("name") != nil
	isInEnvelope := s.isPayload && !f.is(pagingParts) && !slices.ContainsFunc(simple, isRecordMember)
	return f.shape.is(Object) && (isAttributes || isObjectMeta || isInEnvelope)
}

const maxWrapperTokens = 3

func isRecordMember(f rankedField) bool {
	return !f.isOfEnvelope()
}

// chooseNested returns the nested members that fit an allowance, with the wrappers first.
func (d detail) chooseNested(s spot, simple, nested []rankedField, allowed allowance) []rankedField {
	isCrowded := d.isListed && len(simple) > allowed.filled

	var wrappers []rankedField
	var others []rankedField
	for _, f := range nested {
		switch {
		case isWrapper(s, simple, f.field):
			wrappers = append(wrappers, f)
		case f.shape.isUndescribed():
		case !isCrowded || f.isTelling():
			others = append(others, f)
		}
	}
	chosen := slices.Concat(wrappers, others)
	return chosen[:min(len(chosen), allowed.nested)]
}

// isTelling reports whether a nested member is named as one that matters, or has a name or a state.
func (f rankedField) isTelling() bool {
	object := f.shape
	if object.is(Array) {
		object = object.Element.flat()
	}
	return f.rank <= rankContent || slices.ContainsFunc(object.fields(), func(inner field) bool {
		return inner.rankIn(f.name) <= rankState
	})
}
