package importing

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

const (
	// maxToolName leaves room for the prefix that clients add, within their limit of 64.
	maxToolName = 48
	// hashLength is how many hex digits tell apart the operations whose ids would clash.
	hashLength = 6

	maxVersionLength = 32
	defaultVersion   = "1"
)

var (
	// wordBreak matches the two sides of a break in camel case: the tH in getHTTP, or the PSta in
	// HTTPStatus. The second needs two small letters, so that IDs stays one word.
	wordBreak = lazy.Regexp(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

	notInID      = lazy.Regexp(`[^a-z0-9]+`)
	notInVersion = lazy.Regexp(`[^A-Za-z0-9._-]+`)
)

// SnakeCase turns getHTTPStatus into get_http_status, and bins/list into bins_list.
func SnakeCase(text string) string {
	text = wordBreak().ReplaceAllString(text, "${1}${3}_${2}${4}")
	text = notInID().ReplaceAllString(strings.ToLower(text), "_")
	return strings.Trim(text, "_")
}

// Candidate is what an operation's id is made from.
type Candidate struct {
	// Words is in snake case, and may be "".
	Words string
	// Source is what no other operation of the service has, such as its method and path.
	Source string
}

// IDs returns each operation's id. One that would be too long or not unique ends in a hash of its source. Unlike a
// counter, that does not depend on the order of the operations.
func IDs(service string, candidates []Candidate) []string {
	var ids []string
	uses := map[string]int{}
	for _, candidate := range candidates {
		id := cmp.Or(candidate.Words, "op")
		if unicode.IsDigit(rune(id[0])) {
			id = "op_" + id
		}
		ids = append(ids, id)
		uses[id]++
	}

	maxLength := maxToolName - len(service) - len("_")
	for i, id := range ids {
		if uses[id] > 1 || len(id) > maxLength {
			ids[i] = hashedID(id, candidates[i].Source, maxLength, uses)
			uses[ids[i]]++
		}
	}
	return ids
}

// hashedID returns the start of an id and a hash, which together no operation uses yet.
func hashedID(id, source string, maxLength int, uses map[string]int) string {
	stem := fmt.Sprintf("%.*s", maxLength-len("_")-hashLength, id)
	stem = strings.TrimRight(stem, "_")

	for {
		hashed := stem + "_" + contract.Digest([]byte(source))[:hashLength]
		if uses[hashed] == 0 {
			return hashed
		}
		source += "+"
	}
}

// Version turns a source's version, which may be any text, into a valid one.
func Version(text string) string {
	version := notInVersion().ReplaceAllString(text, "-")
	version = strings.Trim(version, "._-")
	return cmp.Or(fmt.Sprintf("%.*s", maxVersionLength, version), defaultVersion)
}
