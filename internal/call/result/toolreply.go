package result

import (
	"cmp"
	"encoding/base64"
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
	// hasBrokenFile is whether a file is missing from files, as its data was not base64.
	hasBrokenFile bool
	// message is the first item of the type text.
	message []byte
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
	Type     string            `json:"type"`
	Text     string            `json:"text"`
	Data     string            `json:"data"`
	MimeType string            `json:"mimeType"`
	Resource *embeddedResource `json:"resource"`

	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// embeddedResource holds either a text or, in Blob, bytes in base64.
type embeddedResource struct {
	Text     string  `json:"text"`
	Blob     *string `json:"blob"`
	MimeType string  `json:"mimeType"`
}

// asSent lets a server repeat a name or break a character. The rules deal with those in what they pass on.
var asSent = json.JoinOptions(keysMayRepeat, jsontext.AllowInvalidUTF8(true))

// FailedToolReply returns the reply for a failure with the server's own message.
func FailedToolReply(failure, message string) *ToolReply {
	text := []byte(message)
	return &ToolReply{Failure: failure, texts: [][]byte{text}, message: text}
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
	if read.Content == nil && read.Structured == nil && !read.IsError {
		return nil, malformed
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
	if len(reply.texts) == 1 && wrapsText(reply.structured, reply.texts[0]) {
		reply.structured = nil
	}
	return reply, nil
}

// wrapsText recognises {"result": TEXT}, which Python's SDK makes of a tool that returns a string. That text is
// often JSON, which the rules could not look into if it stayed wrapped.
func wrapsText(structured jsontext.Value, text []byte) bool {
	var wrapper struct {
		Result *string `json:"result"`
	}
	err := json.Unmarshal(structured, &wrapper, asSent, json.RejectUnknownMembers(true))
	return err == nil && wrapper.Result != nil && *wrapper.Result == string(text)
}

// add passes over an item of a type that it does not know. A link becomes text, since nothing can be read
// through the gateway but a tool's result.
func (t *ToolReply) add(item *contentItem) {
	switch item.Type {
	case "text":
		text := []byte(item.Text)
		t.texts = append(t.texts, text)
		if t.message == nil {
			t.message = text
		}
	case "image", "audio":
		t.addFile(item.Data, item.MimeType)
	case "resource_link":
		line := "resource_link: " + item.URI + " " + item.Name + " " + item.Description
		t.texts = append(t.texts, []byte(strings.TrimSpace(line)))
	case "resource":
		t.addResource(item.Resource)
	}
}

// addResource passes over one that is nil.
func (t *ToolReply) addResource(resource *embeddedResource) {
	if resource == nil {
		return
	}
	if resource.Blob != nil {
		t.addFile(*resource.Blob, resource.MimeType)
	} else {
		t.texts = append(t.texts, []byte(resource.Text))
	}
}

func (t *ToolReply) addFile(encoded, label string) {
	data, err := base64.StdEncoding.DecodeString(encoded) // Unlike package json, this takes line breaks.
	if err != nil {
		t.hasBrokenFile = true
		return
	}

	mediaType, _ := parseContentType(label)
	if len(data) > 0 {
		t.files = append(t.files, Item{Data: data, MediaType: cmp.Or(mediaType, anyBytes)})
	}
}
