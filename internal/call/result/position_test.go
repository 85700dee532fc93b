package result_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contracttest"
)

// paged returns the rules for a list at /r, of which nothing else is shown.
func paged(page string) string {
	return "fields: [/r], records: /r, page: {" + page + "}"
}

func TestLinkInTheBody(t *testing.T) {
	t.Parallel()
	var tests []ruleTest
	for next, want := range map[string]string{
		`"https://u:LEAK@LEAK.example/LEAK?x=LEAK&%24skiptoken=a#LEAK"`: `{"c":"a"}`,
		`"\/LEAK?x=1\u0026$skiptoken=a"`:                                `{"c":"a"}`,
		`"?$skiptoken=a"`:                                               `{"c":"a"}`,
		`"$skiptoken=a&x=LEAK"`:                                         `{"c":"a"}`,
		`"?$skiptoken=a%2Bb+c%2526;d==?%E6%BC%A2"`:                      `{"c":"a+b c%26;d==?漢"}`,
		`"?$skiptoken=a&$skiptoken=a"`:                                  `{"c":"a"}`,

		`null`:  "null",
		`""`:    "null",
		`false`: "null",

		`true`:                                violation,
		`2`:                                   violation,
		`{"href":"?$skiptoken=LEAK"}`:         violation,
		`"/LEAK?x=LEAK"`:                      violation,
		`"?$skiptoken=%zz"`:                   violation,
		`"?$skiptoken=%ff"`:                   violation,
		`"?$skiptoken=a&$skiptoken=b"`:        violation,
		`"?$skiptoken=` + credential + `"`:    violation,
		`"?$skiptoken=a","n":"?$skiptoken=b"`: violation,
	} {
		if want != violation {
			want = `{"r":[1]} | next ` + want
		}
		rules := paged("style: link, argument: c, next: /n")
		tests = append(tests, ruleTest{name: next, rules: rules, body: `{"r":[1],"n":` + next + "}", want: want})
	}

	numbered := paged("style: link, argument: number, next: /n")
	runRuleTests(t, append(tests,
		ruleTest{
			name:  "an encoded name, and a number",
			rules: numbered,
			body:  `{"r":[1],"n":"?page%5Bsize%5D=1&page%5Bnumber%5D=2"}`,
			want:  `{"r":[1]} | next {"number":2}`,
		},
		ruleTest{
			name:  "a number past 63 bits",
			rules: numbered,
			body:  `{"r":[1],"n":"?page[number]=18446744073709551615"}`,
			want:  `{"r":[1]} | next {"number":18446744073709551615}`,
		},
		ruleTest{
			name:    "the Link header is not read",
			rules:   numbered,
			headers: http.Header{"Link": {"<?page[number]=2>; rel=next"}},
			body:    `{"r":[1]}`,
			want:    `{"r":[1]} | next null`,
		},
	))
}

func TestNextHeader(t *testing.T) {
	t.Parallel()
	const (
		cursor = "style: cursor, argument: c"
		offset = "style: offset, argument: n"
		number = "style: page, argument: n"
		link   = "style: link, argument: n"
	)
	var tests []ruleTest
	for _, test := range []struct {
		page   string
		values []string
		want   string
	}{
		{page: cursor, values: []string{"k"}, want: `{"c":"k"}`},
		{page: cursor, want: "null"},
		{page: cursor, values: []string{""}, want: "null"},
		{page: cursor, values: []string{"a", "b"}, want: violation},
		{page: cursor, values: []string{"sent"}, want: violation},
		{page: cursor, values: []string{"\xff"}, want: violation},
		{page: cursor, values: []string{strings.Repeat("x", 4097)}, want: violation},
		{page: cursor, values: []string{"x" + credential}, want: violation},
		{page: cursor + ", more: /m", want: violation},
		{page: offset, values: []string{"2"}, want: `{"n":2}`},
		{page: offset, values: []string{"3"}, want: violation},
		{page: offset, want: "null"},
		{page: offset + ", total: /t", want: violation},
		{page: number, values: []string{"2"}, want: `{"n":2}`},
		{page: number, values: []string{leak}, want: violation},
		{page: link, values: []string{"https://LEAK.example/?n=7"}, want: `{"n":7}`},
		{page: link, values: []string{"</LEAK?n=7>"}, want: `{"n":7}`},
		{page: link, values: []string{"<?n=1>; rel=prev", "<?n=7>; rel=next"}, want: `{"n":7}`},
		{page: link, values: []string{"<?n=1>; rel=prev"}, want: "null"},
		{page: link, values: []string{"/LEAK"}, want: violation},
		{page: link, want: "null"},
	} {
		if test.want != violation {
			test.want = `{"r":[1,2]} | next ` + test.want
		}
		tests = append(tests, ruleTest{
			name:      fmt.Sprintf("%s %.20q", test.page, test.values),
			rules:     paged(test.page + ", next_header: x-next"),
			arguments: "c: sent",
			headers:   http.Header{"X-Next": test.values},
			body:      `{"r":[1,2],"m":true,"t":9}`,
			want:      test.want,
		})
	}
	runRuleTests(t, tests)
}

