package openapi_test

import (
	"strings"
	"testing"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
)

// replying returns the members of an operation that answers with JSON of a schema.
func replying(schema string) string {
	return "responses: {200: {content: {application/json: {schema: " + schema + "}}}}"
}

// withGet returns a spec whose one operation is a GET of /things with these members.
func withGet(members string) string {
	return head + "paths: {/things: {get: {" + members + "}}}\n"
}

// derived imports a spec with contracts, and returns its first operation and the file as YAML.
func derived(t *testing.T, spec string) (*jsontree.Value, string) {
	t.Helper()
	path := writeSpec(t, spec)
	imported := mustImport(t, path, openapi.Options{Contracts: true})
	if len(imported.Skipped) > 0 {
		t.Fatal(imported.Skipped)
	}
	if found := disagreements(t, imported.Document, path); len(found) > 0 {
		t.Errorf("the file disagrees with its own spec: %s", found)
	}

	file, err := docfile.YAML(imported.Document, imported.Comments)
	if err != nil {
		t.Fatal(err)
	}
	return imported.Document.Get("operations").Items[0], string(file)
}

func TestFieldsFromSchemas(t *testing.T) {
	t.Parallel()
	const user = `{properties: {id: {type: integer}, login: {type: string},
		bio: {type: string}, token: {type: string}}}`
	tests := []struct {
		name   string
		schema string
		want   string
	}{
		{
			name:   "a record's scalars, and what identifies another record",
			schema: `{properties: {note: {type: string}, id: {type: integer}, author: ` + user + `}}`,
			want:   "/id /note /author/id /author/login",
		},
		{
			name: "secrets by name, format and writeOnly",
			schema: `{properties: {id: {type: integer}, apiKey: {type: string}, a: {type: string, format: password},
				b: {allOf: [{type: string}, {writeOnly: true}]}, c: {type: array, items: {format: password}}}}`,
			want: "/id",
		},
		{
			name: "a secret in one alternative",
			schema: `{properties: {id: {type: integer},
				a: {oneOf: [{type: integer}, {type: string, writeOnly: true}]}}}`,
			want: "/id",
		},
		{
			name:   "nothing but a secret",
			schema: `{properties: {access_token: {type: string}}}`,
			want:   "/{scalar}",
		},
		{
			name:   "a reply that is itself a secret",
			schema: `{type: string, format: password}`,
			want:   "/*/{scalar}",
		},
		{
			name:   "an id or the expanded record",
			schema: `{properties: {id: {type: integer}, owner: {anyOf: [{type: string}, ` + user + `]}}}`,
			want:   "/id /owner/{scalar} /owner/id /owner/login",
		},
		{
			name:   "a value of no type, a free object and a broken reference never pass whole",
			schema: `{properties: {id: {type: integer}, a: {}, b: {type: object}, c: {$ref: '#/nowhere'}}}`,
			want:   "/id /a/{scalar} /c/{scalar}",
		},
		{
			name:   "a map of records",
			schema: `{additionalProperties: ` + user + `}`,
			want:   "/{*}/id /{*}/login /{*}/bio",
		},
		{
			name: "maps of texts only where their name is harmless",
			schema: `{properties: {id: {type: integer}, labels: {additionalProperties: {type: string}},
				env: {additionalProperties: {type: string}}, sizes: {additionalProperties: {type: integer}}}}`,
			want: "/id /labels/{*} /sizes/{*}",
		},
		{
			name: "a member that is named like a wildcard",
			schema: `{properties: {id: {type: integer}, '*': {type: string},
				'{*}': {type: string}, a/b: {type: string}}}`,
			want: "/id /a~1b",
		},
		{
			name: "a record or a list of them",
			schema: `{oneOf: [{type: array, items: {properties: {id: {type: integer}}}},
				{properties: {a: {type: number}}}]}`,
			want: "/*/id /a",
		},
		{
			name:   "a schema that holds itself",
			schema: `{$ref: '#/components/schemas/Tree'}`,
			want:   "/height /children/*/height /children/*/children/*/height /children/*/children/*/children/*/height",
		},
		{
			name:   "a map beside a named secret",
			schema: `{properties: {password: {type: string}}, additionalProperties: {type: integer}}`,
			want:   "/{scalar}",
		},
		{
			name: "lists of lists",
			schema: `{properties: {id: {type: integer}, a: {items: {items: {type: number}}},
				b: {items: {items: {type: string, format: password}}}}}`,
			want: "/id /a",
		},
		{name: "a text", schema: `{type: string}`},
		{name: "an object that is not described", schema: `{type: object}`},
	}
	const components = `components: {schemas: {Tree: {properties:
		{height: {type: integer}, children: {type: array, items: {$ref: '#/components/schemas/Tree'}}}}}}`

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			op, _ := derived(t, strings.ReplaceAll(withGet(replying(test.schema))+components, "\t", " "))
			checkEqual(t, strings.Join(op.Get("result").Get("fields").Strings(), " "), test.want)
		})
	}
}

