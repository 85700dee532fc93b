package actions

import (
	"fmt"
	"iter"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
)

// Suggestion is what was derived from a trial's reply. It holds names from that reply, and no value.
type Suggestion struct {
	// Rules is an operation's result. It is nil if the reply is of no use, and Remarks then says why.
	Rules   *jsontree.Value
	LeftOut []string
	Remarks []string
	// Leaves lists the places in the reply that fields could list. It is set whenever Rules is.
	Leaves iter.Seq[derive.Leaf]
}

// Suggest derives result rules from the whole reply to a trial, whatever its present rules made of that.
// It happens here so that the reply itself never leaves the gateway.
func Suggest(exchange *gateway.Exchange) Suggestion {
	reply := exchange.Reply
	if reply.Tool != nil && reply.Tool.Failure != "" {
		const remark = "the tool reported an error, and only a success shows which fields there are"
		return Suggestion{Remarks: []string{remark}}
	}

	// The headers of an MCP server's reply are the transport's, and no rule can read them.
	header := reply.Header
	if reply.Tool != nil {
		header = nil
	}
	derived, err := derive.FromReply(exchange.Plan.Contract(), derive.LiveReply{
		Status:  reply.Status,
		Header:  header,
		Text:    reply.Text(),
		Secrets: reply.Secrets,
	})
	if err != nil {
		return Suggestion{Remarks: []string{err.Error()}}
	}

	suggestion := Suggestion{
		Rules:   derived.Rules(),
		LeftOut: derived.LeftOut,
		Remarks: derived.Remarks,
		Leaves:  derive.Leaves(derived.Sample),
	}
	if failure := checkUnder(derived.Result, exchange); failure != nil {
		remark := fmt.Sprintf("Under these rules, this very reply gives %s: %s.", failure.Code, failure.Reason)
		suggestion.Remarks = append(suggestion.Remarks, remark)
	}
	return suggestion
}

// checkUnder returns the failure that an exchange would have ended in under other rules, or nil.
func checkUnder(rules contract.Result, exchange *gateway.Exchange) *toolerr.Error {
	changed := *exchange.Plan.Contract().Contract
	changed.Operation.Result = rules
	compiled, err := contract.Compile(&changed)
	if err != nil {
		return toolerr.GatewayFailure(err.Error())
	}

	_, failure := result.Check(compiled, exchange.Plan.Arguments(), exchange.Reply)
	return failure
}
