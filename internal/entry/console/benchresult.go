package console

import (
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
	"toolgate/internal/entry/admin/actions"
	"toolgate/internal/entry/console/fieldpicker"
	"toolgate/internal/entry/console/words"
)

// trialResult is what a model would have got, with the record that it would not.
type trialResult struct {
	Record audit.Record
	// Text is the reply or the error.
	Text string
	// Success is nil if the call failed.
	Success *result.Result
	// NextPage is nil if there is none.
	NextPage *resend

	// Picker is nil unless the reply has fields to choose among. Remarks says what the author must look at.
	Picker  *fieldpicker.Picker
	Remarks []string
}

// maxRemarks bounds trialResult.Remarks.
const maxRemarks = 10

func (v *benchView) describe(outcome *gateway.Outcome, arguments *jsontree.Value) *trialResult {
	described := &trialResult{Record: outcome.Record, Text: indented(outcome.TrialText()), Success: outcome.Result}
	if outcome.Result != nil && outcome.Result.MediaType != "" {
		described.Text = describeItem(result.Item{Data: outcome.Result.Data, MediaType: outcome.Result.MediaType})
	}
	if outcome.Result != nil {
		for _, item := range outcome.Result.Others {
			described.Text += "\n\n" + describeItem(item)
		}
	}

	if outcome.Result != nil && outcome.Result.NextPage.Is(jsontree.Object) {
		next := arguments.Copy()
		for name, value := range outcome.Result.NextPage.Members() {
			next.Set(name, value)
		}
		described.NextPage = v.resend(next)
	}

	if outcome.Exchange != nil {
		suggestion := actions.Suggest(outcome.Exchange)
		present := &v.contract.Operation.Result
		if suggestion.Rules != nil {
			described.Picker = fieldpicker.New(present, suggestion.Rules, suggestion.Leaves)
		}
		// The remarks are about the suggestion, which the picker takes up only for a contract without fields.
		if len(present.Fields) == 0 {
			described.Remarks = suggestion.Remarks[:min(len(suggestion.Remarks), maxRemarks)]
		}
	}
	return described
}

func describeItem(item result.Item) string {
	if item.MediaType == "" {
		return string(item.Data)
	}
	return "(" + words.Count(len(item.Data), "byte") + " of " + item.MediaType + ")"
}
