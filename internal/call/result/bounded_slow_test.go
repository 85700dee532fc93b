//go:build slow && !race

package result_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

// These tests count what the whole process allocates, so none of them is parallel.

// What Check may allocate. docs/performance.md states the same figures.
const (
	// perReplyByte allows for a conversion to UTF-8 and one copy of that.
	perReplyByte = 7
	// fixedBytes covers the result, the search for secrets and the contract's own fields.
	fixedBytes = 8 << 20
	// perValidatedByte is for result.schema, which needs the result as a tree.
	perValidatedByte = 200
)

// filling is JSON of any size: a unit that is repeated, with each # in it replaced by a count.
type filling struct {
	start string
	unit  string
	end   string
}

var fillings = []filling{
	{start: "[", unit: "1,", end: "1]"},
	{start: "[", unit: `"",`, end: `""]`},
	{start: "[", unit: "{},", end: "{}]"},
	{start: "[", unit: `{"a":[{"a":1}]},`, end: "{}]"},
	{start: "[", unit: strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + ",", end: "[]]"},
	{start: "{", unit: `"#":0,`, end: `"a":1}`},
	{start: "{", unit: `"a":{},`, end: `"a":{}}`},
	{start: "{", unit: `"\ud800#":0,`, end: `"a":1}`},
	{start: `{"\n`, unit: "\x80", end: `":1}`},
	{start: strings.Repeat(`{"a":`, 5000) + "[", unit: "1,", end: "1]" + strings.Repeat("}", 5000)},
	{start: `"`, unit: "x", end: `"`},
	{start: `"\n`, unit: " ", end: `"`},
	{start: `"\ud800`, unit: "\x80", end: `"`},
	{start: `"`, unit: `\u0041`, end: `"`},
	{start: `"`, unit: `%2541&amp;k3yabc0`, end: `"`},
	{start: "1", unit: "0"},
	{start: "[", unit: " ", end: "]"},
	{unit: "["},
}

func (f filling) text(size int) string {
	before, after, isCounted := strings.Cut(f.unit, "#")
	if !isCounted {
		return f.start + strings.Repeat(f.unit, size/len(f.unit)) + f.end
	}

	text := []byte(f.start)
	for i := 0; len(text) < size; i++ {
		text = strconv.AppendInt(append(text, before...), int64(i), 36)
		text = append(text, after...)
	}
	return string(text) + f.end
}

func manyFields(format string) string {
	fields := make([]string, 3000)
	for i := range fields {
		fields[i] = fmt.Sprintf(format, i)
	}
	return "fields: [" + strings.Join(fields, ",") + "]"
}

const pagingArguments = "input_schema: {properties: {p: {}, at: {type: integer}}}, params: {at: {in: none}}, "

// ruleChoices holds the choices for each part of a result's rules.
var ruleChoices = [][]string{
	{
		"", "fields: [/a]", "fields: [/b]", "fields: [/a/*]", "fields: [/a/*/a/*/a, /a/0/b]", "fields: [/a/a/b]",
		"fields: [" + strings.Repeat("/a", 1000) + "/b]", manyFields("/a/k%d"), manyFields("/a/*/k%d"),
		`fields: ["/{*}/{*}/{scalar}", "/a/{scalar}", "/a/*/{scalar}"]`,
	},
	{
		"", "", "lookup: true", "records: /a", "fresh: {at: /a, max_age_s: 1}",
		"records: /a, page: {style: cursor, argument: p, next: /a}",
		"records: /a, page: {style: offset, argument: p}",
		"records: /a, page: {style: slice, argument: at}",
		"records: /a, page: {style: link, argument: p, next: /a/0}",
		"records: /a, page: {style: cursor, argument: p, last: /a}",
	},
	{"", "", "max_text: 10", "max_text: 393216"},
	{"", "", "", "fails_if: {at: /a}", "fails_if: {at: /a, equals: [1]}"},
	{"", "error: /a", "error: /a/a/a"},
	{"", "max_bytes: 393216"},
	{
		"", "", "schema: {type: object}", "schema: {type: object, required: [b]}",
		`schema: {type: object, properties: {a: {$ref: "#/$defs/a"}}, $defs: {a: {oneOf: [
			{type: array, items: {$ref: "#/$defs/a"}},
			{type: object, additionalProperties: {$ref: "#/$defs/a"}},
			{type: object, required: [b], properties: {a: {$ref: "#/$defs/a"}}},
			{type: string}]}}}`,
	},
}

