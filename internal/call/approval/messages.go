package approval

import (
	"fmt"
	"strings"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// This file holds what the model is told. Assistants show it a tool error's text and little else, so all is there.

// required puts the link at the end of a line, where no punctuation can be taken for a part of it.
func required(ticket *Ticket, approvers contract.Approvers) *toolerr.Error {
	return &toolerr.Error{
		Code:   toolerr.ApprovalRequired,
		Reason: "the call waits for approval",
		Message: fmt.Sprintf("this call has not run, because %s must approve it first. You cannot do that. "+
			"Give the user this link: %s\nWhen they say that it is approved, repeat the same call with exactly "+
			"the same arguments, before %s.", describe(approvers), ticket.URL, ticket.ExpiresAt.Format(time.RFC3339)),
		Retryable: true,
	}
}

// RequiredOfTrial is the failure of a trial that would be held.
func RequiredOfTrial(approvers contract.Approvers) *toolerr.Error {
	return &toolerr.Error{
		Code:   toolerr.ApprovalRequired,
		Reason: "the call needs approval, which a trial cannot get",
		Message: fmt.Sprintf("this call would be held until %s approves it. A trial is not held, and nothing was sent.",
			describe(approvers)),
	}
}

func describe(approvers contract.Approvers) string {
	var people []string
	if approvers.Self {
		people = append(people, "the user")
	}
	if len(approvers.Roles) > 0 {
		people = append(people, "someone else with the role "+strings.Join(approvers.Roles, " or "))
	}
	return strings.Join(people, ", or ")
}

// denied leaves the approver's reason out of the record, since it may quote an argument.
func denied(decision *catalog.Decision) *toolerr.Error {
	message := "a person has denied this call, and it has not run. Tell the user, and do not look for a way around it."
	if decision.Reason != "" {
		message += " Their reason: " + decision.Reason
	}
	return &toolerr.Error{Code: toolerr.ApprovalDenied, Reason: "an approver has denied the call", Message: message}
}

// twinWarning takes nil for a run whose end is not known.
func twinWarning(ended *run) string {
	const advice = "Ask for a new approval only if it is meant to happen again. If so:"
	if ended == nil {
		return "the same call has already used an approval, and may have run. " + advice
	}
	return fmt.Sprintf("the same call already ran at %s, and ended %s (trace_id %s). %s",
		ended.Time.Format(time.RFC3339), ended.Code, ended.TraceID, advice)
}

func tooLarge() *toolerr.Error {
	reason := fmt.Sprintf("the call needs approval, and its values are over the limit of %d KiB for that",
		contract.MaxHeldBytes>>10)
	return toolerr.Invalid(reason, "%s. Send less.", reason)
}

func tooMany() *toolerr.Error {
	reason := fmt.Sprintf("%d calls of this caller already wait for approval", maxWaiting)
	return &toolerr.Error{
		Code:      toolerr.RateLimited,
		Reason:    reason,
		Message:   reason + ". Wait until one of them is decided or has expired.",
		Retryable: true,
	}
}
