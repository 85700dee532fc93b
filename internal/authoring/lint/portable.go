package lint

import (
	"toolgate/internal/base/lazy"
	"toolgate/internal/base/schema"
)

// These spell out the syntax of patterns that RE2, Python and JavaScript share. Validators run
// JavaScript's with the u flag, which refuses a needless escape, a stray bracket and a range that
// starts at \w.
const (
	// characterEscape is an escape that stands for one character: \n, \., \x41 or \u4e00.
	characterEscape = `\\[fnrtv^$\\.*+?()[\]{}|/]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}`
	// shorthandClass is \d, \w, \s or the opposite of one.
	shorthandClass = `\\[dDwWsS]`

	// classCharacter is one character between brackets.
	classCharacter = `(?:[^\\[\]-]|\\-|` + characterEscape + `)`
	// classItem is a character, a range or a shorthand between brackets.
	classItem = `(?:` + classCharacter + `(?:-` + classCharacter + `-?)?|` + shorthandClass + `)`
	// bracketClass is a whole class such as [^a-z_-].
	bracketClass = `\[\^?(?:-|` + classItem + `)` + classItem + `*-?\]`

	// ordinaryCharacter is one that stands for itself, or the dot.
	ordinaryCharacter = `[^\\[\]{}()|^$*+?]`
	// repeatable is what a quantifier may follow. The end of a group counts as one such thing.
	repeatable = `(?:` + ordinaryCharacter + `|\)|` + shorthandClass + `|` + characterEscape + `|` + bracketClass + `)`
	// unrepeatable is a bar, an anchor, a word boundary or the start of a group.
	unrepeatable = `[|^$]|\\[bB]|\((?:\?:)?`
	// quantifier is *, +, ? or a count in braces, greedy or not.
	quantifier = `(?:[*+?]|\{\d+(?:,\d*)?\})\??`
)

var (
	portableName    = lazy.Regexp(`^[A-Za-z0-9_-]{1,64}$`)
	portablePattern = lazy.Regexp(`^(?:` + unrepeatable + `|` + repeatable + `(?:` + quantifier + `)?)*$`)
)

// PortableName reports whether every client takes name as the name of an argument.
func PortableName(name string) bool {
	return portableName().MatchString(name)
}

// PortablePattern reports whether the gateway and every client can run a schema's pattern.
func PortablePattern(pattern string) bool {
	// Compiling also finds unbalanced parentheses, which no regular expression can.
	_, err := schema.CompilePattern(pattern)
	return err == nil && portablePattern().MatchString(pattern)
}
