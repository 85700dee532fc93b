package catalog

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/store"
)

// An older release refuses an item with a member that it does not know. So a change to one of these lists
// is a change of format: docs/stored-data.md has the rules.
func TestMembersOfStoredItems(t *testing.T) {
	t.Parallel()
	tests := []struct {
		item    reflect.Type
		members string
	}{
		// This list must never change, or an older unpublish function could not stop a version.
		{
			item: reflect.TypeFor[Version](),
			members: "service version status digest operation_count hosts(host http) " +
				"created_at created_by published_at published_by",
		},
		{item: reflect.TypeFor[Host](), members: "host private http"},
		{item: reflect.TypeFor[mapping](), members: "service version operation digest hosts(host http) state disabled"},
		{item: reflect.TypeFor[handHistory](), members: "places(version operation)"},
		{item: reflect.TypeFor[Event](), members: "id time actor action target detail"},
		{
			item: reflect.TypeFor[storedContract](),
			members: "service(service version title owner base_url " +
				"auth(type name token_url client_id secret scopes prefix audience resource flow claims " +
				"role_arn service region) inject(from value in name format) roles audit tls(ca client) protocol) " +
				"operation(id tool purpose method path effect destructive roles timeout_ms audit " +
				"inject(from value in name format) body_type input_schema " +
				"params(in name style explode slash encode_slash) " +
				"result(fields select records max_records max_bytes schema lookup error fresh(at max_age_s) " +
				"page(style argument limit_argument next total more last next_header pages) " +
				"max_text fails_if(at equals header) headers) " +
				"examples(name as(user tenant roles claims) arguments expect expect_result) " +
				"rules(argument schema among optional except_roles message) " +
				"approval(roles self unless(argument schema among optional except_roles) expires_s) " +
				"remote remote_digests(description input_schema output_schema annotations)) only",
		},
		{item: reflect.TypeFor[Toolset](), members: "name tools instructions search"},
		{item: reflect.TypeFor[Decision](), members: "approved user reason time"},
		{item: reflect.TypeFor[approvalGrant](), members: "hash expires_at"},
		{item: reflect.TypeFor[outline](), members: "operations"},
		{item: reflect.TypeFor[journalPosition](), members: "run number"},
		{item: reflect.TypeFor[journalEntry](), members: "before after service items(partition sort rev format data)"},
		{item: reflect.TypeFor[indexMark](), members: "run"},
		{item: reflect.TypeFor[storedPack](), members: "count gzip"},
		{item: reflect.TypeFor[looseMark](), members: "service version keep_until deleted"},
		{
			item: reflect.TypeFor[storedKey](),
			members: "id user tenant roles claims write admin tools per_minute expires_at " +
				"scope(services hosts secrets read_only) approver created_at created_by hash",
		},
	}
	for _, test := range tests {
		if got := membersOf(test.item); got != test.members {
			t.Errorf("%s has the members\n%s, want\n%s", test.item, got, test.members)
		}
	}
}

// membersOf lists the JSON names in a struct. Those of the structs within it follow in brackets.
func membersOf(item reflect.Type) string {
	var members []string
	for field := range item.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, inner.Kind()) {
			inner = inner.Elem()
		}
		isOurs := strings.HasSuffix(inner.PkgPath(), "/contract") || strings.HasSuffix(inner.PkgPath(), "/catalog")

		switch {
		case !field.IsExported():
			// It is not stored.
		case field.Anonymous:
			members = append(members, membersOf(inner))
		case isOurs && inner.Kind() == reflect.Struct:
			members = append(members, name+"("+membersOf(inner)+")")
		default:
			members = append(members, name)
		}
	}
	return strings.Join(members, " ")
}

