// Package result turns a contract and an upstream's reply into what the model may see.
// It does no I/O.
//
// A reply passes or is refused whole, unless the contract asks for max_text or slices. The refusal names
// the rule that was broken, and never quotes the reply.
package result

import (
	"bytes"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/redact"
	"toolgate/internal/contract"
)

// Reply is an upstream's whole answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// ReadAt is when the reply arrived. The age of its data is measured from then.
	ReadAt time.Time
	// Secrets holds the request's credential, which is hidden where the reply echoes it.
	Secrets []string
	// Tool takes the place of Body if an MCP server answered with a result or an error of its own.
	Tool *ToolReply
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
	// Headers holds the reply's headers that the model may read, by name. It is nil if there are none.
	Headers *jsontree.Value
	// RecordVersion is the upstream's ETag.
	RecordVersion string
	// Others holds what else an MCP server's result has for the model.
	Others []Item

	// lacksRecords is whether the reply had null or nothing at result.records.
	lacksRecords bool
	// ownMembers is what StructuredContent adds to Data.
	ownMembers *jsontree.Value
}

// maxETagBytes bounds the ETag, which reaches the model whatever result.fields lists.
const maxETagBytes = 256

// Check returns what the model may see of a reply, or refuses all of it. args are the arguments
// that the request was built from.
func Check(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if c.Service.IsMCP() {
		return checkTool(c, args, reply)
	}
	return checkHTTP(c, args, reply)
}

func checkHTTP(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if reply.Status == http.StatusNotFound && c.Operation.Result.Lookup {
		return checkFinal(c, &Result{Data: []byte(contract.LookupMiss)})
	}
	if classOf(reply.Status) != classSuccess {
		return nil, statusError(c, args, reply)
	}

	// This comes before any rule, as a cut could leave a part of a secret that is no longer recognised.
	withoutSecrets := *reply
	withoutSecrets.Body = redact.HideWhole(reply.Body, reply.Secrets)
	reply = &withoutSecrets

	headers := visibleHeaders(c, args, reply)
	res, err := readSuccess(c, args, reply)
	if err != nil {
		// What the call made is there, whatever is wrong with the body.
		if headers != nil {
			err.Message += " The reply's headers: " + headers.String() + "."
		}
		return nil, err
	}

	res.Headers = headers
	if res.Structured {
		res.ownMembers = ownMembers(c, res)
	}

	etag := reply.Header.Get("ETag")
	if len(etag) <= maxETagBytes && utf8.ValidString(etag) {
		res.RecordVersion = string(redact.HideWhole([]byte(etag), reply.Secrets))
	}
	return res, nil
}

// readSuccess applies the contract to a 2xx reply.
func readSuccess(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if err := failureInHeader(c, args, reply); err != nil {
		return nil, err
	}

	rules := &c.Operation.Result
	expectJSON := rules.ReadsJSON()
	if rules.Slices() && !expectJSON {
		return sliceContent(c, args, reply)
	}

	res, err := decodeBody(reply, expectJSON)
	if err != nil {
		return nil, err
	}
	if expectJSON {
		res.Data = bytes.TrimSpace(res.Data)
	}

	switch {
	case len(res.Data) == 0:
		return emptySuccess(c, args, reply)
	case expectJSON:
		res, err = shape(c, args, reply, res.Data)
	case rules.MaxText > 0 && res.MediaType == "":
		res.Data, err = cutReply(c, res.Data)
	}
	if err != nil {
		return nil, err
	}
	return checkFinal(c, res)
}

// emptySuccess returns the result of a 2xx reply with no body. It gives nothing away, so only a rule
// that promises the model something can refuse it.
func emptySuccess(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	res := &Result{Data: []byte("Success: the service answered " + statusName(reply.Status) + ", with no content.")}

	var err *toolerr.Error
	switch {
	case c.Operation.Result.Slices():
		_, err = sliceOffset(c, args, 0, "records")
		res.NextPage = jsontree.NewNull()
	case c.Operation.Result.Page != nil:
		res.NextPage, err = nextPage(c, args, pageReply{header: reply.Header, records: recordSummary{absent: true}})
	}
	if err != nil {
		return nil, err
	}

	if c.Output != nil {
		res.Data, err = emptyStructure(c)
		if err != nil {
			return nil, err
		}
		res.Structured = true
	}
	return res, nil
}

// checkFinal applies the rules for what the model is handed: max_bytes and schema. It returns res.
func checkFinal(c *contract.Compiled, res *Result) (*Result, *toolerr.Error) {
	if len(res.Data) > c.MaxBytes() {
		return nil, overMaxBytes(c)
	}

	// With a repeated key, the model could read another value than the one that a rule has checked.
	if c.Operation.Result.ReadsJSON() && !jsontext.Value(res.Data).IsValid() {
		return nil, toolerr.Violation("the reply repeats a key")
	}

	if c.Output != nil {
		if err := checkSchema(c, res); err != nil {
			return nil, err
		}
	}
	return res, nil
}

func overMaxBytes(c *contract.Compiled) *toolerr.Error {
	failure := toolerr.TooLarge("the result is over max_bytes, %d", c.MaxBytes())
	failure.Reason += "; max_text or the page style slice can make a result fit"
	return failure
}
