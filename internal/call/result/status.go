package result

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

const maxErrorBytes = 1024

func statusName(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}

// statusError translates a status that is not a success.
func statusError(c *contract.Compiled, reply *Reply) *toolerr.Error {
	answered := "the service answered " + statusName(reply.Status)
	err := &toolerr.Error{Code: toolerr.UpstreamError, Reason: "the upstream answered " + statusName(reply.Status)}
	switch status := reply.Status; {
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		err.Code, err.Message = toolerr.InvalidArgument, "the service refused the arguments; correct the call."+explanation(c, reply)
	case status == http.StatusConflict:
		err.Message = answered + "; read the current state before you try again." + explanation(c, reply)
	case status == http.StatusForbidden || status == http.StatusNotFound || status == http.StatusGone:
		// One wording for all three, or the model could learn which records exist.
		err.Code, err.Message = toolerr.NotAvailable, "not available or not permitted. Check the id; do not try others."
	case status == http.StatusTooManyRequests:
		err.Code, err.Retryable = toolerr.RateLimited, true
		err.Message = fmt.Sprintf("the service is limiting calls. Wait %d seconds.", retryAfter(reply))
	case status == http.StatusUnauthorized:
		err.Message = answered + ": it refused the gateway's own credential. If that lasts, tell the gateway's administrator."
	case status/100 == 3:
		err.Message = answered + ", and redirects are never followed. Tell the gateway's administrator."
	case status/100 == 5 || status == http.StatusRequestTimeout:
		err.Message, err.Retryable = answered+".", true
	default:
		err.Message = answered + ". Repeating the call will not help."
	}
	return err
}

// explanation is what the contract lets the model read of an error body.
func explanation(c *contract.Compiled, reply *Reply) string {
	rules, body := &c.Operation.Result, decode(reply)
	var text string
	switch {
	case body.MediaType != "":
	case rules.Error != nil:
		// Only a scalar or a list of strings is a message: an object could hold anything.
		if message, err := jsontree.Parse(find(body.Data, *rules.Error)); err == nil {
			if text = strings.Join(message.Strings(), "; "); message.IsScalar() {
				text = message.Text
			}
		}
	case rules.Fields == nil:
		// JSON gets one spelling, so that no escape hides the credential. Other text stays as it is.
		whole := jsontext.Value(body.Data)
		_ = whole.Format(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		text = string(whole)
	}
	text = redact(text, reply.Secrets)
	if text = strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxErrorBytes)], "")); text == "" {
		return ""
	}
	return " It said: " + text
}

// minRedacted keeps a secret of a few letters from garbling every word that holds them.
const minRedacted = 6

// redact removes the credential as plain text, JSON, a URL or HTML would spell it.
func redact(text string, credential []string) string {
	for _, secret := range credential {
		if len(secret) < minRedacted {
			continue
		}
		quoted, _ := jsontext.AppendQuote(nil, secret) // it mends what is not UTF-8
		for _, spelling := range []string{secret, string(quoted[1 : len(quoted)-1]), url.QueryEscape(secret), html.EscapeString(secret)} {
			text = strings.ReplaceAll(text, spelling, "[secret]")
		}
	}
	return text
}

func retryAfter(reply *Reply) int {
	header := reply.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(header); err == nil && seconds >= 0 {
		return seconds
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(int(at.Sub(reply.ReadAt).Seconds())+1, 1)
	}
	return 60
}
