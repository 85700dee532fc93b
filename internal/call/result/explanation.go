package result

import (
	"html"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

const (
	// maxExplanationBytes bounds what the model gets of an error body.
	maxExplanationBytes = 1024
	// minSecretBytes keeps a secret of a few letters from garbling every word that holds them.
	minSecretBytes = 6
)

// explanation returns a sentence with the upstream's own words for an error, to append to the
// gateway's message. It is "" if there are none that the model may read.
func explanation(c *contract.Compiled, reply *Reply) string {
	// Secrets are hidden first, as the cut could leave a part of one that no longer matches.
	text := hideSecrets(errorText(&c.Operation.Result, reply), reply.Secrets)
	text = text[:min(len(text), maxExplanationBytes)]
	text = strings.ToValidUTF8(text, "") // The cut may have split a character.
	text = strings.TrimSpace(text)

	if text == "" {
		return ""
	}
	return " It said: " + text
}

// errorText returns what the rules let the model read of an error body.
func errorText(rules *contract.Result, reply *Reply) string {
	body := decodeBody(reply)
	isText := body.MediaType == ""

	switch {
	case !isText:
		return ""
	case rules.Error != nil:
		return messageAt(body.Data, *rules.Error)
	case rules.Fields != nil:
		return "" // The body could hold what the fields are there to keep back.
	default:
		return normalSpelling(body.Data)
	}
}

// messageAt returns the message at a place in a JSON body. Only a scalar or a list of strings is
// one, as an object could hold anything.
func messageAt(body jsontext.Value, pointer string) string {
	message, err := jsontree.Parse(find(body, pointer))
	if err != nil {
		return ""
	}
	if message.IsScalar() {
		return message.Text
	}
	return strings.Join(message.Strings(), "; ")
}

// normalSpelling rewrites JSON with as few escapes as it can, so that none disguises a secret.
func normalSpelling(body jsontext.Value) string {
	// An error means that the text is not JSON, and leaves it as it is.
	_ = body.Format(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return string(body)
}

// hideSecrets replaces each secret as plain text, JSON, a URL or HTML would spell it.
func hideSecrets(text string, secrets []string) string {
	for _, secret := range secrets {
		if len(secret) < minSecretBytes {
			continue
		}

		spellings := []string{secret, jsonEscape(secret), url.QueryEscape(secret), html.EscapeString(secret)}
		for _, spelling := range spellings {
			text = strings.ReplaceAll(text, spelling, "[secret]")
		}
	}
	return text
}

// jsonEscape returns s as it stands between the quotes of a JSON string.
func jsonEscape(s string) string {
	quoted := jsontree.AppendString(nil, s)
	return string(quoted[1 : len(quoted)-1])
}
