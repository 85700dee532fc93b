// Package toolerr defines how a tool call can end.
package toolerr

import "fmt"

// Code is the outcome of a call, as the model and the call record see it.
type Code string

// The outcomes that a tool result can carry.
const (
	OK                Code = "ok"
	InvalidArgument   Code = "invalid_argument"
	NotAvailable      Code = "not_available"
	DeadlineExceeded  Code = "deadline_exceeded"
	ContractViolation Code = "contract_violation"
	StaleData         Code = "stale_data"
	VersionMismatch   Code = "version_mismatch"
	RateLimited       Code = "rate_limited"
	UpstreamError     Code = "upstream_error"
	Internal          Code = "internal"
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
	InvalidArgument, NotAvailable, DeadlineExceeded, ContractViolation, StaleData,
	VersionMismatch, RateLimited, UpstreamError, Internal,
}

// Error is a failed call. It has two audiences, and neither text may cross to the other.
type Error struct {
	Code Code
	// Message tells the model what happened and what to do. It holds nothing of a refused reply.
	Message string
	// Reason is the true cause, for the record and the log. It holds no argument's value, no part
	// of a reply and no secret.
	Reason    string
	Retryable bool
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Reason }

// Invalid refuses the model's arguments.
func Invalid(reason, format string, args ...any) *Error {
	return &Error{Code: InvalidArgument, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Violation refuses a reply. The model learns the reason too, so it must not quote the reply.
func Violation(format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return &Error{
		Code: ContractViolation, Reason: reason,
		Message: "the reply was withheld because it breaks the approved contract: " + reason + ". Tell the user that the result is not known.",
	}
}

// GatewayFailure is the gateway's own failure.
func GatewayFailure(reason string) *Error {
	return &Error{
		Code: Internal, Reason: reason, Retryable: true,
		Message: "the gateway failed. If it happens again, give the trace id to its administrator.",
	}
}
