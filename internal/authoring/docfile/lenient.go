package docfile

import (
	"bytes"
	"errors"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
)

// ParseLenient reads a file that its reader did not write and may not be able to correct, such as a
// vendor's OpenAPI file. It accepts what Parse refuses in these ways:
//
//   - JSON may repeat a key, and the last value counts.
//   - JSON may hold half of a surrogate pair, which becomes U+FFFD.
//   - Text that is nearly JSON, say with a trailing comma, is read as YAML.
//   - Whatever follows the first YAML document is ignored.
//
// The values of a JSON text carry no lines. The error is a *jsontree.SyntaxError.
func ParseLenient(data []byte, rules Rules) (*jsontree.Value, error) {
	if isInBraces(data) {
		if tree, ok := parseLenientJSON(data, rules.MaxDepth); ok {
			return tree, nil
		}
	}

	document, err := firstDocument(data)
	if err != nil {
		return nil, err
	}
	return convertDocument(document, rules)
}

// TopScalars returns an object of the scalars at the top level of a text, which can tell what kind
// of file it is even if ParseLenient refuses something further down. The object is empty if the
// text is not a well-formed mapping.
func TopScalars(data []byte) *jsontree.Value {
	scalars := jsontree.NewObject()

	document, err := firstDocument(data)
	if err != nil || rootOf(document).Kind != yaml.MappingNode {
		return scalars
	}

	for key, child := range entries(rootOf(document)) {
		value := resolveAlias(child)
		if value.Kind == yaml.ScalarNode {
			scalars.Set(key.Value, convertScalar(value))
		}
	}
	return scalars
}

func isInBraces(data []byte) bool {
	trimmed := bytes.TrimSpace(data)
	return bytes.HasPrefix(trimmed, []byte("{")) && bytes.HasSuffix(trimmed, []byte("}"))
}

// firstDocument parses YAML, or text that is nearly JSON, up to the end of its first document.
func firstDocument(data []byte) (*yaml.Node, error) {
	if isInBraces(data) {
		data = jsonEscape.ReplaceAllFunc(data, escapeForYAML)
	}

	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, explainYAMLError(data, err)
	}
	return &document, nil
}

// jsonEscape matches an escaped surrogate pair, or else the start of any escape. Matching them all
// keeps the second half of \\ from being taken for the start of another.
var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\.`)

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

// parseLenientJSON reads JSON that may repeat a key or hold half of a surrogate pair. It reports
// false for any other mistake, and for nesting past maxDepth.
func parseLenientJSON(data []byte, maxDepth int) (*jsontree.Value, bool) {
	// The option that lets half of a surrogate pair pass would let bad bytes pass too.
	if !utf8.Valid(data) {
		return nil, false
	}

	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	reader := jsonReader{
		decoder:  jsontext.NewDecoder(bytes.NewBuffer(data), options...),
		maxDepth: maxDepth,
		texts:    map[string]string{},
	}
	tree, err := reader.readValue()
	if err != nil {
		return nil, false
	}

	rest := data[reader.decoder.InputOffset():]
	if len(bytes.Trim(rest, " \t\r\n")) > 0 {
		return nil, false
	}
	return tree, true
}

var errTooDeep = errors.New("the JSON is nested too deeply")

// jsonReader builds values from JSON's tokens. It stands beside jsontree.Parse because that one
// reads calls and replies, where a repeated key must never be accepted.
type jsonReader struct {
	decoder  *jsontext.Decoder
	maxDepth int
	// texts holds one copy of each key and string, as a large file repeats most of them many times.
	texts map[string]string
}

// textOf returns the content of a string token, sharing the memory of any equal one before it.
func (r *jsonReader) textOf(token jsontext.Token) string {
	text := token.String()
	if earlier, ok := r.texts[text]; ok {
		return earlier
	}
	r.texts[text] = text
	return text
}

func (r *jsonReader) readValue() (*jsontree.Value, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if r.decoder.StackDepth() > r.maxDepth {
		return nil, errTooDeep
	}

	switch token.Kind() {
	case jsontext.KindBeginObject:
		return r.readObject()
	case jsontext.KindBeginArray:
		return r.readArray()
	case jsontext.KindString:
		return jsontree.NewString(r.textOf(token)), nil
	case jsontext.KindNumber:
		return &jsontree.Value{Kind: jsontree.Number, Text: token.String()}, nil
	case jsontext.KindTrue, jsontext.KindFalse:
		return jsontree.NewBool(token.Bool()), nil
	default:
		return jsontree.NewNull(), nil
	}
}

// readObject reads the members and the closing brace of an object that has just been opened.
func (r *jsonReader) readObject() (*jsontree.Value, error) {
	object := jsontree.NewObject()
	seen := map[string]bool{}

	for r.decoder.PeekKind() != jsontext.KindEndObject {
		token, err := r.decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		key := r.textOf(token)

		item, err := r.readValue()
		if err != nil {
			return nil, err
		}

		// Set searches the keys, which would make a large object slow to read.
		if seen[key] {
			object.Set(key, item)
		} else {
			object.Add(key, item)
		}
		seen[key] = true
	}

	_, err := r.decoder.ReadToken()
	return object, err
}

// readArray reads the items and the closing bracket of an array that has just been opened.
func (r *jsonReader) readArray() (*jsontree.Value, error) {
	array := jsontree.NewArray()
	for r.decoder.PeekKind() != jsontext.KindEndArray {
		item, err := r.readValue()
		if err != nil {
			return nil, err
		}
		array.Items = append(array.Items, item)
	}

	_, err := r.decoder.ReadToken()
	return array, err
}
