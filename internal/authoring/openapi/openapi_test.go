package openapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
)

const head = "openapi: 3.0.3\ninfo: {title: T, version: '1'}\nservers: [{url: 'https://h.example/v1'}]\n"

// folder writes files, as name, text, ..., and returns the path of the first.
func folder(t testing.TB, files ...string) string {
	dir := filepath.Join(t.TempDir(), "api")
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(files[i+1]), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return filepath.Join(dir, files[0])
}

// imported fails unless each operation passes lint with no error and no client warning.
func imported(t testing.TB, path string, o openapi.Options) *openapi.Result {
	t.Helper()
	o.Service = "s"
	res, err := openapi.Import(path, o)
	if err != nil {
		t.Fatal(err)
	}
	if _, report := lint.Parse(res.Document); res.Imported > 0 && report.Faults != nil || strings.Contains(fmt.Sprint(report.Warnings), lint.ClientWarning) {
		t.Fatalf("%.2000s", fmt.Sprint(report.Faults, report.Warnings))
	}
	return res
}

func (want parts) in(t *testing.T, name, got string) {
	t.Helper()
	for _, part := range want {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(got, absent) == negated {
			t.Errorf("%s: want %s, got %s", name, part, got)
		}
	}
}

// parts are what a text must hold or, after a !, lack.
type parts []string

func body(schema string) string {
	return head + "paths: {/x: {post: {requestBody: {content: {application/json: {schema: " + schema + "}}}}}}\n"
}

