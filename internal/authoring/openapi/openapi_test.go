package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
)

func TestOperations(t *testing.T) {
	t.Parallel()
	runImportTests(t, []importTest{
		{
			name: "what a path item gives",
			spec: head + `paths: {
				/x: {servers: [{url: 'https://h.example/v2'}], parameters: [{in: query, name: q}], get: {}, head: {}},
				/y: {get: {}},
				/z: {get: {servers: [{url: 'https://other.example'}]}}}`,
			want: []string{
				`"base_url":"https://h.example"`,
				`"HEAD","path":"/v2/x","input_schema":{"type":"object","additionalProperties":false,"properties":{"q"`,
				`"path":"/v1/y"`,
				"GET /z it is on another server",
			},
		},
		{
			name: "what cannot be sent",
			spec: head + `paths: {/x: {
				options: {},
				put: {requestBody: {content: {image/png: {}}}},
				get: {parameters: [{in: cookie, name: c, required: true}]},
				post: {parameters: [{$ref: '#/nothing'}]}}}`,
			want: []string{
				"does not send OPTIONS",
				"its body is image/png",
				`needs the cookie parameter "c"`,
				"points to nothing",
			},
		},
		{name: "a webhook", spec: head + "webhooks: {w: {post: {}}}", want: []string{"POST w a webhook is"}},
		{
			name: "a path item with a reference",
			spec: head + "paths: {/x: {$ref: '#/item', put: {}}}\nitem: {get: {}}",
			want: []string{`"id":"get_x"`, `"id":"put_x"`},
		},
		{
			name: "a reference to itself",
			spec: head + "paths: {/x: {$ref: '#/paths/~1x'}}",
			want: []string{"* /x a $ref leads back to itself"},
		},
	})
}

func TestPurpose(t *testing.T) {
	t.Parallel()
	runImportTests(t, []importTest{
		{
			name: "a description that starts with the summary",
			spec: withPost("summary: Add., description: Adds one."),
			want: []string{`"purpose":"Adds one."`},
		},
		{
			name: "a description that says something else",
			spec: withPost("summary: Add, description: Needs a name."),
			want: []string{`"purpose":"Add. Needs a name."`},
		},
		{
			name: "only a name",
			spec: withPost("operationId: addPet, deprecated: true"),
			want: []string{`"purpose":"Deprecated. add pet: POST /x"`},
		},
		{
			name: "markup",
			spec: withPost("description: '<p>See [this](https://d.example) &amp; <name></p>'"),
			want: []string{`"purpose":"See this & <name>"`},
		},
		{
			name: "cut after a sentence",
			spec: withPost("description: " + strings.Repeat("One more sentence. ", 30)),
			want: []string{`sentence.","method"`},
		},
		{
			name: "cut after a word",
			spec: withPost("description: " + strings.Repeat("longer ", 80)),
			want: []string{`longer…","method"`},
		},
	})
}

func TestNamesAreDistinctShortAndStable(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("veryLong", 9)
	path := writeSpec(t, head+`paths: {
		/a: {get: {operationId: bins/list}},
		/b: {get: {operationId: bins.list}},
		/c: {get: {operationId: `+long+`A}},
		/d: {get: {operationId: `+long+`B}},
		'/e/{id}': {get: {}},
		/f: {get: {operationId: getHTTPStatus}},
		/g: {get: {operationId: 2fa}}}`)

	all := mustImport(t, path, openapi.Options{}).Document.Get("operations")
	checkContains(t, all.String(), `"s_get_e_by_id"`, `"s_get_http_status"`, `"s_bins_list_`, `"s_op_2fa"`)

	var amongAll *jsontree.Value
	for _, op := range all.Items {
		tool := op.Get("tool").Str()
		if len(tool) > 48 {
			t.Errorf("%s is too long", tool)
		}
		if op.Get("path").Str() == "/b" {
			amongAll = op
		}
	}

	alone := mustImport(t, path, openapi.Options{Only: []string{"bins.list"}}).Document.Get("operations")
	if !jsontree.Equal(alone, jsontree.NewArray(amongAll)) {
		t.Errorf("alone it is %s, and among all %s", alone, amongAll)
	}
}

func TestChoosing(t *testing.T) {
	t.Parallel()
	path := writeSpec(t, head+`paths: {
		/a: {get: {operationId: readA, tags: [red]}},
		/b: {get: {tags: [red, blue]}},
		/c: {get: {}}}`)
	tests := []struct {
		name string
		tags []string
		only []string
		// want is the paths that are imported, or else the error.
		want string
	}{
		{name: "all", want: "/a /b /c"},
		{name: "overlapping tags", tags: []string{"blue", "red"}, want: "/a /b"},
		{name: "an operationId", only: []string{"readA"}, want: "/a"},
		{name: "an id and a tool's name", only: []string{"get_c", "s_read_a"}, want: "/a /c"},
		{name: "a tag and an id", tags: []string{"blue"}, only: []string{"get_c"}, want: "/b /c"},
		{
			name: "an unknown tag",
			tags: []string{"green"},
			want: `no operation has the tag "green"; the largest tags are "red" (2), "blue" (1).`,
		},
		{
			name: "an unknown id",
			only: []string{"z"},
			want: `no operation has the id "z": give an operationId, or an id from a full import`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := openapi.Import(path, openapi.Options{Service: "s", Tags: test.tags, Only: test.only})
			got := fmt.Sprint(err)
			if err == nil {
				got = pathsIn(result)
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func pathsIn(result *openapi.Result) string {
	var paths []string
	for _, op := range result.Document.Get("operations").Elements() {
		paths = append(paths, op.Get("path").Str())
	}
	return strings.Join(paths, " ")
}

func TestBaseURL(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		servers string
		given   string
		// want is the base URL in quotes, or else a part of the error.
		want string
	}{
		{name: "no server", servers: "[]", want: "add --base-url"},
		{name: "only a path", servers: "[{url: /v3}]", want: "add --base-url"},
		{name: "a variable with no default", servers: "[{url: 'https://{host}'}]", want: "add --base-url"},
		{
			name:    "a stray percent sign",
			servers: "[{url: 'https://h.example/100%'}]",
			want:    "cannot be used as it is",
		},
		{
			name:    "a dot segment",
			servers: "[{url: 'https://h.example/a/../b'}]",
			want:    "cannot be used as it is",
		},
		{
			name:    "a given origin keeps the path",
			servers: "[{url: /v3}]",
			given:   "http://b.example:81/",
			want:    `"http://b.example:81/v3"`,
		},
		{
			name:    "a given path replaces it",
			servers: "[{url: /v3}]",
			given:   "https://b.example/own",
			want:    `"https://b.example/own"`,
		},
		{
			name:    "variables",
			servers: "[{url: 'https://{r}.example/{v}', variables: {r: {default: eu}, v: {default: 2}}}]",
			want:    `"https://eu.example/2"`,
		},
		{name: "no scheme", servers: "[{url: //h.example/}]", want: `"https://h.example"`},
		{
			name:    "a given host with no scheme",
			servers: "[]",
			given:   "b.example",
			want:    "must be an absolute URL",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := writeSpec(t, "openapi: 3.1.0\nservers: "+test.servers+"\npaths: {/x: {get: {}}}")
			result, err := openapi.Import(path, openapi.Options{Service: "s", BaseURL: test.given})
			got := fmt.Sprint(err)
			if err == nil {
				got = result.Document.Get("base_url").String()
			}
			checkContains(t, got, test.want)
		})
	}
}
