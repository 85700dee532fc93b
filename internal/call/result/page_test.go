package result_test

import (
	"net/http"
	"strings"
	"testing"

	"toolgate/internal/contracttest"
)

func TestPages(t *testing.T) {
	t.Parallel()
	const (
		arguments = `input_schema: {properties: {
			at: {type: integer}, index: {minimum: 0}, size: {}, c: {type: string},
			maybe: {anyOf: [{type: integer}, {type: "null"}]}}}, `
		link = `<https://elsewhere.example/x?c=a,b>; rel="prev", <https://elsewhere.example/x?c=n%2B1&z=1>; rel="next"`
	)
	// Every reply has that Link header and two records, whose ids are 1 and 2.
	tests := []struct {
		name      string
		rule      string
		arguments string
		members   string // These follow the records in the body.
		want      string // This is how the outcome starts.
	}{
		{
			name:      "an offset moves past the records",
			rule:      `style: offset, argument: at`,
			arguments: `{at: 4}`,
			want:      `next {"at":6}`,
		},
		{
			name:      "a position gets the type of an optional argument",
			rule:      `style: link, argument: maybe, next: /n`,
			arguments: `{}`,
			members:   `,"n":"?maybe=2"`,
			want:      `next {"maybe":2}`,
		},
		{
			name:      "a page before the number of pages, whatever its size",
			rule:      `style: page, argument: at, limit_argument: size, pages: /p`,
			arguments: `{at: 2, size: 100}`,
			members:   `,"p":3`,
			want:      `next {"at":3}`,
		},
		{
			name:      "the last of the pages, counted from zero",
			rule:      `style: page, argument: index, pages: /p`,
			arguments: `{index: 2}`,
			members:   `,"p":3`,
			want:      "next null",
		},
		{
			name:      "a number of pages that was not worked out",
			rule:      `style: page, argument: at, pages: /p`,
			arguments: `{at: 2}`,
			members:   `,"p":0`,
			want:      `next {"at":3}`,
		},
		{
			name:      "the last page leaves out both its cursor and false",
			rule:      `style: cursor, argument: c, next: /n, more: /m`,
			arguments: `{}`,
			want:      "next null",
		},
		{
			name:      "a page with a cursor does not leave out more",
			rule:      `style: cursor, argument: c, next: /n, more: /m`,
			arguments: `{}`,
			members:   `,"n":"a"`,
			want:      violation,
		},
		{
			name:      "an offset reaches the total",
			rule:      `style: offset, argument: at, total: /t`,
			arguments: `{at: 4}`,
			members:   `,"t":6`,
			want:      "next null",
		},
		{
			name:      "the reply says that it is the last",
			rule:      `style: offset, argument: at, more: /m`,
			arguments: `{}`,
			members:   `,"m":false`,
			want:      "next null",
		},
		{
			name:      "the pages end before the total",
			rule:      `style: offset, argument: at, more: /m, total: /t`,
			arguments: `{}`,
			members:   `,"m":false,"t":3`,
			want:      violation,
		},
		{
			name:      "more is believed over the total",
			rule:      `style: offset, argument: at, more: /m, total: /t`,
			arguments: `{}`,
			members:   `,"m":true,"t":2`,
			want:      `next {"at":2}`,
		},
		{
			name:      "a stated offset gets the argument's type",
			rule:      `style: offset, argument: at, next: /n`,
			arguments: `{at: 4}`,
			members:   `,"n":"6"`,
			want:      `next {"at":6}`,
		},
		{
			name:      "an offset skips a record",
			rule:      `style: offset, argument: at, next: /n`,
			arguments: `{at: 4}`,
			members:   `,"n":7`,
			want:      violation,
		},
		{
			name:      "an offset repeats a record",
			rule:      `style: offset, argument: at, next: /n`,
			arguments: `{at: 4}`,
			members:   `,"n":5`,
			want:      violation,
		},
		{
			name:      "a negative offset was sent",
			rule:      `style: offset, argument: at`,
			arguments: `{at: -1}`,
			want:      "invalid_argument",
		},
		{
			name:      "more records than the limit",
			rule:      `style: offset, argument: at, limit_argument: size`,
			arguments: `{size: 1}`,
			want:      violation,
		},
		{
			name:      "pages count from 1",
			rule:      `style: page, argument: at`,
			arguments: `{}`,
			want:      `next {"at":2}`,
		},
		{
			name:      "pages count from a minimum of 0",
			rule:      `style: page, argument: index`,
			arguments: `{}`,
			want:      `next {"index":1}`,
		},
		{
			name:      "full pages reach the total",
			rule:      `style: page, argument: at, limit_argument: size, total: /t`,
			arguments: `{at: 3, size: 2}`,
			members:   `,"t":6`,
			want:      "next null",
		},
		{
			name:      "a page number stands still",
			rule:      `style: page, argument: at, next: /n`,
			arguments: `{at: 3}`,
			members:   `,"n":3`,
			want:      violation,
		},
		{
			name:      "a cursor",
			rule:      `style: cursor, argument: c, next: /n`,
			arguments: `{}`,
			members:   `,"n":"k"`,
			want:      `next {"c":"k"}`,
		},
		{
			name:      "a cursor loops",
			rule:      `style: cursor, argument: c, next: /n`,
			arguments: `{c: k}`,
			members:   `,"n":"k"`,
			want:      violation,
		},
		{
			name:      "an empty cursor ends",
			rule:      `style: cursor, argument: c, next: /n`,
			arguments: `{c: k}`,
			members:   `,"n":""`,
			want:      "next null",
		},
		{
			name:      "an object is no cursor",
			rule:      `style: cursor, argument: c, next: /n`,
			arguments: `{}`,
			members:   `,"n":{"hidden":1}`,
			want:      violation,
		},
		{
			name:      "more, but no cursor",
			rule:      `style: cursor, argument: c, next: /n, more: /m`,
			arguments: `{}`,
			members:   `,"m":true`,
			want:      violation,
		},
		{
			name:      "a cursor from the last record",
			rule:      `style: cursor, argument: c, last: /id, more: /m`,
			arguments: `{}`,
			members:   `,"m":true`,
			want:      `next {"c":"2"}`,
		},
		{
			name:      "a link",
			rule:      `style: link, argument: c`,
			arguments: `{}`,
			want:      `next {"c":"n+1"}`,
		},
		{
			name:      "a link without the argument",
			rule:      `style: link, argument: at`,
			arguments: `{}`,
			want:      violation,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := contracttest.Compile(t, arguments+"result: {records: /r, page: {"+test.rule+"}}")
			reply := newReply(http.StatusOK, `{"r":[{"id":1},{"id":2}]`+test.members+"}")
			reply.Header.Set("Link", link)

			got := outcome(c, contracttest.Tree(t, test.arguments), reply)
			if !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}
