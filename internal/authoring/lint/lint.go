// Package lint checks a service document, and explains each fault and warning. It does no I/O.
package lint

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

var fileSchema = sync.OnceValue(func() *schema.Schema {
	source, err := jsontree.Parse(contract.FileSchema)
	if err != nil {
		panic(err)
	}
	compiled, faults := schema.Compile(source)
	if faults != nil {
		panic(fmt.Sprint(faults))
	}
	return compiled
})

// Report is all that the checks found. A document with faults is invalid.
type Report struct {
	Faults   []contract.Finding
	Warnings []contract.Finding

	faulty map[string]bool
}

// fault keeps only the first fault of a place, as later ones follow from it.
func (r *Report) fault(at jsontree.Pointer, format string, args ...any) {
	place := at.String()
	if r.faulty[place] {
		return
	}
	r.faulty[place] = true
	r.Faults = append(r.Faults, contract.Finding{Place: place, Message: fmt.Sprintf(format, args...)})
}

func (r *Report) warn(at jsontree.Pointer, format string, args ...any) {
	r.Warnings = append(r.Warnings, contract.Finding{Place: at.String(), Message: fmt.Sprintf(format, args...)})
}

// Parse checks a service document. It returns the document only if the report has no faults.
func Parse(root *jsontree.Value) (*contract.Document, *Report) {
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
	if err := CheckSize(data, len(root.Get("operations").Elements())); err != nil {
		r.fault(nil, "%v; split the service, or leave operations out", err)
		return nil, r
	}
	for _, f := range fileSchema().Validate(root) {
		r.fault(f.At, "%s", f.Message)
	}
	var doc contract.Document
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

// CheckSize returns an error that names the limit which a document, given as compact JSON, passes.
func CheckSize(data []byte, operations int) error {
	switch {
	case operations > contract.MaxOperations:
		return fmt.Errorf("the document has %d operations, over the limit of %d", operations, contract.MaxOperations)
	case len(data) > contract.MaxDocumentBytes:
		return fmt.Errorf("the document is %.1f MiB as compact JSON, over the limit of 4 MiB", float64(len(data))/(1<<20))
	case jsontree.QuotedSize(data) > contract.MaxLambdaBody:
		return errors.New("the document, once escaped, is over the limit of 6 MB for a Lambda request")
	}
	return nil
}

// pointer reads a JSON Pointer, and notes a fault if the text is none.
func (r *Report) pointer(text string, at jsontree.Pointer) jsontree.Pointer {
	p, ok := jsontree.ParsePointer(text)
	if !ok {
		r.fault(at, "%q is not a JSON Pointer, such as /items/0/id", text)
	}
	return p
}
