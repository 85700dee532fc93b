package derive

import (
	"cmp"
	"slices"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

var (
	// endCursors name the position of a page's last record, which the last page has too.
	endCursors = setOf(`endcursor aftercursor lastcursor lastid after`)
	// plainCursors name the next position without saying "next".
	plainCursors = setOf(`cursor continue continuation continuationtoken scrollid bookmark paginationtoken
		lastevaluatedkey`)
	startWords = setOf(`start starting`)
	saysEcho   = lazy.Regexp(`(?i)\b(current|this|requested) (page|request|cursor)\b|\becho`)
	saysNext   = lazy.Regexp(`(?i)\b(next|more|subsequent|following|continue)\b`)
)

// byCursor finds a position in the body that is to be sent back as it is.
func (f pageFinder) byCursor() paging {
	// An object about the next page may have several members, of which the cursor is named as its argument is.
	cursor := f.arguments.cursor()
	namesake := f.signs.first(func(s *sign) bool {
		return cursor != nil && s.joined == cursor.joined && s.isNext() && !s.isURL(f.signs)
	})
	next := cmp.Or(namesake, f.signs.nextValue())
	position := cmp.Or(f.cursorFor(next), f.plainToken())
	if position == nil {
		return paging{}
	}
	if needed := f.arguments.switchFor(position); needed != nil {
		return paging{remark: position.Name + " works only beside " + needed.Name}
	}

	// A link is surer than a cursor that does not say which way it leads.
	if next == nil && f.signs.nextURL() == nil {
		next = f.unnamedNext(position)
	}
	if next == nil {
		return paging{}
	}

	rule := &contract.Page{Style: contract.PageCursor, Argument: position.Name, Next: next.at.String()}
	// Some upstreams give a cursor on the last page too.
	if more := f.signs.more(); more != nil && !more.isOptional {
		rule.More = more.at.String()
	}

	// A number that is always there ends with 0 or -1, which would be taken for a position.
	if next.shape.is(Number) && !next.isOptional && rule.More == "" {
		return paging{}
	}
	return paging{rule: rule}
}

// cursorFor returns the argument that takes the next position, which may be nil, as a cursor.
func (f pageFinder) cursorFor(next *sign) *argument {
	if next == nil {
		// An offset that is a string, and that the reply has as a string too, is a cursor in all but name.
		return cmp.Or(f.arguments.cursor(), f.arguments.first(func(a *argument) bool {
			echo := f.signs.named(setOf(a.joined))
			return a.is(offsetNames) && !a.takesNumber() && echo != nil && echo.shape.is(Text)
		}))
	}

	namesake := f.arguments.first(func(a *argument) bool {
		isSameName := a.joined == next.joined || a.joined == next.without(nextWord).joined
		return isSameName && a.isScalar()
	})
	if namesake == nil {
		return cmp.Or(f.arguments.cursor(), f.arguments.otherPosition())
	}

	isCounted := namesake == f.arguments.page() || namesake == f.arguments.offset()
	isOpaque := !namesake.takesNumber() && next.shape.is(Text)
	if isCounted && !isOpaque {
		return nil
	}
	return namesake
}

// plainToken returns an argument that is called just token, if the reply has the token of a page for it.
// One that is required is a credential, as no first page could be asked for otherwise.
func (f pageFinder) plainToken() *argument {
	if f.signs.named(pagingTokens) == nil {
		return nil
	}
	return f.arguments.first(func(a *argument) bool {
		return a.joined == "token" && !a.IsRequired && a.Param.In != contract.InHeader
	})
}

// unnamedNext returns the next position in a reply that does not call it "next", or nil.
func (f pageFinder) unnamedNext(position *argument) *sign {
	// Beside a first, a last is the end of this page.
	isEnd := func(s *sign) bool {
		isBesideFirst := s.joined == "last" && s.shape.is(Text) && f.signs.named(setOf("first")) != nil
		return isBesideFirst || s.is(endCursors)
	}
	isNamesake := func(s *sign) bool {
		isSameName := s.joined == position.joined && !s.has(startWords)
		return isSameName || s.is(plainCursors)
	}

	for _, isNamedSo := range []func(*sign) bool{isEnd, isNamesake} {
		found := f.signs.first(func(s *sign) bool {
			isEcho := saysEcho().MatchString(s.shape.Description) && !saysNext().MatchString(s.shape.Description)
			return isNamedSo(s) && !isEcho && !s.shape.is(Boolean) && !s.isURL(f.signs)
		})
		if found != nil {
			return found
		}
	}
	return nil
}

// byLastID finds a list that goes on after the id of the last record.
func (f pageFinder) byLastID() paging {
	position := f.arguments.first(func(a *argument) bool {
		return a.is(afterNames) && a.isScalar() && !a.isTime()
	})
	id := f.record.member("id")
	if position == nil || id == nil {
		return paging{}
	}

	// A reply that says there is more, and names no cursor, leaves the id as the only way on.
	more := f.signs.more()
	isOnlyWay := more != nil && id.is(Text) && !position.takesNumber()
	hasFormatOfID := id.Format != "" && id.Format == position.keyword("format").Str() && id.is(Text)
	startsAfterID := position.joined == "startingafter" && !saysOpaque().MatchString(position.Description)
	isNamedForID := position.lastWord() == "id" || startsAfterID
	if !isOnlyWay && !hasFormatOfID && !isNamedForID && !saysID().MatchString(position.Description) {
		return paging{}
	}

	rule := &contract.Page{Style: contract.PageCursor, Argument: position.Name, Last: new("/id")}
	if more != nil && !more.isOptional {
		rule.More = more.at.String()
		return paging{rule: rule}
	}

	// Beside "before", "after" may mean later in time, while the list has the newest first.
	goesBothWays := slices.ContainsFunc(f.arguments, func(a *argument) bool {
		return a.has(backwardWords)
	})
	if goesBothWays && position.joined != "startingafter" {
		return paging{remark: "the records' order is not known, so " + position.Name + " may lead either way"}
	}
	return paging{rule: rule}
}
