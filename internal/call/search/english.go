package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

// This file holds all that search knows of English.

// termOf returns the form under which a word is indexed. "issues" and "issued" have the same.
func termOf(word string) string {
	const stemStopWords = false
	return english.Stem(word, stemStopWords)
}

// isStopWord reports whether a word is one such as "the", which says little of what is sought.
func isStopWord(word string) bool {
	return english.IsStopWord(word)
}

// synonyms holds the words that APIs use for the same action or thing, whatever their subject.
var synonyms = []string{
	"create add new make insert",
	"delete remove erase drop destroy",
	"update edit change modify set patch",
	"get fetch read retrieve show view list",
	"search find lookup query",
	"send post submit",
	"start begin launch run trigger execute",
	"stop cancel end abort terminate",
	"calculate compute",
	"check verify validate",
	"buy purchase",
	"user member person people account",
	"image picture photo",
	"email mail",
	"folder directory",
	"settings configuration preferences",
}

var synonymsByTerm = sync.OnceValue(func() map[string][]string {
	byTerm := map[string][]string{}
	for _, line := range synonyms {
		var terms []string
		for word := range strings.FieldsSeq(line) {
			terms = append(terms, termOf(word))
		}
		for _, term := range terms {
			byTerm[term] = append(byTerm[term], terms...)
		}
	}
	return byTerm
})

// synonymsOf includes the term itself, if it has any.
func synonymsOf(term string) []string {
	return synonymsByTerm()[term]
}

// phrasing holds the words with which people ask for anything. Few tools have them, so they would seem telling.
var phrasing = strings.Fields(`please kindly hi hello hey thanks thank could would may might must shall
	want wanted need needs like wish hope try trying looking interested wondering curious able possible
	help assist assistance tell give provide let know use using go going also really well way thing things
	something anything one specific particular various good great m d ll ve re us`)

func isPhrasing(word string) bool {
	return slices.Contains(phrasing, word)
}
