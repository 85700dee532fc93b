package adminapi

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/refusal"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi/wire"
)

// Reply is a status with a JSON body.
type Reply struct {
	status int
	body   []byte
}

// OK answers 200 with a value from package wire.
func OK[T any](value T) (Reply, error) {
	return encode(http.StatusOK, value)
}

// Created answers 201 with a value from package wire.
func Created[T any](value T) (Reply, error) {
	return encode(http.StatusCreated, value)
}

// encode replaces invalid UTF-8, which a message can have from the URL that it quotes.
func encode[T any](status int, value T) (Reply, error) {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return Reply{}, err
	}
	return Reply{status: status, body: append(body, '\n')}, nil
}

func (r Reply) write(w http.ResponseWriter) {
	if r.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="toolgate-admin"`)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // A caller who has gone cannot be told.
}

// errorReply is the one place where an error becomes a reply. Only a refusal's text is shown.
func errorReply(log *slog.Logger, r *http.Request, err error) Reply {
	refused, isRefusal := errors.AsType[*refusal.Error](err)
	if !isRefusal {
		logFailure(log, r, err)
		refused = refusal.New(refusal.Internal, "the gateway could not use its store, and its log says why. "+
			"A change may or may not have been made: repeat the request")
	}

	failure := wire.Failure{Error: &wire.Error{
		Code:    refused.Code,
		Message: refused.Message,
		Details: BoundFindings(refused.Details),
	}}
	reply, _ := encode(StatusOf(refused.Code), failure) // It holds only strings, which always encode.
	return reply
}

func logFailure(log *slog.Logger, r *http.Request, err error) {
	log.ErrorContext(r.Context(), "an admin request failed", "route", r.Pattern, "error", err)
}

// StatusOf returns the HTTP status of a refusal.
func StatusOf(code refusal.Code) int {
	switch code {
	case refusal.InvalidRequest:
		return http.StatusBadRequest
	case refusal.Unauthorized:
		return http.StatusUnauthorized
	case refusal.Forbidden, refusal.OutOfScope, refusal.SecondPersonRequired, refusal.NotAnApprover:
		return http.StatusForbidden
	case refusal.NotFound:
		return http.StatusNotFound
	case refusal.MethodNotAllowed:
		return http.StatusMethodNotAllowed
	case refusal.VersionFrozen, refusal.DigestMismatch, refusal.NameTaken, refusal.BreakingChange,
		refusal.AlreadyDecided:
		return http.StatusConflict
	case refusal.TooLarge:
		return http.StatusRequestEntityTooLarge
	case refusal.Internal:
		return http.StatusInternalServerError
	case refusal.Busy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusUnprocessableEntity
	}
}

const maxFindings = 1000

// BoundFindings cuts a list of findings, and each one in it, so that it fits a Lambda reply.
func BoundFindings(findings []contract.Finding) []contract.Finding {
	return FirstFindings(findings, maxFindings)
}

// FirstFindings is BoundFindings for a shorter list. A last finding says how many are left out.
func FirstFindings(findings []contract.Finding, most int) []contract.Finding {
	var shown []contract.Finding
	for _, finding := range findings[:min(len(findings), most)] {
		shown = append(shown, contract.Finding{
			Place:   fmt.Sprintf("%.300s", finding.Place),
			Message: fmt.Sprintf("%.500s", finding.Message),
		})
	}
	if len(findings) > most {
		shown = append(shown, contract.Finding{Message: fmt.Sprintf("and %d more", len(findings)-most)})
	}
	return shown
}
