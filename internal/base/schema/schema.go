// Package schema compiles JSON Schemas under Toolgate's rules and explains what breaks them.
//
// Schemas and values both come from outside, so the rules bound what they can cost or reach: a
// schema refers only to itself, patterns run in linear time, and numbers have a limited size.
package schema

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolgate/internal/base/jsontree"
)

// Schema is a compiled JSON Schema, safe for concurrent use.
type Schema struct {
	// Source is the schema as its author wrote it.
	Source   *jsontree.Value
	compiled *jsonschema.Schema
}

// location is a made-up URL, as the library knows every schema by one. Nothing is fetched from it.
const location = "toolgate:///schema"

var (
	knownDraft = regexp.MustCompile(
		`^https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-07)/schema#?$`)

	referenceKeywords = []string{"$ref", "$dynamicRef", "$recursiveRef"}
)

// Compile returns the schema, or the faults that make it unusable. The draft is 2020-12 unless
// $schema names draft-07 or 2019-09. Only local references work, and format is never asserted.
func Compile(source *jsontree.Value) (*Schema, []Fault) {
	var faults []Fault
	fault, found := findOversizeNumber(source)
	if found {
		faults = append(faults, fault)
	}

	document := source.Any()
	Walk(source, func(at jsontree.Pointer, node *jsontree.Value) {
		faults = append(faults, unsupportedKeywords(at, node)...)

		// The library asserts format under draft-07, so its copy of the schema goes without.
		if node.Get("format").Is(jsontree.String) {
			delete(objectAt(document, at), "format")
		}
	})
	if len(faults) > 0 {
		return nil, faults
	}

	compiler := newCompiler()
	if err := compiler.AddResource(location, document); err != nil {
		return nil, compileFaults(err)
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return nil, compileFaults(err)
	}
	return &Schema{Source: source, compiled: compiled}, nil
}

// Validate returns every fault of v, in a stable order. It returns nil if v is valid.
func (s *Schema) Validate(v *jsontree.Value) []Fault {
	fault, found := findOversizeNumber(v)
	if found {
		return []Fault{fault}
	}

	err := s.compiled.Validate(v.Any())
	if err == nil {
		return nil
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return explain(invalid)
	}
	return []Fault{{Rule: generalRule, Message: err.Error()}}
}

func newCompiler() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader would read files.
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		return CompilePattern(pattern)
	})
	return compiler
}

// unsupportedKeywords returns a fault for each keyword of one schema object that JSON Schema
// allows and Toolgate does not.
func unsupportedKeywords(at jsontree.Pointer, node *jsontree.Value) []Fault {
	var faults []Fault
	refuse := func(keyword, message string) {
		faults = append(faults, Fault{At: at.Child(keyword), Rule: keyword, Message: message})
	}

	for _, keyword := range referenceKeywords {
		reference := node.Get(keyword)
		if reference.Is(jsontree.String) && !strings.HasPrefix(reference.Text, "#") {
			refuse(keyword, `only local references work: start it with "#"`)
		}
	}

	draft := node.Get("$schema")
	if draft != nil && !knownDraft.MatchString(draft.Str()) {
		refuse("$schema", "name JSON Schema 2020-12, 2019-09 or draft-07")
	}

	if _, err := CompilePattern(node.Get("pattern").Str()); err != nil {
		refuse("pattern", fmt.Sprintf(
			"patterns run in linear time, so look-ahead, look-behind and back-references do not work: %v", err))
	}
	return faults
}

// objectAt returns an object within the result of Value.Any. The pointer must lead to one.
func objectAt(document any, at jsontree.Pointer) map[string]any {
	current := document
	for _, token := range at {
		switch parent := current.(type) {
		case map[string]any:
			current = parent[token]
		case []any:
			i, _ := jsontree.Index(token)
			current = parent[i]
		}
	}

	object, _ := current.(map[string]any)
	return object
}

// compileFaults explains why the library refused a schema. If the schema breaks its draft's
// meta-schema, each fault has a place.
func compileFaults(err error) []Fault {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return explain(cause)
		}
	}

	message := strings.ReplaceAll(err.Error(), location, "")
	return []Fault{{Rule: generalRule, Message: message}}
}
