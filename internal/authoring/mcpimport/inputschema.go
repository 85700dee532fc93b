package mcpimport

import (
	"toolgate/internal/authoring/importing"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
)

// inputSchema returns the server's schema, changed only where the gateway could not use it as it is.
func (t *tool) inputSchema() *jsontree.Value {
	return usable(t.definition.Get("inputSchema"))
}

// usable leaves the given schema as it is.
func usable(inputSchema *jsontree.Value) *jsontree.Value {
	root, _ := jsontree.Parse(inputSchema.Append(nil)) // This copies it at every depth.
	if !root.Is(jsontree.Object) {
		return root
	}

	schema.Walk(root, func(_ jsontree.Pointer, node *jsontree.Value) {
		describeUnusablePattern(node)
	})
	if root.Get("properties") == nil {
		root.Add("properties", jsontree.NewObject())
	}
	if root.Get("properties").Is(jsontree.Object) {
		listArguments(root)
	}
	// The gateway would refuse an unlisted argument anyway, and clients should know.
	if root.Get("additionalProperties") == nil {
		root.Add("additionalProperties", jsontree.NewBool(false))
	}
	return root
}

// describeUnusablePattern leaves to the server a pattern that the gateway cannot run, such as one that looks ahead.
func describeUnusablePattern(node *jsontree.Value) {
	pattern := node.Get("pattern").Str()
	if pattern == "" {
		return
	}
	if _, err := schema.CompilePattern(pattern); err == nil {
		return
	}
	description := importing.DescribePattern(node.Get("description").Str(), pattern)
	node.Delete("pattern")
	node.Set("description", jsontree.NewString(description))
}

// listArguments names in the root's properties those of its parts, since the gateway takes no other arguments. The
// parts go on checking their values.
func listArguments(root *jsontree.Value) {
	properties := root.Get("properties")
	isListed := map[string]bool{}
	for _, part := range partsOf(root, root) {
		for _, name := range part.Get("properties").Names() {
			if part != root && !isListed[name] {
				properties.Add(name, jsontree.NewObject())
			}
			isListed[name] = true
		}
	}
}

// partsOf returns a schema within root, and then each other that may apply to the same value.
func partsOf(root, whole *jsontree.Value) []*jsontree.Value {
	var parts []*jsontree.Value
	isSeen := map[*jsontree.Value]bool{}

	queue := []*jsontree.Value{whole}
	for i := 0; i < len(queue); i++ {
		part := queue[i]
		if part == nil || isSeen[part] {
			continue
		}
		isSeen[part] = true
		parts = append(parts, part)

		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			queue = append(queue, part.Get(keyword).Elements()...)
		}
		queue = append(queue, part.Get("then"), part.Get("else"))
		if target, isLocal := schema.LocalReference(part); isLocal {
			queue = append(queue, root.At(target))
		}
	}
	return parts
}
