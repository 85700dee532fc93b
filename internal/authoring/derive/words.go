package derive

import (
	"slices"
	"strings"
	"unicode"
)

// name is the name of a member, an argument or a header, read as words. Conventions differ in case and
// punctuation, so that next_page, nextPage, X-Next-Page and next[page] must all be found.
type name struct {
	// words are in lower case.
	words []string
	// joined is the words with nothing between them.
	joined string
}

func newName(text string) name {
	var words []string
	for part := range strings.FieldsFuncSeq(text, isPunctuation) {
		words = appendCamelWords(words, []rune(part))
	}
	return name{words: words, joined: strings.Join(words, "")}
}

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// appendCamelWords splits getHTTPStatus into get, http and status. The s of IDs stays with its word.
func appendCamelWords(words []string, part []rune) []string {
	start := 0
	for i := 1; i < len(part); i++ {
		if !unicode.IsUpper(part[i]) {
			continue
		}
		followsSmall := !unicode.IsUpper(part[i-1])
		leadsSmall := i+2 < len(part) && unicode.IsLower(part[i+1]) && unicode.IsLower(part[i+2])
		if followsSmall || leadsSmall {
			words = append(words, strings.ToLower(string(part[start:i])))
			start = i
		}
	}
	return append(words, strings.ToLower(string(part[start:])))
}

// lastWord is the noun of most names, as in created_at or html_url.
func (n name) lastWord() string {
	if len(n.words) == 0 {
		return ""
	}
	return n.words[len(n.words)-1]
}

// is reports whether the whole name is in a set.
func (n name) is(set wordSet) bool {
	return set[n.joined]
}

// endsIn reports whether the name's last word is in a set.
func (n name) endsIn(set wordSet) bool {
	return set[n.lastWord()]
}

// has reports whether any of the name's words is in a set.
func (n name) has(set wordSet) bool {
	return slices.ContainsFunc(n.words, func(word string) bool {
		return set[word]
	})
}

// isMadeOf reports whether each of the name's words is in one of some sets.
func (n name) isMadeOf(sets ...wordSet) bool {
	return len(n.words) > 0 && !slices.ContainsFunc(n.words, func(word string) bool {
		return !slices.ContainsFunc(sets, func(set wordSet) bool {
			return set[word]
		})
	})
}

// without returns the name less its first word, if that is in a set and others follow.
func (n name) without(prefixes wordSet) name {
	if len(n.words) < 2 || !prefixes[n.words[0]] {
		return n
	}
	return name{words: n.words[1:], joined: n.joined[len(n.words[0]):]}
}

// wordSet holds words, or whole names with their words joined.
type wordSet map[string]bool

// setOf reads a list that is separated by white space.
func setOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
