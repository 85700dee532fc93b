package result

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Replies are read in place and never built into a tree, which for 8 MiB of small values would
// take some hundred MiB. Each rule reads the reply once, and allocates nothing for what it passes over.

// maxEscapeBytes is the most that JSON can spend on one byte of a string, as in \u0041.
const maxEscapeBytes = 6

// keysMayRepeat spares a decoder from remembering every key, which takes many times a reply's size.
// Repeats are looked for only where they matter: in what a rule reads, and in what the model gets.
var keysMayRepeat = jsontext.AllowDuplicateNames(true)

// scanner reads JSON that is known to be valid, which is why it looks at no error.
type scanner struct {
	decoder *jsontext.Decoder
	text    jsontext.Value
	// token is the memory that nextToken reuses.
	token []byte
}

func newScanner(text jsontext.Value) *scanner {
	return &scanner{decoder: jsontext.NewDecoder(bytes.NewBuffer(text), keysMayRepeat), text: text}
}

// peek returns the kind of the next value.
func (s *scanner) peek() jsontext.Kind {
	return s.decoder.PeekKind()
}

// read returns the next value, as a slice of the text.
func (s *scanner) read() jsontext.Value {
	value, _ := s.decoder.ReadValue()

	// What the decoder returned is valid only until its next read.
	end := s.offset()
	return s.text[end-len(value) : end]
}

// enter moves into the object or array that comes next, and returns the byte of the text at which it begins.
func (s *scanner) enter() int {
	_, _ = s.decoder.ReadToken()
	return s.offset() - 1
}

// offset returns how many bytes of the text have been read.
func (s *scanner) offset() int {
	return int(s.decoder.InputOffset())
}

// hasChild reports whether the object or array that was entered has another child, and leaves it if not.
func (s *scanner) hasChild() bool {
	switch s.peek() {
	case jsontext.KindEndObject, jsontext.KindEndArray, jsontext.KindInvalid:
		_, _ = s.decoder.ReadToken()
		return false
	default:
		return true
	}
}

// nextToken returns the JSON Pointer token of a parent's next child: its key or its index. That is
// valid until the next call.
func (s *scanner) nextToken(parent jsontext.Kind, index int) []byte {
	if parent == jsontext.KindBeginArray {
		s.token = strconv.AppendInt(s.token[:0], int64(index), 10)
		return s.token
	}

	key := s.read()
	isTooLongToBeNamed := len(key) > maxEscapeBytes*contract.MaxOperationBytes
	if isTooLongToBeNamed || bytes.IndexByte(key, '\\') < 0 {
		return key[1 : len(key)-1]
	}
	s.token, _ = jsontext.AppendUnquote(s.token[:0], key)
	return s.token
}

// isContainer reports whether a kind is that of an object or an array.
func isContainer(kind jsontext.Kind) bool {
	return kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray
}

// leadsInto reports whether a pointer's token can name a child of a value of this kind.
func leadsInto(token string, kind jsontext.Kind) bool {
	if kind == jsontext.KindBeginArray {
		_, isIndex := jsontree.Index(token)
		return isIndex
	}
	return kind == jsontext.KindBeginObject
}

// elements yields the elements of an array.
func elements(array jsontext.Value) iter.Seq[jsontext.Value] {
	return func(yield func(jsontext.Value) bool) {
		s := newScanner(array)
		s.enter()
		for s.hasChild() {
			if !yield(s.read()) {
				return
			}
		}
	}
}

// place is what lies where a JSON Pointer points.
type place struct {
	// value is nil if there is nothing.
	value jsontext.Value
	// start is the byte at which the value begins, within the one that was searched.
	start int
	// blocked is whether the way leads into a value of the wrong kind, other than null.
	blocked bool
	// ambiguous is whether a key on the way is there twice.
	ambiguous bool
}

// find looks at a place in a value, which may be nil.
func find(value jsontext.Value, pointer string) place {
	if pointer == "" || value == nil {
		return place{value: value}
	}

	var found place
	tokens, _ := jsontree.ParsePointer(pointer) // Lint has checked it.
	found.follow(newScanner(value), tokens)
	return found
}

// follow reads the next value, and notes what the tokens lead to within it.
func (p *place) follow(s *scanner, tokens jsontree.Pointer) {
	if len(tokens) == 0 {
		p.value = s.read()
		p.start = s.offset() - len(p.value)
		return
	}

	kind := s.peek()
	if !leadsInto(tokens[0], kind) {
		p.blocked = kind != jsontext.KindNull
		s.read()
		return
	}

	seen := false
	s.enter()
	for index := 0; s.hasChild(); index++ {
		isNamed := string(s.nextToken(kind, index)) == tokens[0]
		switch {
		case !isNamed:
			s.read()
		case seen:
			p.ambiguous = true
			s.read()
		default:
			seen = true
			p.follow(s, tokens[1:])
		}
	}
}

// findScalar returns the scalar that a JSON Pointer points to, or nil if there is nothing. Whatever
// no rule could use comes back as an empty object: an array, an object, a very long text, or one of two.
func findScalar(value jsontext.Value, pointer string) *jsontree.Value {
	const maxScalarBytes = maxEscapeBytes*maxPositionBytes + len(`""`)

	found := find(value, pointer)
	if found.ambiguous || isContainer(found.value.Kind()) || len(found.value) > maxScalarBytes {
		return jsontree.NewObject()
	}
	if found.value == nil {
		return nil
	}
	scalar, _ := jsontree.Parse(found.value)
	return scalar
}

// isEmpty reports whether a value is null, {} or [].
func isEmpty(value jsontext.Value) bool {
	if isContainer(value.Kind()) {
		return len(bytes.TrimSpace(value[1:len(value)-1])) == 0
	}
	return value.Kind() == jsontext.KindNull
}
