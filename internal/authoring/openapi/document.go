package openapi

import (
	"fmt"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// documentWriter writes the operations of one document.
type documentWriter struct {
	spec *spec
	// service is the document without its operations.
	service *node
	// auths holds the credentials that service has.
	auths   contract.Auths
	options Options
	// contracts is nil unless the operations are to get result rules.
	contracts *contractWriter
	// schemaBytes is the size that an input schema should stay within.
	schemaBytes int
}

// document converts some operations. The result's document may have none.
func (w documentWriter) document(ops []*operation) *Result {
	result := &Result{Draft: importing.Draft{Comments: docfile.Comments{}}}
	operations := jsontree.NewArray()
	for _, c := range w.convert(ops) {
		if c.err != nil {
			skip := importing.Skip{Operation: c.op.String(), Reason: c.err.Error()}
			result.Skipped = append(result.Skipped, skip)
			continue
		}
		operations.Items = append(operations.Items, c.written)
		result.count(c)
	}

	result.Document = w.service.Copy().Add("operations", operations)
	return result
}

// fittingDocument is document, but where result rules make that too large to apply, the largest input
// schemas make room for them. That lets no more through than the upstream itself takes.
func (w documentWriter) fittingDocument(ops []*operation) *Result {
	full := w.document(ops)
	if w.contracts == nil || full.fits() || full.Imported > contract.MaxOperations {
		return full
	}

	w.schemaBytes /= 2
	shorter := w.document(ops)
	if !shorter.fits() {
		return full
	}

	const format = "input schemas were cut to about %d KiB, so that the file can be applied; " +
		"with fewer operations they keep more detail"
	shorter.Notes = append(shorter.Notes, fmt.Sprintf(format, w.schemaBytes>>10))
	return shorter
}

func (r *Result) fits() bool {
	return lint.CheckSize(r.Document.Append(nil), r.Imported) == nil
}
