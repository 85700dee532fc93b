package openapi

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"toolgate/internal/authoring/lint"
	"toolgate/internal/contract"
)

// The names and descriptions that a model reads.

// maxToolName leaves room for the prefix that clients add, within their limit of 64.
const maxToolName = 48

var (
	wordBreak    = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	notInID      = regexp.MustCompile(`[^a-z0-9]+`)
	notInName    = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	comparisons  = strings.NewReplacer("<=", "_lte", ">=", "_gte", "<", "_lt", ">", "_gt", "!", "_not")
	markup       = regexp.MustCompile(`</?(?:p|a|b|i|br|em|code|strong|ul|ol|li|span|div|pre|h\d)\b[^>]*>`)
	markdownLink = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
)

func snake(text string) string {
	return strings.Trim(notInID.ReplaceAllString(strings.ToLower(wordBreak.ReplaceAllString(text, "${1}${3}_${2}${4}")), "_"), "_")
}

// name gives each operation its id. One that is too long or not unique ends in a hash of the
// method and path, so it depends neither on the file's order nor on which operations are chosen.
func name(all []*operation, service string) {
	room, uses := maxToolName-len(service)-1, map[string]int{}
	for _, op := range all {
		op.id = cmp.Or(snake(op.sourceID()), snake(op.method+" "+strings.ReplaceAll(op.path, "{", " by ")), "op")
		if op.id[0] < 'a' {
			op.id = "op_" + op.id
		}
		uses[op.id]++
	}
	for _, op := range all {
		if uses[op.id] == 1 && len(op.id) <= room {
			continue
		}
		stem := strings.TrimRight(op.id[:min(len(op.id), room-7)], "_")
		for salt := op.method + " " + op.path; ; salt += "+" {
			if op.id = stem + "_" + contract.Digest([]byte(salt))[:6]; uses[op.id] == 0 {
				break
			}
		}
		uses[op.id]++
	}
}

// nameArguments gives each argument a distinct name that every client takes. Those whose wire
// name is one already choose first.
func nameArguments(args []*argument) {
	taken := map[string]bool{}
	for _, arg := range args {
		if lint.PortableName(arg.Name) && !taken[arg.Name] {
			arg.name, taken[arg.Name] = arg.Name, true
		}
	}
	for _, arg := range args {
		if arg.name != "" {
			continue
		}
		stem := fmt.Sprintf("%.48s", cmp.Or(strings.Trim(notInName.ReplaceAllString(comparisons.Replace(arg.Name), "_"), "_"), "arg"))
		arg.name = stem
		if taken[arg.name] {
			arg.name = stem + "_" + strings.TrimPrefix(string(arg.In), "whole_")
		}
		for n := 2; taken[arg.name]; n++ {
			arg.name = stem + "_" + strconv.Itoa(n)
		}
		taken[arg.name] = true
	}
}

// brief returns a description as one line of plain text, cut at a sentence or a word to about
// limit characters.
func brief(text string, limit int) string {
	if limit == 0 {
		return ""
	}
	text = strings.ToValidUTF8(text[:min(len(text), 16*limit)], "")
	if strings.ContainsAny(text, "<[&") {
		text = html.UnescapeString(markdownLink.ReplaceAllString(markup.ReplaceAllString(text, ""), "$1"))
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	head := fmt.Sprintf("%.*s", limit, text)
	if head == text {
		return text
	}
	if end := strings.LastIndex(head, ". "); end > limit/4 {
		return head[:end+1]
	}
	if end := strings.LastIndex(head, " "); end > limit/2 {
		head = head[:end]
	}
	return head + "…"
}

func (op *operation) purpose() string {
	field := func(name string, limit int) string {
		return brief(cmp.Or(op.body.Get(name).Str(), op.item.Get(name).Str()), limit)
	}
	summary, text := strings.TrimSuffix(field("summary", 200), "."), field("description", 400)
	if summary != "" && !strings.HasPrefix(strings.ToLower(text), strings.ToLower(summary)) {
		text = strings.TrimSpace(summary + ". " + text)
	}
	if text == "" {
		text = strings.TrimPrefix(strings.ReplaceAll(snake(op.sourceID()), "_", " ")+": "+op.method+" "+op.template(), ": ")
	}
	if op.body.Get("deprecated").IsTrue() {
		text = "Deprecated. " + text
	}
	return text
}
