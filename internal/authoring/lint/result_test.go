package lint_test

import (
	"strings"
	"testing"
)

func TestResultFaults(t *testing.T) {
	t.Parallel()
	runFaultTests(t, []lintTest{
		{name: "a field that is no pointer", members: "result: {fields: [id]}", want: "not a JSON Pointer"},
		{
			name:    "records that are no pointer",
			members: "result: {records: items}",
			want:    "not a JSON Pointer",
		},
		{
			name:    "a wildcard outside fields",
			members: "result: {error: /*/message}",
			want:    "must point to one place",
		},
		{name: "a limit on no records", members: "result: {max_records: 1}", want: "needs records"},
		{
			name:    "a schema of an array",
			members: "result: {schema: {type: array}}",
			want:    "its root must be type: object",
		},
		{
			name:    "a selection with no enum",
			members: takes("f: {}") + "result: {select: f, fields: [/b]}",
			want:    "whose items are an enum",
		},
		{
			name:    "a selection of no field",
			members: takes("f: {items: {enum: [a]}}") + "result: {select: f, fields: [/b]}",
			want:    "none of result.fields ends in it",
		},
	})
}

func TestPageFaults(t *testing.T) {
	t.Parallel()
	runFaultTests(t, []lintTest{
		{
			name:    "a cursor from next",
			members: takes("c: {}") + "result: {records: '', page: {argument: c, style: cursor, next: /n}}",
		},
		{
			name: "a cursor from the last record",
			members: takes("c: {}") +
				"result: {records: '', page: {argument: c, style: cursor, last: /id, more: /m}}",
		},
		{
			name:    "a link",
			members: takes("c: {}") + "result: {records: '', page: {argument: c, style: link}}",
		},
		{
			name:    "no records",
			members: takes("c: {}") + "result: {page: {argument: c, style: offset}}",
			want:    "needs result.records",
		},
		{
			name:    "a lookup",
			members: takes("c: {}") + "result: {records: '', lookup: true, page: {argument: c, style: offset}}",
			want:    "a lookup has no pages",
		},
		{
			name: "a limit that is no argument",
			members: takes("c: {}") +
				"result: {records: '', page: {argument: c, style: offset, limit_argument: n}}",
			want: "not among the properties",
		},
		{
			name:    "a cursor from nowhere",
			members: takes("c: {}") + "result: {records: '', page: {argument: c, style: cursor}}",
			want:    "needs exactly one of next, next_header and last",
		},
		{
			name:    "last without more",
			members: takes("c: {}") + "result: {records: '', page: {argument: c, style: cursor, last: /id}}",
		},
		{
			name:    "a link with next",
			members: takes("c: {}") + "result: {records: '', page: {argument: c, style: link, next: /n}}",
		},
	})
}

func TestResultWarnings(t *testing.T) {
	t.Parallel()
	runWarningTests(t, []lintTest{
		{
			name:    "a lookup whose schema refuses a miss",
			members: "result: {lookup: true, schema: {type: object, required: [id]}}",
			want:    "every miss would be",
		},
		{
			name:    "a lookup whose schema takes a miss",
			members: "result: {lookup: true, schema: {type: object, required: [found, item]}}",
		},
	})
}

func TestRoomForTheGatewaysOwnMembers(t *testing.T) {
	t.Parallel()
	const anchored = "result: {schema: {type: object, $anchor: a}}"
	runWarningTests(t, []lintTest{
		{
			name:    "a name of the gateway's",
			members: "result: {schema: {type: object, properties: {toolgate_next_page: {}}}}",
			want:    "the upstream's member is dropped",
		},
		{name: "an anchor", members: "method: POST, " + anchored, want: "told only that the result is an object"},
		{name: "an anchor where nothing is added", members: anchored},
	})
}

// resultTests makes a test of each result's members, and of a part of its finding.
func resultTests(operation string, findings map[string]string) []lintTest {
	var tests []lintTest
	for rules, want := range findings {
		tests = append(tests, lintTest{name: rules, members: operation + "result: {" + rules + "}", want: want})
	}
	return tests
}

