// Package printable makes other people's text safe to show in a terminal, or to paste into a shell.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Line escapes what a terminal would act on: control characters, line ends among them, and the marks
// that reorder text. The escapes are JSON's, so a line of JSON still means the same.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

// invisible holds the characters that show as nothing, or only change how their neighbour looks.
var invisible = []*unicode.RangeTable{
	unicode.Cf,
	unicode.Variation_Selector,
	unicode.Other_Default_Ignorable_Code_Point,
}

// Visible escapes, as JSON would, the characters that a model reads and a reviewer cannot see.
func Visible(text string) string {
	var visible strings.Builder
	for _, r := range text {
		if !unicode.In(r, invisible...) {
			visible.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&visible, `\u%04x`, unit)
		}
	}
	return visible.String()
}

// plainInShell holds the characters that no POSIX shell gives a meaning to.
const plainInShell = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@"

// ShellWord quotes text, where that is needed, so that it is one word of a command.
func ShellWord(text string) string {
	allPlain := strings.Trim(text, plainInShell) == ""
	if allPlain && text != "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
