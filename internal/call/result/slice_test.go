package result_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

const sliced = "page: {style: slice, argument: at}, "

func TestSlicesOfRecords(t *testing.T) {
	t.Parallel()
	const (
		two  = sliced + "records: /r, max_records: 2, "
		list = `{"a":[0], "r": [1, 22, 333], "z":[9]}`
	)
	runRuleTests(t, []ruleTest{
		{name: "the first", rules: two, body: list, want: `{"a":[0],"r":[1,22],"z":[9]} | next {"at":2}`},
		{name: "the last", rules: two, arguments: "at: 2", body: list, want: `{"a":[0],"r":[333],"z":[9]} | next null`},
		{name: "the end", rules: two, arguments: "at: 3", body: list, want: `{"a":[0],"r":[],"z":[9]} | next null`},
		{name: "past the end", rules: two, arguments: "at: 4", body: list, want: "the reply has 3 records"},
		{name: "negative", rules: two, arguments: "at: -1", body: list, want: "invalid_argument: /at: must be"},
		{
			name:  "exactly max_bytes",
			rules: two + "max_bytes: 28",
			body:  list,
			want:  `{"a":[0],"r":[1,22],"z":[9]} | next {"at":2}`,
		},
		{
			name:  "one byte less",
			rules: two + "max_bytes: 27",
			body:  list,
			want:  `{"a":[0],"r":[1],"z":[9]} | next {"at":1}`,
		},
		{
			name:      "one record is too large",
			rules:     two + "max_bytes: 25",
			arguments: "at: 1",
			body:      list,
			want:      "call again with at 2.",
		},
		{name: "the envelope is too large", rules: two + "max_bytes: 23", body: list, want: "the result is over"},
		{
			name:      "an index is that of the whole list",
			rules:     two + "fields: [/r/*/id, /r/0/x]",
			arguments: "at: 1",
			body:      `{"r":[{"id":1,"x":1},{"id":2,"x":"LEAK"}]}`,
			want:      `{"r":[{"id":2}]} | next null`,
		},
		{name: "unlisted records", rules: two + "fields: [/z]", body: list, want: `{"z":[9]} | next {"at":2}`},
		{
			name:  "the root, with max_text",
			rules: sliced + "records: '', max_records: 1, max_text: 1",
			body:  ` [["xy"],"LEAK"]`,
			want:  `[["x… [characters cut: 1]"]] | next {"at":1}`,
		},
		{
			name:  "structured content",
			rules: two + "fields: [/r], schema: {type: object}",
			body:  list,
			want:  `{"r":[1,22]} | next {"at":2} | structured {"toolgate_next_page":{"at":2},"r":[1,22]}`,
		},
		{name: "an object", rules: two, body: `{"r":{"a":1}}`, want: `{"r":{"a":1}} | next null`},
		{name: "after an object", rules: two, arguments: "at: 1", body: `{"r":{"a":1}}`, want: "past the end"},
		{name: "no records", rules: two, body: `{"r":null}`, want: `{"r":null} | next null`},
		{name: "no body", rules: two, want: "Success: the service answered 200 OK, with no content. | next null"},
		{name: "after no body", rules: two, arguments: "at: 2", want: "past the end"},
	})
}

func TestSlicesOfText(t *testing.T) {
	t.Parallel()
	const four = sliced + "max_bytes: 4"
	labelled := func(contentType string) http.Header {
		return http.Header{"Content-Type": {contentType}}
	}
	runRuleTests(t, []ruleTest{
		{name: "whole characters", rules: four, body: "ab漢", want: `ab | next {"at":2}`},
		{name: "inside one", rules: four, arguments: "at: 4", body: "ab漢", want: "character, which starts at 2"},
		{name: "the end", rules: four, arguments: "at: 5", body: "ab漢", want: " | next null"},
		{name: "past the end", rules: four, arguments: "at: 6", body: "ab漢", want: "the reply has 5 bytes"},
		{name: "negative", rules: four, arguments: "at: -1", body: "ab", want: "from 0 to 2"},
		{name: "an empty file", rules: four, want: " | next null"},
		{name: "JSON is text", rules: four, body: `{ "a": 1}`, want: `{ "a | next {"at":4}`},
		{
			name:    "offsets are those of UTF-8",
			rules:   four,
			headers: labelled("text/plain; charset=latin1"),
			body:    "\xe9\xe9\xe9",
			want:    `éé | next {"at":4}`,
		},
		{
			name:    "text that is called bytes",
			rules:   four,
			headers: labelled("application/octet-stream"),
			body:    "ab漢",
			want:    `ab | next {"at":2}`,
		},
		{
			name:    "an image that fits",
			rules:   four,
			headers: labelled("image/png"),
			body:    "\x89PNG",
			want:    "\x89PNG | image/png | next null",
		},
		{
			name:    "a part of an image",
			rules:   four,
			headers: labelled("image/png"),
			body:    "\x89PNG\x80",
			want:    "\x89PNG | application/octet-stream | next {\"at\":4}",
		},
	})
}

