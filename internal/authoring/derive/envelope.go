package derive

import (
	"slices"

	"toolgate/internal/contract"
)

// An envelope is what lies around the answer in a reply: a status, and the figures and links of its page.

var (
	// pagingParts hold an envelope's figures and links.
	pagingParts = setOf(`meta metadata responsemetadata links paging pagination page pageinfo pageable sort
		cursor cursors hydraview view hydrasearch nextpage`)
	// pagingWords are those of the names that say where a page lies.
	pagingWords = setOf(`page pages paging total count offset limit size next prev previous first last more has is
		cursor token start end skip take per current continuation marker empty truncated elements from to at max
		number num of index items results records entries url uri link href key hydra odata pagelen`)
	// statusWords are those of the other names in an envelope.
	statusWords = setOf(`ok success succeeded status code message messages msg err errmsg errcode errno error errors
		kind api version object took request trace id timestamp context type incomplete warning warnings expand`)
)

// isAboutPages reports whether a member of an envelope says where the page lies, or how long the list is.
func (f field) isAboutPages() bool {
	isNamedAsCount := f.endsIn(countNames) || f.is(totalNames)
	isCount := isNamedAsCount && f.shape.is(Number)
	isFigure := f.isMadeOf(pagingWords) && !f.shape.is(Array) && f.joined != "key"
	return isCount || isFigure || f.is(pagingParts) || f.is(endCursors) || f.joined == "firstid"
}

// isOfEnvelope reports whether a member is of the kind that lies around an answer, and is no part of it.
func (f field) isOfEnvelope() bool {
	isStatus := f.isMadeOf(statusWords, pagingWords) && !slices.Contains(idNames, f.joined)
	return isStatus || f.joined == "code" || f.isAboutPages() || f.isPlumbing() || f.joined == "self"
}

var pageSigns = setOf(`pagination paging pageinfo`)

// tellsOfPages reports whether a member shows that the list beside it is only one page of a longer one.
func (f field) tellsOfPages() bool {
	isNext := f.has(nextWord) && f.has(pageWords)
	isFigure := f.shape.is(Number) && f.is(pageCountNames)
	return isNext || isFigure || f.is(moreNames) || f.is(pagingTokens) || f.is(pageSigns) || f.joined == "nextcursor"
}

func isAnswer(f field) bool {
	return !f.isOfEnvelope()
}

// addRecords lists what is kept of each record of a list. root is the spot of the whole reply.
func (l *allowlist) addRecords(root spot, records *list) {
	each := root
	each.at = records.at.Child(contract.EveryElement)
	each.called = root.called.unlessTold(records.called)
	each.isCredential = root.isCredential || records.called.hasSecretStem()

	areBareSecrets := records.record.may(Scalar) && each.called.namesSecret()
	if records.record.holdsSecret() || areBareSecrets {
		l.omitted.secrets = append(l.omitted.secrets, records.at)
		return
	}
	l.addValue(each, records.record)
}

// addEnvelope lists what is kept around a list's records. Of what is about pages, that is only the signs
// that are shown, as the gateway says the rest better.
func (l *allowlist) addEnvelope(root spot, reply *Shape, records *list, shown []*sign) {
	// The envelope's texts come once, and so count for little.
	recordTexts := l.texts
	for _, s := range shown {
		l.add(s.at)
	}

	object := reply
	for depth, key := range records.at {
		beside := slices.DeleteFunc(object.fields(), func(f field) bool {
			isShown := slices.ContainsFunc(shown, func(s *sign) bool {
				return slices.Equal(s.at, records.at[:depth].Child(f.key))
			})
			// A total may be of money, and a count of something else than the records.
			isFigure := f.shape.is(Number) && f.has(totalSwitches) && !f.has(pageWords)
			isOnlyForPaging := f.isAboutPages() && !isFigure
			return f.key == key || isShown || isOnlyForPaging
		})
		if len(beside) > 0 {
			l.addObject(spot{at: records.at[:depth], isCredential: root.isCredential}, object, beside)
		}
		object = object.member(key)
	}
	l.texts = recordTexts
}

var pageWords = setOf(`page pages`)
