package lint_test

import "testing"

func TestReview(t *testing.T) {
	t.Parallel()
	runWarningTests(t, []lintTest{
		{name: "an identity", members: takes("tenantId: {}"), want: "looks like identity"},
		{name: "a credential", members: takes("api_key: {}"), want: "looks like a credential"},
		{name: "a token in the path", members: takes("token: {default: a}") + "path: '/x/{token}'"},
		{name: "a paging argument", members: takes("offset: {}"), want: "has no result.page"},
		{name: "list in the id", members: "id: pets_list", want: "has no result.page"},
		{name: "records", members: "result: {records: ''}", want: "has no result.page"},
		{name: "one record", members: "result: {records: '', max_records: 1}"},
		{name: "a write with a paging argument", members: takes("limit: {}") + "method: POST"},
		{name: "a read_only POST", members: "method: POST, effect: read_only", want: "only searches"},
	})
}
