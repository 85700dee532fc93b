package result

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Some services report a failure within a 2xx. A contract says how in result.fails_if, and some such
// failures show without it.

// failureInHeader applies the form of result.fails_if that names a header.
func failureInHeader(c *contract.Compiled, args *jsontree.Value, reply *Reply) *toolerr.Error {
	rule := c.Operation.Result.FailsIf
	if rule == nil || strings.Join(reply.Header.Values(rule.Header), "") == "" {
		return nil
	}
	return failureDespite(reply.Status, "result.fails_if", explanation(c, args, reply))
}

// failureInBody applies the forms of result.fails_if that name a place.
func failureInBody(c *contract.Compiled, args *jsontree.Value, reply *Reply, body jsontext.Value) *toolerr.Error {
	rules := &c.Operation.Result
	if !rules.FailsByBody() {
		return nil
	}

	sign := find(body, *rules.FailsIf.At)
	failed, isClear := meansFailure(rules.FailsIf, sign.value)
	if failed {
		said := quote(errorTextOfJSON(rules, body), harmless(c, args), reply)
		return failureDespite(reply.Status, "result.fails_if", said)
	}
	if sign.ambiguous || !isClear {
		unknown := toolerr.Violation("the reply repeats a key of %q", *rules.FailsIf.At)
		unknown.DespiteStatus = true // The other value could be the failure.
		return unknown
	}
	return nil
}

// meansFailure judges what a reply has at the rule's place, which is nil if that is nothing. A value that
// repeats a key is not clear.
func meansFailure(rule *contract.FailsIf, value jsontext.Value) (failed, isClear bool) {
	if rule.Equals == nil {
		return !saysNothing(value), true
	}

	// A value that is too long to be equal is not built into a tree. The margin is for a number's zeros.
	const margin = 1 << 10
	if value == nil || countVisible(value) > maxEscapeBytes*len(rule.Equals)+margin {
		return false, true
	}

	found, err := jsontree.Parse(value)
	if err != nil {
		return false, false
	}
	sign, _ := jsontree.Parse(rule.Equals) // Lint has read it.
	return jsontree.Equal(found, sign), true
}

// failureDespite words a failure that came with a 2xx. said is the sentence with the upstream's own words.
func failureDespite(status int, rule, said string) *toolerr.Error {
	answered := "answered " + statusName(status) + ", but with an error"
	return &toolerr.Error{
		Code:          toolerr.UpstreamError,
		Message:       "the service " + answered + "." + said,
		Reason:        "the upstream " + answered + " at " + rule,
		DespiteStatus: true,
	}
}

// reportedFailure returns the failure that the body of a 2xx reports, or nil. A body reports one if it
// has something at result.error, and nothing of what the call was for.
func reportedFailure(c *contract.Compiled, args *jsontree.Value, reply *Reply, body jsontext.Value) *toolerr.Error {
	rules := &c.Operation.Result
	if rules.Error == nil {
		return nil
	}

	// Every body has something at its root, so there only a text tells of a failure.
	report := find(body, *rules.Error).value
	isWholeBody := *rules.Error == "" && isContainer(report.Kind())
	if isWholeBody || saysNothing(report) || hasAnswer(c, body) {
		return nil
	}
	return failureDespite(reply.Status, "result.error", quote(messageOf(report), harmless(c, args), reply))
}

// saysNothing reports whether a value is absent, or is one of the ways to say that there is no error.
func saysNothing(value jsontext.Value) bool {
	if value.Kind() == jsontext.KindString {
		return len(bytes.TrimSpace(appendStart(nil, value))) == 0
	}
	if value.Kind() == jsontext.KindNumber {
		return len(bytes.Trim(value, "-0.")) == 0
	}
	return value == nil || isEmpty(value) || value.Kind() == jsontext.KindFalse
}

// hasAnswer reports whether a body has any of what the contract expects. It is true if that cannot be
// told, since the model then reads the whole body.
func hasAnswer(c *contract.Compiled, body jsontext.Value) bool {
	rules := &c.Operation.Result
	switch {
	case rules.Records != nil && find(body, *rules.Records).value == nil:
		return false // A listed field such as "ok" is not what the call was for.
	case rules.Fields != nil:
		return hasListedField(newFieldTree(c.Fields), body)
	case rules.Records != nil:
		return isContainer(find(body, *rules.Records).value.Kind())
	default:
		return true
	}
}
