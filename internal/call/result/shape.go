package result

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// shape applies the rules that read a reply as JSON. res holds the decoded body, and is left with
// what the model may see of it.
func shape(c *contract.Compiled, args *jsontree.Value, reply *Reply, res *Result) *toolerr.Error {
	body := jsontext.Value(bytes.TrimSpace(res.Data))
	if !body.IsValid() {
		return toolerr.Violation("the reply is not JSON, or repeats a key")
	}

	// These rules read the whole body, so they can use what result.fields drops.
	rules := &c.Operation.Result
	records, err := checkRecords(rules, body)
	if err != nil {
		return err
	}
	if rules.Records != nil && rules.Page != nil {
		res.NextPage, err = nextPage(c, args, pageReply{header: reply.Header, body: body, records: records})
		if err != nil {
			return err
		}
	}
	if err := checkFresh(rules.Fresh, body, reply.ReadAt); err != nil {
		return err
	}

	visible, err := keepFields(c, args, body)
	if err != nil {
		return err
	}
	if rules.Lookup {
		visible, err = wrapFound(rules, body, visible)
		if err != nil {
			return err
		}
	}

	res.Data = visible
	res.MediaType = "" // Valid JSON is text, whatever the upstream called it.
	return nil
}

// recordSummary is what paging needs to know about the records of one reply.
type recordSummary struct {
	count int64
	// last is nil if there are no records.
	last jsontext.Value
}

// checkRecords applies result.records and max_records. Without the former it finds no records.
func checkRecords(rules *contract.Result, body jsontext.Value) (recordSummary, *toolerr.Error) {
	var records recordSummary
	if rules.Records == nil {
		return records, nil
	}

	value := find(body, *rules.Records)
	switch value.Kind() {
	case jsontext.KindBeginObject:
		records = recordSummary{count: 1, last: value}
	case jsontext.KindBeginArray:
		for _, record := range children(value) {
			records.count++
			records.last = record
		}
	default:
		return records, toolerr.Violation("there is no array or object of records at %q", *rules.Records)
	}

	if rules.MaxRecords > 0 && records.count > int64(rules.MaxRecords) {
		return records, toolerr.Violation("there are more records than max_records, %d", rules.MaxRecords)
	}
	return records, nil
}

// checkFresh applies result.fresh, if the contract has that rule.
func checkFresh(rule *contract.Fresh, body jsontext.Value, now time.Time) *toolerr.Error {
	if rule == nil {
		return nil
	}

	asOf, err := time.Parse(time.RFC3339, findScalar(body, rule.At).Str())
	if err != nil {
		return toolerr.Violation("there is no RFC 3339 time at %q", rule.At)
	}

	maxAge := time.Duration(rule.MaxAgeS) * time.Second
	if now.Sub(asOf) <= maxAge {
		return nil
	}

	reason := fmt.Sprintf("the data is older than %d seconds", rule.MaxAgeS)
	return &toolerr.Error{
		Code:      toolerr.StaleData,
		Message:   reason + ", so it was withheld. Try again later.",
		Reason:    reason,
		Retryable: true,
	}
}

// wrapFound returns the result of a lookup that found its record. visible is what result.fields
// left of body.
func wrapFound(rules *contract.Result, body, visible jsontext.Value) (jsontext.Value, *toolerr.Error) {
	// A body with none of the listed fields is no record, unless the call itself could have chosen
	// to see none of them.
	hasNoListedField := rules.Select == "" && isEmpty(visible)
	if hasNoListedField || isEmpty(body) {
		return nil, toolerr.Violation("a lookup answered with no record, instead of a record or 404")
	}
	return slices.Concat([]byte(`{"found":true,"item":`), visible, []byte("}")), nil
}
