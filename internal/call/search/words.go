package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file turns a text into words, in the same way for a tool and for a query.

// maxWordBytes leaves out what is no word, such as an encoded example.
const maxWordBytes = 64

// unspaced holds the scripts whose words are not parted by spaces. Korean has spaces, but joins particles to words.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// class is what a character is to a word.
type class int

const (
	separator class = iota
	letter
	digit
	unspacedLetter
)

// classOf takes the class of the character before, which a combining mark or a sign of length shares.
func classOf(r rune, before class) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case r > unicode.MaxLatin1 && unicode.In(r, unicode.M, unicode.Lm):
		return before
	case !unicode.IsLetter(r):
		return separator
	case r > unicode.MaxLatin1 && unicode.In(r, unspaced...):
		return unspacedLetter
	default:
		return letter
	}
}

// wordsOf returns a text's words, in lower case and without accents.
func wordsOf(text string) []string {
	text = withoutAccents(text)

	var words []string
	start := 0
	current := separator
	for at, r := range text + " " {
		next := classOf(r, current)
		if next == current {
			continue
		}
		run := text[start:at]
		switch {
		case current == unspacedLetter:
			words = appendPairs(words, run)
		case current != separator && len(run) <= maxWordBytes:
			words = appendParts(words, run)
		}
		start = at
		current = next
	}
	return words
}

// withoutAccents also gives wide and narrow forms of a character the same spelling.
func withoutAccents(text string) string {
	dropAccent := func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return r
	}
	return norm.NFC.String(strings.Map(dropAccent, norm.NFKD.String(text)))
}

// appendPairs adds each two neighbouring characters, which finds words with no dictionary. It also adds each Chinese
// character, as one is often a word by itself.
func appendPairs(words []string, run string) []string {
	characters := []rune(run)
	for i, r := range characters {
		if len(characters) == 1 || unicode.Is(unicode.Han, r) {
			words = append(words, string(r))
		}
		if i > 0 {
			words = append(words, string(characters[i-1:i+1]))
		}
	}
	return words
}

// appendParts adds a word, after its parts if it is in camel case.
func appendParts(words []string, run string) []string {
	start := 0
	followsLower := false
	for at, r := range run {
		if followsLower && unicode.IsUpper(r) {
			words = append(words, strings.ToLower(run[start:at]))
			start = at
		}
		followsLower = unicode.IsLower(r)
	}
	if start > 0 {
		words = append(words, strings.ToLower(run[start:]))
	}
	return append(words, strings.ToLower(run))
}
