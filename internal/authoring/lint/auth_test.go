package lint_test

import "testing"

func TestAuth(t *testing.T) {
	t.Parallel()
	runFaultTests(t, []lintTest{
		{name: "bearer", members: "auth: {type: bearer, secret: team/token}"},
		{
			name:    "oauth2",
			members: "auth: {type: oauth2, secret: s, client_id: c, token_url: 'https://t.example', scopes: [a]}",
		},
		{name: "a cookie", members: "auth: {type: header, name: Cookie, secret: s}"},
		{
			name:    "a secret in place of its name",
			members: "auth: {type: bearer, secret: 'sk live 123'}",
			want:    "/auth/secret: must be a secret's name",
		},
		{
			name:    "a secret in a parent folder",
			members: "auth: {type: bearer, secret: a/../b}",
			want:    "/auth/secret: must be a secret's name",
		},
		{
			name:    "no token URL",
			members: "auth: {type: oauth2, secret: s}",
			want:    "/auth/token_url: is required",
		},
		{
			name:    "no client id",
			members: "auth: {type: oauth2, secret: s}",
			want:    "/auth/client_id: is required",
		},
		{
			name:    "a password in the token URL",
			members: "auth: {type: oauth2, secret: s, client_id: c, token_url: 'https://u:p@t.example'}",
			want:    "/auth/token_url: must not hold a user name",
		},
		{
			name:    "no name",
			members: "auth: {type: query, secret: s}",
			want:    "/auth/name: is required for type query",
		},
		{
			name:    "a needless name",
			members: "auth: {type: basic, name: a, secret: s}",
			want:    "/auth/name: has no meaning for type basic",
		},
		{
			name:    "needless scopes",
			members: "auth: {type: bearer, scopes: [a], secret: s}",
			want:    "/auth/scopes: has no meaning",
		},
		{
			name:    "one of the gateway's headers",
			members: "auth: {type: header, name: Host, secret: s}",
			want:    "only the gateway sets the header Host",
		},
	})
}
