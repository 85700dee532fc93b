package adminapi

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/state/catalog"
)

const maxBodyBytes = 1 << 20

func (r *request) body(limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return nil, refuse(codeInvalidRequest, "the body was cut short")
	}
	if int64(len(body)) > limit {
		return nil, refuse(codeTooLarge, "the body is over the limit of %d MiB", limit>>20)
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF")), nil
}

func parseJSON(body []byte) (*jsontree.Value, error) {
	tree, err := jsontree.Parse(body)
	if err != nil {
		return nil, refuse(codeInvalidRequest, "the body is not acceptable JSON: %v", err)
	}
	return tree, nil
}

// decode reads a JSON body, for which an empty one stands as {}. An unknown field is refused: a
// misspelt restriction must not pass for none.
func decode[T any](r *request) (*T, error) {
	var value T
	body, err := r.body(maxBodyBytes)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return &value, err
	}
	if _, err := parseJSON(body); err != nil {
		return nil, err
	}
	err = json.Unmarshal(body, &value, json.RejectUnknownMembers(true))
	switch semantic, _ := errors.AsType[*json.SemanticError](err); {
	case semantic == nil:
		return &value, err
	case errors.Is(err, json.ErrUnknownName):
		return nil, refuse(codeInvalidRequest, "unknown field %.80q", semantic.JSONPointer.LastToken())
	case semantic.JSONPointer == "":
		return nil, refuse(codeInvalidRequest, "the body must be a JSON object")
	case semantic.GoType != nil && semantic.GoType.Name() == "Time":
		return nil, refuse(codeInvalidRequest, "%.80s must be an RFC 3339 time, such as 2030-01-31T12:00:00Z", semantic.JSONPointer)
	default:
		return nil, refuse(codeInvalidRequest, "%.80s has the wrong type", semantic.JSONPointer)
	}
}

// List is one page.
type List[T any] struct {
	Items      []*T    `json:"items"`
	NextCursor *string `json:"next_cursor"`
}

// The size of a page.
const (
	defaultLimit = 100
	MaxLimit     = 1000
)

// window reads limit and cursor, and refuses any parameter but those and the filters.
func (r *request) window(filters ...string) (catalog.Window, url.Values, error) {
	w := catalog.Window{Limit: defaultLimit}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return w, nil, refuse(codeInvalidRequest, "the query is malformed: %v", err)
	}
	known := append(filters, "limit", "cursor")
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			return w, nil, refuse(codeInvalidRequest, "unknown parameter %.80q; this list takes %s", name, strings.Join(known, ", "))
		}
	}
	if query.Has("limit") {
		if w.Limit, err = strconv.Atoi(query.Get("limit")); err != nil || w.Limit < 1 || w.Limit > MaxLimit {
			return w, nil, refuse(codeInvalidRequest, "limit must be from 1 to %d", MaxLimit)
		}
	}
	after, ok := decodeCursor(query.Get("cursor"))
	if w.After = after; !ok {
		return w, nil, refuse(codeInvalidRequest, "the cursor is not a next_cursor of this API")
	}
	return w, query, nil
}

// A cursor is a sort key behind a mark, in base64 so that it can stand in a URL as it is.
const cursorMark = "after:"

func encodeCursor(after string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(cursorMark + after))
}

func decodeCursor(cursor string) (after string, ok bool) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	after, marked := strings.CutPrefix(string(raw), cursorMark)
	return after, cursor == "" || err == nil && marked && len(after) <= 512 && utf8.ValidString(after)
}

func page[T any](p catalog.Page[T], err error) (reply, error) {
	list := List[T]{Items: p.Items}
	if p.Next != "" {
		list.NextCursor = new(encodeCursor(p.Next))
	}
	return ok(list, err)
}
