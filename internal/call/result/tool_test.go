package result_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/redact"
	"toolgate/internal/call/result"
	"toolgate/internal/contracttest"
)

// toolOutcome returns all that a model would get of an MCP server's result, under some result rules.
func toolOutcome(t *testing.T, rules, toolResult string) string {
	c := contracttest.Compile(t, "protocol: mcp, effect: read_only, result: {"+rules+"}")
	tool, failure := result.ReadToolReply([]byte(toolResult))
	if failure != nil {
		return string(failure.Code)
	}

	reply := &result.Reply{
		Status:  http.StatusOK,
		Header:  http.Header{"Etag": {"of the transport"}},
		Secrets: []string{"the-upstreams-own-key"},
		Tool:    tool,
	}
	res, failure := result.Check(c, nil, reply)
	if failure != nil {
		_, said, _ := strings.Cut(failure.Message, "It said:")
		return string(failure.Code) + said
	}

	seen := res.MediaType + string(res.Data) + res.RecordVersion
	for _, item := range res.Others {
		seen += " | " + item.MediaType + string(item.Data)
	}
	return seen
}

func texts(all ...string) string {
	var items []string
	for _, text := range all {
		items = append(items, fmt.Sprintf(`{"type":"text","text":%q}`, text))
	}
	return strings.Join(items, ",")
}

