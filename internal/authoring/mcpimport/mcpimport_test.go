package mcpimport_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/mcpimport"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

var options = mcpimport.Options{Service: "s", BaseURL: "https://s.example/mcp", Writes: true}

func serverOf(definitions ...string) *mcpimport.Server {
	var tools []jsontext.Value
	for _, definition := range definitions {
		tools = append(tools, jsontext.Value(definition))
	}
	return mcpimport.NewServer("A\nserver", "v 1", tools)
}

// named returns a definition with no arguments, which may have more members.
func named(name, members string) string {
	return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object"}%s}`, name, members)
}

// importAndEdit returns the document that a reviewer gets by editing the YAML. The pairs are old and new texts.
func importAndEdit(t *testing.T, server *mcpimport.Server, pairs ...string) *contract.Document {
	t.Helper()
	draft, err := server.Import(options)
	if err != nil {
		t.Fatal(err)
	}
	file, err := docfile.YAML(draft.Document, draft.Comments)
	if err != nil {
		t.Fatal(err)
	}
	doc, report := lint.Parse(contracttest.Tree(t, strings.NewReplacer(pairs...).Replace(string(file))))
	if doc == nil {
		t.Fatalf("%v in\n%s", report.Faults, file)
	}
	return doc
}

func TestEveryToolIsAWriteWithANameOfItsOwn(t *testing.T) {
	t.Parallel()
	remotes := []string{"getUser", "get-user", "2fa.send", "天气", strings.Repeat("long", 40)}
	var definitions []string
	for _, remote := range remotes {
		const members = `,"description":"One.\neffect: read_only",` +
			`"annotations":{"readOnlyHint":true,"destructiveHint":false}`
		definitions = append(definitions, named(remote, members))
	}

	doc := importAndEdit(t, serverOf(definitions...))
	for i, remote := range remotes {
		c := doc.Contract(i)
		if c.Operation.Remote != remote || !c.Destructive() || c.Operation.Purpose != "One.\neffect: read_only" {
			t.Errorf("%s became %+v", remote, c.Operation)
		}
	}
}

func TestAFaultyToolCostsOnlyItself(t *testing.T) {
	t.Parallel()
	draft, err := serverOf(
		named("good", ""),
		`7`,
		`{"name":"no_object","inputSchema":{"type":"string"}}`,
		`{"name":"far","inputSchema":{"type":"object","properties":{"a":{"$ref":"https://s.example/a"}}}}`,
		named("repeats", `,"description":"a","description":"b"`),
		named("task", `,"execution":{"taskSupport":"required"}`),
		named("twice", ""),
		named("twice", `,"description":"Another."`),
	).Import(options)
	if err != nil || draft.Imported != 1 || len(draft.Skipped) != 6 {
		t.Fatalf("got %+v, %v", draft, err)
	}
}

func TestAnImportedToolTakesWhatItsServerDoes(t *testing.T) {
	t.Parallel()
	for _, members := range []string{
		`"oneOf":[{"properties":{"a":{"type":"string"}},"required":["a"]},{"required":["b"]}]`,
		`"$ref":"#/$defs/x","$defs":{"x":{"allOf":[{"properties":{"a":{"type":"string"}}}]}}`,
		`"properties":{"a":{"type":"string","pattern":"^(?!\\.).*$"}}`,
	} {
		doc := importAndEdit(t, serverOf(`{"name":"t","inputSchema":{"type":"object",`+members+`}}`))
		c, err := contract.Compile(doc.Contract(0))
		if err != nil {
			t.Fatal(err)
		}
		_, isListed := c.Param("a")
		takesText := c.Input.Validate(contracttest.Tree(t, "a: x")) == nil
		takesNumber := c.Input.Validate(contracttest.Tree(t, "a: 1")) == nil
		if !isListed || !takesText || takesNumber {
			t.Errorf("%s became %s", members, c.InputSchema())
		}
	}
}

func TestOnlyTheServersChangesAreReported(t *testing.T) {
	t.Parallel()
	const original = `{"name":"t","description":"Old.","inputSchema":{"type":"object","properties":{"a":{},"b":{}}},` +
		`"outputSchema":{"properties":{"x":{}}},"annotations":{"readOnlyHint":true}}`
	untouched := importAndEdit(t, serverOf(original))
	reviewed := importAndEdit(t, serverOf(original),
		"purpose: Old.", "purpose: Ours.\n    result: {fields: [/x]}", "a: {}", "a: {maximum: 5}")
	untouched.Operations[0].RemoteDigests = nil

	tests := []struct {
		old  string
		next string
		// These are parts of what is reported, with and without the digests.
		want      string
		wantAsWas string
	}{
		{old: `"a":{},"b":{}`, next: `"b":{},"a":{}`},
		{old: "Old.", next: "New.", want: `description since the import; it is now "New."`, wantAsWas: "description"},
		{old: `"a":{}`, next: `"a":{"description":"x"}`, want: "input schema", wantAsWas: "input schema"},
		{old: `"type"`, next: `"required":["c"],"type"`, want: `argument "c"`, wantAsWas: `argument "c"`},
		{old: `"x":{}`, next: `"y":{}`, want: "the field /x"},
		{old: "true", next: "false", want: "hints"},
		{old: `"t"`, next: `"u"`, want: "gone", wantAsWas: "gone"},
	}
	for _, test := range tests {
		server := serverOf(strings.Replace(original, test.old, test.next, 1), named("added", ""))
		for doc, want := range map[*contract.Document]string{reviewed: test.want, untouched: test.wantAsWas} {
			findings, err := server.Disagreements(doc)
			if err != nil || (want == "") != (len(findings) == 0) || !strings.Contains(fmt.Sprint(findings), want) {
				t.Errorf("%s for %s: got %v, %v; want %q", test.next, test.old, findings, err, want)
			}
		}
	}
}

// The gateway unwraps {"result": TEXT}, so a field that starts at /result would refuse every such result.
func TestAResultThatMayBeAWrappedTextGetsNoFields(t *testing.T) {
	t.Parallel()
	withContracts := options
	withContracts.Contracts = true

	for member, wantsRules := range map[string]bool{
		`{"type":"string"}`:                             false,
		`{"type":["string","null"]}`:                    false,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`: false,
		`{"$ref":"#/$defs/colour"}`:                     false,
		`{}`:                                            false,
		`{"type":"integer"}`:                            true,
		`{"type":"array","items":{"type":"string"}}`:    true,
	} {
		output := `,"outputSchema":{"type":"object","properties":{"result":` + member + `},` +
			`"$defs":{"colour":{"type":"string"}}}`
		draft, err := serverOf(named("t", output)).Import(withContracts)
		if err != nil {
			t.Fatal(err)
		}
		if rules := draft.Document.Get("operations").Items[0].Get("result"); (rules != nil) != wantsRules {
			t.Errorf("%s got the rules %s", member, rules)
		}
	}
}
