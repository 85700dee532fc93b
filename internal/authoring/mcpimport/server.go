// Package mcpimport turns the tools that an MCP server lists into a service document, and compares a document with
// what the server lists later. It does no I/O.
//
// Nothing that the server says of a tool decides what the tool may do. Its hints only become comments.
package mcpimport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Server is what an MCP server says of itself.
type Server struct {
	// title and version may be any text.
	title   string
	version string
	// tools is in the server's order.
	tools  []*tool
	byName map[string]*tool
}

// tool is one definition of a server's list.
type tool struct {
	name       string
	definition *jsontree.Value
	// fault, unless it is "", says why the definition is of no use.
	fault string
}

// NewServer reads the definitions of a server's list. One that is at fault costs only its own tool.
func NewServer(title, version string, definitions []jsontext.Value) *Server {
	s := &Server{title: title, version: version, byName: map[string]*tool{}}
	for i, text := range definitions {
		t := readTool(text, i)
		if earlier := s.byName[t.name]; earlier != nil {
			earlier.fault = "the server lists two tools of this name"
			continue
		}
		s.byName[t.name] = t
		s.tools = append(s.tools, t)
	}
	return s
}

// maxDefinitionBytes leaves room for an output schema, which is no part of an operation.
const maxDefinitionBytes = 1 << 20

func readTool(text jsontext.Value, index int) *tool {
	definition, err := jsontree.Parse(text)
	t := &tool{name: definition.Get("name").Str(), definition: definition}
	if err != nil {
		// The reviewer should still learn which tool is skipped.
		const depthToFindName = 1000
		lenient, _ := jsontree.ParseLenient(text, depthToFindName)
		t.name = lenient.Get("name").Str()
	}

	switch {
	case t.name == "":
		t.name = fmt.Sprintf("tool %d of the list", index+1)
		t.fault = "it has no name that can be read"
	case err != nil:
		t.fault = "its definition is not acceptable JSON: " + err.Error()
	case len(text) > maxDefinitionBytes:
		t.fault = "its definition is over the limit of 1 MiB"
	case t.definition.Get("inputSchema").Get("type").Str() != "object":
		t.fault = "its inputSchema is not of type object"
	case t.definition.Get("execution").Get("taskSupport").Str() == "required":
		t.fault = "it runs only as a task, whose state the server keeps between calls"
	}
	return t
}

// purpose is never empty.
func (t *tool) purpose() string {
	return cmp.Or(strings.TrimSpace(t.definition.Get("description").Str()), t.definition.Get("title").Str(), t.name)
}

// outputSchema returns nil also for one that may only wrap a text, as the gateway takes that text for the result.
func (t *tool) outputSchema() *jsontree.Value {
	output := t.definition.Get("outputSchema")
	members := output.Get("properties")
	if slices.Equal(members.Names(), []string{"result"}) && mayBeText(output, members.Get("result")) {
		return nil
	}
	return output
}

// mayBeText reports whether a schema within root names the type string, or no type at all.
func mayBeText(root, member *jsontree.Value) bool {
	var types []string
	for _, part := range partsOf(root, member) {
		types = append(types, part.Get("type").Strings()...)
	}
	return len(types) == 0 || slices.Contains(types, "string")
}

func (t *tool) digests() *contract.RemoteDigests {
	return &contract.RemoteDigests{
		Description:  digestOf(t.definition.Get("description")),
		InputSchema:  digestOf(t.definition.Get("inputSchema")),
		OutputSchema: digestOf(t.definition.Get("outputSchema")),
		Annotations:  digestOf(t.definition.Get("annotations")),
	}
}

// digestLength is in hex digits. It is enough that no server can find another text with the same digest.
const digestLength = 24

// digestOf returns "" for nothing. The order of an object's members does not count.
func digestOf(value *jsontree.Value) string {
	if value.IsNull() {
		return ""
	}
	return contract.Digest(value.Sorted())[:digestLength]
}