func TestMemoryOfACheckGrowsWithTheReply(t *testing.T) {
	// Most replies are small, so that the test is quick. The room is for the fillings' starts and ends.
	const room = 64 << 10
	sizes := []int{1 << 10, 4 << 10, 20 << 10, 60 << 10, 120 << 10, 380 << 10, contract.MaxReplyBytes - room}
	types := []string{"application/json", "application/json", "text/plain; charset=windows-1252", "image/png"}
	statuses := []int{200, 200, 200, 201, 400, 400, 404, 500}

	contracts := map[string]*contract.Compiled{}
	most := 0
	contracttest.Check(t, func(rt *rapid.T) {
		rules := ""
		for _, choices := range ruleChoices {
			choice := choices[rapid.IntRange(0, len(choices)-1).Draw(rt, "rule")]
			if choice != "" {
				rules += choice + ", "
			}
		}
		if contracts[rules] == nil {
			contracts[rules] = contracttest.Compile(t, pagingArguments+"result: {"+rules+"}")
		}
		c := contracts[rules]

		filled := fillings[rapid.IntRange(0, len(fillings)-1).Draw(rt, "filling")]
		body := `{"a":` + filled.text(rapid.SampledFrom(sizes).Draw(rt, "size")) + "}"
		reply := newReply(rapid.SampledFrom(statuses).Draw(rt, "status"), body)
		reply.Header.Set("Content-Type", rapid.SampledFrom(types).Draw(rt, "type"))
		reply.Header.Set("Content-Encoding", rapid.SampledFrom([]string{"", "", "", "", "br"}).Draw(rt, "compression"))
		reply.Secrets = []string{"k3yabc0123456789"}

		allowed := perReplyByte*len(body) + fixedBytes
		if c.Output != nil {
			allowed += perValidatedByte * min(len(body), c.MaxBytes())
		}
		allocated := contracttest.Allocated(func() {
			_, _ = result.Check(c, nil, reply)
		})
		if allocated > min(allowed, 96<<20) {
			rt.Fatalf("a reply of %d bytes took %d, under %.200s", len(body), allocated, rules)
		}
		most = max(most, allocated)
	})
	t.Logf("the most for one reply was %d MiB", most>>20)
}

func TestMemoryOfALargeErrorIsOnlyItsMessage(t *testing.T) {
	for _, filled := range []filling{
		{start: "[", unit: "1,", end: `"no"]`},
		{start: "[", unit: `"no",`, end: `"no"]`},
		{start: `"`, unit: `no\n`, end: `"`},
	} {
		for _, rules := range []string{"error: /e", ""} {
			c := contracttest.Compile(t, "result: {"+rules+"}")
			reply := newReply(http.StatusBadRequest, `{"no":0,"e":`+filled.text(8_000_000)+"}")
			reply.Secrets = []string{"k3yabc0123456789"}

			var got string
			allocated := contracttest.Allocated(func() {
				got = outcome(c, nil, reply)
			})
			_, said, _ := strings.Cut(got, "It said: ")
			if allocated > 2<<20 || !strings.Contains(said, "no") {
				t.Errorf("%s, %s: %d bytes for %.100s", filled.unit, cmp.Or(rules, "no rule"), allocated, got)
			}
			t.Logf("%s, %s: %d KiB", filled.unit, cmp.Or(rules, "no rule"), allocated>>10)
		}
	}
}

// The property above seldom draws one rule with the largest reply, so this gives each of these every filling.
func TestMemoryOfCutsSlicesAndFailuresAtTheLargestReply(t *testing.T) {
	var contracts []*contract.Compiled
	for _, rules := range []string{
		"max_text: 10",
		"max_text: 393216, max_bytes: 393216",
		`fields: ["/a/{*}/{scalar}", "/a/*/{scalar}", "/a/{scalar}"]`,
		sliced,
		sliced + "records: /a, max_text: 10",
		"fails_if: {at: /a}, error: /a",
		"fails_if: {at: /a, equals: [x]}",
		"fails_if: {header: X-0}, error: /a, headers: [X-0, X-1, X-2, X-3, X-4, X-5, X-6, X-7, " +
			"X-8, X-9, X-10, X-11, X-12, X-13, X-14, X-15]",
	} {
		contracts = append(contracts, contracttest.Compile(t, pagingArguments+"result: {"+rules+"}"))
	}

	most := 0
	for _, filled := range fillings {
		reply := newReply(http.StatusOK, `{"a":`+filled.text(contract.MaxReplyBytes-64<<10)+"}")
		reply.Header.Set("Content-Type", "text/plain; charset=windows-1252")
		reply.Secrets = []string{credential}
		for i := range 16 {
			reply.Header.Set(fmt.Sprint("X-", i), strings.Repeat("%2541&amp;k3yabc0", 120))
		}

		for i, c := range contracts {
			allocated := contracttest.Allocated(func() {
				_, _ = result.Check(c, nil, reply)
			})
			if allocated > perReplyByte*len(reply.Body)+fixedBytes {
				t.Errorf("%.20s took %d bytes under the rules at %d", filled.unit, allocated, i)
			}
			most = max(most, allocated)
		}
	}
	t.Logf("the most for one reply was %d MiB", most>>20)
}

func TestMemoryOfACutStringIsOnlyWhatIsKept(t *testing.T) {
	long := strings.Repeat(`漢\n`, 7<<20/5)
	for _, body := range []string{`{"a":["` + long + `"]}`, long} {
		c := contracttest.Compile(t, "result: {max_text: 2000}")
		reply := newReply(http.StatusOK, body)

		var got string
		allocated := contracttest.Allocated(func() {
			got = outcome(c, nil, reply)
		})
		if allocated > 1<<20 || !strings.Contains(got, "characters cut") {
			t.Errorf("%d bytes for %.100s", allocated, got)
		}
		t.Logf("%d KiB", allocated>>10)
	}
}
