// Package printable makes other people's text safe to show in a terminal or on a page, or to paste into a shell.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
)

// Line escapes what a terminal would act on: control characters, line ends among them, and the marks
// that reorder text. The escapes are JSON's, so a line of JSON still means the same.
func Line(text string) string {
	return escape(text, func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
}

// invisible holds the characters that show as nothing, or only change how their neighbour looks.
var invisible = []*unicode.RangeTable{
	unicode.Cf,
	unicode.Variation_Selector,
	unicode.Other_Default_Ignorable_Code_Point,
}

// Visible escapes, as JSON would, the characters that a model reads and a reviewer cannot see.
func Visible(text string) string {
	return escape(text, func(r rune) bool {
		return unicode.In(r, invisible...)
	})
}

// Page escapes each character that IsHiddenOnPage.
func Page(text string) string {
	return escape(text, IsHiddenOnPage)
}

// IsHiddenOnPage reports whether a browser would show a character as nothing, or let it reorder the text around it.
func IsHiddenOnPage(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || unicode.In(r, invisible...)
}

// blankBraille is printable, and shows as a space.
const blankBraille = '\u2800'

// Unmistakable is for JSON whose every character matters to its reader. Beyond what Page does, it escapes each
// space but the ordinary one, and the characters that have no agreed look. The JSON still means the same.
func Unmistakable(json string) string {
	return escape(json, func(r rune) bool {
		hasNoLook := r >= utf8.RuneSelf && !unicode.IsPrint(r)
		return IsHiddenOnPage(r) || hasNoLook || r == blankBraille
	})
}

// InSentOrder escapes the letters and digits of right-to-left scripts. Even one of them can change the order in
// which the words and numbers around it are drawn. JSON still means the same.
func InSentOrder(json string) string {
	return escape(json, func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		class := properties.Class()
		return class == bidi.R || class == bidi.AL || class == bidi.AN
	})
}

// Clip cuts a text to a number of characters, and marks the cut.
func Clip(most int, text string) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}

// escape writes some of a text's characters as JSON's \u escapes.
func escape(text string, mustEscape func(rune) bool) string {
	var escaped strings.Builder
	for _, r := range text {
		if !mustEscape(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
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
