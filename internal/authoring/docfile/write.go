package docfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
)

// JSON returns a document as indented JSON.
func JSON(v *jsontree.Value) ([]byte, error) {
	data, err := jsontext.AppendFormat(nil, v.Append(nil), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// YAML returns a document as YAML that Parse reads back the same.
func YAML(v *jsontree.Value) ([]byte, error) {
	root := toNode(v)
	root.Style &^= yaml.FlowStyle
	return yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithUnicode(true), yaml.WithCompactSeqIndent(false))
}

// maxFlowBytes is the most JSON that is written on one line.
const maxFlowBytes = 100

// mistakable matches the strings that some YAML reader would take for something else.
var mistakable = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|<<|=|[-+.0-9].*)$`)

func toNode(v *jsontree.Value) *yaml.Node {
	switch v.Kind {
	case jsontree.String:
		return stringNode(v.Text)
	case jsontree.Null, jsontree.Bool, jsontree.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.String()}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for i, item := range v.Items {
		if v.Kind == jsontree.Object {
			node.Content = append(node.Content, stringNode(v.Keys[i]))
		}
		node.Content = append(node.Content, toNode(item))
	}
	if v.Kind == jsontree.Object {
		node.Kind = yaml.MappingNode
	}
	nested := slices.ContainsFunc(v.Items, func(item *jsontree.Value) bool { return len(item.Keys) > 0 })
	if !nested && len(v.String()) <= maxFlowBytes {
		node.Style = yaml.FlowStyle
	}
	return node
}

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	kind, _ := plain(text)
	if kind != jsontree.String || mistakable.MatchString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
