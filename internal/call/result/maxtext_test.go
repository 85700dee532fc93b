package result_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// withStringsCut is max_text for a tree.
func withStringsCut(v *jsontree.Value, most int) *jsontree.Value {
	characters := []rune(v.Str())
	if len(characters) > most {
		return jsontree.NewString(string(characters[:most]) + fmt.Sprintf(contract.CutMarker, len(characters)-most))
	}

	cut := v.Copy()
	for i, item := range v.Items {
		cut.Items[i] = withStringsCut(item, most)
	}
	return cut
}

// inASCII returns JSON with each character beyond ASCII written as an escape, or as a pair of them.
func inASCII(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04X`, unit)
		}
	}
	return escaped.String()
}

func TestMaxTextCutsEachLongStringAndNothingElse(t *testing.T) {
	t.Parallel()
	values := contracttest.Value([]string{"😀😀😀😀", `\u0041"\`, "漢字\n\x00", "abcdef"}, 3)

	contracttest.Check(t, func(rt *rapid.T) {
		most := rapid.IntRange(1, 6).Draw(rt, "max_text")
		fields := rapid.SampledFrom([]string{"", "fields: [/a]", `fields: ["/{*}"]`}).Draw(rt, "fields")
		c := contracttest.Compile(t, fmt.Sprintf("result: {max_text: %d, %s}", most, fields))

		body := jsontree.NewObject().Add("a", values.Draw(rt, "value"))
		want := withStringsCut(body, most).String()
		for _, text := range []string{body.String(), inASCII(body.String())} {
			if got := outcome(c, nil, newReply(http.StatusOK, text)); got != want {
				rt.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}
