package result_test

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// credential is what the gateway is taken to have sent with each ruleTest's request.
const credential = "k3yabc0123456789"

// ruleArguments declares the arguments that the rules of a ruleTest can name.
const ruleArguments = `input_schema: {type: object, properties: {
	at: {type: integer}, c: {type: string}, n: {type: integer}, size: {type: integer}, number: {type: integer},
	want: {type: array, items: {enum: [owner, labels, name]}}}},
	params: {at: {in: none}, number: {name: "page[number]"}, c: {name: $skiptoken}}, `

// ruleTest is one reply under some rules.
type ruleTest struct {
	name      string
	rules     string
	arguments string
	status    int // The default is 200.
	headers   http.Header
	body      string
	// want is all that is shown of a success, or a part of what is shown of a failure.
	want string
}

// shown returns all that the model gets for a reply, with " | " between the parts.
func shown(c *contract.Compiled, args *jsontree.Value, reply *result.Reply) (text string, isFailure bool) {
	res, failure := result.Check(c, args, reply)
	if failure != nil {
		return string(failure.Code) + ": " + failure.Message, true
	}

	parts := []string{string(res.Data)}
	if res.MediaType != "" {
		parts = append(parts, res.MediaType)
	}
	if res.NextPage != nil {
		parts = append(parts, "next "+res.NextPage.String())
	}
	if res.Headers != nil {
		parts = append(parts, "headers "+res.Headers.String())
	}
	if res.Structured {
		parts = append(parts, "structured "+string(res.StructuredContent()))
	}
	return strings.Join(parts, " | "), false
}

func runRuleTests(t *testing.T, tests []ruleTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := contracttest.Compile(t, ruleArguments+"result: {"+test.rules+"}")
			reply := newReply(cmp.Or(test.status, http.StatusOK), test.body)
			reply.Secrets = []string{credential}
			if test.headers != nil {
				reply.Header = test.headers
			}

			got, isFailure := shown(c, contracttest.Tree(t, "{"+test.arguments+"}"), reply)
			isWantedFailure := isFailure && test.want != "" && strings.Contains(got, test.want)
			if got != test.want && !isWantedFailure {
				t.Errorf("got  %.300s\nwant %s", got, test.want)
			}
			if strings.Contains(got, leak) || strings.Contains(got, credential) {
				t.Errorf("let through %.300s", got)
			}
		})
	}
}

func TestMembersAndScalars(t *testing.T) {
	t.Parallel()
	const (
		idOrObject = `fields: ["/owner/{scalar}", /owner/id]`
		selectable = `select: want, fields: ["/owner/{scalar}", /owner/id, "/labels/{*}", /name]`
		record     = `{"owner":{"id":1,"x":"LEAK"},"labels":{"a":2},"name":"n"}`
	)
	runRuleTests(t, []ruleTest{
		{
			name:  "every member",
			rules: `fields: ["/m/{*}/id", /m/b/name]`,
			body:  `{"m":{"a":{"id":1,"name":"LEAK"},"b":{"id":2,"name":"n"},"c":null},"z":"LEAK"}`,
			want:  `{"m":{"a":{"id":1},"b":{"id":2,"name":"n"},"c":null}}`,
		},
		{name: "an array has no members", rules: `fields: ["/{*}"]`, body: `["LEAK"]`, want: violation},
		{name: "a member of another shape", rules: `fields: ["/{*}/id"]`, body: `{"a":"LEAK"}`, want: violation},
		{name: "an id", rules: idOrObject, body: `{"owner":"u1"}`, want: `{"owner":"u1"}`},
		{name: "an expanded id", rules: idOrObject, body: record, want: `{"owner":{"id":1}}`},
		{name: "an array for an id", rules: idOrObject, body: `{"owner":["LEAK"]}`, want: `{"owner":[]}`},
		{
			name:  "a key that reads as the token",
			rules: idOrObject,
			body:  `{"owner":{"{scalar}":"LEAK"}}`,
			want:  `{"owner":{}}`,
		},
		{
			name:  "the scalars of an object",
			rules: `fields: ["/{*}/{scalar}"]`,
			body:  `{"a":false,"b":{"LEAK":1},"c":null,"d":1.50}`,
			want:  `{"a":false,"b":{},"c":null,"d":1.50}`,
		},
		{name: "a scalar as the reply", rules: `fields: ["/{scalar}"]`, body: `42`, want: `42`},
		{name: "a scalar that is not listed", rules: `fields: ["/{*}"]`, body: `"LEAK"`, want: violation},
		{
			name:  "either shape, as an array",
			rules: `fields: [/*/name, /name]`,
			body:  `[{"name":"a","x":"LEAK"}]`,
			want:  `[{"name":"a"}]`,
		},
		{name: "either shape, as an object", rules: `fields: [/*/name, /name]`, body: record, want: `{"name":"n"}`},
		{name: "neither shape", rules: `fields: [/a/*/b, /a/b]`, body: `{"a":"LEAK"}`, want: violation},
		{
			name:      "select takes the name before the token",
			rules:     selectable,
			arguments: "want: [owner, labels]",
			body:      record,
			want:      `{"owner":{"id":1},"labels":{"a":2}}`,
		},
		{
			name:      "select drops both forms of a value",
			rules:     selectable,
			arguments: "want: [name]",
			body:      `{"owner":"LEAK","labels":{"a":"LEAK"},"name":"n"}`,
			want:      `{"name":"n"}`,
		},
		{
			name:  "select does not change which shapes fit",
			rules: `select: want, fields: [/*/id, /owner, /labels, /name]`,
			body:  record,
			want:  `{}`,
		},
		{
			name:  "a scalar is an answer",
			rules: idOrObject + ", error: /e",
			body:  `{"owner":"u1","e":"warning"}`,
			want:  `{"owner":"u1"}`,
		},
		{
			name:  "an object with nothing listed is no answer",
			rules: idOrObject + ", error: /e",
			body:  `{"owner":{"x":"LEAK"},"e":"no"}`,
			want:  "It said: no",
		},
		{
			name:  "an empty map is an answer",
			rules: `fields: ["/m/{*}"], error: /e`,
			body:  `{"m":{},"e":"warning"}`,
			want:  `{"m":{}}`,
		},
		{name: "an error is no map", rules: `fields: ["/{*}/id"], error: /e`, body: `{"e":"no"}`, want: "It said: no"},
	})
}

