package request_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/request"
	"toolgate/internal/contract"
	"toolgate/internal/contracttest"
)

var caller = &identity.Caller{Persona: contract.Persona{User: "u1", Tenant: "t1", Roles: []string{"a", "b"}}}

func build(c *contract.Compiled, given *jsontree.Value) (*http.Request, string, *toolerr.Error) {
	args, refusal := request.Validate(c, given)
	if refusal != nil {
		return nil, "", refusal
	}
	req, refusal := request.Build(context.Background(), c, args, caller)
	if refusal != nil {
		return nil, "", refusal
	}
	body, _ := io.ReadAll(req.Body)
	return req, string(body), nil
}

const (
	takesV = `input_schema: {type: object, required: [v], properties: {v: {}}}, `
	open   = `input_schema: {type: object, additionalProperties: true, properties: {size: {type: integer}}}, `
	form   = `method: POST, body_type: application/x-www-form-urlencoded, `
	tenant = `inject: [{from: tenant, in: query, name: tenant_id}], `
)

func TestBuild(t *testing.T) {
	// Each row is an operation, arguments, and the request as "URI|X-V header|content type|body".
	for _, row := range [][3]string{
		{takesV + `path: "/n/{v}"`, `{"v":9007199254740993}`, "/n/9007199254740993"},
		{takesV + `path: "/folders/{v}"`, `{"v":"Q1 plan 50%?#"}`, "/folders/Q1%20plan%2050%25%3F%23"},
		{takesV + `path: "/jobs/{v}:pause"`, `{"v":"j"}`, "/jobs/j:pause"},
		{takesV + `path: "/{v}/mirror/{v}"`, `{"v":"{v}"}`, "/%7Bv%7D/mirror/%7Bv%7D"},
		{takesV + `path: "/f/{v}", params: {v: {slash: true}}`, `{"v":"a b/漢"}`, "/f/a%20b/%E6%BC%A2"},
		{takesV + `path: "/f/{v}", params: {v: {style: label, explode: true}}`, `{"v":[1,2]}`, "/f/.1.2"},
		{takesV + `path: "/f/{v}", params: {v: {style: matrix}}`, `{"v":[1,2]}`, "/f/;v=1,2"},
		{takesV + `path: "/f/{v}", params: {v: {explode: true}}`, `{"v":{"a":1,"b":2}}`, "/f/a=1,b=2"},
		{`base_url: "https://h.example/depot/v2"`, `{}`, "/depot/v2/x"},
		{`base_url: "https://h.example/depot/v2/"`, `{}`, "/depot/v2/x"},
		{takesV + `path: "/x?fixed=1"`, `{"v":48000000}`, "/x?fixed=1&v=48000000"},
		{takesV, `{"v":["n","e"]}`, "/x?v=n&v=e"},
		{takesV + `params: {v: {explode: false}}`, `{"v":["n","e,w"]}`, "/x?v=n,e%2Cw"},
		{takesV + `params: {v: {style: pipeDelimited}}`, `{"v":["n","e"]}`, "/x?v=n%7Ce"},
		{takesV + `params: {v: {style: spaceDelimited}}`, `{"v":["n","e"]}`, "/x?v=n%20e"},
		{takesV + `params: {v: {name: price}}`, `{"v":{"min":5,"max":9}}`, "/x?price[min]=5&price[max]=9"},
		{takesV + `params: {v: {style: form}}`, `{"v":{"min":5,"max":9}}`, "/x?min=5&max=9"},
		{takesV + `params: {v: {style: deepObject}}`, `{"v":{"b":[{"c":true}]}}`, "/x?v[b][0][c]=true"},
		{takesV, `{"v":null}`, "/x"},
		{takesV + `params: {v: {in: none}}`, `{"v":1}`, "/x"},
		{takesV + `params: {v: {in: header, name: X-V}}`, `{"v":[1,2]}`, "/x|1,2"},
		{`inject: [{from: roles, in: header, name: X-V}]`, `{}`, "/x|a,b"},
		{takesV + form, `{"v":"a&b +1"}`, "/x||application/x-www-form-urlencoded|v=a%26b+%2B1"},
		{takesV + `method: POST, params: {v: {in: whole_body}}`, `{"v":[1,{"a":2.50}]}`, `/x||application/json|[1,{"a":2.50}]`},
		{takesV + `method: POST, params: {v: {in: whole_body}}, inject: [{from: user, in: body, name: by}]`, `{"v":{"k":1}}`, `/x||application/json|{"k":1,"by":"u1"}`},
		{takesV + `method: POST, body_type: text/plain, params: {v: {in: whole_body}}`, `{"v":"a\nb"}`, "/x||text/plain; charset=utf-8|a\nb"},
		{`method: PATCH, body_type: application/merge-patch+json, params: {q: {in: query}}, input_schema: {properties: {due: {}, kept: {default: 1}, q: {default: 2}}}`,
			`{"due":null}`, `/x?q=2||application/merge-patch+json|{"due":null}`},
	} {
		req, body, refusal := build(contracttest.Compile(t, row[0]), contracttest.Tree(t, row[1]))
		if refusal != nil {
			t.Errorf("%s: %s", row, refusal.Message)
		} else if got := strings.TrimRight(strings.Join([]string{req.URL.RequestURI(), req.Header.Get("X-V"), req.Header.Get("Content-Type"), body}, "|"), "|"); got != row[2] {
			t.Errorf("%s: got %s", row, got)
		}
	}
}