// walkSlices returns every slice of a reply, in order.
func walkSlices(t *rapid.T, c *contract.Compiled, reply *result.Reply) []*result.Result {
	var slices []*result.Result
	for args := jsontree.NewObject(); !args.IsNull(); {
		res, failure := result.Check(c, args, reply)
		if failure != nil {
			t.Fatalf("at %s: %v", args, failure)
		}
		if len(res.Data) > c.MaxBytes() || len(slices) > len(reply.Body) {
			t.Fatalf("slice %d has %d bytes", len(slices), len(res.Data))
		}
		slices = append(slices, res)
		args = res.NextPage
	}
	return slices
}

func TestSlicesJoinedAreTheFile(t *testing.T) {
	t.Parallel()
	pieces := rapid.OneOf(rapid.SampledFrom([]string{"\r\n", " ", "\uFEFF", "😀", "漢", `{"a":1}`}), rapid.String())

	contracttest.Check(t, func(rt *rapid.T) {
		maxBytes := rapid.IntRange(utf8.UTFMax, 20).Draw(rt, "max_bytes")
		c := contracttest.Compile(t, fmt.Sprintf("%sresult: {%smax_bytes: %d}", ruleArguments, sliced, maxBytes))

		reply := newReply(http.StatusOK, strings.Join(rapid.SliceOf(pieces).Draw(rt, "text"), ""))
		reply.Header.Set("Content-Type", "text/plain; charset=utf-8")
		if rapid.Bool().Draw(rt, "is bytes") {
			reply.Body = rapid.SliceOf(rapid.Byte()).Draw(rt, "bytes")
			reply.Header.Set("Content-Type", "application/octet-stream")
		}

		var joined []byte
		for _, slice := range walkSlices(rt, c, reply) {
			if slice.MediaType == "" && !utf8.Valid(slice.Data) {
				rt.Fatalf("the text %q is broken", slice.Data)
			}
			joined = append(joined, slice.Data...)
		}
		if !bytes.Equal(joined, reply.Body) {
			rt.Fatalf("got %q, want %q", joined, reply.Body)
		}
	})
}

func TestSlicesHoldEachRecordOnce(t *testing.T) {
	t.Parallel()
	values := contracttest.Value([]string{"r", "[", "{", ","}, 2)

	contracttest.Check(t, func(rt *rapid.T) {
		records := rapid.SliceOfN(values, 0, 12).Draw(rt, "records")
		list := jsontree.NewArray()
		inner := jsontree.NewObject().Add("r", list).Add("after", values.Draw(rt, "after"))
		body := jsontree.NewObject().Add("r", values.Draw(rt, "before")).Add("in", inner)
		envelope := body.String()
		list.Items = records

		largest := 0
		for _, record := range records {
			largest = max(largest, len(record.String()))
		}
		maxBytes := len(envelope) + largest + rapid.IntRange(0, 60).Draw(rt, "room")
		maxRecords := rapid.IntRange(1, 6).Draw(rt, "max_records")
		fields := rapid.SampledFrom([]string{"", "fields: [/r, /in]", "fields: [/r, /in/r/*, /in/after]"})
		c := contracttest.Compile(t, fmt.Sprintf("%sresult: {%srecords: /in/r, max_bytes: %d, max_records: %d, %s}",
			ruleArguments, sliced, maxBytes, maxRecords, fields.Draw(rt, "fields")))

		joined := jsontree.NewArray()
		for _, slice := range walkSlices(rt, c, newReply(http.StatusOK, body.String())) {
			tree, err := jsontree.Parse(slice.Data)
			if err != nil {
				rt.Fatalf("%v in %s", err, slice.Data)
			}
			held := tree.Get("in").Get("r").Items
			joined.Items = append(joined.Items, held...)

			isFull := len(held) == maxRecords || len(joined.Items) == len(records)
			if !isFull && len(slice.Data)+len(",")+len(records[len(joined.Items)].String()) <= maxBytes {
				rt.Fatalf("%s has room for another record", slice.Data)
			}
			tree.Get("in").Set("r", jsontree.NewArray())
			if len(held) > maxRecords || tree.String() != envelope {
				rt.Fatalf("got the slice %s", slice.Data)
			}
		}
		if joined.String() != list.String() {
			rt.Fatalf("got %s, want %s", joined, list)
		}
	})
}
