package mcpapi

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/catalog"
)

func TestCallResults(t *testing.T) {
	t.Parallel()
	const (
		trace = `{"type":"text","text":"trace_id: t1"}`
		meta  = `"_meta":{"toolgate/call":{"trace_id":"t1","code":"ok","retryable":false,"digest":"d1",` +
			`"read_at":"2030-01-31T12:00:00Z"`
	)
	tests := []struct {
		name   string
		modern bool
		result result.Result
		// want is the members of the result.
		want string
	}{
		{
			name:   "text, with no escapes that JSON does not need",
			result: result.Result{Data: []byte("<a> & 東")},
			want:   `"content":[{"type":"text","text":"<a> & 東"},` + trace + `],"isError":false,` + meta + `}}`,
		},
		{
			name: "an empty text",
			want: `"content":[{"type":"text","text":""},` + trace + `],"isError":false,` + meta + `}}`,
		},
		{
			name:   "structured content, with its order and digits",
			result: result.Result{Data: []byte(`{"z":1.10,"a":9007199254740993}`), Structured: true},
			want: `"content":[{"type":"text","text":"{\"z\":1.10,\"a\":9007199254740993}"},` + trace + `],` +
				`"structuredContent":{"z":1.10,"a":9007199254740993},"isError":false,` + meta + `}}`,
		},
		{
			name:   "the last page of a record with an ETag",
			result: result.Result{Data: []byte("[]"), NextPage: jsontree.NewNull(), RecordVersion: "v7"},
			want: `"content":[{"type":"text","text":"[]"},` + trace + `,{"type":"text","text":"next_page: null"}],` +
				`"isError":false,` + meta + `,"record_version":"v7"}}`,
		},
		{
			name:   "an image",
			result: result.Result{Data: []byte{0xff}, MediaType: "image/png"},
			want: `"content":[{"type":"image","data":"/w==","mimeType":"image/png"},` + trace + `],` +
				`"isError":false,` + meta + `}}`,
		},
		{
			name:   "other bytes",
			result: result.Result{Data: []byte{0xff}, MediaType: "application/pdf"},
			want: `"content":[{"type":"resource","resource":{"uri":"toolgate://calls/t1",` +
				`"mimeType":"application/pdf","blob":"/w=="}},` + trace + `],"isError":false,` + meta + `}}`,
		},
		{
			name:   "a revision with no handshake",
			modern: true,
			want: `"content":[{"type":"text","text":""},` + trace + `],"isError":false,"resultType":"complete",` +
				meta + `},"io.modelcontextprotocol/serverInfo":{"name":"toolgate","version":"dev"}}`,
		},
	}
	for _, test := range tests {
		msg := &message{id: jsontree.NewInt(1), modern: test.modern}
		body, err := encodeResult(msg, newCallResult(msg, &gateway.Outcome{
			Record: audit.Record{TraceID: "t1", Code: toolerr.OK, Digest: "d1"},
			Result: &test.result,
			ReadAt: time.Date(2030, time.January, 31, 12, 0, 0, 0, time.UTC),
		}))

		want := `{"jsonrpc":"2.0","id":1,"result":{` + test.want + "}}\n"
		if err != nil || string(body) != want {
			t.Errorf("%s: got %v\n%s, want\n%s", test.name, err, body, want)
		}
	}
}

func TestAPageHoldsAsManyToolsAsFitALambdaReply(t *testing.T) {
	t.Parallel()
	const overAThird = contract.MaxLambdaBody/3 + 1
	var tools []*catalog.Listed
	for _, name := range []string{"a", "b", "c", "d"} {
		tools = append(tools, &catalog.Listed{Name: name, QuotedSize: overAThird})
	}

	tests := []struct {
		cursor string
		names  string
		next   string
	}{
		{cursor: "", names: "ab", next: "b"},
		{cursor: "b", names: "cd"},
		{cursor: "c_gone", names: "d"},
		{cursor: "z"},
	}
	for _, test := range tests {
		page := pageAfter(tools, test.cursor)
		names := ""
		for _, tool := range page.tools {
			names += tool.Name
		}
		if names != test.names || page.nextCursor != test.next {
			t.Errorf("after %q: got %q, then %q", test.cursor, names, page.nextCursor)
		}
	}
}

func TestInsertingToolsGivesWhatTheEncoderWould(t *testing.T) {
	t.Parallel()
	words := []string{"tools", `"tools":[`, `"result":{"tools":[]}`, `\`}
	ids := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 3), func(parts []string) *jsontree.Value {
		return jsontree.NewString(strings.Join(parts, ""))
	})

	contracttest.Check(t, func(t *rapid.T) {
		msg := &message{id: ids.Draw(t, "id"), modern: rapid.Bool().Draw(t, "modern")}
		empty := listResult{CacheScope: "private", commonMembers: msg.commonMembers()}
		full := empty

		var page toolPage
		for _, tool := range rapid.SliceOfN(contracttest.Object(words, 1), 0, 3).Draw(t, "tools") {
			page.tools = append(page.tools, &catalog.Listed{Definition: tool.Append(nil)})
			full.Tools = append(full.Tools, jsontext.Value(tool.Append(nil)))
		}

		frame, frameErr := encodeResult(msg, empty)
		want, wantErr := encodeResult(msg, full)
		if frameErr != nil || wantErr != nil {
			t.Fatal(frameErr, wantErr)
		}
		if got := page.insertInto(frame); !slices.Equal(got, want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
