package derive

import (
	"cmp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// sign is a scalar in a list's envelope, which may tell of the other pages.
type sign struct {
	field
	at jsontree.Pointer
	// parent is the name of the object that holds it.
	parent name
	// isCertain is whether every reply has it.
	isCertain bool
	// isOptional is whether it is known that a reply may lack it. Many specs require nothing, and so say neither.
	isOptional bool
}

// signs holds those of one envelope, the outermost first.
type signs []*sign

// These bound the search, as an envelope may hold a whole record beside its list.
const (
	maxSignDepth = 3
	maxSigns     = 200
)

// findSigns returns the scalars that lie around a reply's records.
func findSigns(reply *Shape) signs {
	var found signs
	objects := []*sign{{field: field{shape: reply}, isCertain: true}}
	for i := 0; i < len(objects) && len(found)+len(objects) < maxSigns; i++ {
		for _, child := range objects[i].children() {
			isEnvelope := child.shape.may(Object) && child.shape.member("id") == nil
			if isEnvelope && len(child.at) < maxSignDepth {
				objects = append(objects, child)
			}
			if child.shape.may(Scalar) || child.shape.isUnknown() {
				found = append(found, child)
			}
		}
	}
	return found
}

func (s *sign) children() []*sign {
	// What only an example has counts too, as schemas often leave the paging out.
	members := s.shape.allFields()
	requiresAny := slices.ContainsFunc(members, func(f field) bool {
		return f.required
	})

	var children []*sign
	for _, f := range members {
		if contract.IsFieldToken(f.key) {
			continue
		}
		isNullable := f.shape.may(Null)
		mayBeAbsent := requiresAny && !f.required
		children = append(children, &sign{
			field:      f,
			at:         s.at.Child(f.key),
			parent:     s.name,
			isCertain:  s.isCertain && f.required && !isNullable,
			isOptional: s.isOptional || isNullable || mayBeAbsent,
		})
	}
	return children
}

// first returns the first sign that passes a test, or nil.
func (all signs) first(passes func(*sign) bool) *sign {
	index := slices.IndexFunc(all, passes)
	if index < 0 {
		return nil
	}
	return all[index]
}

// named returns the first sign with one of some names, or nil.
func (all signs) named(names wordSet) *sign {
	return all.first(func(s *sign) bool {
		return s.is(names)
	})
}

var (
	moreNames = setOf(`hasmore more hasnext hasnextpage hasmorepages hasmoreitems hasmoreresults hasmoredata
		moreresults moreavailable moreitemsavailable moreitemsincollection istruncated nextpageexists next`)
	// A plain count is not among these, as it is just as often the number of records on this page.
	totalNames = setOf(`total totalcount totalitems totalelements totalentries totalresults totalrecords totalrows
		totaldocs totalhits totalsize totalitemcount totalrecordcount totalresultcount hydratotalitems`)
	// countsOther matches the description of a total that is not of all records.
	countsOther = lazy.Regexp(`(?i)(number|count|total) (of )?pages|(this|current) (page|response|reply|batch)`)
)

// more returns the boolean that says whether another page follows, or nil.
func (all signs) more() *sign {
	return all.first(func(s *sign) bool {
		return s.is(moreNames) && s.shape.is(Boolean)
	})
}

var pageCountNames = setOf(`totalpages pages pagecount totalpage totalpagecount numpages numberofpages nbpages
	pagescount`)

// pageCount returns the number of pages, or nil. first is the number of the first page.
func (all signs) pageCount(first int) *sign {
	return all.first(func(s *sign) bool {
		isLastNumber := s.joined == "lastpage" && first == 1
		isNamedSo := s.is(pageCountNames) || isLastNumber
		return isNamedSo && s.shape.is(Number)
	})
}

// total returns the number of records on all pages, or nil.
func (all signs) total() *sign {
	return all.first(func(s *sign) bool {
		return s.is(totalNames) && s.shape.is(Number) && !countsOther().MatchString(s.shape.Description)
	})
}

var (
	nextWord = setOf(`next`)
	// afterNext holds the words that can stand beside "next" in the name of the next page's position.
	afterNext = setOf(`next page pages cursor token marker offset start starting url uri link href key id number
		num no index continuation pagination hydra odata records results batch after position skip path at from max`)
	cursorWords = setOf(`cursor token marker key offset after`)
	saysURL     = lazy.Regexp(`(?i)\b(url|uri|link)\b`)
	urlLike     = lazy.Regexp(`^(https?://|/?[\w./-]*\?\S+=)`)
)

// isNext reports whether a sign is named as the position of the next page, or lies in an object that is.
func (s *sign) isNext() bool {
	if s.shape.is(Boolean) || strings.HasPrefix(s.shape.Format, "date") {
		return false
	}
	isAboutNext := s.has(nextWord) || s.parent.has(nextWord)
	return isAboutNext && s.isMadeOf(afterNext)
}

// isURL reports whether a sign holds a URL. all is the envelope that it lies in.
func (s *sign) isURL(all signs) bool {
	switch {
	case s.shape.is(Number):
		return false
	case urlLike().MatchString(s.shape.Example) || s.isLink() || strings.HasPrefix(s.shape.Format, "ur"):
		return true
	case s.has(cursorWords) || s.shape.wasSeen():
		return false
	case strings.HasPrefix(s.shape.Format, "iri") || saysURL().MatchString(s.shape.Description):
		return true
	}

	isAmongLinks := slices.ContainsFunc(s.at[:len(s.at)-1], func(key string) bool {
		return newName(key).endsIn(linkParts)
	})
	// By convention, a plain "next" at the root is a URL if the envelope has a "previous" too.
	isConventional := s.joined == "next" && len(s.at) == 1 && all.named(setOf("previous")) != nil
	return isAmongLinks || isConventional
}

var linkParts = setOf(`links link view`)

// nextURL returns the URL of the next page, or nil.
func (all signs) nextURL() *sign {
	return all.first(func(s *sign) bool {
		return s.isNext() && s.isURL(all)
	})
}

// nextValue returns the position of the next page, as opposed to its URL, or nil.
func (all signs) nextValue() *sign {
	return all.first(func(s *sign) bool {
		return s.isNext() && !s.isURL(all)
	})
}

var countNames = setOf(`count`)

// shown returns the signs that the model should read: how long the list is and, unless the gateway pages
// it, whether and where it goes on.
func (all signs) shown(isPaged bool) []*sign {
	shown := []*sign{cmp.Or(all.total(), all.named(totalNames), all.named(countNames))}
	if !isPaged {
		shown = append(shown, all.more(), cmp.Or(all.nextValue(), all.nextURL(), all.named(plainCursors)))
	}
	return slices.DeleteFunc(shown, func(s *sign) bool {
		return s == nil || s.isSecret
	})
}
