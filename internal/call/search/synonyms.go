package search

import (
	"strings"
	"sync"
)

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
