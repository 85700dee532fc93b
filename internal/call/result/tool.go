package result

import (
	"net/http"
	"slices"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/redact"
	"toolgate/internal/contract"
)

// checkTool is Check for an MCP server. One item of its result goes through the rules as an HTTP body would.
func checkTool(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	if reply.Tool == nil {
		return nil, StatusFailure(c, reply)
	}
	if reply.Tool.Failure != "" {
		return nil, toolFailure(c, args, reply)
	}

	rules := &c.Operation.Result
	main, others := reply.Tool.divide(rules.ReadsJSON())
	res, err := checkHTTP(c, args, main.asBodyOf(reply))
	// The other items could hold whatever such rules are there to keep back.
	if err != nil || rules.ReadsJSON() || rules.Slices() {
		return res, err
	}
	return withOthers(c, res, others, reply.Secrets)
}

// withOthers adds items to a result, within its max_text and max_bytes. It returns res.
func withOthers(c *contract.Compiled, res *Result, others []Item, secrets []string) (*Result, *toolerr.Error) {
	if len(others) > maxFiles {
		return nil, toolerr.TooLarge("the result has more items than the limit of %d", maxFiles)
	}

	size := len(res.Data)
	for _, item := range others {
		item.Data = redact.HideWhole(item.Data, secrets)
		item.MediaType = string(redact.HideWhole([]byte(item.MediaType), secrets))
		if item.MediaType == "" && c.Operation.Result.MaxText > 0 {
			var err *toolerr.Error
			if item.Data, err = cutReply(c, item.Data); err != nil {
				return nil, err
			}
		}

		size += len(item.Data)
		if size > c.MaxBytes() {
			return nil, overMaxBytes(c)
		}
		res.Others = append(res.Others, item)
	}
	return res, nil
}

// toolFailure passes on as much of the server's words as would be of an HTTP error's body.
func toolFailure(c *contract.Compiled, args *jsontree.Value, reply *Reply) *toolerr.Error {
	rules := &c.Operation.Result
	text := joinTexts(reply.Tool.texts)
	switch {
	case rules.Error != nil && *rules.Error == "" && !slices.ContainsFunc(reply.Tool.texts, isJSONContainer):
		// Most servers' errors are plain text, which is then the message at the root.
		text.Data = jsontree.AppendString(nil, string(text.Data[:min(len(text.Data), maxSourceBytes)]))
	case rules.Error != nil || len(text.Data) == 0:
		const wantsJSON = true
		text, _ = reply.Tool.divide(wantsJSON)
	}

	return &toolerr.Error{
		Code:          toolerr.UpstreamError,
		Message:       "the service reported an error." + explanation(c, args, text.asBodyOf(reply)),
		Reason:        "the upstream answered with " + reply.Tool.Failure,
		DespiteStatus: true,
	}
}

// StatusFailure words the status with which an MCP server turned a request away. Such a status is about the
// endpoint or the session, and never about a record or the arguments.
func StatusFailure(c *contract.Compiled, reply *Reply) *toolerr.Error {
	switch reply.Status {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusConflict, http.StatusGone,
		http.StatusUnprocessableEntity:
		return &toolerr.Error{
			Code:   toolerr.UpstreamError,
			Reason: "the upstream answered " + statusName(reply.Status),
			Message: "the service answered " + statusName(reply.Status) +
				". If that lasts, tell the gateway's administrator.",
		}
	default:
		return statusError(c, nil, reply)
	}
}
