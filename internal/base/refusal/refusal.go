// Package refusal is the error with which an admin's request is turned down.
//
// A refusal is written for the admin, and is shown to them whole. Any other error is a failure of the
// gateway, and only its log says more. Tool calls end in a toolerr.Error instead.
package refusal

import (
	"errors"
	"fmt"

	"toolgate/internal/contract"
)

// Code names a kind of refusal. The codes are part of the admin API.
type Code string

// The refusals of a request as such.
const (
	InvalidRequest   Code = "invalid_request"
	Unauthorized     Code = "unauthorized"
	Forbidden        Code = "forbidden"
	MethodNotAllowed Code = "method_not_allowed"
	TooLarge         Code = "too_large"
	Internal         Code = "internal"
)

// The refusals that come from the rules for hosts, versions, tools, toolsets and keys.
const (
	NotFound            Code = "not_found"
	InvalidHost         Code = "invalid_host"
	InvalidKey          Code = "invalid_key"
	InvalidName         Code = "invalid_name"
	InvalidToolset      Code = "invalid_toolset"
	InvalidVersion      Code = "invalid_version"
	HostNotAllowed      Code = "host_not_allowed"
	VersionNotPublished Code = "version_not_published"
	SchemaNotObject     Code = "schema_not_object"
	OperationRequired   Code = "operation_required"
	WriteNotConfirmed   Code = "write_not_confirmed"
	VersionFrozen       Code = "version_frozen"
	DigestMismatch      Code = "digest_mismatch"
	NameTaken           Code = "name_taken"
	BreakingChange      Code = "breaking_change"
	Busy                Code = "busy"
)

// The refusals of an admin who may not do this, or not alone.
const (
	OutOfScope           Code = "out_of_scope"
	SecondPersonRequired Code = "second_person_required"
)

// The refusals of a decision on a held call.
const (
	NotAnApprover  Code = "not_an_approver"
	AlreadyDecided Code = "already_decided"
)

// Error is a refusal.
type Error struct {
	Code    Code
	Message string
	// Details lists the single faults or breaks, where there can be many.
	Details []contract.Finding
	// Field names the part of the request that is at fault, such as "version", or is "". The console shows
	// the message beside the input of that name.
	Field string
}

// About sets Field, and returns the refusal.
func (e *Error) About(field string) *Error {
	e.Field = field
	return e
}

func (e *Error) Error() string {
	return string(e.Code) + ": " + e.Message
}

// New returns a refusal with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the refusal that err is or wraps. It returns "" for any other error.
func CodeOf(err error) Code {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.Code
	}
	return ""
}
