package docfile

import (
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
)

const (
	yamlIndent = 2
	// noLineLimit tells the YAML library never to fold a long line.
	noLineLimit = -1
	// maxOneLineBytes is the size, as compact JSON, up to which an array or object may be written on
	// one line.
	maxOneLineBytes = 100
)

// ambiguous matches the strings that Parse reads as strings, but that some other YAML reader would
// take for a boolean, a number, a date or a merge key.
var ambiguous = lazy.Regexp(`(?i)^(y|n|yes|no|on|off|<<|=|[-+.0-9].*)$`)

// JSON returns a document as indented JSON.
func JSON(v *jsontree.Value) ([]byte, error) {
	data, err := jsontext.AppendFormat(nil, v.Append(nil), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// YAML returns a document as YAML that Parse reads back the same. comments may be nil.
func YAML(v *jsontree.Value, comments Comments) ([]byte, error) {
	root := comments.toNode(v)
	// The top level is a block however small it is, as people will add to it.
	root.Style &^= yaml.FlowStyle

	data, err := yaml.Dump(root,
		yaml.WithIndent(yamlIndent),
		yaml.WithLineWidth(noLineLimit),
		yaml.WithUnicode(true),
		yaml.WithCompactSeqIndent(false),
	)
	return showWide(data), err
}

func (c Comments) toNode(v *jsontree.Value) *yaml.Node {
	switch v.Kind {
	case jsontree.Object:
		return c.mappingNode(v)
	case jsontree.Array:
		return c.sequenceNode(v)
	case jsontree.String:
		return stringNode(v.Text)
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.String()}
	}
}

func (c Comments) mappingNode(object *jsontree.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for key, item := range object.Members() {
		keyNode := stringNode(key)
		keyNode.HeadComment = c.above(item)
		node.Content = append(node.Content, keyNode, c.toNode(item))
	}
	if c.fitsOnOneLine(object) {
		node.Style = yaml.FlowStyle
	}
	return node
}

func (c Comments) sequenceNode(array *jsontree.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range array.Items {
		node.Content = append(node.Content, c.toNode(item))
	}
	if c.fitsOnOneLine(array) {
		node.Style = yaml.FlowStyle
	}
	return node
}

// fitsOnOneLine reports whether an array or object is short, and none of its items has members
// or a comment.
func (c Comments) fitsOnOneLine(v *jsontree.Value) bool {
	for _, item := range v.Items {
		if len(item.Keys) > 0 || len(c[item]) > 0 {
			return false
		}
	}
	return len(v.String()) <= maxOneLineBytes
}

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Value: hideWide(text)}
	if needsQuotes(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// needsQuotes reports whether a string could be misread without them. The YAML library adds the
// quotes that the syntax itself demands.
func needsQuotes(text string) bool {
	kind, _ := readUnquoted(text)
	return kind != jsontree.String || ambiguous().MatchString(text) || strings.ContainsFunc(text, isUnprintable)
}

func isUnprintable(r rune) bool {
	return !unicode.IsPrint(r)
}
