package openapi

import (
	"cmp"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolgate/internal/base/lazy"
)

// The most characters that an operation's purpose takes from each field of the spec.
const (
	maxSummaryLength     = 200
	maxDescriptionLength = 400
)

// sourceBytesPerCharacter bounds how much of a long description is cleaned for each character that
// is kept. It leaves ample room for markup and for characters of several bytes.
const sourceBytesPerCharacter = 16

var (
	// htmlTag matches only common tags, as a description may hold a placeholder such as <name>.
	htmlTag      = lazy.Regexp(`</?(?:p|a|b|i|br|em|code|strong|ul|ol|li|span|div|pre|h\d)\b[^>]*>`)
	markdownLink = lazy.Regexp(`\[([^\]]*)\]\([^)]*\)`)
)

// purpose returns the text from which a model learns what an operation does. It is never empty.
func (op *operation) purpose() string {
	summary := summarise(op.inheritedText("summary"), maxSummaryLength)
	summary = strings.TrimSuffix(summary, ".")
	text := summarise(op.inheritedText("description"), maxDescriptionLength)

	repeatsSummary := strings.HasPrefix(strings.ToLower(text), strings.ToLower(summary))
	if !repeatsSummary {
		text = strings.TrimSpace(summary + ". " + text)
	}
	if text == "" {
		text = op.purposeFromNames()
	}

	if op.source.Get("deprecated").IsTrue() {
		return "Deprecated. " + text
	}
	return text
}

// inheritedText returns a field of the operation, or that of its path if it has none.
func (op *operation) inheritedText(field string) string {
	return cmp.Or(op.source.Get(field).Str(), op.pathItem.Get(field).Str())
}

// purposeFromNames describes an operation that the spec does not, as in "list pets: GET /pets".
func (op *operation) purposeFromNames() string {
	route := op.method + " " + op.route.template
	words := strings.ReplaceAll(op.wordsOfID(), "_", " ")
	if words == "" {
		return route
	}
	return words + ": " + route
}

// summarise returns a description as one line of plain text, of about limit characters at most.
func summarise(description string, limit int) string {
	if limit == 0 {
		return ""
	}

	start := description[:min(len(description), sourceBytesPerCharacter*limit)]
	// The cut may have split a character.
	start = strings.ToValidUTF8(start, "")

	return shorten(plainText(start), limit)
}

// plainText removes HTML and the targets of Markdown links, and joins the lines.
func plainText(text string) string {
	mayHaveMarkup := strings.ContainsAny(text, "<[&")
	if mayHaveMarkup {
		text = htmlTag().ReplaceAllString(text, "")
		text = markdownLink().ReplaceAllString(text, "$1")
		text = html.UnescapeString(text)
	}
	return strings.Join(strings.FieldsFunc(text, separatesWords), " ")
}

func separatesWords(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r)
}

// shorten cuts a text that is longer than limit characters. It cuts after a sentence or else after a
// word, unless too little would be left.
func shorten(text string, limit int) string {
	kept := truncate(text, limit)
	if kept == text {
		return text
	}

	quarter := limit / 4
	fullStop := strings.LastIndex(kept, ". ")
	if fullStop > quarter {
		return kept[:fullStop] + "."
	}

	half := limit / 2
	space := strings.LastIndex(kept, " ")
	if space > half {
		return kept[:space] + "…"
	}
	return kept + "…"
}

// asSentence ends a text with a full stop, unless it is empty or has an ending already.
func asSentence(text string) string {
	text = strings.TrimSpace(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if text == "" || strings.ContainsRune(".!?…。", last) {
		return text
	}
	return text + "."
}

// truncate returns at most the first limit characters of a text.
func truncate(text string, limit int) string {
	count := 0
	for offset := range text {
		if count == limit {
			return text[:offset]
		}
		count++
	}
	return text
}
