package openapi_test

import (
	"testing"
)

// withScheme returns a spec whose one operation needs this security scheme, with the scope "read".
func withScheme(scheme string) string {
	return head + "security: [{k: [read]}]\npaths: {/x: {get: {}}}\ncomponents: {securitySchemes: {k: " + scheme + "}}"
}

func TestAuth(t *testing.T) {
	t.Parallel()
	runImportTests(t, []importTest{
		{
			name: "basic",
			spec: withScheme("{type: http, scheme: Basic}"),
			want: []string{`"auth":{"type":"basic","secret":"s_login"}`},
		},
		{
			name: "bearer",
			spec: withScheme("{type: http, scheme: bearer}"),
			want: []string{`"auth":{"type":"bearer","secret":"s_token"}`},
		},
		{
			name: "a key in a header",
			spec: withScheme("{type: apiKey, in: header, name: K}"),
			want: []string{`"auth":{"type":"header","name":"K","secret":"s_api_key"}`},
		},
		{
			name: "a key in a cookie",
			spec: withScheme("{type: apiKey, in: cookie, name: c}"),
			want: []string{`"auth":{"type":"header","name":"Cookie","secret":"s_cookie"}`},
		},
		{
			name: "client credentials",
			spec: withScheme("{type: oauth2, flows: {clientCredentials: {tokenUrl: token}}}"),
			want: []string{
				`"token_url":"https://h.example/v1/token"`,
				`"scopes":["read"]`,
				"set auth.client_id",
			},
		},
		{
			name: "a flow that needs a person",
			spec: withScheme("{type: oauth2, flows: {implicit: {}}}"),
			want: []string{`"auth":{"type":"bearer"`},
		},
		{
			name:    "a scheme that cannot be sent",
			spec:    withScheme("{type: http, scheme: digest}"),
			want:    []string{"there is no auth"},
			notWant: []string{`"auth"`},
		},
		{
			name: "the most used scheme",
			spec: head + "components: {securitySchemes: {a: {type: basic}, b: {type: oauth2}}}\n" +
				"security: [{b: []}]\npaths: {/x: {get: {security: [{a: []}]}, put: {}, post: {}}}",
			want: []string{
				`the scheme "b" became auth`,
				"1 operations ask for another or a second: get_x",
			},
		},
		{
			name: "a key that is also a parameter",
			spec: head + "security: [{k: []}]\n" +
				"components: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}\n" +
				`paths: {/x: {get: {parameters: [{in: query, name: key, required: true}],
				responses: {'200': {content: {application/json: {schema: {type: object}}}}}}}}`,
			want: []string{
				`"auth":{"type":"query","name":"key","secret":"s_api_key"}`,
				`"properties":{}`,
			},
			notWant: []string{`"result"`},
		},
	})
}
