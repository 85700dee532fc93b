package lint_test

import "testing"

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