func TestOnlyAContractThatUsesSomethingNewGetsTheSecondFormat(t *testing.T) {
	t.Parallel()
	const withArgument = "input_schema: {type: object, required: [id], properties: {id: {}}}, "
	tests := []struct {
		name      string
		operation string
		want      int
	}{
		{name: "nothing new", operation: `path: "/{id}", params: {id: {slash: true}}`, want: store.FirstFormat},
		{name: "destructive", operation: `method: POST, destructive: false`, want: store.SecondFormat},
		{
			name:      "encode_slash",
			operation: `path: "/{id}", params: {id: {encode_slash: true}}`,
			want:      store.SecondFormat,
		},
		{name: "an audit of everything", operation: `audit: ["*"]`, want: store.SecondFormat},
		{name: "a rule", operation: `rules: [{argument: id, among: user}]`, want: store.SecondFormat},
		{name: "an approval", operation: `approval: {self: true}`, want: store.SecondFormat},
		{name: "an MCP server", operation: `protocol: mcp`, want: store.SecondFormat},
		{name: "the style json", operation: `params: {id: {style: json}}`, want: store.SecondFormat},
	}
	for _, test := range tests {
		doc := contracttest.Document(t, withArgument+test.operation)
		stored := storedContract{Contract: *doc.Contract(0)}
		if got := stored.StoreFormat(); got != test.want {
			t.Errorf("%s: got format %d, want %d", test.name, got, test.want)
		}
	}
}

func TestOnlyNewResultRulesGetTheSecondFormat(t *testing.T) {
	t.Parallel()
	const arguments = "input_schema: {type: object, properties: {p: {}, at: {type: integer}}}, " +
		"params: {at: {in: none}}, "
	formats := map[string]int{
		"fields: [/a/*/b]": store.FirstFormat,
		"records: /r, page: {style: link, argument: p}":                        store.FirstFormat,
		"records: /r, page: {style: cursor, argument: p, next: /n}":            store.FirstFormat,
		"records: /r, page: {style: cursor, argument: p, last: /id, more: /m}": store.FirstFormat,

		"fields: [/a, '/b/{*}/c']":           store.SecondFormat,
		"fields: ['/a/{scalar}']":            store.SecondFormat,
		"max_text: 5":                        store.SecondFormat,
		"fails_if: {at: /e}":                 store.SecondFormat,
		"headers: [ETag]":                    store.SecondFormat,
		"page: {style: slice, argument: at}": store.SecondFormat,

		"records: /r, page: {style: link, argument: p, next: /n}":         store.SecondFormat,
		"records: /r, page: {style: page, argument: p, next_header: X-N}": store.SecondFormat,
		"records: /r, page: {style: page, argument: p, pages: /n}":        store.SecondFormat,
		"records: /r, page: {style: cursor, argument: p, last: /id}":      store.SecondFormat,
	}
	for rules, want := range formats {
		doc := contracttest.Document(t, arguments+"result: {"+rules+"}")
		stored := storedContract{Contract: *doc.Contract(0)}
		if got := stored.StoreFormat(); got != want {
			t.Errorf("%s: got format %d, want %d", rules, got, want)
		}
	}
}

// A new type adds no member, so no release would notice it. It needs a format all the same.
func TestOnlyTheFirstFormatsCredentialsAreStoredInIt(t *testing.T) {
	t.Parallel()
	inFirstFormat := []string{"bearer", "header", "query", "basic", "oauth2"}

	fileSchema, err := jsontree.Parse(contract.FileSchema)
	if err != nil {
		t.Fatal(err)
	}
	types := fileSchema.At(jsontree.Pointer{"$defs", "auth", "properties", "type", "enum"}).Strings()
	if len(types) < len(inFirstFormat) {
		t.Fatalf("the schema has the types %v", types)
	}

	for _, authType := range types {
		var stored storedContract
		stored.Service.Auth = contract.Auths{{Type: contract.AuthType(authType)}}
		isFirst := stored.StoreFormat() == store.FirstFormat
		if isFirst != slices.Contains(inFirstFormat, authType) {
			t.Errorf("a contract with the type %s is stored in format %d", authType, stored.StoreFormat())
		}
	}
}