func TestPagesThatEndAtAnEmptyOne(t *testing.T) {
	t.Parallel()
	afterLast := paged("style: cursor, argument: c, last: /id")
	counted := paged("style: offset, argument: n, total: /t, more: /m")
	runRuleTests(t, []ruleTest{
		{name: "the last id", rules: afterLast, body: `{"r":[{"id":7}]}`, want: `{"r":[{"id":7}]} | next {"c":"7"}`},
		{name: "an empty page", rules: afterLast, arguments: "c: a", body: `{"r":[]}`, want: `{"r":[]} | next null`},
		{name: "no id", rules: afterLast, body: `{"r":[{"id":1},{}]}`, want: "the last record has no next c"},
		{name: "an empty id", rules: afterLast, body: `{"r":[{"id":""}]}`, want: "the last record has no next c"},
		{name: "no total or more", rules: counted, body: `{"r":[]}`, want: `{"r":[]} | next null`},
		{name: "records need them", rules: counted, body: `{"r":[1]}`, want: violation},
		{name: "an empty page before the total", rules: counted, body: `{"r":[],"t":1}`, want: violation},
		{name: "an empty page with more", rules: counted, body: `{"r":[],"m":true}`, want: violation},
	})
}

func TestAWalkByPageNumbersLosesNoRecord(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		// size is the schema of the limit's argument. Each call asks for 100 records.
		size      string
		pageCap   int
		total     int
		wantCalls int
	}{
		{name: "a short last page", size: "{}", pageCap: 100, total: 250, wantCalls: 3},
		{name: "a full last page", size: "{default: 20}", pageCap: 100, total: 200, wantCalls: 2},
		{name: "one short page", size: "{default: 20}", pageCap: 100, total: 30, wantCalls: 1},
		{name: "within a maximum", size: "{default: 20, maximum: 100}", pageCap: 100, total: 250, wantCalls: 3},
		{name: "at the default", size: "{default: 100}", pageCap: 100, total: 250, wantCalls: 3},
		{name: "perhaps capped", size: "{default: 20}", pageCap: 100, total: 250, wantCalls: 4},
		{name: "capped", size: "{}", pageCap: 50, total: 120, wantCalls: 4},
		{name: "capped, with a full last page", size: "{}", pageCap: 50, total: 100, wantCalls: 2},
		{name: "capped, with a sum that fits by chance", size: "{default: 20}", pageCap: 50, total: 150, wantCalls: 3},
	}
	for _, test := range tests {
		c := contracttest.Compile(t, "input_schema: {properties: {n: {type: integer}, size: "+test.size+"}}, "+
			"result: {"+paged("style: page, argument: n, limit_argument: size, total: /t")+"}")

		calls := 0
		served := 0
		for next := contracttest.Tree(t, "{n: 1}"); !next.IsNull(); calls++ {
			count := min(test.pageCap, test.total-served)
			served += count
			body := fmt.Sprintf(`{"t":%d,"r":[%s]}`, test.total, strings.TrimSuffix(strings.Repeat("0,", count), ","))

			res, failure := result.Check(c, next.Add("size", jsontree.NewInt(100)), newReply(http.StatusOK, body))
			if failure != nil {
				t.Fatalf("%s: %v", test.name, failure)
			}
			next = res.NextPage
		}
		if served != test.total || calls != test.wantCalls {
			t.Errorf("%s: got %d records in %d calls", test.name, served, calls)
		}
	}
}
