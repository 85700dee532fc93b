package docfile

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pb33f/go-yaml"

	"toolgate/internal/base/jsontree"
)

// FromNode converts parsed YAML. Its error is a *jsontree.SyntaxError.
func FromNode(node *yaml.Node, rules Rules) (*jsontree.Value, error) {
	if node.Kind == yaml.DocumentNode && len(node.Content) == 1 {
		node = node.Content[0]
	}
	c := converter{Rules: rules, aliasBudget: maxAliasedBytes}
	return c.value(node, 0, false)
}

// maxAliasedBytes bounds what aliases may add, as a few lines of them can stand for gigabytes.
// Each value counts as valueBytes besides its text.
const (
	maxAliasedBytes = 128 << 20
	valueBytes      = 128
)

type converter struct {
	Rules
	aliasBudget int
}

func (c *converter) value(node *yaml.Node, depth int, aliased bool) (*jsontree.Value, error) {
	if aliased {
		if c.aliasBudget -= valueBytes + len(node.Value); c.aliasBudget < 0 {
			return nil, fault(node.Line, "aliases expand past the limit of 128 MiB")
		}
	}
	v := &jsontree.Value{Line: int32(node.Line)}
	switch {
	case node.Kind == yaml.AliasNode:
		return c.value(node.Alias, depth, true)
	case node.Kind != yaml.MappingNode && node.Kind != yaml.SequenceNode:
		v.Kind, v.Text = jsontree.String, node.Value
		if node.Style == 0 || node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str" {
			v.Kind, v.Text = plain(node.Value)
		}
		return v, nil
	case depth >= c.MaxDepth:
		return nil, fault(node.Line, "nested deeper than the limit of %d", c.MaxDepth)
	case node.Kind == yaml.MappingNode:
		v.Kind = jsontree.Object
		return v, c.members(v, node, depth+1, aliased)
	}
	v.Kind = jsontree.Array
	for _, child := range node.Content {
		item, err := c.value(child, depth+1, aliased)
		if err != nil {
			return nil, err
		}
		v.Items = append(v.Items, item)
	}
	return v, nil
}

func (c *converter) members(object *jsontree.Value, node *yaml.Node, depth int, aliased bool) error {
	var merged []*jsontree.Value
	seen := make(map[string]bool, len(node.Content)/2)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := cmp.Or(node.Content[i].Alias, node.Content[i])
		item, err := c.value(node.Content[i+1], depth, aliased)
		if err != nil {
			return err
		}
		switch item.Line = int32(key.Line); {
		case key.Kind != yaml.ScalarNode:
			return fault(key.Line, "a key must be text; put quotes around a value that starts with {")
		case key.Value == "<<" && key.Style == 0 && !item.IsScalar():
			merged = append(append(merged, item), item.Elements()...)
		case !seen[key.Value]:
			seen[key.Value] = true
			object.Add(key.Value, item)
		case c.LastKeyWins:
			object.Set(key.Value, item)
		default:
			return fault(key.Line, "the key %.80q is there twice", key.Value)
		}
	}
	for _, source := range merged {
		for key, item := range source.Members() {
			if !seen[key] {
				seen[key] = true
				object.Add(key, item)
			}
		}
	}
	return nil
}

var number = regexp.MustCompile(`^(?:\+|(-))?(?:(0|[1-9][0-9]*)(\.[0-9]+)?|(\.[0-9]+))([eE][-+]?[0-9]+)?$`)

// plain reads an unquoted scalar. Dates, on, NO and 007 stay the strings that they look like.
func plain(text string) (jsontree.Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return jsontree.Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return jsontree.Bool, strings.ToLower(text)
	}
	if strings.ContainsAny(text[:1], "+-.0123456789") {
		if m := number.FindStringSubmatch(text); m != nil {
			return jsontree.Number, m[1] + cmp.Or(m[2], "0") + m[3] + m[4] + m[5]
		}
	}
	return jsontree.String, text
}
