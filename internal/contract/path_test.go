package contract_test

import (
	"reflect"
	"strings"
	"testing"

	"toolgate/internal/contract"
)

func TestParseTemplate(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		path string
		want contract.Template
	}{
		{name: "no path", path: "", want: contract.Template{Literals: []string{""}}},
		{
			name: "names and a query",
			path: "/cases/{id}.{format}?all=1",
			want: contract.Template{
				Literals: []string{"/cases/", ".", ""},
				Names:    []string{"id", "format"},
				Query:    "all=1",
			},
		},
		{
			name: "text is encoded once",
			path: "/a b/%2F/é?q=a b",
			want: contract.Template{Literals: []string{"/a%20b/%2F/%C3%A9"}, Query: "q=a%20b"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got, err := contract.ParseTemplate(test.path)
			if err != nil || !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestParseTemplateRefuses(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name       string
		path       string
		wantPrefix string
	}{
		{name: "no slash first", path: "@other.example", wantPrefix: "must start with /"},
		{name: "a fragment", path: "/a#b", wantPrefix: "must not hold #"},
		{name: "a line end", path: "/a\n", wantPrefix: "must not hold #"},
		{name: "an escape across a name", path: "/%2{a}0", wantPrefix: "has a % that"},
		{name: "a name in the query", path: "/a?b={b}", wantPrefix: "its query is fixed"},
		{name: "a semicolon in the query", path: "/a?b;c", wantPrefix: "its query: "},
		{name: "an open brace", path: "/{a", wantPrefix: "has a { or }"},
		{name: "a dot segment", path: "/a/../b", wantPrefix: "must not have a . or .."},
		{name: "an encoded dot segment", path: "/a/%2e%2E", wantPrefix: "must not have a . or .."},
		{name: "a dot segment with a parameter", path: "/..;a/b", wantPrefix: "must not have a . or .."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			_, err := contract.ParseTemplate(test.path)
			if err == nil || !strings.HasPrefix(err.Error(), test.wantPrefix) {
				t.Errorf("got %v", err)
			}
		})
	}
}
