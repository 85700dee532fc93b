package docfile_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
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
			name: "every script is itself",
			json: `{"𠮷": "注文 заказ 😀 𞤀"}`,
			want: "𠮷: 注文 заказ 😀 𞤀\n",
		},
		{name: "also in quotes", json: `{"a": "1 😀"}`, want: "a: \"1 😀\"\n"},
		{name: "but not what is invisible", json: `{"a": "x\udb40\udc41"}`, want: `a: "x\U000E0041"` + "\n"},
		{
			name: "what YAML 1.1 would misread is quoted",
			json: `{"a": ["no", "2031-04-09", "null"]}`,
			want: `a: ["no", "2031-04-09", "null"]` + "\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := docfile.YAML(contracttest.Tree(t, test.json), nil)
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
		"😀", "\ue000\ue800", `\U0001F600`, "\U000e0041", "a\nb: c", "a\u2028b: c", "\ufeff", "\ufeff😀\ue000",
	}
	values := contracttest.Object(trickyWords, depth)

	contracttest.Check(t, func(t *rapid.T) {
		value := values.Draw(t, "value")
		text, err := docfile.YAML(value, commentEverything(value, rapid.SampledFrom(trickyWords).Draw(t, "comment")))
		if err != nil {
			t.Fatal(err)
		}

		readBack, err := read("f.yaml", string(text))
		if readBack.String() != value.String() {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", value, text, readBack, err)
		}
	})
}

// commentEverything gives each value in a tree a comment.
func commentEverything(v *jsontree.Value, text string) docfile.Comments {
	comments := docfile.Comments{v: {text}}
	for _, item := range v.Items {
		maps.Copy(comments, commentEverything(item, text))
	}
	return comments
}

func TestComments(t *testing.T) {
	t.Parallel()
	tree := contracttest.Tree(t, `{"result": {"a": 1, "b": [2]}}`)
	comments := docfile.Comments{
		tree.Get("result").Get("b"): {"名前 😀\nc: 3 \x1b[2J", strings.Repeat("word ", 22)},
	}
	want := "result:\n  a: 1\n  # 名前 😀 c: 3 \ufffd[2J\n" +
		"  #" + strings.Repeat(" word", 20) + "\n  #   word word\n  b: [2]\n"

	got, err := docfile.YAML(tree, comments)
	if string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
