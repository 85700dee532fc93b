package contract

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"toolgate/internal/jsontree"
	"toolgate/internal/schema"
)

// FileSchema is the JSON Schema of a service file. Parse enforces it, and editors can use it.
//
//go:embed service.schema.json
var FileSchema []byte

var fileSchema = sync.OnceValue(func() *schema.Schema {
	source, err := jsontree.Parse(FileSchema)
	if err != nil {
		panic(err)
	}
	compiled, faults := schema.Compile(source)
	if faults != nil {
		panic(fmt.Sprint(faults))
	}
	return compiled
})

// Finding is a fault or a warning, with the JSON Pointer of its place in the document.
type Finding struct {
	Place   string `json:"place"`
	Message string `json:"message"`
}

func (f Finding) String() string { return strings.TrimPrefix(f.Place+": "+f.Message, ": ") }

// Report is all that the checks found. A document with faults is invalid.
type Report struct {
	Faults   []Finding
	Warnings []Finding

	faulty map[string]bool
}

// fault keeps only the first fault of a place, as later ones follow from it.
func (r *Report) fault(at jsontree.Pointer, format string, args ...any) {
	place := at.String()
	if r.faulty[place] {
		return
	}
	r.faulty[place] = true
	r.Faults = append(r.Faults, Finding{Place: place, Message: fmt.Sprintf(format, args...)})
}

func (r *Report) warn(at jsontree.Pointer, format string, args ...any) {
	r.Warnings = append(r.Warnings, Finding{Place: at.String(), Message: fmt.Sprintf(format, args...)})
}

// Parse checks a service document. It returns the document only if the report has no faults.
func Parse(root *jsontree.Value) (*Document, *Report) {
	r := &Report{faulty: map[string]bool{}}
	if !root.Is(jsontree.Object) {
		r.fault(nil, "a service document is an object with service, version, base_url and operations")
		return nil, r
	}
	if root.Get("openapi") != nil || root.Get("swagger") != nil {
		r.fault(nil, "this is an OpenAPI file; `toolgate import` turns it into a service file")
		return nil, r
	}
	if version := root.Get("version"); version.Is(jsontree.Number) {
		root = root.Copy().Set("version", jsontree.NewString(version.Text))
	}
	data := root.Append(nil)
	if problem := Oversize(data, len(root.Get("operations").Elements())); problem != "" {
		r.fault(nil, "%s; split the service, or leave operations out", problem)
		return nil, r
	}
	for _, f := range fileSchema().Validate(root) {
		r.fault(f.At, "%s", f.Message)
	}
	var doc Document
	if err := json.Unmarshal(data, &doc); err != nil {
		var at jsontree.Pointer
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
			at = slices.Collect(semantic.JSONPointer.Tokens())
		}
		r.fault(at, "cannot be read: write a whole number with digits only")
		return nil, r
	}
	r.checkDocument(&doc)
	if len(r.Faults) > 0 {
		return nil, r
	}
	return &doc, r
}

// Oversize names the limit that a document passes, given as compact JSON, or returns "".
func Oversize(data []byte, operations int) string {
	switch {
	case operations > MaxOperations:
		return fmt.Sprintf("the document has %d operations, over the limit of %d", operations, MaxOperations)
	case len(data) > MaxDocumentBytes:
		return fmt.Sprintf("the document is %.1f MiB as compact JSON, over the limit of 4 MiB", float64(len(data))/(1<<20))
	case jsontree.QuotedSize(data) > MaxLambdaBody:
		return "the document, once escaped, is over the limit of 6 MB for a Lambda request"
	}
	return ""
}