const (
	thing  = `{properties: {id: {type: integer}}}`
	things = `{type: array, items: ` + thing + `}`
)

func TestRulesFromSpecs(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		spec    string
		want    []string
		notWant []string
	}{
		{
			name: "an object of paging parameters is split",
			spec: withGet(`parameters: [{in: query, name: pageable, required: true, schema: {properties: ` +
				`{page: {type: integer, minimum: 0}, size: {type: integer}, sort: {type: array, items: {}}}}}], ` +
				replying(`{properties: {content: `+things+`, totalElements: {type: integer}}}`)),
			want: []string{
				"page: {style: page, argument: page, limit_argument: size}",
				"page: {type: integer, minimum: 0, default: 0}",
				"size: {type: integer, default: 20}",
			},
			notWant: []string{"pageable", "required"},
		},
		{
			name: "a deep object keeps its names on the wire",
			spec: withGet(`parameters: [{in: query, name: page, style: deepObject, schema: {properties: ` +
				`{number: {type: integer}}}}], ` +
				replying(`{properties: {data: `+things+`, links: {properties: {next: {type: string}}}}}`)),
			want: []string{"{style: link, argument: page_number, next: /links/next}", "name: 'page[number]'"},
		},
		{
			name: "a page that the paginator reads by itself becomes an argument",
			spec: withGet(replying(`{properties: {data: ` + things +
				`, current_page: {type: integer}, next_page_url: {type: string}}}`)),
			want: []string{"{style: link, argument: page, next: /next_page_url}", "page: {type: integer"},
		},
		{
			name: "a list that is declared as one record",
			spec: withGet(`parameters: [{in: query, name: page, schema: {type: integer}}, ` +
				`{in: query, name: per_page, schema: {type: integer}}], ` + replying(thing)),
			want: []string{"gives one record as the reply", "style: page", "fields: [/*/id]"},
		},
		{
			name: "the default of a page in the body",
			spec: withPost(`requestBody: {content: {application/json: {schema: ` +
				`{properties: {page: {type: integer, default: 0}}}}}}, ` + replying(things)),
			want:    []string{"minimum: 0", "style: page"},
			notWant: []string{"default: 0", "taken to count"},
		},
		{
			name: "a schema that cannot be read opens nothing",
			spec: withGet(replying(`{allOf: [{properties: {password: {type: string}}}, {$ref: '#/Nope'}]}`)),
			want: []string{`cannot be read: the $ref "#/Nope"`, "fields: ['/{scalar}']"},
		},
		{
			name: "a status that is a success or a failure, and the Location that is all there is",
			spec: withPost(`responses: {201: {content: {application/json: {schema: {properties: ` +
				`{status: {enum: [ok, error]}, message: {type: string}}}}}}}`),
			want: []string{"fails_if: {at: /status, equals: error}", "error: /message", "headers: [Location]"},
		},
		{
			name: "a next that is a text, where every position is a number",
			spec: withGet(`parameters: [{in: query, name: page, schema: {type: integer}}], ` + replying(`{properties: `+
				`{items: `+things+`, meta: {properties: {next: {type: string}, prev: {type: string}}}}}`)),
			want: []string{"{style: link, argument: page, next: /meta/next}"},
		},
		{
			name: "a total that may be null is not relied on",
			spec: withGet(`parameters: [{in: query, name: page, schema: {type: integer, default: 1}}], ` +
				replying(`{properties: {items: `+things+`, total: {type: integer, nullable: true}}}`)),
			want: []string{"page: {style: page, argument: page}", "/total]"},
		},
		{
			name: "an example shows the cursor that the schema lacks, and adds no field",
			spec: withGet(`parameters: [{in: query, name: cursor, schema: {type: string}}], ` +
				`responses: {200: {content: {application/json: {schema: {properties: {items: ` + things + `}}, ` +
				`example: {items: [{id: 1, unlisted: 2}], meta: {next_cursor: abc}}}}}}`),
			want:    []string{"{style: cursor, argument: cursor, next: /meta/next_cursor}"},
			notWant: []string{"unlisted"},
		},
		{
			name: "the error of the operation, with Location",
			spec: withPost(`responses: {201: {headers: {Location: {}, Set-Cookie: {}, ETag: {}}, ` +
				`content: {application/json: {schema: ` + thing + `}}}, 422: {content: {application/problem+json: ` +
				`{schema: {properties: {title: {type: string}, detail: {type: string}}}}}}}`),
			want:    []string{"error: /detail", "headers: [Location]"},
			notWant: []string{"Cookie", "ETag"},
		},
		{
			name: "the ETag, where a write takes it",
			spec: head + `paths: {/a: {get: {responses: {200: {headers: {ETag: {}}}}}, ` +
				`put: {parameters: [{in: header, name: If-Match, schema: {type: string}}]}}}`,
			want: []string{"headers: [ETag]"},
		},
		{
			name: "the error of the spec's own error schema",
			spec: withGet(replying(thing)) +
				`components: {schemas: {APIError: {properties: {error: {properties: {message: {type: string}}}}}}}`,
			want: []string{"error: /error/message"},
		},
		{
			name: "no rule for a reply that may be a file",
			spec: withGet(`responses: {200: {content: {text/csv: {}}}, ` +
				`202: {content: {application/json: {schema: ` + thing + `}}}}`),
			want:    []string{"# No fields: only some successes are JSON"},
			notWant: []string{"fields: ["},
		},
		{
			name: "a comment names what is left out, in its own script",
			spec: withGet(replying(`{properties: {id: {type: integer}, 名前: {type: string}, ` +
				`密码: {format: password}, "a\nb: 1": {type: object}, self: {type: string}}}`)),
			want: []string{
				"# Left out, as they may be secret: /密码",
				"# Left out: a b: 1, self",
				"fields: [/id, /名前]",
			},
			notWant: []string{`\u`},
		},
		{
			name: "an argument that lint removes is in no rule",
			spec: withGet(`parameters: [{in: header, name: Host, schema: {type: string}}, ` +
				`{in: query, name: limit, schema: {type: integer, multipleOf: 3}}, ` +
				`{in: query, name: offset, schema: {type: integer}}], ` + replying(things)),
			want:    []string{"page: {style: offset, argument: offset, limit_argument: limit}"},
			notWant: []string{"Host", "default: 20"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, file := derived(t, test.spec)
			checkContains(t, file, test.want...)
			checkLacks(t, file, test.notWant...)
		})
	}
}

func TestWithoutContractsThereIsNoResult(t *testing.T) {
	t.Parallel()
	spec := withGet(`parameters: [{in: query, name: page, schema: {type: integer}}], ` + replying(things))
	imported := mustImport(t, writeSpec(t, spec), openapi.Options{})
	checkLacks(t, outcome(imported), "result", "default")
}
