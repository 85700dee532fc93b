package adminapi

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// The refusals that are the API's own.
const (
	codeInvalidRequest   catalog.Code = "invalid_request"
	codeUnauthorized     catalog.Code = "unauthorized"
	codeForbidden        catalog.Code = "forbidden"
	codeMethodNotAllowed catalog.Code = "method_not_allowed"
	codeTooLarge         catalog.Code = "too_large"
	codeInternal         catalog.Code = "internal"
)

// statuses holds the codes whose status is not 422.
var statuses = map[catalog.Code]int{
	codeInvalidRequest:         http.StatusBadRequest,
	codeUnauthorized:           http.StatusUnauthorized,
	codeForbidden:              http.StatusForbidden,
	codeMethodNotAllowed:       http.StatusMethodNotAllowed,
	codeTooLarge:               http.StatusRequestEntityTooLarge,
	codeInternal:               http.StatusInternalServerError,
	catalog.CodeNotFound:       http.StatusNotFound,
	catalog.CodeVersionFrozen:  http.StatusConflict,
	catalog.CodeDigestMismatch: http.StatusConflict,
	catalog.CodeNameTaken:      http.StatusConflict,
	catalog.CodeBreakingChange: http.StatusConflict,
	catalog.CodeBusy:           http.StatusServiceUnavailable,
}

// Failure is the body of every error.
type Failure struct {
	Error *catalog.Error `json:"error"`
}

// Deleted is the body of a DELETE that succeeded.
type Deleted struct {
	Deleted string `json:"deleted"`
}

type reply struct {
	status int
	body   []byte
}

func respond[T any](status int, value T, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return reply{status, append(body, '\n')}, err
}

// ok answers 200 with value, unless there is an error.
func ok[T any](value T, err error) (reply, error) { return respond(http.StatusOK, value, err) }

func (r reply) write(w http.ResponseWriter) {
	if r.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="toolgate-admin"`)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a caller who has gone cannot be told
}

func refuse(code catalog.Code, format string, args ...any) *catalog.Error {
	return &catalog.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// errorReply is the one place where an error becomes a reply. Only a refusal's text is shown.
func (a *Config) errorReply(r *http.Request, err error) reply {
	refusal, isRefusal := errors.AsType[*catalog.Error](err)
	if !isRefusal {
		a.Log.ErrorContext(r.Context(), "an admin request failed", "route", r.Pattern, "error", err)
		refusal = refuse(codeInternal, "the gateway could not use its store, and its log says why. A change may or may not have been made: repeat the request")
	}
	status, listed := statuses[refusal.Code]
	if !listed {
		status = http.StatusUnprocessableEntity
	}
	refusal.Details = bounded(refusal.Details)
	res, _ := respond(status, Failure{refusal}, nil) // strings always encode
	return res
}

const maxFindings = 1000

// bounded keeps a list of findings within a Lambda reply.
func bounded(findings []contract.Finding) []contract.Finding {
	shown := make([]contract.Finding, min(len(findings), maxFindings))
	for i := range shown {
		shown[i] = contract.Finding{Place: fmt.Sprintf("%.300s", findings[i].Place), Message: fmt.Sprintf("%.500s", findings[i].Message)}
	}
	if rest := len(findings) - len(shown); rest > 0 {
		shown = append(shown, contract.Finding{Message: fmt.Sprintf("and %d more", rest)})
	}
	return shown
}
