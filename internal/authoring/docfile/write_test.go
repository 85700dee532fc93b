package docfile_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/contracttest"
)

func TestYAMLLayout(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 100)
	tests := []struct {
		name string
		json string
		want string
	}{
		{name: "the top is a block", json: `{"a": 1}`, want: "a: 1\n"},
		{name: "a short list has one line", json: `{"a": [1, "b"]}`, want: "a: [1, b]\n"},
		{name: "a long list is a block", json: `{"a": ["` + long + `"]}`, want: "a:\n  - " + long + "\n"},
		{name: "a list of objects is a block", json: `{"a": [{"b": 1}]}`, want: "a:\n  - {b: 1}\n"},
		{
			name: "what YAML 1.1 would misread is quoted",
			json: `{"a": ["no", "2031-04-09", "null"]}`,
			want: `a: ["no", "2031-04-09", "null"]` + "\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := docfile.YAML(contracttest.Tree(t, test.json))
			if string(got) != test.want {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

// This test is not parallel, because contracttest.Check sets flags.
func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	const depth = 3
	trickyWords := []string{
		"", "null", "~", "1e400", "0x1F", "no", "<<", "a: b", "- a", "#",
		" a ", "a\n", "'", "*a", "{a}", "a,b", "a:", "? a", "\u0085", "\u2028",
	}
	values := contracttest.Object(trickyWords, depth)

	contracttest.Check(t, func(t *rapid.T) {
		value := values.Draw(t, "value")
		text, err := docfile.YAML(value)
		if err != nil {
			t.Fatal(err)
		}

		readBack, err := read("f.yaml", string(text))
		if readBack.String() != value.String() {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", value, text, readBack, err)
		}
	})
}
