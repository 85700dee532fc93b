package gateway

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/plan"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// The tools that a toolset with search lists in place of its own. The last two call a tool that they are given
// the name of. They are two so that a client can let reads through, and ask its user before a write.
const (
	SearchTool    = "search_tools"
	CallReadTool  = "call_read_tool"
	CallWriteTool = "call_write_tool"
)

// wrapper is what is left of a call to CallReadTool or CallWriteTool, once the call that it names is taken out.
type wrapper struct {
	allowsWrite bool
	isMalformed bool
}

// wrappedCall is the arguments of those two tools.
type wrappedCall struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

// unwrapped returns the call that this one names, if it could be one by name. Otherwise it returns this one. It
// builds no tree, as the caller is not known yet.
func (c *Call) unwrapped(arrival catalog.Arrival) *Call {
	isWrapper := c.Tool == CallReadTool || c.Tool == CallWriteTool
	if arrival.Toolset == "" || !isWrapper {
		return c
	}

	// The message's parser has refused a repeated name already, and to look again would take memory.
	lenient := jsontext.AllowDuplicateNames(true)
	var wrapped wrappedCall
	err := json.Unmarshal(c.Arguments, &wrapped, lenient, json.RejectUnknownMembers(true))
	if err != nil {
		_ = json.Unmarshal(c.Arguments, &wrapped, lenient) // The refusal is recorded under the name, if there is one.
	}

	// The headers are not checked, since a client sends them only for the tools that it has listed.
	return &Call{
		Tool:        wrapped.Name,
		Arguments:   wrapped.Arguments,
		Digest:      c.Digest,
		Traceparent: c.Traceparent,
		wrapper:     &wrapper{allowsWrite: c.Tool == CallWriteTool, isMalformed: err != nil},
	}
}

// existsFor is false where the wrapper's name is that of an ordinary tool, or of none.
func (w *wrapper) existsFor(caller catalog.Caller) bool {
	if w.allowsWrite && !caller.Principal.Write {
		return false
	}
	return caller.Toolset.Search
}

// check runs once the tool is known to be the caller's.
func (w *wrapper) check(tool plan.Tool) *toolerr.Error {
	if tool.Contract.Effect() == contract.Write && !w.allowsWrite {
		return toolerr.Invalid("it is a write, and was named to "+CallReadTool,
			"%s changes something, so it was not run. Call it with %s.", tool.Name, CallWriteTool)
	}
	// To pass over a misplaced argument would run another call than the model meant.
	if w.isMalformed {
		return toolerr.Invalid("the call by name has more than a name and arguments",
			`give only "name" and "arguments", and put the tool's own arguments inside "arguments".`)
	}
	return nil
}
