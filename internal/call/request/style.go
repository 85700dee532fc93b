package request

import (
	"errors"
	"net/url"
	"strings"
	"unicode"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

var (
	errNested       = errors.New("an array or object cannot stand inside it")
	errDelimiter    = errors.New("an element holds the character that separates elements")
	errDotSegment   = errors.New("a path value cannot make a . or .. segment")
	errEmptySegment = errors.New("a path value cannot be empty or have an empty segment")
)

// percentEncode encodes all but the unreserved characters, so the result is safe in any part of a URL.
func percentEncode(s string) string {
	return strings.ReplaceAll(url.QueryEscape(s), "+", "%20")
}

// flatten returns the texts that OpenAPI's styles join: a scalar alone, an array's elements, or an
// object's keys and values in turn. Nulls are left out. Its only error is errNested.
func flatten(value *jsontree.Value) ([]string, error) {
	if value.IsScalar() {
		return []string{value.Text}, nil
	}

	var parts []string
	for i, item := range value.Items {
		if item.IsNull() {
			continue
		}
		if !item.IsScalar() {
			return nil, errNested
		}

		if value.Is(jsontree.Object) {
			parts = append(parts, value.Keys[i], item.Text)
		} else {
			parts = append(parts, item.Text)
		}
	}
	return parts, nil
}

// joinMembers turns the parts of a flattened object into one key=value for each member.
func joinMembers(parts []string) []string {
	members := make([]string, 0, len(parts)/2)
	for i := 0; i < len(parts); i += 2 {
		key := parts[i]
		value := parts[i+1]
		members = append(members, key+"="+value)
	}
	return members
}

// pathValue returns the percent-encoded text that replaces a {name}.
func pathValue(param contract.Param, value *jsontree.Value) (string, error) {
	parts, err := flatten(value)
	if err != nil {
		return "", err
	}
	if len(parts) == 0 {
		return "", errEmptySegment
	}

	for i, part := range parts {
		parts[i], err = encodePathPart(part, param.Slash)
		if err != nil {
			return "", err
		}
	}

	isExplodedObject := param.Explodes() && value.Is(jsontree.Object)
	if isExplodedObject {
		parts = joinMembers(parts)
	}

	prefix := ""
	switch {
	case param.Style == contract.StyleLabel:
		prefix = "."
	case param.Style == contract.StyleMatrix && isExplodedObject:
		prefix = ";" // The members bring their own names.
	case param.Style == contract.StyleMatrix:
		prefix = ";" + percentEncode(param.Name) + "="
	}

	// Exploding repeats the style's prefix before each part: .1.2, or ;id=1;id=2.
	separator := ","
	if param.Explodes() && prefix != "" {
		separator = prefix
	}
	return prefix + strings.Join(parts, separator), nil
}

// encodePathPart percent-encodes one part of a path value. It refuses what could lead to another
// resource even when encoded, as some servers decode a path before they resolve it.
func encodePathPart(text string, allowSlash bool) (string, error) {
	if strings.Contains(text, `\`) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("a path value cannot hold a backslash or a control character")
	}
	if !allowSlash && strings.Contains(text, "/") {
		return "", errors.New("this path value cannot hold /")
	}

	segments := strings.Split(text, "/")
	for i, segment := range segments {
		if segment == "" {
			return "", errEmptySegment
		}
		if segment == "." || segment == ".." {
			return "", errDotSegment
		}
		segments[i] = percentEncode(segment)
	}
	return strings.Join(segments, "/"), nil
}

// headerValue returns the text of a header. Headers have no escapes, so it refuses what the
// upstream would not read back as the same value.
func headerValue(param contract.Param, value *jsontree.Value) (string, error) {
	parts, err := flatten(value)
	if err != nil {
		return "", err
	}

	for _, part := range parts {
		wouldBeTrimmed := part != strings.Trim(part, " ")
		if wouldBeTrimmed || strings.ContainsFunc(part, unicode.IsControl) {
			return "", errors.New("a header value cannot hold a control character, or a space at either end")
		}
		if !value.IsScalar() && strings.Contains(part, ",") {
			return "", errDelimiter
		}
	}

	if param.Explodes() && value.Is(jsontree.Object) {
		parts = joinMembers(parts)
	}
	return strings.Join(parts, ","), nil
}
