package result

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/redact"
	"toolgate/internal/contract"
)

// These bound one header's value, and all of them together. A header that does not fit is left out, as a
// part of an address or an id is a wrong one.
const (
	maxHeaderBytes     = 2 << 10
	maxAllHeadersBytes = 8 << 10
)

const locationHeader = "Location"

// userInfo matches the user and password of a URL, wherever in a value that stands.
var userInfo = regexp.MustCompile(`//[^/?#\s<>]*@`)

// visibleHeaders returns the headers of a success that the model may read, or nil.
func visibleHeaders(c *contract.Compiled, args *jsontree.Value, reply *Reply) *jsontree.Value {
	headers := jsontree.NewObject()
	room := maxAllHeadersBytes
	show := func(name, value string) {
		if len(value) > room || !c.MayShowHeader(name) || !isShowable(name, value) {
			return
		}
		room -= len(value)
		value = userInfo.ReplaceAllString(value, "//")
		headers.Set(name, jsontree.NewString(redact.Hide(value, reply.Secrets, harmless(c, args))))
	}

	for _, name := range c.Operation.Result.Headers {
		show(name, strings.Join(reply.Header.Values(name), ", "))
	}
	if showsLocationUnasked(c, reply) {
		show(locationHeader, reply.Header.Get(locationHeader))
	}

	if len(headers.Keys) == 0 {
		return nil
	}
	return headers
}

// showsLocationUnasked reports whether the model gets a Location that result.headers does not list. It gets
// that of what the call made or began, which may be all that the reply says of it.
func showsLocationUnasked(c *contract.Compiled, reply *Reply) bool {
	rules := &c.Operation.Result
	if rules.Fields != nil || rules.ListsHeader(locationHeader) {
		return false
	}

	isNew := reply.Status == http.StatusCreated || reply.Status == http.StatusAccepted
	isSilentWrite := c.Effect() == contract.Write && len(reply.Body) == 0
	return isNew || isSilentWrite
}

func isShowable(name, value string) bool {
	if value == "" || len(value) > maxHeaderBytes || !utf8.ValidString(value) {
		return false
	}
	if strings.EqualFold(name, locationHeader) {
		// In an address that is malformed, a password could go unrecognised.
		_, err := url.Parse(value)
		return err == nil
	}
	return true
}
