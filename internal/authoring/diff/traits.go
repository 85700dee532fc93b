package diff

import (
	"slices"
	"strings"
	"unicode"

	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// traits is a set of the things about a value for which some place in a request refuses it.
type traits uint32

const (
	isNull traits = 1 << iota
	isScalar
	isArray
	isObject
	// isEmpty is for a text, an array or an object with nothing in it.
	isEmpty

	// hasNested is for an array or object within an array, and for an object within an object.
	hasNested
	// hasListMember is for an array within an object.
	hasListMember

	// These concern a text, or an element, a member or a key that is one.
	hasControl
	hasSpaceAtEnd
	hasBackslashOrDots
	hasSlash
	hasEmptySegment
	// Some servers drop what follows a semicolon, and so find a dot segment in "..;a", or in ";a" after a dot.
	startsWithSemicolon
	startsWithDotSemicolon
	startsWithDotsSemicolon

	// These concern only an element, a member or a key.
	hasComma
	hasSpace
	hasPipe

	ofAnyText = isEmpty | hasControl | hasSpaceAtEnd | hasBackslashOrDots | hasSlash | hasEmptySegment |
		startsWithSemicolon | startsWithDotSemicolon | startsWithDotsSemicolon
	ofAnyPart = ofAnyText | hasComma | hasSpace | hasPipe
)

// traitsOf returns every trait that an argument's value may have.
func (s side) traitsOf(argument string) traits {
	shape := s.arguments.Member(argument)
	if values, ok := shape.Values(); ok {
		var found traits
		for _, value := range values {
			found |= traitsOfValue(value)
		}
		return found
	}

	var found traits
	if shape.MayBe(jsontree.Null) {
		found |= isNull
	}
	if shape.MayBe(jsontree.Number) || shape.MayBe(jsontree.Bool) {
		found |= isScalar
	}
	if shape.MayBe(jsontree.String) {
		found |= isScalar | ofAnyText
	}
	if shape.MayBe(jsontree.Array) {
		found |= isArray | isEmpty | traitsOfElements(shape.Element())
	}
	if shape.MayBe(jsontree.Object) {
		found |= isObject | hasNested | hasListMember | ofAnyPart
	}
	return found
}

func traitsOfElements(shape schemadiff.Shape) traits {
	if values, ok := shape.Values(); ok {
		return traitsOfValue(jsontree.NewArray(values...))
	}

	var found traits
	if shape.MayBe(jsontree.String) {
		found |= ofAnyPart
	}
	if shape.MayBe(jsontree.Array) || shape.MayBe(jsontree.Object) {
		found |= hasNested
	}
	return found
}

func traitsOfValue(value *jsontree.Value) traits {
	switch {
	case value.IsNull():
		return isNull
	case value.IsScalar():
		return isScalar | traitsOfText(value.Text)&ofAnyText
	case value.Is(jsontree.Object):
		return isObject | hasNested | hasListMember | ofAnyPart
	}

	found := isArray | isEmpty
	for _, element := range value.Items {
		if element.IsScalar() {
			found |= traitsOfText(element.Text)
		} else if !element.IsNull() {
			found |= hasNested
		}
	}
	return found
}

func traitsOfText(text string) traits {
	segments := strings.Split(text, "/")
	var found traits
	for trait, isFound := range map[traits]bool{
		isEmpty:                 text == "",
		hasControl:              strings.ContainsFunc(text, unicode.IsControl),
		hasSpaceAtEnd:           text != strings.Trim(text, " "),
		hasBackslashOrDots:      strings.Contains(text, `\`) || contract.HasDotSegment(text),
		hasSlash:                len(segments) > 1,
		hasEmptySegment:         slices.Contains(segments, ""),
		startsWithDotSemicolon:  strings.HasPrefix(text, ".;"),
		startsWithDotsSemicolon: strings.HasPrefix(text, "..;"),
		startsWithSemicolon:     strings.HasPrefix(text, ";"),
		hasComma:                strings.Contains(text, ","),
		hasSpace:                strings.Contains(text, " "),
		hasPipe:                 strings.Contains(text, "|"),
	} {
		if isFound {
			found |= trait
		}
	}
	return found
}
