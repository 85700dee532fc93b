package result

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// shape applies the rules that read a reply as JSON, and replaces res.Data by what they leave.
func shape(c *contract.Compiled, args *jsontree.Value, reply *Reply, res *Result) (err *toolerr.Error) {
	rules, body := &c.Operation.Result, jsontext.Value(bytes.TrimSpace(res.Data))
	if !body.IsValid() {
		return toolerr.Violation("the reply is not JSON, or repeats a key")
	}
	if rules.Records != nil {
		records, err := checkRecords(rules, body)
		if err != nil {
			return err
		}
		if rules.Page != nil {
			if res.NextPage, err = nextPage(c, args, reply.Header, body, records); err != nil {
				return err
			}
		}
	}
	if rules.Fresh != nil {
		if err := checkFresh(rules.Fresh, body, reply.ReadAt); err != nil {
			return err
		}
	}
	kept := body
	if rules.Fields != nil {
		if kept, err = keep(body, allowed(c, args)); err != nil {
			return err
		}
	}
	if rules.Lookup {
		if isEmpty(body) || isEmpty(kept) && rules.Select == "" {
			return toolerr.Violation("a lookup answered with no record, instead of a record or 404")
		}
		kept = slices.Concat([]byte(`{"found":true,"item":`), kept, []byte("}"))
	}
	res.Data, res.MediaType = kept, ""
	return nil
}

// conform applies the rules on the final result.
func conform(c *contract.Compiled, res *Result) (*Result, *toolerr.Error) {
	if len(res.Data) > c.MaxBytes() {
		err := toolerr.Violation("the result is over max_bytes, %d", c.MaxBytes())
		err.Message += " Ask for less, if the tool allows."
		return nil, err
	}
	if c.Output == nil {
		return res, nil
	}
	value, err := jsontree.Parse(res.Data)
	if err != nil {
		return nil, toolerr.Violation("the result is nested deeper than the limit of %d", jsontree.MaxDepth)
	}
	if faults := c.Output.Validate(value); faults != nil {
		return nil, toolerr.Violation("the result breaks result.schema (%s)", schema.Rules(faults))
	}
	res.Structured = true
	return res, nil
}

// records are those of one reply.
type records struct {
	count int64
	last  jsontext.Value
}

func checkRecords(rules *contract.Result, body jsontext.Value) (records, *toolerr.Error) {
	var found records
	switch value := find(body, *rules.Records); value.Kind() {
	case '{':
		found = records{count: 1, last: value}
	case '[':
		for _, record := range children(value) {
			found.count, found.last = found.count+1, record
		}
	default:
		return found, toolerr.Violation("there is no array or object of records at %q", *rules.Records)
	}
	if rules.MaxRecords > 0 && found.count > int64(rules.MaxRecords) {
		return found, toolerr.Violation("there are more records than max_records, %d", rules.MaxRecords)
	}
	return found, nil
}

func checkFresh(rule *contract.Fresh, body jsontext.Value, now time.Time) *toolerr.Error {
	at, err := time.Parse(time.RFC3339, scalar(body, rule.At).Str())
	if err != nil {
		return toolerr.Violation("there is no RFC 3339 time at %q", rule.At)
	}
	if now.Sub(at) <= time.Duration(rule.MaxAgeS)*time.Second {
		return nil
	}
	reason := fmt.Sprintf("the data is older than %d seconds", rule.MaxAgeS)
	return &toolerr.Error{Code: toolerr.StaleData, Reason: reason, Message: reason + ", so it was withheld. Try again later.", Retryable: true}
}
