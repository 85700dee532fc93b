package docfile

import (
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
)

func parseServiceFile(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	tree, err := Parse([]byte(text), false, ServiceFile)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestReplace(t *testing.T) {
	variables := Variables{
		"A":     "one",
		"EMPTY": "",
		"N":     "7",
		"AGAIN": "${A} $1",
		"OPEN":  "${",
		"YAML":  "x\"\nb: [1]",
	}
	tests := []struct {
		name string
		text string
		want string
		// unset holds "place name" for each placeholder that is reported.
		unset []string
	}{
		{name: "several in a string", text: "a: ${A}/${EMPTY}/${A}", want: `{"a":"one//one"}`},
		{name: "at any depth", text: `{"a": [{"b": ["${A}"]}]}`, want: `{"a":[{"b":["one"]}]}`},
		{name: "not in a key", text: "${A}: ${A}", want: `{"${A}":"one"}`},
		{name: "digits stay a string", text: "a: ${N}", want: `{"a":"7"}`},
		{name: "no structure", text: "a: ${YAML}", want: `{"a":"x\"\nb: [1]"}`},
		{name: "not again", text: "a: ${AGAIN} ${OPEN}A}", want: `{"a":"${A} $1 ${A}"}`},
		{name: "not again through an alias", text: "a: &x ${AGAIN}\nb: *x", want: `{"a":"${A} $1","b":"${A} $1"}`},
		{name: "other forms", text: "a: $A ${ A } ${A:-x} ${} ${A", want: `{"a":"$A ${ A } ${A:-x} ${} ${A"}`},
		{
			name:  "names that are not given",
			text:  "a:\n- x\n- ${a} ${A} ${B}\nb: ${C}",
			want:  `{"a":["x","${a} one ${B}"],"b":"${C}"}`,
			unset: []string{"/a/1 a", "/b C"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tree := parseServiceFile(t, test.text)
			left, err := variables.Replace(tree)
			if err != nil || tree.String() != test.want {
				t.Errorf("got %s and %v, want %s", tree, err, test.want)
			}

			var unset []string
			for _, placeholder := range left {
				unset = append(unset, placeholder.Place.String()+" "+placeholder.Name)
			}
			if !slices.Equal(unset, test.unset) {
				t.Errorf("unset: got %q, want %q", unset, test.unset)
			}
		})
	}
}

func TestReplaceKeepsLines(t *testing.T) {
	tree := parseServiceFile(t, "a: ${A}\nb: ${A}\n")
	if _, err := (Variables{"A": "1\n2\n3"}).Replace(tree); err != nil {
		t.Fatal(err)
	}
	if line := tree.LineOf(jsontree.Pointer{"b"}); line != 2 {
		t.Errorf("b is on line %d", line)
	}
}

func TestReplaceStopsAtTheSizeLimit(t *testing.T) {
	// In full, this would be 100 GiB.
	tree := parseServiceFile(t, "a: x\nb: "+strings.Repeat("${A}", 100<<10))
	_, err := Variables{"A": strings.Repeat("x", mebibyte)}.Replace(tree)

	want := "f.yaml:2: the variables' values take the document past the limit of 4 MiB"
	if err == nil || Locate("f.yaml", err).Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
