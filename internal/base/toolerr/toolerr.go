// Package toolerr defines how a tool call can end.
package toolerr

import (
	"fmt"
	"strings"
)

// Code is the outcome of a call, as the model and the call record see it.
type Code string

// The outcomes that a tool result can carry.
const (
	// OK is a success.
	OK Code = "ok"
	// InvalidArgument means that the contract or the upstream refused the arguments.
	InvalidArgument Code = "invalid_argument"
	// NotAvailable means that the upstream has no such record, or will not show it.
	NotAvailable Code = "not_available"
	// NotConnected means that the upstream needs a credential of the caller's own, and they have none.
	NotConnected Code = "not_connected"
	// NotAllowed means that the arguments break one of the operation's rules.
	NotAllowed Code = "not_allowed"
	// ApprovalRequired means that the call is held until a person approves it.
	ApprovalRequired Code = "approval_required"
	// ApprovalDenied means that a person has denied this very call.
	ApprovalDenied Code = "approval_denied"
	// DeadlineExceeded means that the upstream did not finish its answer in time.
	DeadlineExceeded Code = "deadline_exceeded"
	// ContractViolation means that the reply broke the contract and was withheld.
	ContractViolation Code = "contract_violation"
	// StaleData means that the reply was older than the contract allows and was withheld.
	StaleData Code = "stale_data"
	// VersionMismatch means that the call pinned a digest which the tool no longer has.
	VersionMismatch Code = "version_mismatch"
	// RateLimited means that the caller's quota or the upstream's is used up.
	RateLimited Code = "rate_limited"
	// UpstreamError is any other failure of the upstream, or of the way to it.
	UpstreamError Code = "upstream_error"
	// Internal is a failure of the gateway itself.
	Internal Code = "internal"
)

// The outcomes that only a record can carry.
const (
	// UnknownTool is a tool that is absent, unpublished or not this caller's.
	UnknownTool Code = "unknown_tool"
	// Started is a write that is under way, or whose end could not be recorded.
	Started Code = "started"
)

// Codes lists the codes of tool errors.
var Codes = []Code{
	InvalidArgument,
	NotAvailable,
	NotConnected,
	NotAllowed,
	ApprovalRequired,
	ApprovalDenied,
	DeadlineExceeded,
	ContractViolation,
	StaleData,
	VersionMismatch,
	RateLimited,
	UpstreamError,
	Internal,
}

// Error is a failed call. It has a text for the model and a text for the operator, and neither may
// be shown to the other.
type Error struct {
	Code Code
	// Message tells the model what happened and what to do. It holds nothing of a refused reply.
	Message string
	// Reason is the true cause, for the record and the log. It holds no argument's value, no part
	// of a reply and no secret.
	Reason string
	// Retryable is whether the same call could succeed later.
	Retryable bool
	// DespiteStatus is whether the upstream itself reported the failure within a 2xx, or may have.
	// The status then does not show that a write happened.
	DespiteStatus bool
}

// Error returns the code and the reason, which are safe to log.
func (e *Error) Error() string {
	return string(e.Code) + ": " + e.Reason
}

// Invalid refuses the model's arguments. The formatted message may quote them, and reason must not.
func Invalid(reason, format string, args ...any) *Error {
	return &Error{
		Code:    InvalidArgument,
		Message: fmt.Sprintf(format, args...),
		Reason:  reason,
	}
}

// Violation refuses a reply. The model learns the reason too, so it must not quote the reply.
func Violation(format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return &Error{
		Code: ContractViolation,
		Message: "the reply was withheld because it breaks the approved contract: " + reason +
			". Tell the user that the result is not known.",
		Reason: reason,
	}
}

// tooLargePrefix starts the reason of each TooLarge, so that a record alone tells it from a breach.
const tooLargePrefix = "too large: "

// TooLarge refuses a reply for its size alone. It has the code of a violation, but any sound upstream
// gives such a reply to a call that asks for too much.
func TooLarge(format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return &Error{
		Code: ContractViolation,
		Message: "the reply was withheld because it is too large: " + reason +
			". Ask for less, if the tool allows: a narrower filter, a smaller page or fewer fields.",
		Reason: tooLargePrefix + reason,
	}
}

// IsTooLarge reports whether a call's code and reason are those of TooLarge.
func IsTooLarge(code Code, reason string) bool {
	return code == ContractViolation && strings.HasPrefix(reason, tooLargePrefix)
}

// GatewayFailure reports the gateway's own failure. The model does not learn the reason.
func GatewayFailure(reason string) *Error {
	return &Error{
		Code:      Internal,
		Message:   "the gateway failed. If it happens again, give the trace id to its administrator.",
		Reason:    reason,
		Retryable: true,
	}
}
