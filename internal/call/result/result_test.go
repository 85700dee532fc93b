package result_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

var now = time.Date(2031, 4, 9, 12, 0, 0, 0, time.UTC)

// seen returns all that the model would get of a reply.
func seen(c *contract.Compiled, args *jsontree.Value, status int, body, link string) string {
	res, refusal := result.Check(c, args, &result.Reply{Status: status, Header: http.Header{"Link": {link}}, Body: []byte(body), ReadAt: now})
	switch {
	case refusal != nil:
		return string(refusal.Code) + ": " + refusal.Message + " " + refusal.Reason
	case res.NextPage != nil:
		return "next " + res.NextPage.String()
	}
	return string(res.Data)
}

const (
	violation = "contract_violation: "
	takes     = `input_schema: {properties: {at: {type: integer}, size: {}, c: {type: string}}}, `
)

func TestRules(t *testing.T) {
	for _, row := range []struct {
		rules      string
		status     int
		body, want string
	}{
		{`fields: [/a/*/b, /c]`, 200, `{"z":1,"a":[{"b":1.50,"x":2},{"x":3},null],"c":{"d":9007199254740993}}`, `{"a":[{"b":1.50},{},null],"c":{"d":9007199254740993}}`},
		{`fields: [/a~1b]`, 200, "\uFEFF{\"a/b\":1,\"a\":2}\r\n", `{"a/b":1}`},
		{`fields: [/a/*/b]`, 200, `{"a":{"k":{"b":1}}}`, violation},
		{`fields: [/a/b]`, 200, `{"a":"text"}`, violation},
		{`fields: [/a]`, 200, `<html>`, violation},
		{`fields: [/a]`, 200, `{"a":1,"a":2}`, violation},
		{`fields: [/a], max_bytes: 7`, 200, `{"a":1,"long":"dropped first"}`, `{"a":1}`},
		{`max_bytes: 6`, 200, `{"a":1}`, violation},
		{`records: /r, max_records: 2`, 200, `{"r":[1,2]}`, `{"r":[1,2]}`},
		{`records: /r, max_records: 2`, 200, `{"r":[1,2,3]}`, violation},
		{`records: /r`, 200, `{}`, violation},
		{`schema: {type: object, required: [a]}`, 200, `{"b":1}`, violation},
		{`lookup: true`, 404, `gone`, `{"found":false,"item":null}`},
		{`lookup: true`, 403, ``, "not_available"},
		{`lookup: true`, 200, `null`, violation},
		{`fresh: {at: /t, max_age_s: 60}`, 200, `{"t":"2031-04-09T13:59:00+02:00"}`, `{"t":`},
		{`fresh: {at: /t, max_age_s: 60}`, 200, `{"t":"2031-04-09T11:58:59Z"}`, "stale_data"},
		{`fresh: {at: /t, max_age_s: 60}`, 200, `{"t":1}`, violation},
		{`fields: [/a], error: /m`, 422, `{"m":"too late"}`, "invalid_argument: the service refused the arguments; correct the call. It said: too late "},
		{`fields: [/a]`, 422, `{"m":"too late"}`, "invalid_argument: the service refused the arguments; correct the call. the upstream"},
		{`max_bytes: 9`, 400, strings.Repeat("x", 2000), "invalid_argument: the service refused the arguments; correct the call. It said: " + strings.Repeat("x", 1024) + " "},
	} {
		if got := seen(contracttest.Compile(t, "result: {"+row.rules+"}"), nil, row.status, row.body, ""); !strings.HasPrefix(got, row.want) {
			t.Errorf("%s on %.80s: got %s", row.rules, row.body, got)
		}
	}
}

func TestPages(t *testing.T) {
	const link = `<https://elsewhere.example/x?c=a,b>; rel="prev", <https://elsewhere.example/x?c=n%2B1&z=1>; rel="next"`
	// Each row is a page rule, the arguments, the reply's members beside two records, and the outcome.
	for _, row := range [][4]string{
		{`style: offset, argument: at`, `{at: 4}`, ``, `next {"at":6}`},
		{`style: offset, argument: at, total: /t`, `{at: 4}`, `,"t":6`, `next null`},
		{`style: offset, argument: at, more: /m`, `{}`, `,"m":false`, `next null`},
		{`style: offset, argument: at, more: /m, total: /t`, `{}`, `,"m":false,"t":3`, violation},
		{`style: offset, argument: at, next: /n`, `{at: 4}`, `,"n":7`, violation},
		{`style: offset, argument: at, next: /n`, `{at: 4}`, `,"n":5`, violation},
		{`style: offset, argument: at, limit_argument: size`, `{size: 1}`, ``, violation},
		{`style: page, argument: at`, `{}`, ``, `next {"at":2}`},
		{`style: page, argument: at, limit_argument: size, total: /t`, `{at: 3, size: 2}`, `,"t":6`, `next null`},
		{`style: page, argument: at, next: /n`, `{at: 3}`, `,"n":3`, violation},
		{`style: cursor, argument: c, next: /n`, `{}`, `,"n":"k"`, `next {"c":"k"}`},
		{`style: cursor, argument: c, next: /n`, `{c: k}`, `,"n":"k"`, violation},
		{`style: cursor, argument: c, next: /n`, `{c: k}`, `,"n":""`, `next null`},
		{`style: cursor, argument: c, next: /n`, `{}`, `,"n":{"hidden":1}`, violation},
		{`style: cursor, argument: c, next: /n, more: /m`, `{}`, `,"m":true`, violation},
		{`style: cursor, argument: c, last: /id, more: /m`, `{}`, `,"m":true`, `next {"c":"2"}`},
		{`style: link, argument: c`, `{}`, ``, `next {"c":"n+1"}`},
		{`style: link, argument: at`, `{}`, ``, violation},
	} {
		c := contracttest.Compile(t, takes+"result: {records: /r, page: {"+row[0]+"}}")
		if got := seen(c, contracttest.Tree(t, row[1]), 200, `{"r":[{"id":1},{"id":2}]`+row[2]+"}", link); !strings.HasPrefix(got, row[3]) {
			t.Errorf("%s: got %s", row, got)
		}
	}
}

