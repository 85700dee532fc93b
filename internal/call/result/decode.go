package result

import (
	"bytes"
	"cmp"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// maxMediaTypeBytes bounds the media type, which the model is shown beside bytes that are not text.
const maxMediaTypeBytes = 128

var byteOrderMark = []byte("\uFEFF")

// decodeBody returns a reply's body as UTF-8 text if it is text, and otherwise as it is.
func decodeBody(reply *Reply) *Result {
	// A Content-Type that makes no sense counts as none.
	mediaType, params, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	if len(mediaType) > maxMediaTypeBytes || !strings.Contains(mediaType, "/") {
		mediaType = ""
	}

	if mayBeText(mediaType) {
		text := toUTF8(reply.Body, params["charset"])
		if utf8.Valid(text) {
			return &Result{Data: bytes.TrimPrefix(text, byteOrderMark)}
		}
	}
	return &Result{Data: reply.Body, MediaType: cmp.Or(mediaType, "application/octet-stream")}
}

// toUTF8 converts text from a charset. If that is UTF-8 or unknown, the bytes stay as they are.
func toUTF8(text []byte, charset string) []byte {
	encoding, err := htmlindex.Get(charset)
	if err != nil || strings.EqualFold(charset, "utf-8") {
		return text
	}

	converted, _ := encoding.NewDecoder().Bytes(text) // These decoders replace what they cannot read.
	return converted
}

// mayBeText reports whether a media type is a kind of text, or is missing.
func mayBeText(mediaType string) bool {
	mainType, subtype, _ := strings.Cut(mediaType, "/")
	if mainType != "application" {
		return mainType == "text" || mainType == ""
	}

	// In a subtype such as problem+json, the syntax is what follows the last plus sign.
	syntax := subtype[strings.LastIndex(subtype, "+")+1:]
	switch syntax {
	case "json", "x-ndjson", "jsonl", "xml", "yaml", "x-yaml", "javascript", "x-www-form-urlencoded":
		return true
	default:
		return false
	}
}
