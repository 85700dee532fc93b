package jsontree

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

// parse reads JSON that is known to be valid. The empty text gives an absent value.
func parse(t *testing.T, text string) *Value {
	t.Helper()
	if text == "" {
		return nil
	}
	value, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func nestedArrays(depth int) string {
	return strings.Repeat("[", depth) + strings.Repeat("]", depth)
}

func TestParseThenWrite(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		text string
		want string
	}{
		{name: "keys keep their order", text: `{"z":1,"a":2}`, want: `{"z":1,"a":2}`},
		{name: "numbers keep their digits", text: `[1.50,9007199254740993,1E2]`, want: `[1.50,9007199254740993,1E2]`},
		{name: "white space goes", text: " [ true ,\n null, { } ] ", want: `[true,null,{}]`},
		{name: "strings get one spelling", text: `"\u0041\/<\n"`, want: `"A/<\n"`},
		{name: "the deepest nesting", text: nestedArrays(MaxDepth), want: nestedArrays(MaxDepth)},
		{name: "an absent value", text: "", want: "null"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := parse(t, test.text).String()
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		text string
		want string
	}{
		{name: "nothing", text: "", want: "line 1: the JSON ends too early"},
		{name: "an open array", text: "[1,\n2", want: "line 2: the JSON ends too early"},
		{name: "a second value", text: "1\n2", want: "line 2: more text after the JSON value"},
		{name: "a repeated key", text: "{\"a\":1,\n\"\\u0061\":2}", want: `line 2: the key "a" is there twice`},
		{name: "invalid UTF-8", text: "\"\xff\"", want: "line 1: invalid UTF-8"},
		{
			name: "nesting past the limit",
			text: nestedArrays(MaxDepth + 1),
			want: "line 1: JSON is nested deeper than the limit of 64",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			_, err := Parse([]byte(test.text))
			syntax, ok := errors.AsType[*SyntaxError](err)
			if !ok || syntax.Error() != test.want {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestValueWithinAStruct(t *testing.T) {
	t.Parallel()
	const text = `{"Free":{"z":1.50,"a":[]}}`
	var holder struct {
		Free *Value
	}
	if err := json.Unmarshal([]byte(text), &holder); err != nil {
		t.Fatal(err)
	}

	got, err := json.Marshal(holder)
	if err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestQuotedSizeAgreesWithEncodingJSON(t *testing.T) {
	t.Parallel()
	const text = "{\"a\":\"\\\\ 漢 \u2028\u2029\"}\n"
	quoted, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}

	got := QuotedSize([]byte(text))
	want := len(quoted) - len(`""`)
	if got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