func TestFaultsOfTokensAndFailures(t *testing.T) {
	t.Parallel()
	runFaultTests(t, resultTests("", map[string]string{
		`fields: ["/{*}/a/{scalar}", "/{scalar}"]`: "",
		`fields: [/a, "/{scalar}/a"]`:              "/fields/1: {scalar} must be the last token",
		`records: "/{*}"`:                          "{*} works only in fields",
		`error: "/a/{scalar}"`:                     "{scalar} works only in fields",
		`max_text: 0`:                              "/max_text: ",

		`fails_if: {at: "", equals: null}`:   "",
		`fails_if: {}`:                       "needs either at or header",
		`fails_if: {at: /a, header: X-E}`:    "needs either at or header",
		`fails_if: {header: X-E, equals: 1}`: "works only beside at",
		`fails_if: {header: "a b"}`:          "not a valid header name",
		`fails_if: {at: /*/e}`:               "must point to one place",
	}))
}

func TestHeadersThatTheModelMayRead(t *testing.T) {
	t.Parallel()
	findings := map[string]string{
		"headers: [ETag, etag]": "listed twice",
		"headers: ['a:']":       "not a valid header name",
	}
	for want, names := range map[string]string{
		"": "Location ETag X-Author X-Next-Page-Token X-Continuation-Token NextToken Idempotency-Key X-OAuth-Scopes",
		"a cookie or a credential": "Set-Cookie set-cookie2 Authorization WWW-Authenticate Proxy-Authenticate " +
			"Authentication-Info X-Auth X-Subject-Token X-CSRF X-Api-Key apikey X-Client-Secret Mcp-Session-Id " +
			"X-Next-Access-Token X-Page-Token-Secret x_own",
	} {
		for name := range strings.FieldsSeq(names) {
			findings["headers: ["+name+"]"] = want
			findings["records: '', page: {style: cursor, argument: c, next_header: "+name+"}"] = want
		}
	}
	runFaultTests(t, resultTests("auth: {type: header, name: X-Own, secret: s}, "+takes("c: {}"), findings))
}

func TestFaultsOfNextHeadersAndSlices(t *testing.T) {
	t.Parallel()
	const slice = "page: {style: slice, argument: at}, "
	arguments := takes("at: {type: integer}, text: {type: string}, c: {type: integer}") +
		"params: {at: {in: none}, text: {in: none}}, "

	runFaultTests(t, resultTests(arguments, map[string]string{
		"records: '', page: {style: page, argument: c, next: /n, next_header: N}":   "drop next or next_header",
		"records: '', page: {style: offset, argument: c, pages: /n}":                "works only with the page style",
		"records: '', page: {style: cursor, argument: c, last: /i, next_header: N}": "exactly one of",
		"records: '', page: {style: page, argument: c, last: /i}":                   "only with the cursor style",
		"records: '', page: {style: offset, argument: at}":                          "write style: slice",

		slice + "headers: [ETag], error: /e, fails_if: {header: X-E}":    "",
		slice + "records: /r, fields: [/r], max_text: 1, max_records: 1": "",

		"page: {style: slice, argument: c}":                     "write params: {c: {in: none}}",
		"page: {style: slice, argument: text}":                  "{type: integer, minimum: 0}",
		"page: {style: slice, argument: at, total: /t}":         "/total: is for an upstream that pages",
		"page: {style: slice, argument: at, limit_argument: c}": "/limit_argument: is for an upstream that pages",

		slice + "fields: [/a]":       "/fields: does not apply to slices of a text",
		slice + "max_text: 9":        "/max_text: does not apply to slices of a text",
		slice + "fails_if: {at: /e}": "/fails_if: does not apply to slices of a text",
		slice + "lookup: true":       "a lookup has no pages",
		slice + "max_bytes: 3":       "must be at least 4",
	}))
	runFaultTests(t, resultTests("method: POST, "+arguments, map[string]string{slice: "only a read"}))
	runFaultTests(t, resultTests("method: HEAD, "+arguments, map[string]string{slice: "no body to slice"}))
}

func TestRoomForWhatMaxTextCuts(t *testing.T) {
	t.Parallel()
	const cut = "max_text: 5, schema: {type: object, additionalProperties: "
	runWarningTests(t, resultTests("", map[string]string{
		cut + "{maxLength: 5}}":     "allow 32 characters",
		cut + "{maxLength: 32}}":    "",
		cut + "{maxLength: 4}}":     "",
		cut + "{enum: [abcdef]}}":   "a value that max_text would cut",
		cut + "{enum: [abcde, 1]}}": "",
	}))
}