func TestMultipart(t *testing.T) {
	req, body, _ := build(contracttest.Compile(t, takesV+"method: POST, body_type: multipart/form-data"), contracttest.Tree(t, `{"v":"a\r\n--b"}`))
	req.Body = io.NopCloser(strings.NewReader(body))
	if got := req.FormValue("v"); got != "a\r\n--b" {
		t.Errorf("got %q", got)
	}
}

func TestRefusals(t *testing.T) {
	for operation, arguments := range map[string][]string{
		takesV + `path: "/f/{v}"`:                             {`{"v":""}`, `{"v":"."}`, `{"v":".."}`, `{"v":"a/b"}`, `{"v":"a\\b"}`, `{"v":"a\n"}`, `{"v":null}`, `{}`, `[]`},
		takesV + `path: "/f/{v}", params: {v: {slash: true}}`: {`{"v":"a/../b"}`, `{"v":"/a"}`},
		takesV + `path: "/f/.{v}"`:                            {`{"v":"."}`},
		takesV + `params: {v: {in: header, name: X-V}}`:       {`{"v":"a\r\nX-Tenant: t2"}`, `{"v":1,"unlisted":1}`},
		open + tenant:                 {`{"tenant_id":1}`, `{"Tenant-ID":1}`, `{"tenant_id[0]":1}`, `{"_method":"DELETE"}`, `{"SIZE":"x"}`, `{"size":1e999999}`},
		open + `path: "/x?mode=safe"`: {`{"Mode":"x"}`},
		open + `auth: {type: query, name: key, secret: s}`:              {`{"KEY":"x"}`},
		takesV + tenant + `params: {v: {style: form}}`:                  {`{"v":{"tenant_id":"t2"}}`},
		takesV + tenant + `method: POST, params: {v: {in: whole_body}}`: {`{"v":{"TENANT_ID":"t2"}}`},
	} {
		for _, given := range arguments {
			if _, _, refusal := build(contracttest.Compile(t, operation), contracttest.Tree(t, given)); refusal == nil || refusal.Code != toolerr.InvalidArgument {
				t.Errorf("%s with %s: got %v", operation, given, refusal)
			}
		}
	}
}

