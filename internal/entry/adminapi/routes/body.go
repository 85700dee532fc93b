package routes

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/refusal"
	"toolgate/internal/entry/adminapi"
)

const (
	mebibyte = 1 << 20
	// maxBodyBytes bounds every body but a service document.
	maxBodyBytes = 1 * mebibyte
)

var byteOrderMark = []byte("\uFEFF")

func invalidRequest(format string, args ...any) error {
	return refusal.New(refusal.InvalidRequest, format, args...)
}

func readBody(r *adminapi.Request, maxBytes int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBytes+1))
	if err != nil {
		return nil, invalidRequest("the body was cut short")
	}
	if int64(len(body)) > maxBytes {
		return nil, refusal.New(refusal.TooLarge, "the body is over the limit of %d MiB", maxBytes/mebibyte)
	}
	return bytes.TrimPrefix(body, byteOrderMark), nil
}

func parseJSON(body []byte) (*jsontree.Value, error) {
	tree, err := jsontree.Parse(body)
	if err != nil {
		return nil, invalidRequest("the body is not acceptable JSON: %v", err)
	}
	return tree, nil
}

// decodeBody reads a JSON body. An empty one counts as {}. An unknown field is refused, because a
// misspelt restriction must not pass for no restriction.
func decodeBody[T any](r *adminapi.Request) (*T, error) {
	body, err := readBody(r, maxBodyBytes)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if len(bytes.TrimSpace(body)) == 0 {
		return value, nil
	}

	// The tree is not needed, but its parser says where a syntax error is.
	if _, err := parseJSON(body); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body, value, json.RejectUnknownMembers(true)); err != nil {
		return nil, explainMismatch(err)
	}
	return value, nil
}

// explainMismatch says how valid JSON differs from what a route takes, without Go's names for types.
func explainMismatch(err error) error {
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return invalidRequest("unknown field %.80q", mismatch.JSONPointer.LastToken())
	case mismatch.JSONPointer == "":
		return invalidRequest("the body must be a JSON object")
	case mismatch.GoType == reflect.TypeFor[time.Time]():
		return invalidRequest("%.80s must be an RFC 3339 time, such as 2030-01-31T12:00:00Z", mismatch.JSONPointer)
	default:
		return invalidRequest("%.80s has the wrong type", mismatch.JSONPointer)
	}
}
