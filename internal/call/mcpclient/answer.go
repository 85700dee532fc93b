package mcpclient

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

const eventStream = "text/event-stream"

// Lenient reads what a server sent. Only what is read is passed on, so a repeated name can mislead nobody, and to
// look for one would take memory for each name.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Answer is what a server made of a request. A 2xx has either Result or Error, and any other status may have Error.
type Answer struct {
	Status int
	Header http.Header
	Result jsontext.Value
	Error  *RPCError
}

// RPCError is an error of JSON-RPC.
type RPCError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (a *Answer) isSuccess() bool {
	return a.Status >= http.StatusOK && a.Status < http.StatusMultipleChoices
}

// incoming is a message of the server's: a request, a notification or a response.
type incoming struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Result jsontext.Value `json:"result"`
	Error  *RPCError      `json:"error"`
}

const (
	errNotJSONRPC      = ProtocolError("the server's answer is not a JSON-RPC response to the request")
	errStreamEnded     = ProtocolError("the server ended its stream without an answer")
	errTooManyRequests = ProtocolError("the server keeps making requests of its own")
)

// read fills in an answer.
func (s *Session) read(ctx context.Context, resp *http.Response, answer *Answer) error {
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	switch {
	case !answer.isSuccess():
		answer.Error = errorIn(resp.Body)
		return nil
	case mediaType == eventStream:
		return s.readStream(ctx, resp.Body, answer)
	}

	body, err := egress.ReadBody(resp)
	if err != nil {
		return err
	}
	message, err := decodeMessage(body)
	if err != nil {
		return err
	}
	if !s.takeAnswer(message, answer) {
		return errNotJSONRPC
	}
	return nil
}

// decodeMessage holds a message to the limit of a reply as it is once decoded. A broken byte then is the three
// of U+FFFD, in every copy that is made of its text.
func decodeMessage(data []byte) (*incoming, error) {
	size := 0
	for _, character := range string(data) {
		size += utf8.RuneLen(character)
	}
	if size > contract.MaxReplyBytes {
		return nil, egress.ErrTooLarge
	}

	var message incoming
	if json.Unmarshal(data, &message, Lenient) != nil {
		return nil, errNotJSONRPC
	}
	return &message, nil
}

// errorIn returns the JSON-RPC error in the body of a refusal, or nil.
func errorIn(body io.Reader) *RPCError {
	const maxRefusalBytes = 64 << 10
	var message incoming
	if json.UnmarshalRead(io.LimitReader(body, maxRefusalBytes), &message, Lenient) != nil {
		return nil
	}
	return message.Error
}

// takeAnswer reports whether a message answers the latest request, and then puts it into answer.
func (s *Session) takeAnswer(message *incoming, answer *Answer) bool {
	hasOurID := string(message.ID) == strconv.FormatInt(s.requests, 10)
	// A server that could not read a request does not know its id.
	hasNoID := message.ID == nil || message.ID.Kind() == jsontext.KindNull

	switch {
	case message.Method != "":
		return false
	case message.Error != nil:
		if hasOurID || hasNoID {
			answer.Error = message.Error
		}
		return answer.Error != nil
	case hasOurID && message.Result.Kind() == jsontext.KindBeginObject:
		answer.Result = message.Result
		return true
	default:
		return false
	}
}

// maxServerRequests is how many requests of a server's are refused before the gateway gives up on it.
const maxServerRequests = 16

// readStream reads events until one has the answer. Notifications are passed over.
func (s *Session) readStream(ctx context.Context, body io.ReadCloser, answer *Answer) error {
	events := newEventReader(body)
	serverRequests := 0
	for {
		data, err := events.next()
		if errors.Is(err, io.EOF) {
			return errStreamEnded
		}
		if err != nil {
			return err
		}

		message, err := decodeMessage(data)
		if err != nil {
			return err
		}
		if s.takeAnswer(message, answer) {
			awaitEnd(body)
			return nil
		}
		if message.Method == "" || message.ID == nil {
			continue
		}

		serverRequests++
		if serverRequests > maxServerRequests {
			return errTooManyRequests
		}
		if err := s.refuse(ctx, message); err != nil {
			return err
		}
	}
}

// awaitEnd gives a server a moment to end its stream, as only then can the connection serve another request.
func awaitEnd(body io.ReadCloser) {
	const (
		patience     = 10 * time.Millisecond
		maxLeftBytes = 4 << 10
	)
	timer := time.AfterFunc(patience, func() {
		_ = body.Close()
	})
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, body, maxLeftBytes)
}

// refuse answers a request of the server's, which would otherwise wait until the deadline. A ping asks for nothing,
// and so gets its empty result.
func (s *Session) refuse(ctx context.Context, request *incoming) error {
	const maxIDBytes = 1 << 10
	if s.Era() == Modern || len(request.ID) > maxIDBytes {
		return ProtocolError("the server made a request of its own, which cannot be answered")
	}
	id, err := jsontree.Parse(request.ID)
	if err != nil {
		return errNotJSONRPC
	}

	response := jsontree.NewObject()
	response.Add("jsonrpc", jsontree.NewString(mcp.JSONRPC_VERSION))
	response.Add("id", id)
	if request.Method == string(mcp.MethodPing) {
		response.Add("result", jsontree.NewObject())
	} else {
		refusal := &RPCError{Code: mcp.METHOD_NOT_FOUND, Message: "the client offers nothing"}
		response.Add("error", jsontree.From(refusal))
	}
	return s.tell(ctx, response)
}