func TestTheRulesApplyToAnMCPResult(t *testing.T) {
	t.Parallel()
	const (
		record   = `{"id":19.90,"pin":"0000"}`
		image    = `{"type":"image","mimeType":"image/png","data":"UE5H"}`
		resource = `{"type":"resource","resource":{"uri":"a:b","text":"inside"}}`
		blob     = `{"type":"resource","resource":{"uri":"a:b","blob":"UE5H","mimeType":"nonsense"}}`
		link     = `{"type":"resource_link","uri":"a:b","name":"n"}`
		inLines  = `{"type":"image","mimeType":"image/png","data":"UE5H\r\nUE5H\n"}`
		broken   = `{"type":"image","mimeType":"image/png","data":"no base64!"}`
		denied   = `{"error":"denied"}`
		onlyID   = "fields: [/id]"
		eachID   = "fields: [/*/id]"
	)
	content := func(items ...string) string {
		return `{"_meta":{"pin":"0000"},"content":[` + strings.Join(items, ",") + `]}`
	}
	with := func(member, result string) string {
		return "{" + member + "," + result[len("{"):]
	}
	structured := func(items ...string) string {
		return with(`"structuredContent":`+record, content(items...))
	}
	wrapped := func(value string, repeats ...string) string {
		return with(`"structuredContent":{"result":`+value+`}`, content(texts(repeats...)))
	}
	failed := func(items ...string) string {
		return with(`"isError":true`, content(items...))
	}

	tests := []struct {
		name   string
		rules  string
		result string
		want   string
	}{
		{name: "texts", result: content(texts("a", "b"), resource, link), want: "a\nb\ninside\nresource_link: a:b n"},
		{name: "files", result: content(image, blob), want: "image/pngPNG | application/octet-streamPNG"},
		{name: "base64 in lines", result: content(inLines), want: "image/pngPNGPNG"},
		{name: "a broken file", result: content(texts("a"), broken), want: "contract_violation"},
		{name: "an unknown type", result: content(`{"type":"video","text":"x"}`, texts("a")), want: "a"},
		{name: "structure", result: structured(texts(record, "Hi."), image), want: record + " | Hi. | image/pngPNG"},
		{name: "other JSON", result: structured(texts(`{"pin": "0000", "id": 19.9}`, "[1]")), want: record + " | [1]"},
		{name: "a wrapped list", result: wrapped(`["a",{"b":1}]`, "a", `{"b": 1}`), want: `{"result":["a",{"b":1}]}`},
		{name: "a wrapped text", result: wrapped(`"a"`, "a"), want: "a"},
		{name: "nothing", result: `{"task":{}}`, want: "contract_violation"},
		{name: "no structure", result: with(`"structuredContent":null`, content(texts("a"))), want: "a"},
		{name: "a secret", result: structured(texts("the-upstreams-own-key")), want: record + " | [hidden]"},

		{name: "fields of structure", rules: onlyID, result: structured(texts("0000"), image), want: `{"id":19.90}`},
		{name: "fields of text", rules: onlyID, result: content(texts("0000", record), resource), want: `{"id":19.90}`},
		{name: "fields of prose", rules: onlyID, result: content(texts("0000")), want: "contract_violation"},
		{name: "fields of a file", rules: onlyID, result: content(image), want: "contract_violation"},
		{name: "fields beside a broken file", rules: onlyID, result: structured(broken), want: `{"id":19.90}`},
		{name: "a list of a broken file", rules: eachID, result: content(broken), want: "contract_violation"},
		{name: "wrapped JSON", rules: onlyID, result: wrapped(strconv.Quote(record), record), want: `{"id":19.90}`},
		{name: "elements", rules: eachID, result: content(texts(record, record)), want: `[{"id":19.90},{"id":19.90}]`},
		{name: "one element", rules: eachID, result: content(texts(record)), want: `[{"id":19.90}]`},
		{name: "no element", rules: eachID, result: content(), want: `[]`},
		{name: "a whole list", rules: eachID, result: content(texts("[" + record + "]")), want: `[{"id":19.90}]`},
		{
			name:   "a list that was not expected",
			rules:  onlyID,
			result: content(texts(record, record)),
			want: `{"id":19.90} | This is only the first of 2 parts of the service's result. ` +
				"The contract leaves the others out.",
		},
		{name: "a schema", rules: "schema: {type: object}", result: structured(texts("0000")), want: record},
		{name: "fails_if", rules: "fails_if: {at: /pin}, " + onlyID, result: structured(), want: "upstream_error"},
		{
			name:   "fails_if in place of a list",
			rules:  "fails_if: {at: /error}, error: /error, " + eachID,
			result: content(texts(denied)),
			want:   "upstream_error denied",
		},
		{
			name:   "fails_if in place of records",
			rules:  `records: "", fails_if: {at: /ok, equals: false}`,
			result: content(texts(`{"ok":false}`)),
			want:   `upstream_error {"ok":false}`,
		},
		{
			name:   "an error in place of a list",
			rules:  "error: /error, " + eachID,
			result: content(texts(denied)),
			want:   "upstream_error denied",
		},
		{
			name:   "one element with an error of its own",
			rules:  "error: /error, " + eachID,
			result: content(texts(`{"id":1,"error":"late"}`)),
			want:   `[{"id":1}]`,
		},
		{
			name:   "whole elements",
			rules:  "error: /error, fields: [/*]",
			result: content(texts(denied)),
			want:   "[" + denied + "]",
		},
		{name: "max_bytes", rules: "max_bytes: 5", result: content(texts("abc"), image), want: "contract_violation"},
		{
			name:   "max_text",
			rules:  "max_text: 4",
			result: structured(texts("abcde")),
			want:   record + " | abcd… [characters cut: 1]",
		},

		{name: "an error", result: failed(texts("no the-upstreams-own-key")), want: "upstream_error no [hidden]"},
		{name: "an error under fields", rules: onlyID, result: failed(texts(record)), want: "upstream_error"},
		{name: "its place", rules: "error: /id", result: failed(texts(record)), want: "upstream_error 19.90"},
		{name: "text", rules: `error: ""`, result: failed(resource, texts("no", "more")), want: "upstream_error no"},
		{name: "no object", rules: `error: "", ` + onlyID, result: failed(texts(record)), want: "upstream_error"},
		{name: "an unclear error", result: with(`"isError":"yes"`, content()), want: "contract_violation"},
		{name: "many files", result: content(strings.Repeat(image+",", 200) + image), want: "contract_violation"},
	}
	for _, test := range tests {
		want := strings.ReplaceAll(test.want, "[hidden]", redact.Placeholder)
		if got := toolOutcome(t, test.rules, test.result); got != want {
			t.Errorf("%s: got %q, want %q", test.name, got, want)
		}
	}
}

// To put JSON in order takes time in proportion to its depth times its size.
func TestDeepTextsAreComparedOnlyAsTheyAreWritten(t *testing.T) {
	t.Parallel()
	for depth, wantsText := range map[int]bool{jsontree.MaxDepth: false, jsontree.MaxDepth + 1: true} {
		sorted := strings.Repeat(`{"a":0,"b":`, depth) + "1" + strings.Repeat("}", depth)
		unsorted := strings.Repeat(`{"b":`, depth) + "1" + strings.Repeat(`,"a":0}`, depth)

		want := sorted
		if wantsText {
			want += " | " + unsorted
		}
		got := toolOutcome(t, "", `{"structuredContent":`+sorted+`,"content":[`+texts(sorted, unsorted)+`]}`)
		if got != want {
			t.Errorf("at %d levels: got %q, want %q", depth, got, want)
		}
	}
}
