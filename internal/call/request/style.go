package request

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

var (
	errNested     = errors.New("an array or object cannot stand inside it")
	errDelimiter  = errors.New("an element holds the character that separates elements")
	errDotSegment = errors.New("a path value cannot make a . or .. segment")
)

// escape percent-encodes all but the unreserved characters.
func escape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

// flatten returns a scalar alone, an array's elements, or an object's keys and values in turn.
// Nulls are left out.
func flatten(value *jsontree.Value) ([]string, error) {
	if value.IsScalar() {
		return []string{value.Text}, nil
	}
	var parts []string
	for i, item := range value.Items {
		switch {
		case item.IsNull():
		case !item.IsScalar():
			return nil, errNested
		case value.Kind == jsontree.Object:
			parts = append(parts, value.Keys[i], item.Text)
		default:
			parts = append(parts, item.Text)
		}
	}
	return parts, nil
}

// assignments turns an object's keys and values into key=value.
func assignments(parts []string) []string {
	joined := make([]string, 0, len(parts)/2)
	for i := 0; i < len(parts); i += 2 {
		joined = append(joined, parts[i]+"="+parts[i+1])
	}
	return joined
}

// pathValue returns the percent-encoded text that replaces a {name}.
func pathValue(p contract.Param, value *jsontree.Value) (string, error) {
	parts, err := flatten(value)
	if err != nil {
		return "", err
	}
	if len(parts) == 0 {
		parts = []string{""}
	}
	for i, part := range parts {
		if parts[i], err = pathPart(part, p.Slash); err != nil {
			return "", err
		}
	}
	spread := p.Explodes() && value.Is(jsontree.Object)
	if spread {
		parts = assignments(parts)
	}
	prefix, separator := "", ","
	switch {
	case p.Style == contract.StyleLabel:
		prefix = "."
	case p.Style == contract.StyleMatrix && spread:
		prefix = ";"
	case p.Style == contract.StyleMatrix:
		prefix = ";" + escape(p.Name) + "="
	}
	if p.Explodes() && prefix != "" {
		separator = prefix
	}
	return prefix + strings.Join(parts, separator), nil
}

func pathPart(text string, slash bool) (string, error) {
	if strings.Contains(text, `\`) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("a path value cannot hold a backslash or a control character")
	}
	if !slash && strings.Contains(text, "/") {
		return "", errors.New("this path value cannot hold /")
	}
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		switch segment {
		case "":
			return "", errors.New("a path value cannot be empty or have an empty segment")
		case ".", "..":
			return "", errDotSegment
		}
		segments[i] = escape(segment)
	}
	return strings.Join(segments, "/"), nil
}

func headerValue(p contract.Param, value *jsontree.Value) (string, error) {
	parts, err := flatten(value)
	if err != nil {
		return "", err
	}
	for _, part := range parts {
		// net/http trims spaces, and the upstream would get another value than was validated.
		if strings.ContainsFunc(part, unicode.IsControl) || part != strings.Trim(part, " ") {
			return "", errors.New("a header value cannot hold a control character, or a space at either end")
		}
		if !value.IsScalar() && strings.Contains(part, ",") {
			return "", errDelimiter
		}
	}
	if p.Explodes() && value.Is(jsontree.Object) {
		parts = assignments(parts)
	}
	return strings.Join(parts, ","), nil
}

// pair is one name=value of a query or form, not yet encoded. Several values are joined by commas,
// which stay raw so that they differ from a comma inside a value.
type pair struct {
	name   string
	values []string
}

func appendPairs(pairs []pair, p contract.Param, value *jsontree.Value) ([]pair, error) {
	if value.IsNull() {
		return pairs, nil
	}
	parts, err := flatten(value)
	switch nested := errors.Is(err, errNested); {
	case p.Style == contract.StyleDeep, p.Style == "" && (nested || value.Is(jsontree.Object)):
		return appendNested(pairs, p.Name, value), nil
	case err != nil:
		return nil, err
	case value.IsScalar():
	case p.Explodes() && value.Is(jsontree.Object):
		for i := 0; i < len(parts); i += 2 {
			pairs = append(pairs, pair{parts[i], parts[i+1 : i+2]})
		}
		return pairs, nil
	case p.Explodes():
		for i := range parts {
			pairs = append(pairs, pair{p.Name, parts[i : i+1]})
		}
		return pairs, nil
	case p.Style == contract.StyleSpace, p.Style == contract.StylePipe:
		delimiter := " "
		if p.Style == contract.StylePipe {
			delimiter = "|"
		}
		if strings.Contains(strings.Join(parts, ""), delimiter) {
			return nil, errDelimiter
		}
		parts = []string{strings.Join(parts, delimiter)}
	}
	return append(pairs, pair{p.Name, parts}), nil
}

// appendNested writes a[b][c] and a[b][0].
func appendNested(pairs []pair, name string, value *jsontree.Value) []pair {
	if value.IsScalar() {
		return append(pairs, pair{name, []string{value.Text}})
	}
	for i, item := range value.Items {
		key := strconv.Itoa(i)
		if value.Kind == jsontree.Object {
			key = value.Keys[i]
		}
		pairs = appendNested(pairs, name+"["+key+"]", item)
	}
	return pairs
}

var rawBrackets = strings.NewReplacer("%5B", "[", "%5D", "]")

func encodePairs(pairs []pair, escape func(string) string) string {
	var b strings.Builder
	for i, p := range pairs {
		if i > 0 {
			b.WriteByte('&')
		}
		b.WriteString(rawBrackets.Replace(escape(p.name)))
		b.WriteByte('=')
		for j, value := range p.values {
			if j > 0 {
				b.WriteByte(',')
			}
			b.WriteString(escape(value))
		}
	}
	return b.String()
}
