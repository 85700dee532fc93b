package search

import (
	"slices"
	"strings"
)

// A query seldom has a tool's very words. So each of its words also finds related terms, which count for less.

// The weights of a term, by how it is related to a word of the query.
const (
	sameWeight     = 1.0
	synonymWeight  = 0.5
	overlapWeight  = 0.4
	phrasingWeight = 0.3
	stopWordWeight = 0.1
)

const (
	// maxConcepts bounds the work of a query. Its later words are not read.
	maxConcepts = 48
	// minPart is the fewest characters of a term that is found within another.
	minPart = 4
	// minStart is the fewest characters with which two terms must both start to be related.
	minStart = 5
)

// concept is one word of a query.
type concept struct {
	term       string
	isStopWord bool
	// weights holds the word's own term, and those that are related to it.
	weights map[string]float32
}

// conceptsOf returns a concept for each distinct word of a query. Those of stop words come last.
func (x *index) conceptsOf(query string) []concept {
	var concepts []concept
	var stopWords []concept
	isSeen := map[string]bool{}

	words := wordsOf(query)
	for i, word := range words {
		c := concept{term: termOf(word), isStopWord: isStopWord(word), weights: map[string]float32{}}
		if isSeen[c.term] || len(concepts) == maxConcepts {
			continue
		}
		isSeen[c.term] = true

		if c.isStopWord {
			c.add(c.term, stopWordWeight)
			stopWords = append(stopWords, c)
			continue
		}
		if isPhrasing(word) {
			c.add(c.term, phrasingWeight)
		} else {
			c.add(c.term, sameWeight)
			c.addSynonyms()
			c.addJoined(words, i)
			c.addParts(word)
			c.addOverlapping(x.vocabulary)
		}
		concepts = append(concepts, c)
	}
	return slices.Concat(concepts, stopWords)
}

func (c concept) add(term string, weight float32) {
	c.weights[term] = max(c.weights[term], weight)
}

func (c concept) addSynonyms() {
	for _, synonym := range synonymsOf(c.term) {
		c.add(synonym, synonymWeight)
	}
}

// addJoined lets "web hook" find webhook, and "log in" find login. The concept's word is at index i.
func (c concept) addJoined(words []string, i int) {
	if i > 0 {
		c.add(termOf(words[i-1]+words[i]), sameWeight)
	}
	if i+1 < len(words) {
		c.add(termOf(words[i]+words[i+1]), sameWeight)
	}
}

// addParts lets "repository" find repo, and "subdomain" find domain.
func (c concept) addParts(word string) {
	characters := []rune(word)
	for length := minPart; length < len(characters); length++ {
		c.add(string(characters[:length]), overlapWeight)
		c.add(termOf(string(characters[len(characters)-length:])), overlapWeight)
	}
}

// addOverlapping lets "repo" find repository, and "analysis" find analyze. Only English is stemmed, so this is
// also what finds the compounds and the inflected words of other languages.
func (c concept) addOverlapping(vocabulary string) {
	characters := []rune(c.term)
	if len(characters) >= minPart {
		c.addContaining(c.term, vocabulary)
	}
	if len(characters) > minStart {
		c.addContaining(" "+string(characters[:minStart]), vocabulary)
	}
}

// addContaining adds the terms that hold a part. A part that starts with a space must start the term.
func (c concept) addContaining(part, vocabulary string) {
	rest := vocabulary
	for {
		at := strings.Index(rest, part)
		if at < 0 {
			return
		}
		start := strings.LastIndexByte(rest[:at+1], ' ') + 1
		end := start + strings.IndexByte(rest[start:], ' ')
		c.add(rest[start:end], overlapWeight)
		rest = rest[end:]
	}
}
