package result

import (
	"bytes"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
)

// This file reads an MCP server's result. Only its content is kept: never its _meta, nor an item's annotations.

// ToolReply is what an MCP server answered to a call.
type ToolReply struct {
	// Failure says how the server reported one, for the record. It is "" for a success.
	Failure string

	structured jsontext.Value
	texts      [][]byte
	files      []Item
}

// Item is one piece of content. Data is UTF-8 text if MediaType is "", and otherwise bytes of that type.
type Item struct {
	Data      []byte
	MediaType string
}

// These bound a result's content, of which each item takes memory however small it is.
const (
	maxContentValues = 100_000
	maxFiles         = 100
)

// callResult is the result of tools/call.
type callResult struct {
	ResultType string         `json:"resultType"`
	Content    jsontext.Value `json:"content"`
	Structured jsontext.Value `json:"structuredContent"`
	IsError    bool           `json:"isError"`
}

// contentItem has the members of every type of content.
type contentItem struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Data     []byte `json:"data"`
	MimeType string `json:"mimeType"`
	Resource *struct {
		Text     string `json:"text"`
		Blob     []byte `json:"blob"`
		MimeType string `json:"mimeType"`
	} `json:"resource"`

	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// asSent lets a server repeat a name or break a character. The rules deal with those in what they pass on.
var asSent = json.JoinOptions(keysMayRepeat, jsontext.AllowInvalidUTF8(true))

// FailedToolReply returns the reply for a failure with the server's own message.
func FailedToolReply(failure, message string) *ToolReply {
	return &ToolReply{Failure: failure, texts: [][]byte{[]byte(message)}}
}

// ReadToolReply reads the result of tools/call.
func ReadToolReply(result jsontext.Value) (*ToolReply, *toolerr.Error) {
	malformed := toolerr.Violation("the reply is not the result of an MCP tool")

	var read callResult
	if json.Unmarshal(result, &read, asSent) != nil {
		return nil, malformed
	}
	if read.ResultType != "" && read.ResultType != "complete" {
		return nil, &toolerr.Error{
			Code:    toolerr.UpstreamError,
			Reason:  "the upstream asked the client for more, and gave no result",
			Message: "the service asked for input, which the gateway never gives. Tell the gateway's administrator.",
		}
	}
	if jsontree.CheckValueCount(read.Content, maxContentValues) != nil {
		return nil, toolerr.TooLarge("the result's content has more values than the limit of %d", maxContentValues)
	}
	var items []contentItem
	if read.Content != nil && json.Unmarshal(read.Content, &items, asSent) != nil {
		return nil, malformed
	}

	reply := &ToolReply{}
	if read.IsError {
		reply.Failure = "isError"
	}
	if read.Structured.Kind() != jsontext.KindNull {
		reply.structured = read.Structured
	}
	for i := range items {
		reply.add(&items[i])
	}
	return reply, nil
}

// add passes over an item of a type that it does not know. A link becomes text, since nothing can be read
// through the gateway but a tool's result.
func (t *ToolReply) add(item *contentItem) {
	switch {
	case item.Type == "text":
		t.texts = append(t.texts, []byte(item.Text))
	case item.Type == "image" || item.Type == "audio":
		t.addFile(item.Data, item.MimeType)
	case item.Type == "resource_link":
		line := "resource_link: " + item.URI + " " + item.Name + " " + item.Description
		t.texts = append(t.texts, []byte(strings.TrimSpace(line)))
	case item.Type != "resource" || item.Resource == nil:
	case item.Resource.Blob != nil:
		t.addFile(item.Resource.Blob, item.Resource.MimeType)
	default:
		t.texts = append(t.texts, []byte(item.Resource.Text))
	}
}

func (t *ToolReply) addFile(data []byte, label string) {
	mediaType, _, _ := mime.ParseMediaType(label)
	if len(mediaType) > maxMediaTypeBytes || !strings.Contains(mediaType, "/") {
		mediaType = anyBytes
	}
	if len(data) > 0 {
		t.files = append(t.files, Item{Data: data, MediaType: mediaType})
	}
}

// divide returns the item that the rules apply to, and the others. With wantsJSON, a text that is JSON is taken by
// itself, where the texts are otherwise joined.
func (t *ToolReply) divide(wantsJSON bool) (main Item, others []Item) {
	if t.structured != nil {
		// A server repeats its structured content as text, for older clients.
		prose := joinTexts(slices.DeleteFunc(slices.Clone(t.texts), isJSONContainer))
		if len(prose.Data) > 0 {
			others = append(others, prose)
		}
		return Item{Data: t.structured}, append(others, t.files...)
	}

	if wantsJSON {
		if i := slices.IndexFunc(t.texts, isJSONContainer); i >= 0 {
			return Item{Data: t.texts[i]}, nil
		}
		return joinTexts(t.texts), nil
	}
	if len(t.texts) == 0 && len(t.files) > 0 {
		return t.files[0], t.files[1:]
	}
	return joinTexts(t.texts), t.files
}

func joinTexts(texts [][]byte) Item {
	if len(texts) == 1 {
		return Item{Data: texts[0]}
	}
	return Item{Data: bytes.Join(texts, []byte("\n"))}
}

func isJSONContainer(text []byte) bool {
	body, isJSON := asJSON(text)
	return isJSON && isContainer(body.Kind())
}

// asBodyOf returns an HTTP reply that has the item as its body, and nothing of the real one's headers.
func (i Item) asBodyOf(reply *Reply) *Reply {
	mediaType := i.MediaType
	if mediaType == "" {
		mediaType = "text/plain; charset=utf-8"
	}
	return &Reply{
		Status:  http.StatusOK,
		Header:  http.Header{"Content-Type": {mediaType}},
		Body:    i.Data,
		ReadAt:  reply.ReadAt,
		Secrets: reply.Secrets,
	}
}
