package result

import (
	"bytes"
	"cmp"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/toolerr"
)

// maxMediaTypeBytes bounds the media type, which the model is shown beside bytes that are not text.
const maxMediaTypeBytes = 128

// anyBytes is the media type of bytes about which nothing is known.
const anyBytes = "application/octet-stream"

// parseContentType gives "" for a media type that makes no sense.
func parseContentType(contentType string) (mediaType, charset string) {
	mediaType, params, _ := mime.ParseMediaType(contentType)
	if len(mediaType) > maxMediaTypeBytes || !strings.Contains(mediaType, "/") {
		mediaType = ""
	}
	return mediaType, params["charset"]
}

// decodeBody returns a reply's body as UTF-8 text if it is text, and otherwise as it is. With
// expectJSON it is text whatever the upstream called it.
func decodeBody(reply *Reply, expectJSON bool) (*Result, *toolerr.Error) {
	if len(reply.Body) == 0 {
		return &Result{}, nil
	}

	// The compression that was asked for has been undone by now, and its header removed.
	compression := reply.Header.Get("Content-Encoding")
	if compression != "" && !strings.EqualFold(compression, "identity") {
		return nil, toolerr.Violation("the reply is compressed in a way that was not asked for")
	}

	mediaType, label := parseContentType(reply.Header.Get("Content-Type"))
	if slices.Contains(noCharset, strings.ToLower(label)) {
		label = ""
	}

	var isText bool
	if mayBeText(mediaType) {
		isText = fitsLabel(reply.Body, label) || readsAsText(reply.Body)
	} else {
		isText = label != "" && isUnlistedText(mediaType, reply.Body)
		label = "" // Some servers name a charset for all that they send.
	}
	if !isText && !expectJSON {
		return &Result{Data: reply.Body, MediaType: cmp.Or(mediaType, anyBytes)}, nil
	}

	text, ok := toUTF8(reply.Body, label)
	if !ok {
		return nil, &toolerr.Error{
			Code:    toolerr.UpstreamError,
			Message: "the service answered in a charset that cannot be decoded. Tell the gateway's administrator.",
			Reason:  "the reply's Content-Type names a charset that cannot be decoded",
		}
	}
	return &Result{Data: text}, nil
}

// Text returns the reply's body as UTF-8, as the rules would read it. It is nil if the body is no text.
func (r *Reply) Text() []byte {
	if r.Tool != nil {
		isList := len(r.Tool.jsonItems()) > 1
		main, _ := r.Tool.forJSONRules(isList)
		r = main.asBodyOf(r)
	}

	const expectJSON = false
	decoded, err := decodeBody(r, expectJSON)
	if err != nil || decoded.MediaType != "" {
		return nil
	}
	return decoded.Data
}

// noCharset holds what servers write when they have no charset to name.
var noCharset = []string{"binary", "null", "none"}

// fitsLabel reports whether a body can be taken to be in the charset that it names, if it names one.
// UTF-8 is many servers' default even for bytes that are not text, which a zero byte gives away.
func fitsLabel(body []byte, label string) bool {
	isOtherBytes := strings.EqualFold(label, "utf-8") && bytes.IndexByte(body, 0) >= 0
	return label != "" && !isOtherBytes
}

// readsAsText reports whether a body that names no charset shows by itself how to decode it. JSON
// does even with a broken character, as it is always UTF-8.
func readsAsText(body []byte) bool {
	_, hasMark := markOf(body)
	return hasMark || utf8.Valid(body) || jsontext.Value(body).IsValid(keysMayRepeat, jsontext.AllowInvalidUTF8(true))
}

// textSyntaxes holds the words of a subtype that name a kind of text.
var textSyntaxes = strings.Fields(`json ndjson jsonl jsonlines json5 geojson ldjson xml yaml yml toml
	csv tsv javascript ecmascript typescript graphql sql sparql urlencoded markdown rtf sh jwt pem triples quads`)

// mayBeText reports whether a media type is a kind of text, or is missing.
func mayBeText(mediaType string) bool {
	mainType, subtype, _ := strings.Cut(mediaType, "/")
	if mainType != "application" {
		return mainType == "text" || mainType == ""
	}

	// In a subtype such as problem+json or json+zip, the syntax is what follows the last plus sign.
	syntax := subtype[strings.LastIndex(subtype, "+")+1:]
	for word := range strings.FieldsFuncSeq(syntax, isWordSeparator) {
		if slices.Contains(textSyntaxes, word) {
			return true
		}
	}
	return false
}

func isWordSeparator(r rune) bool {
	return r == '-' || r == '.' || r == '_'
}

// isUnlistedText reports whether a body of an application's own type bears out the charset that it names.
func isUnlistedText(mediaType string, body []byte) bool {
	isOwnType := strings.HasPrefix(mediaType, "application/") &&
		mediaType != "application/pdf" &&
		mediaType != anyBytes
	return isOwnType && utf8.Valid(body) && bytes.IndexByte(body, 0) < 0
}
