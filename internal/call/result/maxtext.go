package result

import (
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// cutReply applies max_text to a text that no other rule has read. If it is not JSON, it is one string.
func cutReply(c *contract.Compiled, text []byte) ([]byte, *toolerr.Error) {
	if body, ok := asJSON(text); ok {
		return keepFields(c, nil, body, nil)
	}

	most := c.Operation.Result.MaxText
	end, characters := measure(text, most, plainCharacterSize)
	if characters <= most {
		return text, nil
	}
	return slices.Concat(text[:end], cutMarker(characters-most)), nil
}

// cutString returns a JSON string with at most so many characters, and a marker if it had more.
func cutString(quoted jsontext.Value, most int) jsontext.Value {
	content := quoted[1 : len(quoted)-1]
	if len(content) <= most {
		return quoted
	}

	end, characters := measure(content, most, quotedCharacterSize)
	if characters <= most {
		return quoted
	}
	return slices.Concat([]byte(`"`), content[:end], cutMarker(characters-most), []byte(`"`))
}

// measure returns the byte at which a text's first so many characters end, and how many it has in all.
func measure(text []byte, first int, sizeOf func([]byte) int) (end, characters int) {
	for at := 0; at < len(text); characters++ {
		at += sizeOf(text[at:])
		if characters < first {
			end = at
		}
	}
	return end, characters
}

func plainCharacterSize(text []byte) int {
	_, size := utf8.DecodeRune(text)
	return size
}

// quotedCharacterSize returns how many bytes the first character of a JSON string's content is written in.
// Half of a surrogate pair is known to be followed by the other half.
func quotedCharacterSize(content []byte) int {
	switch {
	case content[0] != '\\':
		return plainCharacterSize(content)
	case content[1] != 'u':
		return len(`\n`)
	case utf16.IsSurrogate(escapedRune(content)):
		return 2 * maxEscapeBytes
	default:
		return maxEscapeBytes
	}
}

func cutMarker(leftOut int) []byte {
	return fmt.Appendf(nil, contract.CutMarker, leftOut)
}
