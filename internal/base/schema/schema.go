// Package schema compiles JSON Schemas under Toolgate's rules and explains what breaks them.
package schema

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolgate/internal/base/jsontree"
)

// Schema is a compiled JSON Schema, safe for concurrent use.
type Schema struct {
	Source   *jsontree.Value
	compiled *jsonschema.Schema
}

const location = "toolgate:///schema"

var knownDraft = regexp.MustCompile(`^https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-07)/schema#?$`)

// Compile returns the schema, or the faults that make it unusable. The draft is 2020-12 unless
// $schema names draft-07 or 2019-09. Only local references work, and format is never asserted.
func Compile(source *jsontree.Value) (*Schema, []Fault) {
	faults := oversizeNumbers(source, nil)
	doc := source.Any()
	Walk(source, func(at jsontree.Pointer, node *jsontree.Value) {
		faults = append(faults, unsupported(at, node)...)
		if node.Get("format").Is(jsontree.String) {
			delete(objectAt(doc, at), "format") // the library would assert it under draft-07
		}
	})
	if len(faults) > 0 {
		return nil, faults
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(func(s string) (jsonschema.Regexp, error) { return CompilePattern(s) })
	if err := compiler.AddResource(location, doc); err != nil {
		return nil, compileFaults(err)
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return nil, compileFaults(err)
	}
	return &Schema{Source: source, compiled: compiled}, nil
}

func unsupported(at jsontree.Pointer, node *jsontree.Value) []Fault {
	var faults []Fault
	add := func(keyword, message string) {
		faults = append(faults, Fault{At: at.Child(keyword), Rule: keyword, Message: message})
	}
	for _, keyword := range []string{"$ref", "$dynamicRef", "$recursiveRef"} {
		if ref := node.Get(keyword); ref.Is(jsontree.String) && !strings.HasPrefix(ref.Text, "#") {
			add(keyword, `only local references work: start it with "#"`)
		}
	}
	if draft := node.Get("$schema"); draft != nil && !knownDraft.MatchString(draft.Str()) {
		add("$schema", "name JSON Schema 2020-12, 2019-09 or draft-07")
	}
	if _, err := CompilePattern(node.Get("pattern").Str()); err != nil {
		add("pattern", fmt.Sprintf("patterns run in linear time, so look-ahead, look-behind and back-references do not work: %v", err))
	}
	return faults
}

func objectAt(doc any, at jsontree.Pointer) map[string]any {
	for _, token := range at {
		switch node := doc.(type) {
		case map[string]any:
			doc = node[token]
		case []any:
			i, _ := jsontree.Index(token)
			doc = node[i]
		}
	}
	object, _ := doc.(map[string]any)
	return object
}

func compileFaults(err error) []Fault {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return explain(cause)
		}
	}
	return []Fault{{Rule: "schema", Message: strings.ReplaceAll(err.Error(), location, "")}}
}

var escapeSequence = regexp.MustCompile(`\\(u[0-9A-Fa-f]{4}|.)`)

// CompilePattern compiles a schema's pattern as RE2, with JavaScript's \uXXXX added.
func CompilePattern(pattern string) (*regexp.Regexp, error) {
	return regexp.Compile(escapeSequence.ReplaceAllStringFunc(pattern, func(escape string) string {
		if len(escape) == len(`\u0000`) {
			return `\x{` + escape[2:] + `}`
		}
		return escape
	}))
}

// Validate returns every fault of v, in a stable order.
func (s *Schema) Validate(v *jsontree.Value) []Fault {
	if faults := oversizeNumbers(v, nil); faults != nil {
		return faults
	}
	err := s.compiled.Validate(v.Any())
	if err == nil {
		return nil
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return explain(invalid)
	}
	return []Fault{{Rule: "schema", Message: err.Error()}}
}

// maxNumber bounds a number's length and exponent. The validator computes exactly, so 1e999999999
// would cost it minutes.
const maxNumber = 400

// oversizeNumbers returns a fault for the first such number.
func oversizeNumbers(v *jsontree.Value, at jsontree.Pointer) []Fault {
	if v.Is(jsontree.Number) && !Computable(v.Text) {
		return []Fault{{At: at, Rule: "number", Message: fmt.Sprintf("a number's length and exponent are limited to %d", maxNumber)}}
	}
	for i, item := range v.Items {
		if faults := oversizeNumbers(item, nil); faults != nil {
			token := strconv.Itoa(i)
			if v.Kind == jsontree.Object {
				token = v.Keys[i]
			}
			faults[0].At = at.Child(token).Child(faults[0].At...)
			return faults
		}
	}
	return nil
}

// Computable reports whether a JSON number is small enough for the validator.
func Computable(number string) bool {
	exponent := 0
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(number[i+1:]) // out of range gives the largest int
	}
	return len(number) <= maxNumber && -maxNumber <= exponent && exponent <= maxNumber
}
