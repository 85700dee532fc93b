package mcpapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/call/gateway"
	"toolgate/internal/state/catalog"
)

// This file holds the definitions that a toolset with search lists.

const searchSchema = `{
	"type": "object",
	"properties": {
		"query": {
			"type": "string",
			"description": "What you want to do, in a few plain words, or a tool's exact name."
		},
		"limit": {"type": "integer", "minimum": 1, "description": "How many tools: 5 by default, and at most 50."}
	},
	"required": ["query"],
	"additionalProperties": false
}`

const callByNameSchema = `{
	"type": "object",
	"properties": {
		"name": {"type": "string", "description": "The tool's name, as search_tools gave it."},
		"arguments": {
			"type": "object",
			"additionalProperties": true,
			"description": "The tool's own arguments, as its inputSchema asks."
		}
	},
	"required": ["name"],
	"additionalProperties": false
}`

var (
	callReadTool = ownTool(gateway.CallReadTool, "Call a tool that only reads", callByNameSchema,
		"Call a tool that search_tools has found, and whose readOnlyHint is true. It never changes anything.")
	callWriteTool = ownTool(gateway.CallWriteTool, "Call a tool that writes", callByNameSchema,
		"Call a tool that search_tools has found, and whose readOnlyHint is false. It may change or delete things.")
)

// searchToolsFor returns what is listed in place of a caller's tools, in the order of their names.
func searchToolsFor(tools []*catalog.Listed) []*catalog.Listed {
	hasWrite := false
	isService := map[string]bool{}
	for _, tool := range tools {
		hasWrite = hasWrite || tool.Requirements.Write
		isService[tool.Service] = true
	}

	search := ownTool(gateway.SearchTool, "Search the tools", searchSchema,
		"Find the tools for a task. It returns their definitions, best first. Search for one step at a time, "+
			"and try other words if none fits. "+describeServices(slices.Sorted(maps.Keys(isService))))
	if hasWrite {
		return []*catalog.Listed{callReadTool, callWriteTool, search}
	}
	return []*catalog.Listed{callReadTool, search}
}

// maxServicesNamed keeps the list small, however many services there are.
const maxServicesNamed = 40

// describeServices tells a model what there is to search for.
func describeServices(services []string) string {
	switch {
	case len(services) == 0:
		return "There are no tools at present."
	case len(services) > maxServicesNamed:
		named := strings.Join(services[:maxServicesNamed], ", ")
		return fmt.Sprintf("The services are %s and %d more.", named, len(services)-maxServicesNamed)
	default:
		return "The services are: " + strings.Join(services, ", ") + "."
	}
}

func ownTool(name, title, inputSchema, description string) *catalog.Listed {
	isWrite := name == gateway.CallWriteTool
	annotations := jsontree.NewObject()
	annotations.Add("readOnlyHint", jsontree.NewBool(!isWrite))
	annotations.Add("destructiveHint", jsontree.NewBool(isWrite))
	annotations.Add("idempotentHint", jsontree.NewBool(!isWrite))
	input, _ := jsontree.Parse([]byte(inputSchema)) // It is a constant.

	tool := jsontree.NewObject()
	tool.Add("name", jsontree.NewString(name))
	tool.Add("title", jsontree.NewString(title))
	tool.Add("description", jsontree.NewString(description))
	tool.Add("inputSchema", input)
	tool.Add("annotations", annotations)

	definition := tool.Append(nil)
	return &catalog.Listed{Name: name, Definition: definition, QuotedSize: jsontree.QuotedSize(definition)}
}