// guarded returns operations that leave the model as much room as a review could.
func guarded(t testing.TB) (all []*contract.Compiled) {
	const common = `base_url: "https://h.example/base", path: "/t/{org}/{id}/end", method: POST, inject: [{from: tenant, in: path, name: org},` +
		`{from: tenant, in: query, name: tenant_id}, {from: tenant, in: body, name: tenant_id}, {from: tenant, in: header, name: X-Tenant}],` +
		`input_schema: {type: object, additionalProperties: true, required: [id], properties: {id: {}, q: {}, h: {}, b: {}}}, `
	for _, rest := range []string{
		`params: {q: {in: query}, h: {in: header}}`,
		`params: {id: {slash: true}, q: {in: query, style: form}, h: {in: header}, b: {in: whole_body}}`,
		`body_type: application/x-www-form-urlencoded, params: {id: {style: label}, q: {in: query, style: deepObject}, h: {in: header}, b: {style: form}}`,
	} {
		all = append(all, contracttest.Compile(t, common+rest))
	}
	return all
}

// breach says how a request escapes its contract, as a forgiving server would read it, or "".
func breach(req *http.Request, body string) string {
	tenants := func(values url.Values) (all []string) {
		for name, list := range values {
			if name, _, _ = strings.Cut(name, "["); strings.EqualFold(strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(name), "tenant_id") {
				all = append(all, list...)
			}
		}
		return all
	}
	inBody, _ := url.ParseQuery(body)
	if req.Header.Get("Content-Type") == contract.BodyJSON {
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(body), &members)
		inBody = url.Values{}
		for name, value := range members {
			inBody.Add(name, strings.Trim(string(value), `"`))
		}
	}
	path := req.URL.Path
	switch {
	case req.URL.Host != "h.example" || req.URL.Fragment != "" || !strings.HasPrefix(path, "/base/t/t1/") || !strings.HasSuffix(path, "/end"):
		return "another host or path"
	case strings.Contains(path, "/../") || strings.Contains(path, "/./") || strings.Contains(path, "//") || strings.Contains(path, `\`):
		return "a path that resolves elsewhere"
	case strings.Join(append(append(tenants(req.URL.Query()), tenants(inBody)...), req.Header.Values("X-Tenant")...), " ") != "t1 t1 t1":
		return "another tenant"
	case strings.ContainsAny(req.Header.Get("h"), "\r\n"):
		return "a split header"
	}
	return ""
}

func TestUpstreamSeesTheInjectedIdentityForAnyArguments(t *testing.T) {
	operations, built := guarded(t), 0
	words := []string{"q", "h", "b", "a", "tenant_id", "Tenant-Id", "tenant_id[x]", "tenant.id", "org", "X-Tenant", "..", "../t2", "%2e%2e", "a&tenant_id=t2", "@evil.example", "#", "\r\n"}
	contracttest.Check(t, func(t *rapid.T) {
		args := contracttest.Object(words, 2).Draw(t, "arguments").Set("id", contracttest.Value(words, 0).Draw(t, "id"))
		for _, c := range operations {
			if req, body, refusal := build(c, args); refusal == nil {
				if built++; breach(req, body) != "" {
					t.Fatalf("%s: %s %v %s", breach(req, body), req.URL, req.Header, body)
				}
			}
		}
	})
	if built < 100 {
		t.Errorf("only %d requests were built", built)
	}
}

func FuzzBuild(f *testing.F) {
	for _, seed := range []string{`{"id":"a","q":{"x":[1]},"h":"v","b":{"k":1}}`, `{"id":["a","."],"Tenant-Id":1}`, `{"id":"a/b","b":{"tenant_id[":2}}`} {
		f.Add(seed)
	}
	operations := guarded(f)
	f.Fuzz(func(t *testing.T, arguments string) {
		args, _ := jsontree.Parse([]byte(arguments))
		for _, c := range operations {
			if req, body, refusal := build(c, args); refusal == nil && breach(req, body) != "" {
				t.Fatalf("%s: %s %v %s", breach(req, body), req.URL, req.Header, body)
			} else if refusal != nil && refusal.Code != toolerr.InvalidArgument {
				t.Fatal(refusal)
			}
		}
	})
}
