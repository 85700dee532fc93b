package catalog

import (
	"fmt"

	"toolgate/internal/contract"
)

// Code names a refusal.
type Code string

// The refusals.
const (
	CodeNotFound            Code = "not_found"
	CodeInvalidHost         Code = "invalid_host"
	CodeInvalidKey          Code = "invalid_key"
	CodeInvalidName         Code = "invalid_name"
	CodeInvalidVersion      Code = "invalid_version"
	CodeHostNotAllowed      Code = "host_not_allowed"
	CodeVersionNotPublished Code = "version_not_published"
	CodeSchemaNotObject     Code = "schema_not_object"
	CodeOperationRequired   Code = "operation_required"
	CodeWriteNotConfirmed   Code = "write_not_confirmed"
	CodeVersionFrozen       Code = "version_frozen"
	CodeDigestMismatch      Code = "digest_mismatch"
	CodeNameTaken           Code = "name_taken"
	CodeBreakingChange      Code = "breaking_change"
	CodeBusy                Code = "busy"
)

// Error is a refusal that an admin may read. Any other error is the store's.
type Error struct {
	Code    Code               `json:"code"`
	Message string             `json:"message"`
	Details []contract.Finding `json:"details,omitempty"`
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func refuse(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
