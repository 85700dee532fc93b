package result

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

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
func findNextLink(header http.Header) (string, bool) {
	links := strings.Join(header.Values("Link"), ",")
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
