package diff_test

import "testing"

func TestTokensOfFields(t *testing.T) {
	t.Parallel()
	var tests []diffTest
	for _, test := range []struct {
		wide   string
		narrow string
	}{
		{wide: "/{*}/b", narrow: "/a/b"},
		{wide: "/a", narrow: "/a/{*}"},
		{wide: "/a", narrow: "/a/{scalar}"},
		{wide: "/{*}/{scalar}", narrow: "/a/{scalar}"},
	} {
		wide := "result: {fields: ['" + test.wide + "']}"
		narrow := "result: {fields: ['" + test.narrow + "']}"
		tests = append(tests,
			diffTest{old: narrow, next: wide, want: []string{"widens: the result field " + test.wide + " is new"}},
			diffTest{old: wide, next: narrow, want: []string{"breaks: the result field " + test.wide + " is gone"}},
		)
	}

	// Neither of each pair keeps all of the other.
	for old, next := range map[string]string{
		"/*/b":        "/a/b",
		"/*":          "/{*}",
		"/{*}":        "/0",
		"/a/{*}":      "/a/{scalar}",
		"/a/{scalar}": "/a/b",
	} {
		tests = append(tests, diffTest{
			old:  "result: {fields: ['" + old + "']}",
			next: "result: {fields: ['" + next + "']}",
			want: []string{
				"breaks: the result field " + old + " is gone",
				"widens: the result field " + next + " is new",
			},
		})
	}
	runDiffTests(t, tests)
}

func TestCutsFailuresAndHeaders(t *testing.T) {
	t.Parallel()
	runDiffTests(t, []diffTest{
		{name: "a cut", next: "result: {max_text: 5}", want: []string{"breaks: strings are now cut to 5 characters"}},
		{
			name: "a later cut",
			old:  "result: {max_text: 5}",
			next: "result: {max_text: 6}",
			want: []string{"widens: max_text rises from 5 to 6"},
		},
		{
			name: "no cut",
			old:  "result: {max_text: 5}",
			want: []string{"widens: strings are no longer cut to 5 characters"},
		},
		{
			name: "other headers",
			old:  "result: {headers: [ETag, X-A]}",
			next: "result: {headers: [etag, X-B]}",
			want: []string{"breaks: the reply header X-A is gone", "widens: the reply header X-B is new"},
		},
		{
			name: "a sign of failure",
			next: "result: {fails_if: {at: /e}}",
			want: []string{
				"breaks: a 2xx that meets fails_if is now a failure",
				"widens: the start of such a failure's body is passed on, whatever the other rules say",
			},
		},
		{
			name: "another sign",
			old:  "result: {fails_if: {at: /e}}",
			next: "result: {fails_if: {at: /e, equals: null}}",
			want: []string{
				"breaks: result.fails_if.equals is now null, so a reply that passed may be a failure",
				"widens: fails_if changes, so a reply that was a failure may be passed on",
			},
		},
		{
			name: "no sign",
			old:  "result: {fails_if: {header: X-E}}",
			want: []string{"widens: fails_if is gone, so a reply that was a failure is passed on"},
		},
	})
}

func TestPages(t *testing.T) {
	t.Parallel()
	list := takes("at: {type: integer}, c: {}") + "params: {at: {in: none}}, result: {records: /r, "
	sliced := list + "page: {style: slice, argument: at}}"
	linked := list + "page: {style: link, argument: c}}"
	runDiffTests(t, []diffTest{
		{
			name: "slices",
			old:  list + "}",
			next: sliced,
			want: []string{
				"breaks: the argument at is now an offset, which must lie within the reply",
				"widens: a reply over max_records or max_bytes can now be read whole, in slices",
			},
		},
		{
			name: "no slices",
			old:  sliced,
			next: list + "}",
			want: []string{
				"breaks: the reply is no longer sliced, so a large one is refused",
				"widens: the argument at no longer keeps a result to one slice",
			},
		},
		{
			name: "the upstream's pages for slices",
			old:  sliced,
			next: linked,
			want: []string{
				`both: result.page.style changes from "slice" to "link"`,
				`both: result.page.argument changes from "at" to "c"`,
			},
		},
		{
			name: "a header",
			old:  linked,
			next: list + "page: {style: link, argument: c, next_header: x-next}}",
			want: []string{
				`breaks: result.page.next_header is now "x-next"`,
				"widens: the next page's position is passed on from the header X-Next",
			},
		},
		{
			name: "a URL in the body",
			old:  linked,
			next: list + "page: {style: link, argument: c, next: /n}}",
			want: []string{
				`breaks: result.page.next is now "/n"`,
				"widens: the next page's position is passed on from the URL at /n",
			},
		},
	})
}
