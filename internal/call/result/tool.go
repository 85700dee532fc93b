package result

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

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

	if c.Operation.Result.ReadsJSON() {
		return checkToolJSON(c, args, reply)
	}

	if reply.Tool.hasBrokenFile {
		return nil, toolerr.Violation("a file of the result is not base64")
	}
	main, others := reply.Tool.whole()
	res, err := checkHTTP(c, args, main.asBodyOf(reply))
	if err != nil || c.Operation.Result.Slices() {
		return res, err
	}
	return withOthers(c, res, others, reply.Secrets)
}

// checkToolJSON drops all other items, which could hold whatever the rules are there to keep back.
func checkToolJSON(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	tool := reply.Tool
	hasFile := len(tool.files) > 0 || tool.hasBrokenFile
	if tool.structured == nil && len(tool.texts) == 0 && hasFile {
		return nil, toolerr.Violation("the reply is not JSON")
	}

	wantsList := expectsList(c)
	if wantsList && tool.structured == nil && len(tool.texts) == 1 {
		if err := failureInOnlyText(c, args, reply); err != nil {
			return nil, err
		}
	}

	main, passedOver := tool.forJSONRules(wantsList)
	res, err := checkHTTP(c, args, main.asBodyOf(reply))
	if err == nil && passedOver > 0 {
		const notice = "This is only the first of %d parts of the service's result. The contract leaves the others out."
		res.Others = []Item{{Data: fmt.Appendf(nil, notice, passedOver+1)}}
	}
	return res, err
}

// failureInOnlyText is for an object where a list is expected. That is either the list's only element, or how the
// server reports a failure, which no rule would find once the object is put into a list.
func failureInOnlyText(c *contract.Compiled, args *jsontree.Value, reply *Reply) *toolerr.Error {
	rules := &c.Operation.Result
	if !rules.FailsByBody() && rules.Error == nil {
		return nil
	}

	object, isJSON := asJSON(reply.Tool.texts[0])
	if !isJSON || object.Kind() != jsontext.KindBeginObject {
		return nil
	}
	if err := failureInBody(c, args, reply, object); err != nil {
		return err
	}

	// Without fields the model reads the whole object, and so also any error in it.
	reported := reportedFailure(c, args, reply, object)
	if reported == nil || c.Fields == nil {
		return nil
	}
	elementFields := newFieldTree(c.Fields).forEveryChild(jsontext.KindBeginArray)
	if hasListedField(elementFields, object) {
		return nil
	}
	return reported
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
			item.Data, err = cutReply(c, item.Data)
			if err != nil {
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
	tool := reply.Tool
	place := c.Operation.Result.Error
	text := joinTexts(tool.texts)
	switch {
	case place != nil && *place == "" && kindOfText(tool.message) == jsontext.KindInvalid:
		// Most servers' errors are plain text, which is then the message at the root.
		text.Data = jsontree.AppendString(nil, string(tool.message[:min(len(tool.message), maxSourceBytes)]))
	case place != nil || len(text.Data) == 0:
		const wantsList = false
		text, _ = tool.forJSONRules(wantsList)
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
