package contract

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"toolgate/internal/base/lazy"
)

// Template is an operation's path, split at its {names}. The path /cases/{id}/notes?all=1 has the
// literals "/cases/" and "/notes", the name "id" and the query "all=1".
type Template struct {
	// Literals holds the fixed text, percent-encoded. There is one more of them than of Names.
	Literals []string
	// Names holds the names that stand between the literals, without their braces.
	Names []string
	// Query is the fixed query, percent-encoded, without "?".
	Query string
}

var (
	placeholder = lazy.Regexp(`\{[^{}/]+\}`)

	// unsafeInURL matches what may not stand raw in a path or query. Left raw in a path, it would
	// make net/url encode the whole path anew, and turn an argument's %2F into a slash. net/url does let
	// brackets through, but strict servers refuse them.
	unsafeInURL = lazy.Regexp(`[^A-Za-z0-9._~!$&'()*+,;=:@/?%-]`)
)

// ParseTemplate reads an operation's path. Its errors are worded for the path's author.
func ParseTemplate(text string) (Template, error) {
	if err := checkTemplate(text); err != nil {
		return Template{}, err
	}

	path, query, _ := strings.Cut(text, "?")
	template := Template{Query: escapeLiteral(query)}
	if _, err := url.ParseQuery(template.Query); err != nil {
		return Template{}, fmt.Errorf("its query: %w", err)
	}

	for _, literal := range placeholder().Split(path, -1) {
		template.Literals = append(template.Literals, escapeLiteral(literal))
	}
	for _, braced := range placeholder().FindAllString(path, -1) {
		template.Names = append(template.Names, strings.Trim(braced, "{}"))
	}
	return template, nil
}

// checkTemplate refuses a path that is malformed, or that could lead out of the base URL.
func checkTemplate(text string) error {
	path, query, _ := strings.Cut(text, "?")

	switch {
	case path != "" && !strings.HasPrefix(path, "/"):
		return errors.New("must start with /")
	case strings.ContainsAny(text, `#\`) || strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("must not hold #, a backslash or a control character")
	case hasBadEscape(text):
		return errors.New("has a % that is not an escape: write %25")
	case strings.ContainsAny(query, "{}"):
		return errors.New("its query is fixed: send an argument there with params, not with {name}")
	case hasStrayBrace(path):
		return errors.New("has a { or } that is not part of a {name}")
	case HasDotSegment(path):
		return errors.New("must not have a . or .. segment")
	default:
		return nil
	}
}

// hasBadEscape reports whether a % outside the {names} lacks its two hex digits. Each name is
// replaced by a letter that is no hex digit, so that an escape cannot reach across it.
func hasBadEscape(text string) bool {
	_, err := url.PathUnescape(placeholder().ReplaceAllString(text, "x"))
	return err != nil
}

func hasStrayBrace(path string) bool {
	literals := placeholder().ReplaceAllString(path, "")
	return strings.ContainsAny(literals, "{}")
}

// escapeLiteral percent-encodes what needs it, and keeps the escapes that the author wrote.
func escapeLiteral(s string) string {
	return unsafeInURL().ReplaceAllStringFunc(s, url.PathEscape)
}

// Has reports whether the path has a {name}.
func (t Template) Has(name string) bool {
	return slices.Contains(t.Names, name)
}

// FixedQuery returns the parameters of Query.
func (t Template) FixedQuery() url.Values {
	query, _ := url.ParseQuery(t.Query) // ParseTemplate has checked it.
	return query
}

// HasDotSegment reports whether a server could resolve the percent-encoded path to one higher up.
// Some servers decode first, and some drop what follows a semicolon.
func HasDotSegment(path string) bool {
	decoded, err := url.PathUnescape(path)
	if err != nil {
		decoded = path
	}

	for segment := range strings.SplitSeq(decoded, "/") {
		name, _, _ := strings.Cut(segment, ";")
		if name == "." || name == ".." {
			return true
		}
	}
	return false
}
