package docfile

import (
	"bytes"
	"strings"
	"unicode"
)

// The YAML library escapes every character above U+FFFF, and so emoji, rarer Han characters and whole
// scripts. It has no option against that. So each goes through it as a pair of private-use characters,
// one for its high bits and one for its low bits.
const (
	firstHigh = 0xE000
	firstLow  = 0xE800
	lastLow   = 0xEBFF
	lowBits   = 10
	lowMask   = 1<<lowBits - 1

	lastNarrow = 0xFFFF
)

// isHidden reports whether a character travels as a pair. Those that the pairs are made of must do so too.
func isHidden(r rune) bool {
	isWide := r > lastNarrow && unicode.IsPrint(r)
	return isWide || isHalfOfPair(r)
}

func isHalfOfPair(r rune) bool {
	return r >= firstHigh && r <= lastLow
}

// hideWide replaces each wide character by its pair.
func hideWide(text string) string {
	// In a text that starts with a byte order mark, the library escapes every character, and would do so to a pair.
	if strings.HasPrefix(text, "\uFEFF") || !strings.ContainsFunc(text, isHidden) {
		return text
	}

	var hidden strings.Builder
	for _, r := range text {
		if isHidden(r) {
			hidden.WriteRune(firstHigh + r>>lowBits)
			r = firstLow + r&lowMask
		}
		hidden.WriteRune(r)
	}
	return hidden.String()
}

// showWide undoes hideWide in what the library has written.
func showWide(data []byte) []byte {
	const dropped = -1
	var high rune
	return bytes.Map(func(r rune) rune {
		switch {
		case !isHalfOfPair(r):
			return r
		case r < firstLow:
			high = r - firstHigh
			return dropped
		default:
			return high<<lowBits | (r - firstLow)
		}
	}, data)
}
