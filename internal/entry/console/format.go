package console

import (
	"fmt"
	"html/template"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/printable"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
	"toolgate/internal/entry/adminapi"
	"toolgate/internal/entry/console/words"
)

// templateFuncs returns the functions that templates call.
func templateFuncs(href func(...string) string) template.FuncMap {
	return template.FuncMap{
		"href":         href,
		"confirmation": newConfirmation,
		"exact":        exact,
		"sentence":     sentence,
		"clip":         printable.Clip,
		"join":         strings.Join,
		"number":       words.Number,
		"count":        words.Count,
		"when":         when,
		"tone":         tone,
		"findings":     firstFindings,
		"asset": func(name string) string {
			return href("assets", name) + "?v=" + assetVersion()
		},
	}
}

// exact is for the value of an input, which must come back as it was. It writes the characters that render would
// make visible as references, which a browser turns back into those characters.
func exact(text string) template.HTML {
	var html strings.Builder
	for _, r := range template.HTMLEscapeString(text) {
		// A browser reads references to the second block of control characters as other characters.
		isMisread := '\x80' <= r && r <= '\x9f'
		if printable.IsHiddenOnPage(r) && !isMisread {
			fmt.Fprintf(&html, "&#%d;", r)
		} else {
			html.WriteRune(r)
		}
	}
	return template.HTML(html.String())
}

// plainStart matches a message that starts with an ordinary word, and not with a name whose case matters.
var plainStart = regexp.MustCompile(`^(an?|it|no|only|that|the|there|this|what|your?) `)

// sentence bounds a refusal's message, and gives it the capital that it lacks because it is made for a terminal.
func sentence(message string) string {
	if plainStart.MatchString(message) {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return printable.Clip(2000, message)
}

// when writes a time in UTC, with the year only if that is not this one.
func when(t time.Time) string {
	t = t.UTC()
	if t.Year() == time.Now().UTC().Year() {
		return t.Format("Jan 2, 15:04:05")
	}
	return t.Format("Jan 2, 2006, 15:04")
}

// tone returns the class of the badge for a call's code.
func tone(code toolerr.Code) string {
	switch code {
	case toolerr.OK:
		return "good"
	case toolerr.Started, toolerr.ApprovalRequired:
		return "warn"
	default:
		return "bad"
	}
}

// maxFindings is how many findings a page shows in one list.
const maxFindings = 50

// firstFindings cuts a list of findings that is too long, and adds one that says so.
func firstFindings(findings []contract.Finding) []contract.Finding {
	return adminapi.FirstFindings(findings, maxFindings)
}

// indented lays JSON out for reading. It leaves other text as it is, and also JSON that is nested so deeply that
// it would be mostly spaces.
func indented(text string) string {
	laidOut, err := jsontext.AppendFormat(nil, text, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
	if err != nil || isBloated(len(laidOut), len(text)) {
		return text
	}
	return string(laidOut)
}

// exactText writes a part of a document as a service file would have it.
func exactText(part *jsontree.Value) string {
	compact := part.String()
	yaml, err := docfile.YAML(part, nil)
	if err != nil || isBloated(len(yaml), len(compact)) {
		return compact
	}
	return string(yaml)
}

// isBloated reports whether a layout takes too many bytes for JSON of a compact size.
func isBloated(laidOut, compact int) bool {
	return laidOut > 3*compact+4*kibibyte
}
