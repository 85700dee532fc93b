package mcpapi

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/release"
)

// The replies are structs of our own, and not mcp-go's. Those hold a schema or a result as Go maps,
// which would reorder its members and round its numbers.

const jsonRPCVersion = "2.0"

// resultReply is a JSON-RPC response that has a result.
type resultReply[Result any] struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      *jsontree.Value `json:"id"`
	Result  Result          `json:"result"`
}

// errorReply is a JSON-RPC response that has an error. It has no id if the request's is not known, because
// MCP's schema does not allow JSON-RPC's null there.
type errorReply struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      *jsontree.Value `json:"id,omitzero"`
	Error   *rpcError       `json:"error"`
}

// commonMembers is what every result ends with.
type commonMembers struct {
	// ResultType is sent only in a modern revision.
	ResultType string     `json:"resultType,omitzero"`
	Meta       resultMeta `json:"_meta,omitzero"`
}

type resultMeta struct {
	Call callInfo `json:"toolgate/call,omitzero"`
	// Server is sent only in a modern revision, which has no handshake to carry it.
	Server serverInfo `json:"io.modelcontextprotocol/serverInfo,omitzero"`
}

type serverInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// commonMembers returns those of the result for this message.
func (m *message) commonMembers() commonMembers {
	if !m.modern {
		return commonMembers{}
	}
	return commonMembers{
		ResultType: "complete",
		Meta:       resultMeta{Server: serverInfo{Name: release.Name, Version: release.Build()}},
	}
}

// encoding passes embedded JSON on as it is spelled, and replaces text that is not UTF-8. Embedded JSON
// has been checked already, so it is not searched for repeated names again.
var encoding = json.JoinOptions(
	jsontext.PreserveRawStrings(true),
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
)

// encodeResult returns the reply to a message, with a line end.
func encodeResult[Result any](msg *message, result Result) ([]byte, error) {
	reply := &resultReply[Result]{JSONRPC: jsonRPCVersion, ID: msg.id, Result: result}
	body, err := json.Marshal(reply, encoding)
	return append(body, '\n'), err
}

func writeError(w http.ResponseWriter, id *jsontree.Value, e *rpcError) {
	reply := errorReply{JSONRPC: jsonRPCVersion, ID: id, Error: e}
	body, _ := json.Marshal(reply, encoding) // It holds only a number, strings and an id that was parsed.
	writeJSON(w, e.status, append(body, '\n'))
}

// writeRefusal answers a request whose body was not read.
func writeRefusal(w http.ResponseWriter, status int, message string) {
	writeError(w, nil, &rpcError{status: status, Code: mcp.INVALID_REQUEST, Message: message})
}

// refuseUnlessGet lets HEAD through too. It reports whether it has answered.
func refuseUnlessGet(w http.ResponseWriter, r *http.Request, message string) bool {
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return false
	}
	w.Header().Set("Allow", "GET, HEAD")
	writeRefusal(w, http.StatusMethodNotAllowed, message)
	return true
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // A caller who has gone cannot be told.
}

// libraryWriter takes the replies of mcp-go, and drops the null id that it gives some errors.
type libraryWriter struct {
	http.ResponseWriter
}

// Write gets each message whole.
func (w libraryWriter) Write(message []byte) (int, error) {
	const start = `{"jsonrpc":"2.0",`
	rest, hasNullID := bytes.CutPrefix(message, []byte(start+`"id":null,`))
	if !hasNullID {
		return w.ResponseWriter.Write(message)
	}
	_, err := w.ResponseWriter.Write(append([]byte(start), rest...))
	return len(message), err
}
