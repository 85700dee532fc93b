package docfile

import (
	"bytes"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// A value of two bytes takes a hundred or more once it is parsed, so the size of a file says little
// about the memory that it needs. Its values are therefore counted before any parser sees it.

const (
	// baseValues is how many values a file of any size may hold.
	baseValues = contract.MaxDocumentValues
	// bytesPerValue is how large a file must be, for each value, to hold more than that. Large OpenAPI
	// files have about twice as many bytes.
	bytesPerValue = 10
)

// valueLimit returns how many values a text may hold.
func (r Rules) valueLimit(data []byte) int {
	inProportion := min(len(data)/bytesPerValue, r.MaxValues)
	return max(baseValues, inProportion)
}

// longTagPrefix matches a directive whose prefix the YAML library would copy into every tag.
var longTagPrefix = lazy.Regexp(`%TAG[ \t]+\S+[ \t]+\S{129}`)

// CheckYAML refuses YAML with more values than the rules allow, as Parse does.
func CheckYAML(data []byte, rules Rules) error {
	directive := longTagPrefix().FindIndex(data)
	if directive != nil {
		return syntaxErrorf(lineAtOffset(data, directive[0]), "a %%TAG prefix is over the limit of 128 characters")
	}

	limit := rules.valueLimit(data)
	if weightAtMost(data) <= limit {
		return nil
	}
	weight, offset := weighYAML(data, limit)
	if weight > limit {
		return syntaxErrorf(lineAtOffset(data, offset), "the file is over the limit of %d values "+
			"(in YAML, keys, brackets and commas count too); split it, or write it as JSON", limit)
	}
	return nil
}

// weightAtMost takes every character that could start a token for one. That is far quicker than weighYAML,
// and settles nearly every file.
func weightAtMost(data []byte) int {
	weight := 1 + weightOf(documentToken)*bytes.Count(data, []byte("..."))
	for _, first := range []byte(`-?:,[{#&*!|>"'%`) {
		weight += weightOf(first) * bytes.Count(data, []byte{first})
	}
	return weight
}

// weighYAML returns how many values' worth of memory the YAML library would take for a text. It stops once
// that is over the limit, and also returns the offset that it has reached.
func weighYAML(data []byte, limit int) (weight, offset int) {
	// The root needs no token.
	weight = 1
	scanner := newTokenScanner(data)
	for weight <= limit {
		token, ok := scanner.next()
		if !ok {
			break
		}
		weight += weightOf(token)
	}
	return weight, scanner.tokenStart
}

// The weights of the tokens. A plain text has none, as the token that makes room for it has paid. Brackets
// and commas weigh more than their values, as the library may hold all the tokens between two at once.
const (
	itemWeight    = 1
	entryWeight   = 2
	openingWeight = 3
	commaWeight   = 4
)

func weightOf(token byte) int {
	switch token {
	case plainToken, moreCommentToken, ']', '}':
		return 0
	case '-':
		return itemWeight
	case '[', '{', '#':
		return openingWeight
	case ',':
		return commaWeight
	default:
		return entryWeight
	}
}
