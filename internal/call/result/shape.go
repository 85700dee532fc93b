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

// shape applies the rules that read a reply as JSON to its decoded text.
func shape(c *contract.Compiled, args *jsontree.Value, reply *Reply, text []byte) (*Result, *toolerr.Error) {
	body, ok := asJSON(text)
	if !ok {
		notJSON := toolerr.Violation("the reply is not JSON")
		// If only the body can tell of a failure, the status alone does not show a success.
		notJSON.DespiteStatus = c.Operation.Result.FailsByBody()
		return nil, notJSON
	}
	if err := failureInBody(c, args, reply, body); err != nil {
		return nil, err
	}
	if err := reportedFailure(c, args, reply, body); err != nil {
		return nil, err
	}

	// These rules read the whole body, so they can use what result.fields drops and max_text cuts.
	rules := &c.Operation.Result
	records, err := checkRecords(rules, body)
	if err != nil {
		return nil, err
	}
	res := &Result{lacksRecords: records.absent}
	if rules.Records != nil && rules.Page != nil && !rules.Slices() {
		paged := pageReply{header: reply.Header, body: body, records: records, secrets: reply.Secrets}
		res.NextPage, err = nextPage(c, args, paged)
		if err != nil {
			return nil, err
		}
	}
	if err := checkFresh(rules.Fresh, body, reply.ReadAt); err != nil {
		return nil, err
	}

	if rules.Slices() {
		return sliceRecords(c, args, body, records)
	}
	res.Data, err = keepFields(c, args, body, nil)
	if err != nil {
		return nil, err
	}
	if rules.Lookup {
		if records.absent {
			return nil, lookupWithoutRecord()
		}
		res.Data, err = wrapFound(c, body, res.Data)
		if err != nil {
			return nil, err
		}
	}
	return res, nil
}

// asJSON returns a text in the form that the rules can read. It reports false if that is not JSON.
func asJSON(text []byte) (jsontext.Value, bool) {
	body := jsontext.Value(replaceHalfPairs(bytes.TrimSpace(text)))
	return body, body.IsValid(keysMayRepeat)
}

// recordSummary is what paging needs to know about the records of one reply.
type recordSummary struct {
	count int64
	// last is nil if there are no records.
	last jsontext.Value
	// absent is whether there is null or nothing in their place, as many services write an empty list.
	absent bool
	// isList is whether they are an array, and start is then the byte of the body at which that begins.
	isList bool
	start  int
}

// checkRecords applies result.records and max_records. Without the former it finds no records.
func checkRecords(rules *contract.Result, body jsontext.Value) (recordSummary, *toolerr.Error) {
	var records recordSummary
	if rules.Records == nil {
		return records, nil
	}

	found := find(body, *rules.Records)
	kind := found.value.Kind()
	isNothing := found.value == nil || kind == jsontext.KindNull
	switch {
	case found.ambiguous:
		return records, toolerr.Violation("the reply repeats a key of %q", *rules.Records)
	case kind == jsontext.KindBeginObject:
		records = recordSummary{count: 1, last: found.value}
	case kind == jsontext.KindBeginArray:
		records = recordSummary{isList: true, start: found.start}
		for record := range elements(found.value) {
			records.count++
			records.last = record
		}
	case isNothing && !found.blocked:
		if err := checkMeansNoRecords(body, *rules.Records, found); err != nil {
			return records, err
		}
		records.absent = true
	default:
		return records, toolerr.Violation("there is no array or object of records at %q", *rules.Records)
	}

	isBounded := rules.MaxRecords > 0 && !rules.Slices()
	if isBounded && records.count > int64(rules.MaxRecords) {
		return records, toolerr.Violation("there are more records than max_records, %d", rules.MaxRecords)
	}
	return records, nil
}

// maxClockSkew is how far an upstream's clock may be ahead of the gateway's.
const maxClockSkew = 2 * time.Minute

// checkFresh applies result.fresh, if the contract has that rule.
func checkFresh(rule *contract.Fresh, body jsontext.Value, now time.Time) *toolerr.Error {
	if rule == nil {
		return nil
	}

	asOf, err := time.Parse(time.RFC3339, findScalar(body, rule.At).Str())
	if err != nil {
		return toolerr.Violation("there is no RFC 3339 time at %q", rule.At)
	}

	if asOf.Sub(now) > maxClockSkew {
		const reason = "the data is dated in the future"
		return &toolerr.Error{
			Code:    toolerr.StaleData,
			Message: reason + ", so its age is not known and it was withheld.",
			Reason:  reason,
		}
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
func wrapFound(c *contract.Compiled, body, visible jsontext.Value) (jsontext.Value, *toolerr.Error) {
	// A body with none of the listed fields is no record, unless the call itself could have chosen
	// to see none of them.
	hasNoListedField := c.Operation.Result.Select == "" && isEmpty(visible)
	if hasNoListedField || isEmpty(body) {
		return nil, lookupWithoutRecord()
	}
	if len(visible) > c.MaxBytes() {
		return nil, overMaxBytes(c) // This spares a large body from being copied.
	}
	return slices.Concat([]byte(`{"found":true,"item":`), visible, []byte("}")), nil
}

func lookupWithoutRecord() *toolerr.Error {
	return toolerr.Violation("a lookup answered with no record, instead of a record or 404")
}
