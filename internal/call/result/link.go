package result

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
)

// linkedPosition takes the next position from the query of the next page's URL. Nothing else of that URL
// is used.
func (p *page) linkedPosition() (*jsontree.Value, *toolerr.Error) {
	link, found, err := p.nextLink()
	if err != nil || !found {
		return nil, err
	}

	param, _ := p.contract.Param(p.rule.Argument)
	position, err := p.onlyValue(queryValues(link, param.Name))
	if err != nil {
		return nil, err
	}
	if position == "" {
		return nil, toolerr.Violation("the next link has no %s", param.Name)
	}
	return p.asArgument(jsontree.NewString(position))
}

// nextLink returns the next page's URL, and whether there is one.
func (p *page) nextLink() (string, bool, *toolerr.Error) {
	switch {
	case p.rule.Next != "":
		return p.linkInBody()
	case p.rule.NextHeader != "":
		return p.linkInHeader()
	default:
		link, found := findNextLink(p.reply.header.Values("Link"))
		return link, found, nil
	}
}

func (p *page) linkInBody() (string, bool, *toolerr.Error) {
	link := findScalar(p.reply.body, p.rule.Next)
	if link.IsNull() || link.IsFalse() {
		return "", false, nil
	}
	if !link.Is(jsontree.String) {
		return "", false, toolerr.Violation("there is no URL at %q", p.rule.Next)
	}
	return link.Text, link.Text != "", nil
}

// linkInHeader reads a header that holds a URL, or links in the form of the Link header.
func (p *page) linkInHeader() (string, bool, *toolerr.Error) {
	values, err := p.nextHeader()
	if err != nil {
		return "", false, err
	}

	hasRelations := slices.ContainsFunc(values, func(value string) bool {
		return strings.HasPrefix(value, "<") && relPattern.MatchString(value)
	})
	if hasRelations {
		link, found := findNextLink(values)
		return link, found, nil
	}

	link, err := p.onlyValue(values)
	return strings.Trim(link, "<>"), link != "", err
}

// queryValues returns the values of a parameter in a URL, which may be relative or only a query. A value
// that is malformed is "". Unlike url.ParseQuery, it takes a semicolon, which some cursors have.
func queryValues(link, name string) []string {
	query, _, _ := strings.Cut(link, "#")
	if _, afterPath, hasPath := strings.Cut(query, "?"); hasPath {
		query = afterPath
	}

	var values []string
	for pair := range strings.SplitSeq(query, "&") {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		pairName, _ := url.QueryUnescape(rawName)
		if pairName == name {
			value, _ := url.QueryUnescape(rawValue)
			values = append(values, value)
		}
	}
	return values
}

// A Link header (RFC 8288) is a list such as: <https://a.example/x?page=2>; rel="next", <...>; rel=last.
// It cannot be split at commas, as a URL or a quoted parameter may hold one.
var (
	linkPattern = regexp.MustCompile(`<(?P<url>[^>]*)>(?P<parameters>(?:[^<"]|"[^"]*")*)`)
	linkURL     = linkPattern.SubexpIndex("url")
	linkParams  = linkPattern.SubexpIndex("parameters")

	relPattern = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"(?P<quoted>[^"]*)"|(?P<bare>[^\s;,]+))`)
	relQuoted  = relPattern.SubexpIndex("quoted")
	relBare    = relPattern.SubexpIndex("bare")
)

// findNextLink returns the URL of the first link whose relation is "next".
func findNextLink(values []string) (string, bool) {
	links := strings.Join(values, ",")
	for _, link := range linkPattern.FindAllStringSubmatch(links, -1) {
		if slices.Contains(relations(link[linkParams]), "next") {
			return link[linkURL], true
		}
	}
	return "", false
}

// relations returns the words of a link's rel parameter, in lower case.
func relations(parameters string) []string {
	match := relPattern.FindStringSubmatch(parameters)
	if match == nil {
		return nil
	}

	rel := match[relQuoted] + match[relBare] // One of the two is empty.
	return strings.Fields(strings.ToLower(rel))
}
