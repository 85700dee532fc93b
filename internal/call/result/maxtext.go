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

	end := 0
	for range c.Operation.Result.MaxText {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	if end == len(text) {
		return text, nil
	}
	return slices.Concat(text[:end], cutMarker(utf8.RuneCount(text[end:]))), nil
}

// cutString returns a JSON string with at most so many characters, and a marker if it had more.
func cutString(quoted jsontext.Value, most int) jsontext.Value {
	content := quoted[1 : len(quoted)-1]
	if len(content) <= most {
		return quoted
	}

	end := 0
	characters := 0
	for at := 0; at < len(content); characters++ {
		at += characterSize(content[at:])
		if characters < most {
			end = at
		}
	}
	if characters <= most {
		return quoted
	}
	return slices.Concat([]byte(`"`), content[:end], cutMarker(characters-most), []byte(`"`))
}

// characterSize returns how many bytes the first character of a JSON string's content is written in. Half
// of a surrogate pair is known to be followed by the other half.
func characterSize(content []byte) int {
	switch {
	case content[0] != '\\':
		_, size := utf8.DecodeRune(content)
		return size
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
