package result

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
)

// Replies are read in place and never built into a tree, which for 8 MiB of small values would
// take some hundred MiB.

// isContainer reports whether a kind is that of an object or an array.
func isContainer(kind jsontext.Kind) bool {
	return kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray
}

// children yields an object's members by key, or an array's elements by index. Each child is a
// slice of value. It yields nothing for a scalar, and stops at invalid JSON.
func children(value jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		// A success has been checked for repeated keys already, and checking costs memory.
		decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
		opening, err := decoder.ReadToken()
		if err != nil || !isContainer(opening.Kind()) {
			return
		}
		isObject := opening.Kind() == jsontext.KindBeginObject

		for index := 0; hasAnotherChild(decoder); index++ {
			token, err := readChildToken(decoder, isObject, index)
			if err != nil {
				return
			}
			child, err := decoder.ReadValue()
			if err != nil {
				return
			}

			// What the decoder returned is valid only until its next read.
			end := int(decoder.InputOffset())
			start := end - len(child)
			if !yield(token, value[start:end]) {
				return
			}
		}
	}
}

func hasAnotherChild(decoder *jsontext.Decoder) bool {
	next := decoder.PeekKind()
	return next != jsontext.KindEndObject && next != jsontext.KindEndArray
}

// readChildToken returns the JSON Pointer token of the next child: its key or its index.
func readChildToken(decoder *jsontext.Decoder, inObject bool, index int) (string, error) {
	if !inObject {
		return strconv.Itoa(index), nil
	}

	key, err := decoder.ReadToken()
	if err != nil {
		return "", err
	}
	return key.String(), nil
}

// find returns what a JSON Pointer points to, or nil.
func find(value jsontext.Value, pointer string) jsontext.Value {
	for token := range jsontext.Pointer(pointer).Tokens() {
		value = findChild(value, token)
		if value == nil {
			return nil
		}
	}
	return value
}

func findChild(parent jsontext.Value, want string) jsontext.Value {
	for token, child := range children(parent) {
		if token == want {
			return child
		}
	}
	return nil
}

// findScalar returns what a JSON Pointer points to, or nil. An array or object, which could be
// large, comes back empty.
func findScalar(value jsontext.Value, pointer string) *jsontree.Value {
	found := find(value, pointer)
	switch found.Kind() {
	case jsontext.KindBeginObject:
		return jsontree.NewObject()
	case jsontext.KindBeginArray:
		return jsontree.NewArray()
	default:
		scalar, _ := jsontree.Parse(found) // It fails only if nothing was found.
		return scalar
	}
}

// isEmpty reports whether a value is null, {} or [].
func isEmpty(value jsontext.Value) bool {
	for range children(value) {
		return false
	}
	return value.Kind() == jsontext.KindNull || isContainer(value.Kind())
}
