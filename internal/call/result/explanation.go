package result

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/redact"
	"toolgate/internal/contract"
)

const (
	// maxExplanationBytes bounds what the model gets of an error body.
	maxExplanationBytes = 1024
	// maxSourceBytes is enough JSON to give all the text that redact reads, however it is escaped.
	maxSourceBytes = maxEscapeBytes * redact.ReadBytes
)

// explanation returns a sentence with the upstream's own words for an error, to append to the
// gateway's message. It is "" if there are none that the model may read.
func explanation(c *contract.Compiled, args *jsontree.Value, reply *Reply) string {
	return quote(errorText(&c.Operation.Result, reply), harmless(c, args), reply)
}

// quote returns the sentence for a text of the reply, without the credential.
func quote(text string, known redact.Harmless, reply *Reply) string {
	// Secrets are hidden first, as the cut could leave a part of one that is too short to recognise.
	text = redact.Hide(text, reply.Secrets, known)
	text = text[:min(len(text), maxExplanationBytes)]
	text = strings.ToValidUTF8(text, "") // The cut may have split a character.
	text = strings.TrimSpace(text)

	if text == "" {
		return ""
	}
	return " It said: " + text
}

func harmless(c *contract.Compiled, args *jsontree.Value) redact.Harmless {
	return redact.Harmless{Arguments: args, Address: c.Base + c.Operation.Path}
}

// errorText returns the start of what the rules let the model read of an error body.
func errorText(rules *contract.Result, reply *Reply) string {
	if rules.Error == nil && rules.Fields != nil {
		return "" // The body could hold what the fields are there to keep back.
	}

	expectJSON := rules.Error != nil
	decoded, err := decodeBody(reply, expectJSON)
	if err != nil || decoded.MediaType != "" {
		return ""
	}
	if !expectJSON {
		return compactStart(decoded.Data)
	}

	body, ok := asJSON(decoded.Data)
	if !ok {
		return ""
	}
	return errorTextOfJSON(rules, body)
}

// errorTextOfJSON is errorText for a body that has been read as JSON already.
func errorTextOfJSON(rules *contract.Result, body jsontext.Value) string {
	switch {
	case rules.Error != nil:
		return messageOf(find(body, *rules.Error).value)
	case rules.Fields != nil:
		return ""
	default:
		return compactStart(body)
	}
}

// compactStart returns the start of a text. JSON of an ordinary size loses its needless spaces and
// escapes, so that more of it fits.
func compactStart(text []byte) string {
	start := text[:min(len(text), maxSourceBytes)]
	compact, _ := jsontext.AppendFormat(nil, start, keysMayRepeat) // What is not JSON stays as it is.
	return string(compact)
}

// messageOf returns the start of the message in a value. Only a scalar or a list of strings is one, as
// an object could hold anything.
func messageOf(value jsontext.Value) string {
	switch value.Kind() {
	case jsontext.KindNull, jsontext.KindBeginObject:
		return ""
	case jsontext.KindString:
		return string(appendStart(nil, value))
	case jsontext.KindBeginArray:
		return joinStrings(value)
	default:
		return string(value[:min(len(value), redact.ReadBytes)])
	}
}

func joinStrings(array jsontext.Value) string {
	var message []byte
	for element := range elements(array) {
		if element.Kind() != jsontext.KindString {
			continue
		}
		if len(message) > 0 {
			message = append(message, "; "...)
		}
		message = appendStart(message, element)
		if len(message) >= redact.ReadBytes {
			break
		}
	}
	return string(message)
}

// appendStart adds the start of a JSON string's content to dst.
func appendStart(dst []byte, quoted jsontext.Value) []byte {
	// A string that is cut gives an error, beside all that came before the cut.
	dst, _ = jsontext.AppendUnquote(dst, quoted[:min(len(quoted), maxSourceBytes)])
	return dst
}