func TestKindsOfFault(t *testing.T) {
	const swagger = "swagger: '2.0'\nhost: h.example\nbasePath: /v2\n"
	for name, row := range map[string]struct {
		spec string
		want parts
	}{
		"oneOf at the root": {body("{oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]}"), parts{`"properties":{"body":{"anyOf":[`, `"body":{"in":"whole_body"}`}},
		"an array body":     {body("{type: array}"), parts{`"body":{"type":"array","items":{}}`}},
		"no arguments":      {head + "paths: {/x: {get: {}}}", parts{`"additionalProperties":false,"properties":{}`, `"tool":"s_get_x"`}},
		"odd names": {
			head + "paths: {/x: {get: {parameters: [{in: query, name: 'shipped<'}, {in: query, name: 'shipped>'}, {in: query, name: 'page[limit]'}, {in: query, name: $top}, {in: query, name: top}]}}}",
			parts{`"shipped_lt":{"in":"query","name":"shipped<"}`, `"shipped_gt":`, `"page_limit":{"in":"query","name":"page[limit]"}`, `"top_query":{"in":"query","name":"$top"}`},
		},
		"keywords of 3.0": {
			body("{properties: {a: {type: string, nullable: true, enum: [x, x, 1]}, b: {type: number, minimum: 0, exclusiveMinimum: true}}}"),
			parts{`"a":{"type":["string","null"],"enum":["x","1",null]}`, `"b":{"type":"number","exclusiveMinimum":0}`},
		},
		"patterns": {
			body(`{properties: {a: {pattern: '^(?!x)'}, b: {pattern: '\p{Lu}'}, c: {pattern: '^\d$'}}}`),
			parts{`"a":{"description":"Must match the pattern ^(?!x)"}`, `"b":{"description":"Must match`, `"c":{"pattern":`},
		},
		"a cycle": {
			body("{$ref: '#/components/schemas/N'}") + "components: {schemas: {N: {additionalProperties: false, properties: {next: {$ref: '#/components/schemas/N'}}}}}",
			parts{`"next":{"type":"object","properties":{"next":{"type":"object"}}`},
		},
		"a name in the path and the body": {
			head + "paths: {'/rooms/{code}': {put: {requestBody: {content: {application/json: {schema: {properties: {code: {}}}}}}}}}",
			parts{`"required":["code"]`, `"code_body":{"in":"body","name":"code"}`, `!"tool"`},
		},
		"a Swagger body": {
			swagger + "paths: {/x: {post: {parameters: [{in: body, name: payload, schema: {properties: {a: {}}}}, {in: query, name: ids, type: array, items: {type: integer}}]}}}",
			parts{`"base_url":"https://h.example/v2"`, `"a":{}`, `"ids":{"in":"query","explode":false}`, "!payload"},
		},
		"a Swagger form": {
			swagger + "paths: {/x: {post: {parameters: [{in: formData, name: a, type: string, required: true}, {in: formData, name: f, type: file}]}}}",
			parts{`"body_type":"application/x-www-form-urlencoded"`, `"required":["a"]`, `left out the file "f"`},
		},
		"what a path item gives": {
			head + "paths: {/x: {servers: [{url: 'https://h.example/v2'}], parameters: [{in: query, name: q}], get: {}, head: {}}, /y: {get: {}}, /z: {get: {servers: [{url: 'https://other.example'}]}}}",
			parts{`"base_url":"https://h.example"`, `"HEAD","path":"/v2/x","input_schema":{"type":"object","additionalProperties":false,"properties":{"q"`, `"path":"/v1/y"`, "GET /z it is on another server"},
		},
		"allOf": {
			body("{allOf: [{required: [a, id], properties: {a: {}, id: {readOnly: true}}}, {required: [b], properties: {b: {}}}]}"),
			parts{`"required":["a","b"],"additionalProperties":false,"properties":{"a":{},"b":{}}`},
		},
		"alternatives that meet": {
			body("{properties: {a: {}}, allOf: [{oneOf: [{required: [a]}, {maxProperties: 3}]}, {oneOf: [{properties: {b: {}}}, {properties: {c: {}}}]}]}"),
			parts{`"body":{"in":"whole_body"}`, `"b":{}`, `"c":{}`},
		},
		"an alternative that requires a readOnly field": {
			body("{properties: {o: {properties: {id: {readOnly: true}}, anyOf: [{required: [id, a]}, {required: [b]}]}}}"),
			parts{`"anyOf":[{"required":["a"]},{"required":["b"]}]`},
		},
		"what is left out is named": {
			head + "paths: {/x: {post: {parameters: [{in: header, name: Accept, required: true}], requestBody: {content: {'application/json; version=2': {schema: {properties: {a: {}}, additionalProperties: {type: string}}}}}}}}",
			parts{"left out the header Accept", `"application/json; version=2"`, "left out body fields that the file does not name"},
		},
		"quoted bounds":   {body("{properties: {a: {maximum: '9', maxLength: '3'}}}"), parts{`"a":{"maximum":9,"maxLength":3}`}},
		"YAML's traps":    {body("{properties: {a: {enum: [2031-04-09, on, NO]}}}"), parts{`["2031-04-09","on","NO"]`}},
		"a wrong default": {head + "paths: {/x: {get: {parameters: [{in: query, name: n, schema: {type: integer, default: many}}]}}}", parts{`"n":{"type":"integer"}`}},
		"a key as a parameter": {
			head + "security: [{k: []}]\ncomponents: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}\npaths: {/x: {get: {parameters: [{in: query, name: key, required: true}], responses: {'200': {content: {application/json: {schema: {type: object}}}}}}}}",
			parts{`"auth":{"type":"query","name":"key","secret":"s_api_key"}`, `"properties":{}`, `!"result"`},
		},
		"what cannot be sent": {
			head + "paths: {/x: {options: {}, put: {requestBody: {content: {image/png: {}}}}, get: {parameters: [{in: cookie, name: c, required: true}]}, post: {parameters: [{$ref: '#/nothing'}]}}}",
			parts{"does not send OPTIONS", "its body is image/png", `needs the cookie parameter "c"`, "points to nothing"},
		},
	} {
		res := imported(t, folder(t, "spec.yaml", row.spec), openapi.Options{})
		row.want.in(t, name, fmt.Sprint(res.Document, res.Skipped, res.Notes))
	}
}

func TestNamesAreDistinctShortAndStable(t *testing.T) {
	long := strings.Repeat("veryLong", 9)
	path := folder(t, "spec.yaml", head+fmt.Sprintf("paths: {/a: {get: {operationId: bins/list}}, /b: {get: {operationId: bins.list}},"+
		" /c: {get: {operationId: %sA}}, /d: {get: {operationId: %[1]sB}}, '/e/{id}': {get: {}}, /f: {get: {operationId: getHTTPStatus}}}", long))
	all := imported(t, path, openapi.Options{}).Document.Get("operations")
	parts{`"s_get_e_by_id"`, `"s_get_http_status"`, `"s_bins_list_`}.in(t, "names", all.String())
	for _, op := range all.Items {
		if tool := op.Get("tool").Str(); len(tool) > 48 {
			t.Errorf("%s is too long", tool)
		}
	}
	if alone := imported(t, path, openapi.Options{Only: []string{"bins.list"}}).Document.Get("operations"); !jsontree.Equal(alone, jsontree.NewArray(all.Items[1])) {
		t.Errorf("alone it is %s", alone)
	}
}

