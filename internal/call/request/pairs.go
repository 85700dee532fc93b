package request

import (
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// pair is one name=value of a query or form, not yet encoded.
type pair struct {
	name string
	// values are joined by commas, which stay raw so that they differ from a comma inside a value.
	values []string
}

// appendPairs adds the pairs that stand for one value in its style. Null gives none.
func appendPairs(pairs []pair, param contract.Param, value *jsontree.Value) ([]pair, error) {
	if value.IsNull() {
		return pairs, nil
	}
	if param.Style == contract.StyleDeep {
		return appendBracketed(pairs, param.Name, value), nil
	}

	// Where the author named no style, what is more than a list of scalars goes in brackets too.
	parts, err := flatten(value)
	needsBrackets := err != nil || value.Is(jsontree.Object)
	if param.Style == "" && needsBrackets {
		return appendBracketed(pairs, param.Name, value), nil
	}
	if err != nil {
		return nil, err
	}

	switch {
	case value.IsScalar():
		return append(pairs, pair{name: param.Name, values: parts}), nil
	case param.Explodes() && value.Is(jsontree.Object):
		return appendEachMember(pairs, parts), nil
	case param.Explodes():
		return appendEachElement(pairs, param.Name, parts), nil
	case param.Style == contract.StyleSpace:
		return appendDelimited(pairs, param.Name, parts, " ")
	case param.Style == contract.StylePipe:
		return appendDelimited(pairs, param.Name, parts, "|")
	default:
		return append(pairs, pair{name: param.Name, values: parts}), nil
	}
}

// appendEachMember writes the parts of a flattened object as min=5&max=9.
func appendEachMember(pairs []pair, parts []string) []pair {
	for i := 0; i < len(parts); i += 2 {
		key := parts[i]
		value := parts[i+1 : i+2]
		pairs = append(pairs, pair{name: key, values: value})
	}
	return pairs
}

// appendEachElement writes an array as id=1&id=2.
func appendEachElement(pairs []pair, name string, elements []string) []pair {
	for i := range elements {
		pairs = append(pairs, pair{name: name, values: elements[i : i+1]})
	}
	return pairs
}

// appendDelimited writes parts as id=1|2. The delimiter is encoded like the rest of the value, so a
// part that holds it could not be told from two parts, and is refused.
func appendDelimited(pairs []pair, name string, parts []string, delimiter string) ([]pair, error) {
	for _, part := range parts {
		if strings.Contains(part, delimiter) {
			return nil, errDelimiter
		}
	}

	joined := strings.Join(parts, delimiter)
	return append(pairs, pair{name: name, values: []string{joined}}), nil
}

// appendBracketed writes each scalar within a value under its path, as a[b][c]=1 or a[b][0]=1.
func appendBracketed(pairs []pair, name string, value *jsontree.Value) []pair {
	if value.IsScalar() {
		return append(pairs, pair{name: name, values: []string{value.Text}})
	}

	for i, item := range value.Items {
		pairs = appendBracketed(pairs, name+"["+value.Token(i)+"]", item)
	}
	return pairs
}

// rawBrackets undoes the encoding of the brackets in a name, which give it its structure.
var rawBrackets = strings.NewReplacer("%5B", "[", "%5D", "]")

// encodePairs returns pairs as a query or form. The two differ only in how they escape a space.
func encodePairs(pairs []pair, escape func(string) string) string {
	var text strings.Builder
	for i, p := range pairs {
		if i > 0 {
			text.WriteByte('&')
		}
		text.WriteString(rawBrackets.Replace(escape(p.name)))
		text.WriteByte('=')

		for j, value := range p.values {
			if j > 0 {
				text.WriteByte(',')
			}
			text.WriteString(escape(value))
		}
	}
	return text.String()
}
