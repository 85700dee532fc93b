package docfile

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

// ParseLenient reads a file that its reader did not write and may not be able to correct, such as a
// vendor's OpenAPI file. It accepts what Parse refuses in these ways:
//
//   - JSON may repeat a key, and the last value counts.
//   - JSON may hold half of a surrogate pair, which becomes U+FFFD.
//   - Text that is nearly JSON, say with a trailing comma, is read as YAML.
//   - Whatever follows the first YAML document is ignored.
//
// The error is a *jsontree.SyntaxError.
func ParseLenient(data []byte, rules Rules) (*jsontree.Value, error) {
	var jsonErr error

	// What lets half of a surrogate pair pass would let bad bytes pass too, so those are looked for first.
	if startsAsJSON().Match(data) && utf8.Valid(data) {
		if err := jsontree.CheckValueCount(data, rules.valueLimit(data)); err != nil {
			return nil, err
		}
		tree, err := jsontree.ParseLenient(data, rules.MaxDepth)
		if err == nil {
			return tree, nil
		}
		jsonErr = err
	}

	document, err := firstDocument(data, rules)
	if err != nil {
		// A text that was meant as JSON is best explained in JSON's terms.
		return nil, cmp.Or(jsonErr, err)
	}
	return convertDocument(document, rules, rules.valueLimit(data))
}

// startsAsJSON matches an object up to the quote of its first key.
var startsAsJSON = lazy.Regexp(`^\s*\{\s*"`)

func isInBraces(data []byte) bool {
	trimmed := bytes.TrimSpace(data)
	return bytes.HasPrefix(trimmed, []byte("{")) && bytes.HasSuffix(trimmed, []byte("}"))
}

// firstDocument parses YAML, or text that is nearly JSON, up to the end of its first document.
func firstDocument(data []byte, rules Rules) (*yaml.Node, error) {
	if err := CheckYAML(data, rules); err != nil {
		return nil, err
	}
	if isInBraces(data) {
		data = jsonEscape().ReplaceAllFunc(data, escapeForYAML)
	}

	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, explainYAMLError(data, err)
	}
	return &document, nil
}

// jsonEscape matches an escaped surrogate pair, or else the start of any escape. Matching them all
// keeps the second half of \\ from being taken for the start of another.
var jsonEscape = lazy.Regexp(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\.`)

// escapeForYAML replaces the two JSON escapes that the YAML library refuses, \/ and a surrogate
// pair, by the characters that they stand for. It returns any other escape unchanged.
func escapeForYAML(escape []byte) []byte {
	isSurrogatePair := len(escape) == len(`\ud83d\ude42`)
	if !isSurrogatePair && string(escape) != `\/` {
		return escape
	}

	// Both are valid in a JSON string, so there is no error to handle.
	character, _ := jsontext.AppendUnquote(nil, `"`+string(escape)+`"`)
	return character
}
