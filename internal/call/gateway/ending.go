package gateway

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"toolgate/internal/base/identity"
	"toolgate/internal/base/release"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/approval"
	"toolgate/internal/call/audit"
	"toolgate/internal/call/plan"
	"toolgate/internal/call/policy"
	"toolgate/internal/call/result"
	"toolgate/internal/call/upstream"
	"toolgate/internal/state/catalog"
)

// ending is how a call has ended, before that is recorded. Exactly one of result and failure is set.
type ending struct {
	result  *result.Result
	failure *toolerr.Error

	// exchange is nil if the upstream did not answer.
	exchange *Exchange
	// status is the upstream's, or 0 if it did not answer.
	status int
	readAt time.Time
	// wasSent is whether the upstream may have seen the request, and writeWasSent whether that was a write.
	wasSent      bool
	writeWasSent bool
	// statusMisleads is whether the upstream reported a failure within a 2xx.
	statusMisleads bool

	// ticket is nil unless the call has an approval, in whatever status. usedApproval is whether it used that up.
	ticket       *approval.Ticket
	usedApproval bool
}

// under returns the ending with a ticket, which may be nil.
func (e ending) under(ticket *approval.Ticket) ending {
	e.ticket = ticket
	return e
}

// unsent is the ending of a call that failed before its request was sent.
func unsent(trace upstream.Trace, failure *toolerr.Error) ending {
	return ending{failure: failure, readAt: trace.Start.UTC()}
}

// sent is the ending of a call that got as far as sending its request.
func sent(p *plan.Plan, attempt upstream.Attempt, checked *result.Result, failure *toolerr.Error) ending {
	wasSent := attempt.Delivery != upstream.NotSent
	return ending{
		result:       checked,
		failure:      failure,
		status:       attempt.Reply.Status,
		readAt:       attempt.Reply.ReadAt,
		wasSent:      wasSent,
		writeWasSent: p.IsWrite() && wasSent,

		statusMisleads: failure != nil && failure.DespiteStatus,
	}
}

// unknownTool is the failure for a tool that is absent, unpublished or not this caller's. It has no
// message, because the model must not learn which.
func unknownTool(reason string) *toolerr.Error {
	return &toolerr.Error{Code: toolerr.UnknownTool, Reason: reason}
}

// notCallable is the failure for a tool that has no contract to run. Damage is the gateway's own failure,
// and must raise its alarm, but only someone who may have the tool learns of it.
func notCallable(principal *identity.Principal, tool string, found *catalog.Resolution) *toolerr.Error {
	if found.Damage == nil {
		return unknownTool(found.WhyNotLive)
	}
	hasTool := policy.HasTool(principal, tool, found.Damage.Needs)
	if !hasTool.Allowed() {
		return unknownTool(hasTool.Reason() + ", and it depends on a " + found.Damage.Reason)
	}

	failure := toolerr.GatewayFailure(found.Damage.Reason)
	failure.Retryable = false // It lasts until an admin repairs it.
	return failure
}

// titleOf returns the name with which an error begins. A damaged tool has only the gateway's.
func titleOf(found *catalog.Resolution) string {
	if found.Contract == nil {
		return release.Name
	}
	return found.Contract.Title()
}

func (e ending) code() toolerr.Code {
	if e.failure == nil {
		return toolerr.OK
	}
	return e.failure.Code
}

// writeTo completes a record.
func (e ending) writeTo(record *audit.Record) {
	record.Code = e.code()
	record.UpstreamStatus = e.status
	noteApproval(record, e.ticket)
	if e.failure != nil {
		record.Reason = e.failure.Reason
	}
}

// unrecorded returns the ending that takes this one's place when its record could not be stored.
func (e ending) unrecorded(err error) ending {
	reason := fmt.Sprintf("the call ended %s, but could not be recorded: %v", e.code(), err)
	e.failure = toolerr.GatewayFailure(reason)
	e.result = nil
	e.exchange = nil
	return e
}

// failureForModel returns the failure, if there is one. After a write was sent, it says what became of
// the write, so that the model does not repeat it.
func (e ending) failureForModel() *toolerr.Error {
	if e.failure == nil {
		return nil
	}
	warned := *e.failure
	if e.usedApproval && !e.wasSent {
		warned.Message += " Nothing was sent, but the approval is used up: the same call will need a new one."
	}
	if !e.writeWasSent {
		return &warned
	}

	warned.Retryable = false
	if !strings.HasSuffix(warned.Message, ".") {
		warned.Message += "." // It ends with the upstream's own words.
	}

	succeeded := e.status >= http.StatusOK && e.status < http.StatusMultipleChoices
	clientError := e.status >= http.StatusBadRequest && e.status < http.StatusInternalServerError
	refused := clientError && e.status != http.StatusRequestTimeout
	// After a failure of the gateway's own, the message no longer tells of the upstream's refusal.
	modelKnowsOfRefusal := refused && e.failure.Code != toolerr.Internal
	switch {
	case succeeded && !e.statusMisleads:
		warned.Message += " The write itself did happen: do not repeat it."
	case !modelKnowsOfRefusal:
		warned.Message += " The write was sent and its outcome is unknown: check before you repeat it."
	}
	return &warned
}
