// Package result turns a contract and an upstream's reply into what the model may see.
// It does no I/O.
//
// A reply passes or is refused whole. The refusal names the rule that was broken, and never quotes
// the reply.
package result

import (
	"net/http"
	"time"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Reply is an upstream's whole answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// ReadAt is when the reply arrived. The age of its data is measured from then.
	ReadAt time.Time
	// Secrets holds the texts to hide from the model: each form of the request's credential, which
	// an error body may echo.
	Secrets []string
}

// Result is a success, as the model may see it.
type Result struct {
	// Data is UTF-8 text if MediaType is "", and otherwise bytes of that type.
	Data      []byte
	MediaType string
	// Structured is whether Data is a JSON object that result.schema accepted.
	Structured bool
	// NextPage holds the arguments to change, or null at the end. It is nil without result.page.
	NextPage *jsontree.Value
	// RecordVersion is the upstream's ETag.
	RecordVersion string
}

// maxETagBytes bounds the ETag, which reaches the model whatever result.fields lists.
const maxETagBytes = 256

// Check returns what the model may see of a reply, or refuses all of it. args are the arguments
// that the request was built from.
func Check(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if reply.Status == http.StatusNotFound && c.Operation.Result.Lookup {
		return checkFinal(c, &Result{Data: []byte(contract.LookupMiss)})
	}
	if classOf(reply.Status) != classSuccess {
		return nil, statusError(c, reply)
	}

	res, err := readSuccess(c, args, reply)
	if err != nil {
		return nil, err
	}

	etag := reply.Header.Get("ETag")
	if len(etag) <= maxETagBytes && utf8.ValidString(etag) {
		res.RecordVersion = etag
	}
	return res, nil
}

// readSuccess applies the contract to the body of a 2xx reply.
func readSuccess(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if len(reply.Body) == 0 && acceptsEmptyBody(c) {
		text := []byte("Success: the service answered " + statusName(reply.Status) + ", with no content.")
		return &Result{Data: text}, nil
	}

	// The compression that was asked for has been undone by now, and its header removed.
	encoding := reply.Header.Get("Content-Encoding")
	if encoding != "" && encoding != "identity" {
		return nil, toolerr.Violation("the reply is compressed in a way that was not asked for")
	}

	res := decodeBody(reply)
	if !needsJSON(&c.Operation.Result) {
		return checkFinal(c, res)
	}

	if err := shape(c, args, reply, res); err != nil {
		return nil, err
	}
	return checkFinal(c, res)
}

// needsJSON reports whether any of the rules has to read the reply as JSON.
func needsJSON(rules *contract.Result) bool {
	return rules.Fields != nil || rules.Records != nil || rules.Schema != nil || rules.Lookup || rules.Fresh != nil
}

// acceptsEmptyBody reports whether a 2xx reply with no body counts as a success.
func acceptsEmptyBody(c *contract.Compiled) bool {
	if !needsJSON(&c.Operation.Result) {
		return true
	}
	// An empty reply to a write gives nothing away, and an error would make the model repeat the
	// write. But a tool with an output schema has promised its clients a result that fits it.
	return c.Effect() == contract.Write && c.Output == nil
}

// checkFinal applies the rules for what the model is handed: max_bytes and schema. It returns res.
func checkFinal(c *contract.Compiled, res *Result) (*Result, *toolerr.Error) {
	if len(res.Data) > c.MaxBytes() {
		violation := toolerr.Violation("the result is over max_bytes, %d", c.MaxBytes())
		violation.Message += " Ask for less, if the tool allows."
		return nil, violation
	}
	if c.Output == nil {
		return res, nil
	}

	// The data is known to be valid JSON, so only its depth can be at fault.
	value, err := jsontree.Parse(res.Data)
	if err != nil {
		return nil, toolerr.Violation("the result is nested deeper than the limit of %d", jsontree.MaxDepth)
	}

	faults := c.Output.Validate(value)
	if faults != nil {
		return nil, toolerr.Violation("the result breaks result.schema (%s)", schema.Rules(faults))
	}
	res.Structured = true
	return res, nil
}
