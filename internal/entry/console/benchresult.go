package console

import (
	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/gateway"
	"toolgate/internal/call/result"
	"toolgate/internal/contract"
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
	if outcome.Result != nil {
		described.addItems(outcome.Result)
		described.NextPage = v.nextPage(arguments, outcome.Result.NextPage)
	}
	if outcome.Exchange != nil {
		described.addSuggestion(actions.Suggest(outcome.Exchange), &v.contract.Operation.Result)
	}
	return described
}

// addItems names bytes that are not text, and adds the further items of an MCP server's result.
func (t *trialResult) addItems(success *result.Result) {
	if success.MediaType != "" {
		t.Text = describeItem(result.Item{Data: success.Data, MediaType: success.MediaType})
	}
	for _, item := range success.Others {
		t.Text += "\n\n" + describeItem(item)
	}
}

// nextPage returns the form that sends the arguments with a result's changes to them, or nil if it has none.
func (v *benchView) nextPage(arguments, changes *jsontree.Value) *resend {
	if !changes.Is(jsontree.Object) {
		return nil
	}
	next := arguments.Copy()
	for name, value := range changes.Members() {
		next.Set(name, value)
	}
	return v.resend(next)
}

// addSuggestion takes the operation's present rules too.
func (t *trialResult) addSuggestion(suggestion actions.Suggestion, present *contract.Result) {
	if suggestion.Rules != nil {
		t.Picker = fieldpicker.New(present, suggestion.Rules, suggestion.Leaves)
	}
	// The remarks are about the suggestion, which the picker takes up only for a contract without fields.
	if len(present.Fields) == 0 {
		t.Remarks = suggestion.Remarks[:min(len(suggestion.Remarks), maxRemarks)]
	}
}

func describeItem(item result.Item) string {
	if item.MediaType == "" {
		return string(item.Data)
	}
	return "(" + words.Count(len(item.Data), "byte") + " of " + item.MediaType + ")"
}
