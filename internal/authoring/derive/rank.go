package derive

import (
	"cmp"
	"slices"
	"strings"
)

// rank says how much a model needs a member. The lowest is needed most.
type rank int

const (
	rankID rank = iota
	rankName
	rankState
	// rankContent is for what a record is about: its amounts, its text and its parties.
	rankContent
	rankTime
	// rankRelated is for a name that only ends like one of the above, such as customer_id or fork_count.
	rankRelated
	rankOther
	rankDeprecated
)

// These two are in the order in which a nested object's members are chosen.
var (
	idNames   = strings.Fields(`id uuid guid sid uid gid sha pk iid number key code sku ts`)
	nameNames = strings.Fields(`login username handle name displayname title subject fullname friendlyname
		label slug filename path firstname lastname nickname realname headline`)
)

var (
	stateNames = setOf(`state status phase type kind active enabled disabled archived paused private public
		visibility priority severity role result conclusion outcome level stage deleted paid draft merged
		done completed ready success ok category direction reason`)
	amountNames  = setOf(`amount total price currency quantity qty balance cost`)
	contentNames = setOf(`value score rating size version email phone url from to namespace language image
		user author owner creator assignee assignees reporter sender recipient customer actor
		labels tags roles error errors emailaddress emails mimetype region`)
	// proseWords name a text that can be of any length.
	proseWords = setOf(`body content text description message summary note notes comment html markdown
		readme patch diff bio details detail log logs output answer abstract`)
	timeWords    = setOf(`at date time timestamp datetime created updated modified on`)
	relatedWords = setOf(`id ids sid name title count comments number`)
	// flagPrefixes go before a state, as in is_active.
	flagPrefixes = setOf(`is`)
)

// longText is the length in bytes at which a text in a sample is taken for prose, whatever its name.
const longText = 200

// subject holds what a record is called, by its type and by its place, with the words of each name joined.
type subject []string

// typeSuffixes say how a type is used, and not what it stands for.
var typeSuffixes = setOf(`response dto model resource out output read schema view entity info simple summary
	detail details public item object`)

func newSubject(typeName string, called name) subject {
	words := newName(typeName).words
	for len(words) > 0 && typeSuffixes[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	return subject{strings.Join(words, ""), called.joined, strings.TrimSuffix(called.joined, "s")}
}

// is reports whether a record is of some kind, as a PurchaseOrder is an order.
func (s subject) is(kind string) bool {
	return kind != "" && slices.ContainsFunc(s, func(name string) bool {
		return strings.HasSuffix(name, kind)
	})
}

// rankIn judges a member of a record.
func (f field) rankIn(record subject) rank {
	switch {
	case f.shape.IsDeprecated:
		return rankDeprecated
	case f.isID(record):
		return rankID
	case slices.Contains(nameNames, f.joined) || f.isOwn(record, "name") || f.isOwn(record, "displayname"):
		return rankName
	case f.without(flagPrefixes).is(stateNames) || f.isOwn(record, "status") || f.isOwn(record, "state"):
		return rankState
	case f.is(amountNames) || f.is(contentNames) || f.lastWord() == "balance" || f.is(proseWords):
		return rankContent
	case f.isTime():
		return rankTime
	case f.isRelated():
		return rankRelated
	default:
		return rankOther
	}
}

// isRelated reports whether a name resembles one of a higher rank. That of a flag counts only if it is like a state's.
func (f field) isRelated() bool {
	if f.endsIn(stateNames) {
		return true
	}
	isNamedSo := f.endsIn(relatedWords) || f.has(amountNames) || f.endsIn(contentNames)
	return isNamedSo && !f.shape.is(Boolean)
}

func (f field) isID(record subject) bool {
	isNamedSo := slices.Contains(idNames, f.joined) || f.isOwn(record, "id")
	return isNamedSo && f.shape.may(Text|Number)
}

// isOwn reports whether a member is named for its record, as dag_id and dag_display_name are in a DagResponse.
func (f field) isOwn(record subject, ending string) bool {
	kind, endsSo := strings.CutSuffix(f.joined, ending)
	return endsSo && len(f.words) > 1 && record.is(kind)
}

// isTime reports whether a member holds a date or a time.
func (f field) isTime() bool {
	if strings.HasPrefix(f.shape.Format, "date") {
		return true
	}
	startsWithDate := len(f.words) > 1 && f.words[0] == "date"
	isNamedSo := f.endsIn(timeWords) || startsWithDate
	return isNamedSo && !f.shape.is(Boolean)
}

// isProse reports whether a member is a text that can be of any length.
func (f field) isProse() bool {
	isLong := f.endsIn(proseWords) || f.shape.Longest > longText
	return isLong && f.shape.may(Text) && !f.shape.IsChoice
}

// isSimple reports whether a member can be a scalar, or is a list of them. The others are nested.
func (f field) isSimple() bool {
	return f.shape.may(Scalar) || f.shape.isUnknown() || f.shape.isListOfScalars()
}

// maxListNesting allows for the coordinates of a set of polygons.
const maxListNesting = 4

// isListOfScalars reports whether a flat shape is a list of scalars, or of such lists.
func (s *Shape) isListOfScalars() bool {
	for range maxListNesting {
		if !s.is(Array) {
			return false
		}
		s = s.Element.flat()
		if s.is(Scalar) {
			return true
		}
	}
	return false
}

// rankedField is a member with its rank in its record.
type rankedField struct {
	field
	rank rank
}

// byNeed ranks some members, and sorts them by it. Otherwise they keep their order.
func byNeed(fields []field, record subject) []rankedField {
	ranked := make([]rankedField, len(fields))
	for i, f := range fields {
		ranked[i] = rankedField{field: f, rank: f.rankIn(record)}
	}

	slices.SortStableFunc(ranked, func(a, b rankedField) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.placeInRank(), b.placeInRank()))
	})
	return ranked
}

// placeInRank orders the members of one rank.
func (f rankedField) placeInRank() int {
	switch f.rank {
	case rankID:
		// An id that is named for its record, such as order_id, is not in the list and follows a plain one.
		if !slices.Contains(idNames, f.joined) {
			return 1
		}
		return slices.Index(idNames, f.joined)
	case rankName:
		return slices.Index(nameNames, f.joined)
	case rankTime:
		if f.has(firstTimes) || len(f.words) == 1 {
			return 0
		}
		return 1
	default:
		return f.placeByShape()
	}
}

// placeByShape puts first what every record has. Then one value says more than a list of unknown length.
func (f field) placeByShape() int {
	switch {
	case f.required && !f.shape.may(Null):
		return 0
	case !f.shape.is(Array):
		return 1
	default:
		return 2
	}
}

var firstTimes = setOf(`created creation updated modified`)