// mark returns a copy of a reply in which each string and key outside the fields reads LEAK.
func mark(v *jsontree.Value, fields []jsontree.Pointer) *jsontree.Value {
	if slices.ContainsFunc(fields, func(f jsontree.Pointer) bool { return len(f) == 0 }) {
		return v
	}
	if v.IsScalar() {
		return jsontree.NewString("LEAK")
	}
	marked := v.Copy()
	for i, item := range v.Items {
		key := strconv.Itoa(i)
		if v.Is(jsontree.Object) {
			key = v.Keys[i]
		}
		var below []jsontree.Pointer
		for _, f := range fields {
			if f[0] == key && key != "*" || f[0] == "*" && v.Is(jsontree.Array) {
				below = append(below, f[1:])
			}
		}
		if marked.Items[i] = mark(item, below); below == nil && v.Is(jsontree.Object) && key != "*" {
			marked.Keys[i] = "LEAK" + key
		}
	}
	return marked
}

func allowlisted(t testing.TB, fields []string, more string) *contract.Compiled {
	source := contracttest.Source(t, "result: {"+more+"}")
	source.Get("operations").Items[0].Get("result").Set("fields", jsontree.NewStrings(fields...))
	doc, _ := lint.Parse(source)
	if doc == nil {
		return nil
	}
	c, _ := contract.Compile(doc.Contract(0))
	return c
}

func TestNothingOutsideFieldsReachesTheModel(t *testing.T) {
	var contracts []*contract.Compiled
	for _, fields := range [][]string{{"/a"}, {"/a/b", "/b"}, {"/a/*/b", "/a/0/a"}, {"/*/a", "/*/b/*"}} {
		for _, more := range []string{"", "lookup: true", `records: "", max_records: 1`, "schema: {type: object, properties: {a: {const: 1}}}", "fresh: {at: /LEAKc, max_age_s: 1}"} {
			contracts = append(contracts, allowlisted(t, fields, more))
		}
	}
	replies, passed := contracttest.Value([]string{"a", "b", "a", "b", "c", "A", "0", "*"}, 3), 0
	contracttest.Check(t, func(t *rapid.T) {
		reply, status := replies.Draw(t, "reply"), rapid.SampledFrom([]int{200, 200, 200, 400, 404, 409, 500}).Draw(t, "status")
		for _, c := range contracts {
			got := seen(c, nil, status, mark(reply, c.Fields).String(), "")
			if strings.Contains(strings.ReplaceAll(got, `"/LEAKc"`, ""), "LEAK") {
				t.Fatalf("%s let through %s", c.Operation.Result.Fields, got)
			}
			if strings.HasPrefix(got, `{"a"`) {
				passed++
			}
		}
	})
	if passed < 100 {
		t.Errorf("only %d replies passed with a field in them", passed)
	}
}

func FuzzFields(f *testing.F) {
	f.Add("/a/*/b", "/c~1d", `{"a":[{"b":1,"x":2}],"c/d":[],"e":3}`)
	f.Add("/0", "/*/a", `[1,{"a":null,"\u0061b":2}]`)
	f.Add("/\uffff", "/\x00", `{"\uffff":1,"\u0000":2,"a":3}`)
	f.Fuzz(func(t *testing.T, one, two, body string) {
		c := allowlisted(t, []string{one, two}, "")
		if c == nil || strings.Contains(one+two, "LEAK") {
			return
		}
		seen(c, nil, 200, body, "")
		if reply, err := jsontree.Parse([]byte(body)); err == nil && !strings.Contains(reply.String(), "LEAK") {
			if got := seen(c, nil, 200, mark(reply, c.Fields).String(), ""); strings.Contains(got, "LEAK") {
				t.Fatalf("let through %s", got)
			}
		}
	})
}

func TestNoSpellingOfTheCredentialReachesTheModel(t *testing.T) {
	const secret = `k3y/a+b"&=`
	for rules, bodies := range map[string][]string{
		"":                    {"no " + secret, `{"m": "no k3y\/a\u002Bb\"\u0026="}`, "no k3y%2Fa%2Bb%22%26%3D", "no k3y/a+b&#34;&amp;=", strings.Repeat("x", 1015) + secret},
		"result: {error: /m}": {`{"m": "no k3y\/a\u002Bb\"\u0026="}`},
	} {
		for _, body := range bodies {
			_, refusal := result.Check(contracttest.Compile(t, rules), nil, &result.Reply{Status: 400, Body: []byte(body), Secrets: []string{secret}})
			if strings.Contains(refusal.Message, "k3y") || !strings.Contains(refusal.Message, "[secret]") {
				t.Errorf("%.50s: got %s", body, refusal.Message)
			}
		}
	}
}
