// Package glob matches texts against patterns in which * stands for any text, slashes and dots included.
// Every other character stands for itself, as paths, hosts and secrets' names hold braces and brackets.
package glob

import (
	"slices"
	"strings"
)

// Match reports whether a pattern matches the whole of a text.
func Match(pattern, text string) bool {
	literal, pattern, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return text == literal
	}

	rest, found := strings.CutPrefix(text, literal)
	for found {
		literal, pattern, hasStar = strings.Cut(pattern, "*")
		if !hasStar {
			return strings.HasSuffix(rest, literal)
		}
		_, rest, found = strings.Cut(rest, literal)
	}
	return false
}

// AnyMatches reports whether one of the patterns matches a text.
func AnyMatches(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return Match(pattern, text)
	})
}

// HasWords reports whether each word of a search is within one of the texts, whatever its case.
func HasWords(search string, texts ...string) bool {
	if search == "" {
		return true
	}
	all := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}
