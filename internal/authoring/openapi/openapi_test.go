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
				head: {},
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
		{
			name: "a webhook",
			spec: withPost("") + "webhooks: {w: {post: {}}}",
			want: []string{"POST w a webhook is"},
		},
		{
			name: "a path item with a reference",
			spec: head + "paths: {/x: {$ref: '#/item', put: {}}}\nitem: {get: {}}",
			want: []string{`"id":"get_x"`, `"id":"put_x"`},
		},
		{
			name: "a reference to itself",
			spec: head + "paths: {/x: {$ref: '#/paths/~1x'}, /y: {get: {}}}",
			want: []string{"* /x a $ref leads back to itself"},
		},
	})
}

func TestNothingToCallIsAnError(t *testing.T) {
	t.Parallel()
	runImportTests(t, []importTest{
		{
			name:      "only webhooks, and so no server",
			spec:      "openapi: 3.1.0\nwebhooks: {w: {post: {}}}",
			want:      []string{"only webhooks"},
			notWant:   []string{"--base-url"},
			isRefused: true,
		},
		{
			name:      "only the webhooks of an older file",
			spec:      swaggerHead + "paths: {}\nx-webhooks: {w: {post: {}}}",
			want:      []string{"only webhooks"},
			isRefused: true,
		},
		{
			name:      "only what the gateway cannot send",
			spec:      head + "paths: {/x: {options: {}, put: {requestBody: {content: {image/png: {}}}}}}",
			want:      []string{"OPTIONS /x: the gateway does not send", "PUT /x: its body is image/png"},
			isRefused: true,
		},
		{
			name:      "many of those",
			spec:      head + `paths: {/a: &a {options: {}, trace: {}}, /b: *a, /c: *a, /d: *a}`,
			want:      []string{"and 3 more"},
			notWant:   []string{"/d"},
			isRefused: true,
		},
	})
}

func TestAHashIsNoName(t *testing.T) {
	t.Parallel()
	const fromRoute = "post_x"
	tests := []struct {
		name string
		id   string
		want string
	}{
		{name: "MD5", id: "5f4dcc3b5aa765d61d8327deb882cf99", want: fromRoute},
		{name: "SHA-256 in capitals", id: strings.Repeat("9F86D081884C7D65", 4), want: fromRoute},
		{name: "a short hash", id: "a94a8fe", want: fromRoute},
		{name: "a long number", id: "1736452819", want: fromRoute},
		{name: "a UUID", id: "123e4567-e89b-42d3-a456-426614174000", want: fromRoute},
		{name: "a UUID in braces", id: "{123E4567-E89B-42D3-A456-426614174000}", want: fromRoute},
		{name: "a method and a hash", id: "post_5f4dcc3b5aa765d61d8327deb882cf99", want: fromRoute},
		{name: "words and a hash", id: "addPet-5f4dcc3b5aa765d61d8327deb882cf99", want: "add_pet"},
		{name: "a short word", id: "feed", want: "feed"},
		{name: "a long word", id: "defaced", want: "defaced"},
		{name: "camel case", id: "addFace2Feed", want: "add_face2_feed"},
		{name: "a digit between words", id: "face2face", want: "face2face"},
		{name: "a word and a number", id: "ed25519", want: "ed25519"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := writeSpec(t, withPost("operationId: '"+test.id+"'"))
			got := outcome(mustImport(t, path, openapi.Options{Only: []string{test.id}}))
			checkContains(t, got, `"id":"`+test.want+`"`)
			if test.want == fromRoute {
				checkContains(t, got, `"purpose":"POST /x"`)
			}
		})
	}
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
			want: `no operation has the id "z"; --list shows them all`,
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

func TestAServerWithNoScheme(t *testing.T) {
	t.Parallel()
	const given = "http://b.example:81"
	const refused = "add --base-url"
	servers := func(url string) string {
		return "openapi: 3.0.0\nservers: [{url: '" + url + "', " +
			"variables: {p: {default: 8443}, r: {enum: [eu]}, u: {}}}]"
	}
	tests := []struct {
		name string
		head string
		// want is the base URL without --base-url, and wantPath what follows a given origin.
		want     string
		wantPath string
	}{
		{name: "a host", head: servers("api.example.com"), want: "https://api.example.com"},
		{name: "a path", head: servers("api.example.com/v1"), want: "https://api.example.com/v1", wantPath: "/v1"},
		{name: "a port", head: servers("api:8443/v1/"), want: "https://api:8443/v1", wantPath: "/v1"},
		{name: "localhost", head: servers(" localhost/v1"), want: "https://localhost/v1", wantPath: "/v1"},
		{name: "IPv4", head: servers("192.0.2.1/v1"), want: "https://192.0.2.1/v1", wantPath: "/v1"},
		{name: "IPv6", head: servers("[2001:db8::1]:1/v1"), want: "https://[2001:db8::1]:1/v1", wantPath: "/v1"},
		{
			name:     "variables",
			head:     servers("{r}.h.example:{p}/v1"),
			want:     "https://eu.h.example:8443/v1",
			wantPath: "/v1",
		},
		{name: "a variable with no value", head: servers("{u}.h.example/v1"), want: refused, wantPath: "/v1"},
		{name: "a variable for the host", head: servers("{{baseUrl}}/v1"), want: refused, wantPath: "/v1"},
		{name: "a relative path", head: servers("api/v1"), want: refused, wantPath: "/api/v1"},
		{name: "a version", head: servers("v1.0/me"), want: refused, wantPath: "/v1.0/me"},
		{name: "a script", head: servers("index.php/api"), want: refused, wantPath: "/index.php/api"},
		{name: "a path from here", head: servers("./a.b/v1"), want: refused, wantPath: "/a.b/v1"},
		{
			name:     "a URL as Swagger's host",
			head:     "swagger: '2.0'\nhost: http://h.example/\nbasePath: /v1",
			want:     "http://h.example/v1",
			wantPath: "/v1",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := writeSpec(t, test.head+"\npaths: {/a: {get: {}}}")
			got := outcome(mustImport(t, path, openapi.Options{BaseURL: given}))
			checkContains(t, got, `"base_url":"`+given+test.wantPath+`"`, `"path":"/a"`)

			if test.want == refused {
				_, err := openapi.Import(path, openapi.Options{Service: "s"})
				checkContains(t, fmt.Sprint(err), refused)
				return
			}
			checkContains(t, outcome(mustImport(t, path, openapi.Options{})), `"base_url":"`+test.want+`"`)
		})
	}
}
