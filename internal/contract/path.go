package contract

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Template is an operation's path, split at its {names}.
type Template struct {
	Literals []string // percent-encoded; one more than Names, which stand between them
	Names    []string
	Query    string // the fixed query, percent-encoded, without "?"
}

var (
	placeholder = regexp.MustCompile(`\{([^{}/]+)\}`)
	// unsafeInURL matches what may not stand raw in a path or query. Left raw in a path, it would
	// make net/url encode the whole path anew, and turn an argument's %2F into a slash.
	unsafeInURL = regexp.MustCompile(`[^A-Za-z0-9._~!$&'()*+,;=:@/?%\[\]-]`)
)

// ParseTemplate reads an operation's path.
func ParseTemplate(text string) (Template, error) {
	path, query, _ := strings.Cut(text, "?")
	switch _, badEscape := url.PathUnescape(placeholder.ReplaceAllString(text, "x")); {
	case path != "" && path[0] != '/':
		return Template{}, errors.New("must start with /")
	case strings.ContainsAny(text, `#\`) || strings.ContainsFunc(text, unicode.IsControl):
		return Template{}, errors.New("must not hold #, a backslash or a control character")
	case badEscape != nil:
		return Template{}, errors.New("has a % that is not an escape: write %25")
	case strings.ContainsAny(query, "{}"):
		return Template{}, errors.New("its query is fixed: send an argument there with params, not with {name}")
	case strings.ContainsAny(placeholder.ReplaceAllString(path, ""), "{}"):
		return Template{}, errors.New("has a { or } that is not part of a {name}")
	case HasDotSegment(path):
		return Template{}, errors.New("must not have a . or .. segment")
	}
	t := Template{Query: escapeLiteral(query)}
	if _, err := url.ParseQuery(t.Query); err != nil {
		return Template{}, fmt.Errorf("its query: %w", err)
	}
	for _, literal := range placeholder.Split(path, -1) {
		t.Literals = append(t.Literals, escapeLiteral(literal))
	}
	for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
		t.Names = append(t.Names, match[1])
	}
	return t, nil
}

func escapeLiteral(s string) string { return unsafeInURL.ReplaceAllStringFunc(s, url.PathEscape) }

// Has reports whether the path has a {name}.
func (t Template) Has(name string) bool { return slices.Contains(t.Names, name) }

// HasDotSegment reports whether a server could resolve the percent-encoded path to one higher up.
// Some servers decode first, and some drop what follows a semicolon.
func HasDotSegment(path string) bool {
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment, _, _ = strings.Cut(segment, ";"); segment == "." || segment == ".." {
			return true
		}
	}
	return false
}
