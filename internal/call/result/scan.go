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

// children yields an object's members by key, or an array's elements by index. It stops at
// invalid JSON.
func children(value jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
		open, err := dec.ReadToken()
		object := open.Kind() == '{'
		if err != nil || !object && open.Kind() != '[' {
			return
		}
		for i := 0; dec.PeekKind() != '}' && dec.PeekKind() != ']'; i++ {
			key := strconv.Itoa(i)
			if object {
				name, err := dec.ReadToken()
				if err != nil {
					return
				}
				key = name.String()
			}
			child, err := dec.ReadValue()
			end := int(dec.InputOffset())
			if err != nil || !yield(key, value[end-len(child):end]) {
				return
			}
		}
	}
}

// find returns what a JSON Pointer points to, or nil.
func find(value jsontext.Value, pointer string) jsontext.Value {
tokens:
	for token := range jsontext.Pointer(pointer).Tokens() {
		for key, child := range children(value) {
			if key == token {
				value = child
				continue tokens
			}
		}
		return nil
	}
	return value
}

// scalar returns what a pointer points to, or nil. Of an array or object it gives only the kind.
func scalar(value jsontext.Value, pointer string) *jsontree.Value {
	found := find(value, pointer)
	switch found.Kind() {
	case '{':
		return jsontree.NewObject()
	case '[':
		return jsontree.NewArray()
	}
	parsed, _ := jsontree.Parse(found) // fails only if there is nothing
	return parsed
}

func isEmpty(value jsontext.Value) bool {
	for range children(value) {
		return false
	}
	return value.Kind() == 'n' || value.Kind() == '{' || value.Kind() == '['
}