func TestMaxText(t *testing.T) {
	t.Parallel()
	runRuleTests(t, []ruleTest{
		{
			name:  "values at any depth, but no keys or numbers",
			rules: "max_text: 3",
			body:  `{"a long key": ["abc", {"b": "abcLEAK"}], "n": 123456}`,
			want:  `{"a long key":["abc",{"b":"abc… [characters cut: 4]"}],"n":123456}`,
		},
		{
			name:  "within a field that is listed whole",
			rules: "max_text: 1, fields: [/a]",
			body:  `{"a":{"b":["xy"]},"z":"LEAK"}`,
			want:  `{"a":{"b":["x… [characters cut: 1]"]}}`,
		},
		{
			name:  "escapes, pairs and half a pair",
			rules: "max_text: 4",
			body:  `["\u0041\ud83d\ude00\\漢", "\n\ud83d\ude00\ud83d\"\ud83d\ude00\\u"]`,
			want:  `["A😀\\漢","\n😀` + "\uFFFD" + `\"… [characters cut: 3]"]`,
		},
		{name: "plain text", rules: "max_text: 3", body: " 漢\n字LEAK", want: " 漢\n… [characters cut: 5]"},
		{name: "plain text that fits", rules: "max_text: 3", body: "漢字\n", want: "漢字\n"},
		{name: "a string as the reply", rules: "max_text: 1", body: `"ab"`, want: `"a… [characters cut: 1]"`},
		{
			name:    "bytes are not cut",
			rules:   "max_text: 1",
			headers: http.Header{"Content-Type": {"image/png"}},
			body:    "\x89PNG",
			want:    "\x89PNG | image/png",
		},
		{
			name:  "before max_bytes",
			rules: "max_text: 2, max_bytes: 50",
			body:  `["` + strings.Repeat("x", 1_000_002) + `"]`,
			want:  `["xx… [characters cut: 1000000]"]`,
		},
		{name: "max_bytes counts the marker", rules: "max_text: 1, max_bytes: 9", body: `["ab"]`, want: "too large"},
		{
			name:  "a position is not cut",
			rules: "max_text: 1, fields: [/r], records: /r, page: {style: cursor, argument: c, next: /n}",
			body:  `{"r":[1],"n":"abc"}`,
			want:  `{"r":[1]} | next {"c":"abc"}`,
		},
		{
			name:  "fails_if reads the whole string",
			rules: "max_text: 1, fields: [/s], fails_if: {at: /s, equals: bad}",
			body:  `{"s":"bad"}`,
			want:  "upstream_error",
		},
		{
			name:  "a lookup",
			rules: "max_text: 1, lookup: true",
			body:  `{"a":"xy"}`,
			want:  `{"found":true,"item":{"a":"x… [characters cut: 1]"}}`,
		},
		{
			name:  "structured content is cut too",
			rules: "max_text: 1, schema: {type: object}",
			body:  `{"a":"xLEAK"}`,
			want:  `{"a":"x… [characters cut: 4]"} | structured {"a":"x… [characters cut: 4]"}`,
		},
		{
			name:  "the schema judges what is sent",
			rules: "max_text: 1, schema: {type: object, properties: {a: {maxLength: 2}}}",
			body:  `{"a":"xy"}`,
			want:  "breaks result.schema (maxLength)",
		},
	})
}

