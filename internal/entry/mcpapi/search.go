package mcpapi

import (
	"math"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/call/gateway"
	"toolgate/internal/state/catalog"
)

const (
	defaultSearchLimit = 5
	maxSearchLimit     = 50
	maxQueryCharacters = 2000
	// maxFoundBytes keeps a result within a Lambda reply, however its definitions are escaped.
	maxFoundBytes = 512 << 10
)

// searchArguments is what the search tool takes. Limit is a float so that 5.0 is taken too.
type searchArguments struct {
	Query string   `json:"query"`
	Limit *float64 `json:"limit"`
}

// foundTools is the text of a search's result.
type foundTools struct {
	Tools []jsontext.Value `json:"tools"`
}

// search answers a call of the search tool. Like a list, it is neither recorded nor counted against a quota.
func (h *handler) search(w http.ResponseWriter, r *http.Request, offer *gateway.Offer, msg *message) error {
	var arguments searchArguments
	err := json.Unmarshal(msg.arguments, &arguments, json.RejectUnknownMembers(true))
	if err != nil || !arguments.areValid() {
		return writeResult(w, msg, invalidResult(msg, `give "query", a text of 1 to 2,000 characters that says `+
			`what you want to do, and at most "limit" beside it, a whole number from 1.`))
	}

	tools, err := h.Gateway.Search(r.Context(), offer, arguments.Query, arguments.limit())
	if err != nil {
		return err
	}
	text, err := json.Marshal(foundTools{Tools: fittingDefinitions(tools)}, encoding)
	if err != nil {
		return err
	}
	return writeResult(w, msg, callResult{
		Content:       []content{textContent(string(text))},
		commonMembers: msg.commonMembers(),
	})
}

func (a searchArguments) areValid() bool {
	hasQuery := strings.TrimSpace(a.Query) != "" && utf8.RuneCountInString(a.Query) <= maxQueryCharacters
	if a.Limit == nil {
		return hasQuery
	}
	return hasQuery && *a.Limit >= 1 && *a.Limit == math.Trunc(*a.Limit)
}

func (a searchArguments) limit() int {
	if a.Limit == nil {
		return defaultSearchLimit
	}
	return int(min(*a.Limit, maxSearchLimit))
}

// fittingDefinitions never cuts one, and always has the first.
func fittingDefinitions(tools []*catalog.Listed) []jsontext.Value {
	var definitions []jsontext.Value
	size := 0
	for i, tool := range tools {
		size += len(tool.Definition)
		if i > 0 && size > maxFoundBytes {
			break
		}
		definitions = append(definitions, tool.Definition)
	}
	return definitions
}
