package docfile

import (
	"cmp"
	"iter"

	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
)

const (
	// maxAliasedBytes bounds what aliases may add to a document, because a few lines of them can
	// stand for gigabytes.
	maxAliasedBytes = 128 * mebibyte
	// bytesPerValue is what each value counts towards that bound, besides its text.
	bytesPerValue = 128
)

// converter turns parsed YAML into JSON values. It expands aliases and merge keys (<<) as it goes.
type converter struct {
	rules Rules
	// aliasedBytes is how much aliases have added so far.
	aliasedBytes int
}

// position is where the converter stands in a document.
type position struct {
	// depth counts the mappings and sequences around a node.
	depth int
	// inAlias is whether the node was reached through an alias, and so is a copy.
	inAlias bool
}

// convertDocument turns one parsed YAML document into JSON. Its error is a *jsontree.SyntaxError.
func convertDocument(document *yaml.Node, rules Rules) (*jsontree.Value, error) {
	c := converter{rules: rules}
	return c.convert(rootOf(document), position{})
}

// rootOf returns the value that a document holds. An empty document stands for itself.
func rootOf(document *yaml.Node) *yaml.Node {
	if document.Kind == yaml.DocumentNode && len(document.Content) == 1 {
		return document.Content[0]
	}
	return document
}

func (c *converter) convert(node *yaml.Node, at position) (*jsontree.Value, error) {
	if at.inAlias {
		c.aliasedBytes += bytesPerValue + len(node.Value)
		if c.aliasedBytes > maxAliasedBytes {
			return nil, syntaxErrorf(node.Line, "aliases expand past the limit of 128 MiB")
		}
	}

	if node.Kind == yaml.AliasNode {
		at.inAlias = true
		return c.convert(node.Alias, at)
	}
	if node.Kind != yaml.MappingNode && node.Kind != yaml.SequenceNode {
		return convertScalar(node), nil
	}

	at.depth++
	if at.depth > c.rules.MaxDepth {
		return nil, syntaxErrorf(node.Line, "nested deeper than the limit of %d", c.rules.MaxDepth)
	}
	if node.Kind == yaml.MappingNode {
		return c.convertMapping(node, at)
	}
	return c.convertSequence(node, at)
}

func (c *converter) convertSequence(sequence *yaml.Node, at position) (*jsontree.Value, error) {
	array := &jsontree.Value{Kind: jsontree.Array, Line: int32(sequence.Line)}
	for _, child := range sequence.Content {
		item, err := c.convert(child, at)
		if err != nil {
			return nil, err
		}
		array.Items = append(array.Items, item)
	}
	return array, nil
}

// convertMapping returns an object with the mapping's own members, followed by those that its merge
// keys bring and that it does not have already.
func (c *converter) convertMapping(mapping *yaml.Node, at position) (*jsontree.Value, error) {
	object := &jsontree.Value{Kind: jsontree.Object, Line: int32(mapping.Line)}
	seen := make(map[string]bool, len(mapping.Content)/nodesPerEntry)
	var toMerge []*jsontree.Value

	for key, child := range entries(mapping) {
		item, err := c.convert(child, at)
		if err != nil {
			return nil, err
		}
		item.Line = int32(key.Line)

		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, syntaxErrorf(key.Line, "a key must be text; put quotes around a value that starts with {")
		case isMergeKey(key) && !item.IsScalar():
			// The value of a merge key is one mapping or a list of them.
			toMerge = append(toMerge, item)
			toMerge = append(toMerge, item.Elements()...)
		case !seen[key.Value]:
			seen[key.Value] = true
			object.Add(key.Value, item)
		case c.rules.LastKeyWins:
			object.Set(key.Value, item)
		default:
			return nil, syntaxErrorf(key.Line, "the key %.80q is there twice", key.Value)
		}
	}

	for _, source := range toMerge {
		for key, item := range source.Members() {
			if !seen[key] {
				seen[key] = true
				object.Add(key, item)
			}
		}
	}
	return object, nil
}

// nodesPerEntry is how many of a mapping's nodes make one entry: the library lists keys and values
// in turn.
const nodesPerEntry = 2

// entries yields the keys and values of a mapping. A key that is an alias is replaced by its target.
func entries(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i+1 < len(mapping.Content); i += nodesPerEntry {
			key := resolveAlias(mapping.Content[i])
			if !yield(key, mapping.Content[i+1]) {
				return
			}
		}
	}
}

// resolveAlias returns the target of an alias, and any other node unchanged.
func resolveAlias(node *yaml.Node) *yaml.Node {
	return cmp.Or(node.Alias, node)
}

func isMergeKey(key *yaml.Node) bool {
	return key.Value == "<<" && key.Style == plainStyle
}
