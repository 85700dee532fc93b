package docfile_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"toolgate/internal/authoring/diff"
	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
	"toolgate/internal/demo"
)

func read(name, text string) (*jsontree.Value, error) {
	return docfile.Read(fstest.MapFS{name: {Data: []byte(text)}}.Open, name, docfile.ServiceFile)
}

func digest(t *testing.T, name, text string) string {
	tree, err := read(name, text)
	doc, report := lint.Parse(tree)
	if doc == nil {
		t.Fatal(err, report.Faults)
	}
	data, _ := doc.Encode()
	return contract.Digest(data)
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	clean := strings.Replace(demo.CaseFile, "Support cases", "サポート обращения 🙂", 2)
	asJSON, _ := docfile.JSON(contracttest.Tree(t, clean))
	tabbed := strings.ReplaceAll(string(asJSON), "  ", "\t")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"bom.yaml": "\uFEFF" + clean, "crlf.yaml": strings.ReplaceAll(clean, "\n", "\r\n"), "utf16.yaml": utf16, "marks.yaml": "---\n" + clean + "---\n",
		"tabs.json": "\uFEFF" + tabbed, "tabs.yaml": tabbed, "unquoted.yaml": strings.Replace(clean, `version: "1"`, "version: 1", 1),
	} {
		if digest(t, name, text) != digest(t, "clean.yaml", clean) {
			t.Errorf("%s has another digest", name)
		}
	}
}

func TestScalarsAndMerges(t *testing.T) {
	tree, err := read("f", "a: &a {b: 1, c: 2}\nd: {<<: *a, c: 3}\ne: [2031-04-09, on, NO, 007, 1.10, .5, 9007199254740993, ~, True, '1', !!str 2]")
	want := `{"a":{"b":1,"c":2},"d":{"c":3,"b":1},"e":["2031-04-09","on","NO","007",1.10,0.5,9007199254740993,null,true,"1","2"]}`
	if tree.String() != want {
		t.Errorf("got %s, %v", tree, err)
	}
}

func TestErrorsGiveTheLine(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, row := range [][3]string{
		{"f.yaml", "a: 1\nb: 2\na: 3\n", `f.yaml:3: the key "a" is there twice`},
		{"f.yaml", "a: 1\n\tb: 2\n", "f.yaml:2: not valid YAML: the line is indented with a tab"},
		{"f.yaml", "a: 1\nb: é\nc: \x1b[0m\n", "f.yaml:3: not valid YAML: control characters"},
		{"f.yaml", strings.Repeat("# é\r\n", 900) + "a: caf\xe9 au lait\r\nb: 1\r\n", "f.yaml:901: not valid YAML: invalid trailing UTF-8"},
		{"f.json", "{\n\"a\": 1,\n\"b\": \"caf\xe9\"}", "f.json:3: "},
		{"f.yaml", "a: 1\n---\nb: 2\n", "f.yaml:2: a second document"},
		{"f.yaml", "# nothing\n", "f.yaml:1: the file is empty"},
		{"f.yaml", "a: &a [*a]", "nested deeper"},
		{"f.yaml", bomb, "aliases expand"},
		{"f.json", "{\n\"a\": 1\n\"b\": 2}", "f.json:3: "},
		{"f.json", strings.Repeat(" ", 32<<20+1), "over the limit of 32 MiB"},
	} {
		if _, err := read(row[0], row[1]); !strings.Contains(fmt.Sprint(err), row[2]) {
			t.Errorf("%.40q: got %v", row[1], err)
		}
	}
}

func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	values := contracttest.Object([]string{"", "null", "~", "1e400", "0x1F", "no", "<<", "a: b", "- a", "#", " a ", "a\n", "'", "*a", "{a}", "a,b", "a:", "? a", "\u0085", "\u2028"}, 3)
	contracttest.Check(t, func(t *rapid.T) {
		value := values.Draw(t, "value")
		text, _ := docfile.YAML(value)
		if back, err := read("f.yaml", string(text)); back.String() != value.String() {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", value, text, back, err)
		}
	})
}

// FuzzServiceFile holds that whatever is accepted can be stored, compiled and accepted again unchanged.
func FuzzServiceFile(f *testing.F) {
	f.Add(demo.CaseFile)
	f.Add(demo.TasksFile)
	f.Fuzz(func(t *testing.T, text string) {
		tree, _ := read("f.yaml", text)
		doc, _ := lint.Parse(tree)
		if doc == nil {
			return
		}
		stored, err := doc.Encode()
		if err != nil || digest(t, "f.json", string(stored)) != contract.Digest(stored) || len(diff.Documents(doc, doc)) > 0 {
			t.Fatalf("%s is not stable: %v", stored, err)
		}
		for i := range doc.Operations {
			if _, err := contract.Compile(doc.Contract(i)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
