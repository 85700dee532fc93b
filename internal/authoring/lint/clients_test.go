package lint_test

import (
	"testing"

	"toolgate/internal/authoring/lint"
)

func TestClientWarnings(t *testing.T) {
	t.Parallel()
	runWarningTests(t, []lintTest{
		{
			name:    "a portable pattern, and a property named like a keyword",
			members: takes(`a: {type: string, pattern: '^(?:a|\\p)\d\u0041$'}, nullable: {}`),
		},
		{
			name:    "an open root",
			members: "input_schema: {type: object, properties: {}}",
			want:    "add additionalProperties: false",
		},
		{name: "an array as the root", members: "input_schema: {type: array}", want: "cannot be mapped"},
		{
			name:    "no properties",
			members: "input_schema: {type: object, additionalProperties: false}",
			want:    "a root without properties",
		},
		{
			name:    "a choice at the root",
			members: "input_schema: {type: object, properties: {}, oneOf: [{}]}",
			want:    "oneOf at the root",
		},
		{name: "brackets in a name", members: takes("'page[limit]': {}"), want: "refuse this name"},
		{name: "no items", members: takes("a: {type: [array, 'null']}"), want: "an array without items"},
		{name: "nullable", members: takes("a: {nullable: true}"), want: "refuse nullable"},
		{name: "one number twice", members: takes("a: {enum: [1, a, 1.0]}"), want: "a repeated value"},
		{name: "a Unicode class", members: takes(`a: {pattern: '\p{Lu}'}`), want: "a pattern with"},
		{name: "a reference", members: takes("a: {}, b: {$ref: '#/properties/a'}"), want: "refuse $ref"},
		{name: "true as an argument", members: takes("a: true"), want: "true or false as a top-level"},
		{
			name:    "true in the result",
			members: "result: {schema: {type: object, properties: {a: true}}}",
			want:    "true or false as a top-level",
		},
		{
			name:    "a needless escape in the result",
			members: `result: {schema: {type: object, properties: {a: {pattern: 'a\_b'}}}}`,
			want:    "a pattern with",
		},
		{
			name:    "a format in the result",
			members: "result: {schema: {type: object, properties: {a: {format: email}}}}",
			want:    "a result that breaks format",
		},
	})
}

func TestPortablePattern(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name     string
		patterns []string
		want     bool
	}{
		{
			name:     "classes",
			patterns: []string{`[\w.\-]+?`, "[a-z0-9-_]", `[-\w]`, `[^\s-]`, `[\u4e00-\u9fff]漢\x41`},
			want:     true,
		},
		{
			name:     "groups, counts and escapes",
			patterns: []string{`^\d{3}-\d{2,}$`, `(?:a|\.)*\/\b`, `[{}()]\{\]`},
			want:     true,
		},
		{name: "needless escapes", patterns: []string{`a\_b`, `a\-b`, `[\:]`, `\@`}},
		{name: "stray brackets", patterns: []string{"a{", "a}", "a]", "a{,3}", "[]a]", "("}},
		{name: "odd ranges and repeats", patterns: []string{`[\w-x]`, "^*"}},
		{
			name:     "one dialect only",
			patterns: []string{"[[:alpha:]]", `\pL`, `\Aa\z`, "(?i)a", "(?P<n>a)", `\x{41}`, `\101`, "(?=a)"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, pattern := range test.patterns {
				got := lint.PortablePattern(pattern)
				if got != test.want {
					t.Errorf("PortablePattern(%s) = %t", pattern, got)
				}
			}
		})
	}
}