func TestFailsIf(t *testing.T) {
	t.Parallel()
	const (
		notOK  = "fails_if: {at: /ok, equals: false}"
		errors = "fails_if: {at: /errors}"
		header = "fails_if: {header: x-error}"
		failed = "upstream_error: the service answered 200 OK, but with an error."
	)
	marked := http.Header{"X-Error": {leak}}
	runRuleTests(t, []ruleTest{
		{
			name:  "the message, without the credential",
			rules: notOK + ", error: /e, fields: [/ok]",
			body:  `{"ok":false,"e":"no ` + credential + `","x":"LEAK"}`,
			want:  failed + " It said: no [secret]",
		},
		{name: "fields, no message", rules: notOK + ", fields: [/a]", body: `{"ok":false,"LEAK":1}`, want: failed},
		{name: "the body without fields", rules: notOK, body: `{"ok": false}`, want: `It said: {"ok":false}`},
		{name: "another value", rules: notOK, body: `{"ok":"false"}`, want: `{"ok":"false"}`},
		{name: "no value", rules: notOK, body: `[]`, want: `[]`},
		{name: "an escaped key", rules: notOK, body: `{"\u006fk":false}`, want: failed},
		{name: "a number by value", rules: "fails_if: {at: /c, equals: 100}", body: `{"c":1.0e2}`, want: failed},
		{name: "null", rules: "fails_if: {at: /c, equals: null}", body: `{"c":null}`, want: failed},
		{name: "nothing is not null", rules: "fails_if: {at: /c, equals: null}", body: `{}`, want: `{}`},
		{
			name:  "an object in any order",
			rules: "fails_if: {at: '', equals: {a: 1, b: [x]}}",
			body:  `{"b":["\u0078"], "a":1}`,
			want:  failed,
		},
		{name: "errors", rules: errors, body: `{"data":{"a":1},"errors":[{}]}`, want: failed},
		{name: "no errors", rules: errors, body: `{"errors":[ ]}`, want: `{"errors":[ ]}`},
		{name: "a code of 0", rules: errors, body: `{"errors":0}`, want: `{"errors":0}`},
		{name: "a repeat, first", rules: notOK + ", fields: [/a]", body: `{"ok":false,"ok":true}`, want: failed},
		{name: "a repeat, last", rules: notOK + ", fields: [/a]", body: `{"ok":true,"ok":false}`, want: "repeats"},
		{
			name:  "a repeated key on the way",
			rules: "fails_if: {at: /s/e}, fields: [/a]",
			body:  `{"s":{},"s":{"e":1}}`,
			want:  "repeats a key",
		},
		{
			name:  "before records and pages",
			rules: notOK + ", records: /r, page: {style: offset, argument: n, total: /t}",
			body:  `{"ok":false,"r":1}`,
			want:  failed,
		},
		{name: "a place needs JSON", rules: notOK, body: "LEAK", want: "is not JSON"},
		{name: "a header and no body", rules: header, headers: marked, want: failed},
		{name: "a header and text", rules: header, headers: marked, body: "full", want: failed + " It said: full"},
		{name: "a header beside fields", rules: header + ", fields: [/a]", headers: marked, body: leak, want: failed},
		{name: "no header", rules: header, body: "fine", want: "fine"},
	})
}

