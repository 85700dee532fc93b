package openapi

import (
	"strings"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/lazy"
)

// bracketed matches a class of a regular expression, such as [^a-z\]].
const bracketed = `\[(?:\\.|[^\]\\])*\]`

var (
	// literal matches a regular expression as JavaScript, Perl or PHP write it in a program. It captures
	// the two delimiters, what lies between them, and the flags.
	literal = lazy.Regexp(`^(?:m|qr)?([/#~])(.+)([/#~])([dgimsuvxyD]*)$`)

	startsWithAnchor = lazy.Regexp(`^(\((\?:)?)*(\^|\\A)`)
	endsInAnchor     = lazy.Regexp(`(^|[^\\])(\\\\)*(\$|\\[zZ])$`)

	escapeOrClass = lazy.Regexp(`\\.|` + bracketed)
	// escapeOrExclusion also matches the parts that say what must not be there: [^/] and (?!/).
	escapeOrExclusion = lazy.Regexp(`\\[^/]|\[\^(?:\\.|[^\]\\])*\]|\(\?<?![^)]*\)`)
)

// portablePattern returns a pattern that the gateway and every client can run, and that takes what the
// spec's does. It returns "" if there is none.
func portablePattern(written string) string {
	pattern, flags := splitLiteral(written)

	// These flags change what the dot, the anchors or a space mean.
	if strings.ContainsAny(flags, "msx") || !lint.PortablePattern(pattern) {
		return ""
	}
	if strings.Contains(flags, "i") {
		return inEitherCase(pattern)
	}
	return pattern
}

// splitLiteral takes the delimiters and the flags off a pattern such as /^[a-z]+$/i. It returns any other
// pattern as it is.
func splitLiteral(written string) (pattern, flags string) {
	match := literal().FindStringSubmatch(written)
	if match == nil || match[1] != match[3] {
		return written, ""
	}
	pattern = match[2]
	flags = match[4]

	// With a delimiter outside its anchor, a pattern could match nothing.
	if startsWithAnchor().MatchString(pattern) || endsInAnchor().MatchString(pattern) {
		return pattern, flags
	}

	// Without an anchor, the text may be a pattern for a path, as /foo/ and /v1/.+/ are. Where it could
	// be either, as /[0-9]+/ could, the inner part takes the values of both.
	hasInnerSlash := strings.Contains(escapeOrClass().ReplaceAllString(pattern, ""), "/")
	hasSyntax := strings.ContainsAny(pattern, `\[(*+?{|`)
	hasCommonFlags := flags != "" && strings.Trim(flags, "gi") == ""
	looksLikeCode := hasSyntax || hasCommonFlags
	if written[0] == '/' && !hasInnerSlash && looksLikeCode {
		return pattern, flags
	}
	return written, ""
}

// namesSlash reports whether a pattern asks for a slash, or lists one among the characters it takes.
func namesSlash(pattern string) bool {
	return strings.Contains(escapeOrExclusion().ReplaceAllString(pattern, ""), "/")
}

var (
	// letterOutsideClass matches a letter, or an escape or a class so that their letters are passed over.
	letterOutsideClass = lazy.Regexp(`\\.|` + bracketed + `|[a-zA-Z]`)
	// itemInClass matches one range or character between brackets.
	itemInClass = lazy.Regexp(`(?:\\.|[^\[\]^])(?:-(?:\\.|[^\]]))?`)
	// lettersOfOneCase matches such an item if it has only small letters, or only capitals.
	lettersOfOneCase = lazy.Regexp(`^([a-z](-[a-z])?|[A-Z](-[A-Z])?)$`)
	// hardToFold matches what may stand for letters that are not written out, or not in ASCII.
	hardToFold = lazy.Regexp(`\\[xu]|[^[:ascii:]]`)
)

// inEitherCase rewrites a portable pattern to ignore case, which no flag does in every client. It returns
// "" if it cannot.
func inEitherCase(pattern string) string {
	if hardToFold().MatchString(pattern) || hasMixedRange(pattern) {
		return ""
	}

	return letterOutsideClass().ReplaceAllStringFunc(pattern, func(token string) string {
		switch token[0] {
		case '\\':
			return token
		case '[':
			return itemInClass().ReplaceAllStringFunc(token, inBothCases)
		default:
			return "[" + inBothCases(token) + "]"
		}
	})
}

// hasMixedRange reports whether a class has a range such as 0-z, which holds letters among other things.
func hasMixedRange(pattern string) bool {
	for _, token := range escapeOrClass().FindAllString(pattern, -1) {
		for _, item := range itemInClass().FindAllString(token, -1) {
			reachesLetters := len(item) >= len("a-z") && item[len(item)-1] >= 'A'
			if reachesLetters && !lettersOfOneCase().MatchString(item) {
				return true
			}
		}
	}
	return false
}

// inBothCases turns a into aA, and a-f into a-fA-F. It returns what is not made of letters as it is.
func inBothCases(item string) string {
	if !lettersOfOneCase().MatchString(item) {
		return item
	}
	return strings.ToLower(item) + strings.ToUpper(item)
}
