package glob_test

import (
	"testing"

	"toolgate/internal/base/glob"
)

func TestMatch(t *testing.T) {
	t.Parallel()
	tests := []struct {
		pattern string
		text    string
		matches bool
	}{
		{pattern: "billing", text: "billing", matches: true},
		{pattern: "billing", text: "billing_eu"},
		{pattern: "billing/*", text: "billing/eu/key", matches: true},
		{pattern: "billing/*", text: "x/billing/key"},
		{pattern: "*.example.com", text: "a.b.example.com", matches: true},
		{pattern: "*.example.com", text: "aexample.com"},
		{pattern: "*.example.com", text: "a.example.com:8443"},
		{pattern: "*.example.com", text: "a.example.com.other.example"},
		{pattern: "[::1]:*", text: "[::1]:80", matches: true},
		{pattern: "a*a", text: "a"},
		{pattern: "a*b*c", text: "acb"},
		{pattern: "*", text: "", matches: true},
	}
	for _, test := range tests {
		if got := glob.Match(test.pattern, test.text); got != test.matches {
			t.Errorf("%q matches %q: %t", test.pattern, test.text, got)
		}
	}
	if glob.AnyMatches(nil, "") {
		t.Error("no pattern matched a text")
	}
}