func TestAReplyThatMayBeAFailureDoesNotShowThatAWriteHappened(t *testing.T) {
	t.Parallel()
	c := contracttest.Compile(t, "method: POST, result: {fails_if: {at: /ok, equals: false}}")
	for _, body := range []string{`{"ok":false}`, `{"ok":true,"ok":false}`, `<html>`} {
		_, failure := result.Check(c, nil, newReply(http.StatusOK, body))
		if failure == nil || !failure.DespiteStatus {
			t.Errorf("%s: got %#v", body, failure)
		}
	}
}

func TestHeaders(t *testing.T) {
	t.Parallel()
	runRuleTests(t, []ruleTest{
		{
			name:    "in the file's order and spelling, beside fields",
			rules:   "headers: [x-b, ETag, X-Absent], fields: [/a]",
			headers: http.Header{"Etag": {`"v1"`}, "X-B": {"1", "2"}, "X-Other": {leak}},
			body:    `{"a":1}`,
			want:    `{"a":1} | headers {"x-b":"1, 2","ETag":"\"v1\""}`,
		},
		{name: "none of them", rules: "headers: [ETag]", body: "x", want: "x"},
		{
			name:    "no body",
			rules:   "headers: [ETag], schema: {type: object}",
			headers: http.Header{"Etag": {"v"}},
			want:    `{} | headers {"ETag":"v"} | structured {"toolgate_headers":{"ETag":"v"}}`,
		},
		{
			name:  "no user, password or credential",
			rules: "headers: [Link]",
			headers: http.Header{"Link": {
				"<https://u:LEAK@a.example/x>; rel=a, <//LEAK@LEAK@b.example/@me?k=" + credential + ">",
			}},
			body: "x",
			want: `x | headers {"Link":"<https://a.example/x>; rel=a, <//b.example/@me?k=[secret]>"}`,
		},
		{
			name:    "too long, not UTF-8, or no address",
			rules:   "headers: [A, B, Location]",
			headers: http.Header{"A": {strings.Repeat(leak, 513)}, "B": {"LEAK\xff"}, "Location": {"//u:a LEAK@h"}},
			body:    "x",
			want:    "x",
		},
		{
			name:    "the Location of something new comes too",
			rules:   "headers: [ETag]",
			status:  http.StatusCreated,
			headers: http.Header{"Etag": {"v"}, "Location": {"/7"}},
			body:    "x",
			want:    `x | headers {"ETag":"v","Location":"/7"}`,
		},
		{
			name:    "a listed Location comes once",
			rules:   "headers: [location]",
			status:  http.StatusCreated,
			headers: http.Header{"Location": {"/7"}},
			body:    "x",
			want:    `x | headers {"location":"/7"}`,
		},
		{
			name:    "not of an error",
			rules:   "headers: [ETag]",
			status:  http.StatusForbidden,
			headers: http.Header{"Etag": {leak}},
			want:    "not_available",
		},
	})
}

func TestHeadersAreBoundedTogether(t *testing.T) {
	t.Parallel()
	names := []string{"A", "B", "C", "D", "E"}
	reply := newReply(http.StatusOK, "x")
	for _, name := range names {
		reply.Header.Set(name, strings.Repeat("v", 2048))
	}

	res, failure := result.Check(contracttest.Compile(t, "result: {headers: [A, B, C, D, E]}"), nil, reply)
	if failure != nil {
		t.Fatal(failure)
	}
	if got := res.Headers.Names(); !slices.Equal(got, names[:4]) {
		t.Errorf("got %v", got)
	}
}

func TestAStoredContractCannotPassACredentialsHeader(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Set-Cookie", "Authorization", "X-Own"} {
		stored := contracttest.Document(t, ruleArguments+"auth: {type: header, name: X-Own, secret: s}").Contract(0)
		stored.Operation.Result.Headers = []string{name}
		withHeaders, err := contract.Compile(stored)
		if err != nil {
			t.Fatal(err)
		}
		reply := newReply(http.StatusOK, "[1]")
		reply.Header.Set(name, leak)
		if got, _ := shown(withHeaders, nil, reply); got != "[1]" {
			t.Errorf("headers: [%s] gave %s", name, got)
		}

		stored.Operation.Result = contract.Result{
			Records: new(""),
			Page:    &contract.Page{Style: contract.PageCursor, Argument: "c", NextHeader: name},
		}
		withPages, err := contract.Compile(stored)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := shown(withPages, nil, reply)
		if !strings.HasPrefix(got, violation) || strings.Contains(got, leak) {
			t.Errorf("next_header: %s gave %s", name, got)
		}
	}
}
