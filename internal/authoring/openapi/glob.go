package openapi

import (
	"slices"
	"strings"
)

// matchesAny reports whether a pattern matches the whole of one of the texts. In the pattern, * stands
// for any text, slashes included. Every other character stands for itself, as paths are full of braces,
// brackets and dots.
func matchesAny(pattern string, texts ...string) bool {
	literals := strings.Split(pattern, "*")
	return slices.ContainsFunc(texts, func(text string) bool {
		return isMadeOf(text, literals)
	})
}

// isMadeOf reports whether a text is the literals in their order, with anything between them.
func isMadeOf(text string, literals []string) bool {
	last := len(literals) - 1
	if last == 0 {
		return text == literals[0]
	}

	rest, found := strings.CutPrefix(text, literals[0])
	if !found {
		return false
	}
	for _, literal := range literals[1:last] {
		_, rest, found = strings.Cut(rest, literal)
		if !found {
			return false
		}
	}
	return strings.HasSuffix(rest, literals[last])
}
