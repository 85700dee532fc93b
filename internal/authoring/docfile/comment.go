package docfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
)

// Comments holds the paragraphs to write above members of objects, by the member's value. They may hold
// anyone's text, which cannot end the comment.
type Comments map[*jsontree.Value][]string

// commentWidth is where a comment is wrapped, not counting its indent.
const commentWidth = 101

// above returns the lines of a member's comment, or "".
func (c Comments) above(value *jsontree.Value) string {
	var lines []string
	for _, paragraph := range c[value] {
		lines = append(lines, wrap(paragraph)...)
	}
	return hideWide(strings.Join(lines, "\n"))
}

// wrap breaks a paragraph into comment lines. All but the first are indented, so that its end can be seen.
func wrap(paragraph string) []string {
	var lines []string
	line := "#"
	for i, word := range strings.Fields(paragraph) {
		word = strings.Map(visible, word)
		if i > 0 && utf8.RuneCountInString(line+" "+word) > commentWidth {
			lines = append(lines, line)
			line = "#  "
		}
		line += " " + word
	}
	return append(lines, line)
}

func visible(r rune) rune {
	if isUnprintable(r) {
		return unicode.ReplacementChar
	}
	return r
}