func TestBaseURL(t *testing.T) {
	for _, row := range [][3]string{
		{"[]", "", "add --base-url"}, {"[{url: /v3}]", "", "add --base-url"}, {"[{url: 'https://{host}'}]", "", "add --base-url"},
		{"[{url: 'https://h.example/100%'}]", "", "cannot be used as it is"}, {"[{url: 'https://h.example/a/../b'}]", "", "cannot be used as it is"},
		{"[{url: /v3}]", "http://b.example:81/", `"http://b.example:81/v3"`}, {"[{url: /v3}]", "https://b.example/own", `"https://b.example/own"`},
		{"[{url: 'https://{r}.example/{v}', variables: {r: {default: eu}, v: {default: 2}}}]", "", `"https://eu.example/2"`}, {"[]", "b.example", "must be an absolute URL"},
	} {
		res, err := openapi.Import(folder(t, "spec.yaml", "openapi: 3.1.0\nservers: "+row[0]+"\npaths: {/x: {get: {}}}"), openapi.Options{Service: "s", BaseURL: row[1]})
		got := fmt.Sprint(err)
		if err == nil {
			got = res.Document.Get("base_url").String()
		}
		parts{row[2]}.in(t, row[0], got)
	}
}

func TestReferencesStayInTheSpecsFolder(t *testing.T) {
	parameter := func(ref string) string { return "{get: {parameters: [{$ref: '" + ref + "'}]}}" }
	res := imported(t, folder(t,
		"spec.yaml", head+"paths: {/a: "+parameter("parts/p.yaml#/P")+", /b: "+parameter("../outside.yaml")+", /c: "+parameter("https://h.example/p.yaml")+"}",
		"parts/p.yaml", "P: {in: query, name: q, schema: {$ref: '#/S'}}\nS: {$ref: ../type.json}", "type.json", `{"type": "integer"}`,
		"../outside.yaml", "{in: query, name: private}"), openapi.Options{})
	parts{`"q":{"type":"integer"}`, "!private", "own folder", "never read"}.in(t, "references", fmt.Sprint(res.Document, res.Skipped))
}

func TestExplodingReferencesEndSmall(t *testing.T) {
	for _, shape := range []string{"{properties: {a: R, b: R, c: R, d: R}}", "{allOf: [R, R, {properties: {a: R}}]}", "{oneOf: [R, R, R]}", "{allOf: [R, {oneOf: [R, R]}, R]}", "{type: array, items: R}"} {
		spec := body("{properties: {top: {$ref: '#/d/0'}}}") + "d:\n"
		for i := range 60 {
			spec += "  - " + strings.ReplaceAll(shape, "R", fmt.Sprintf("{$ref: '#/d/%d'}", (i+1)%60)) + "\n"
		}
		if res := imported(t, folder(t, "spec.yaml", spec), openapi.Options{}); res.Imported != 1 || len(res.Document.String()) > 20<<10 {
			t.Errorf("%s: %d bytes, %v", shape, len(res.Document.String()), res.Skipped)
		}
	}
}

func TestHowASpecWasSavedChangesNothing(t *testing.T) {
	const asJSON = "{\n  \"openapi\": \"3.0.3\",\n  \"info\": {\"title\": \"T\", \"version\": \"1\"}, \"servers\": [{\"url\": \"https:\\/\\/h.example\\/v1\"}],\n" +
		"  \"paths\": {\"/x\": {\"get\": {\"description\": \"一覧\\nсписок \\ud83d\\ude42\", \"parameters\": [{\"in\": \"query\", \"name\": \"n\", \"schema\": {\"enum\": [\"1\", 2, \"true\", \"\"]}}]}}}\n}"
	asYAML := head + "paths:\n  /x:\n    get:\n      description: |\n        一覧\n        список 🙂\n      parameters: [{in: query, name: n, schema: {enum: ['1', 2, 'true', '']}}]\n"
	want := imported(t, folder(t, "clean.yaml", asYAML), openapi.Options{}).Document.String()
	parts{"一覧 список 🙂"}.in(t, "clean", want)
	for name, text := range map[string]string{
		"a.yaml": "\uFEFF" + strings.ReplaceAll(asYAML, "\n", "\r\n"), "b.json": asJSON, "c.json": "\uFEFF" + strings.NewReplacer("  ", "\t", "\n", "\r\n").Replace(asJSON),
	} {
		parts{want}.in(t, name, imported(t, folder(t, name, text), openapi.Options{}).Document.String())
	}
}

func TestOtherFilesGetOneLine(t *testing.T) {
	for _, text := range []string{"", "just words", "<html>\n<a: b: c>", "[1]", "a: 1", "asyncapi: 2.0.0", "openapi: 4.0.0", "openapi: {}", "\x00\x01\xff", `{"openapi": "3.0.0",`} {
		if _, err := openapi.Import(folder(t, "f.yaml", text), openapi.Options{Service: "s"}); !strings.Contains(fmt.Sprint(err), "not an OpenAPI file") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
