// Package result turns a contract and an upstream's reply into what the model may see.
// It does no I/O.
package result

import (
	"bytes"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// Reply is an upstream's whole answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	ReadAt time.Time
	// Credential holds each form of the request's credential, which an error body may echo.
	Secrets []string
}

// Result is a success, as the model may see it.
type Result struct {
	// Data is UTF-8 text if MediaType is "", and otherwise bytes of that type.
	Data      []byte
	MediaType string
	// Structured is whether Data is a JSON object that result.schema accepted.
	Structured bool
	// NextPage holds the arguments to change, or null at the end. It is nil without result.page.
	NextPage *jsontree.Value
	// RecordVersion is the upstream's ETag.
	RecordVersion string
}

const maxETagBytes = 256

// Check returns what the model may see of a reply, or refuses all of it.
func Check(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if reply.Status == http.StatusNotFound && c.Operation.Result.Lookup {
		return conform(c, &Result{Data: []byte(contract.LookupMiss)})
	}
	if reply.Status/100 != 2 {
		return nil, statusError(c, reply)
	}
	res, err := read(c, args, reply)
	if err != nil {
		return nil, err
	}
	if etag := reply.Header.Get("ETag"); len(etag) <= maxETagBytes && utf8.ValidString(etag) {
		res.RecordVersion = etag
	}
	return res, nil
}

func read(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	rules := &c.Operation.Result
	shaped := rules.Fields != nil || rules.Records != nil || rules.Schema != nil || rules.Lookup || rules.Fresh != nil
	// An empty reply to a write gives nothing away, and an error would make the model repeat it.
	if len(reply.Body) == 0 && (!shaped || c.Effect() == contract.Write && c.Output == nil) {
		return &Result{Data: []byte("Success: the service answered " + statusName(reply.Status) + ", with no content.")}, nil
	}
	if coding := reply.Header.Get("Content-Encoding"); coding != "" && coding != "identity" {
		return nil, toolerr.Violation("the reply is compressed in a way that was not asked for")
	}
	res := decode(reply)
	if shaped {
		if err := shape(c, args, reply, res); err != nil {
			return nil, err
		}
	}
	return conform(c, res)
}

var byteOrderMark = []byte("\uFEFF")

// decode tells text, which it converts to UTF-8, from other bytes.
func decode(reply *Reply) *Result {
	mediaType, params, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	if len(mediaType) > 128 || !strings.Contains(mediaType, "/") {
		mediaType = ""
	}
	if isText(mediaType) {
		text := reply.Body
		if charset, err := htmlindex.Get(params["charset"]); err == nil && !strings.EqualFold(params["charset"], "utf-8") {
			text, _ = charset.NewDecoder().Bytes(text) // these decoders replace what they cannot read
		}
		if utf8.Valid(text) {
			return &Result{Data: bytes.TrimPrefix(text, byteOrderMark)}
		}
	}
	if mediaType == "" {
		mediaType = "application/octet-stream"
	}
	return &Result{Data: reply.Body, MediaType: mediaType}
}

func isText(mediaType string) bool {
	kind, subtype, _ := strings.Cut(mediaType, "/")
	if kind != "application" {
		return kind == "text" || kind == ""
	}
	switch subtype[strings.LastIndex(subtype, "+")+1:] {
	case "json", "x-ndjson", "jsonl", "xml", "yaml", "x-yaml", "javascript", "x-www-form-urlencoded":
		return true
	}
	return false
}
