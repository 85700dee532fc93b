package lint

import (
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// ClientWarning starts each warning about a schema that is valid, but that some client refuses.
// One such tool usually disables every tool there.
const ClientWarning = "some clients refuse "

// The syntax that RE2, Python and JavaScript share. Validators run JavaScript's with the u flag,
// which refuses a needless escape, a stray bracket and a range from \w.
const (
	patternEscape = `\\[fnrtv^$\\.*+?()[\]{}|/]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}`
	classChar     = `(?:[^\\[\]-]|\\-|` + patternEscape + `)`
	classItem     = `(?:` + classChar + `(?:-` + classChar + `-?)?|\\[dDwWsS])`
	patternAtom   = `(?:[^\\[\]{}()|^$*+?]|\)|\\[dDwWsS]|` + patternEscape + `|\[\^?(?:-|` + classItem + `)` + classItem + `*-?\])`
	patternRepeat = `(?:[*+?]|\{\d+(?:,\d*)?\})\??`
)

var (
	portableName    = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	portablePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[|^$]|\\[bB]|\((?:\?:)?|` + patternAtom + `(?:` + patternRepeat + `)?)*$`)
	})
)

// PortableName reports whether every client takes name as an argument's.
func PortableName(name string) bool { return portableName.MatchString(name) }

// PortablePattern reports whether the gateway and every client can run a pattern.
func PortablePattern(pattern string) bool {
	_, err := schema.CompilePattern(pattern)
	return err == nil && portablePattern().MatchString(pattern)
}

// checkClients looks at a tool's schema as MCP clients will.
func (r *Report) checkClients(c *contract.Compiled, op jsontree.Pointer) {
	at, root := op.Child("input_schema"), c.Input.Source
	if root.Get("type").Str() != "object" {
		r.warn(at, "the root is not type: object, so this operation cannot be mapped to a tool")
		return
	}
	if err := mcp.ValidateParamHeaderAnnotations(&mcp.Tool{RawInputSchema: json.RawMessage(c.InputSchema())}); err != nil {
		r.fault(at, "%v", err)
	}
	if root.Get("additionalProperties") == nil {
		r.warn(at, "unlisted arguments are refused, but clients cannot tell: add additionalProperties: false")
	}
	if root.Get("properties") == nil {
		r.warn(at, ClientWarning+"a root without properties: add properties: {}")
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Get(keyword) != nil {
			r.warn(at.Child(keyword), ClientWarning+"%s at the root: merge its branches, or nest it under one argument", keyword)
		}
	}
	for _, name := range c.Arguments {
		if !PortableName(name) {
			r.warn(at.Child("properties", name), ClientWarning+"this name: use at most 64 of A-Z, a-z, 0-9, _ and -, and put the name on the wire in params")
		}
	}
	r.checkPortable(root, at, func(node *jsontree.Value, at jsontree.Pointer) {
		if slices.Contains(node.Get("type").Strings(), "array") && node.Get("items") == nil {
			r.warn(at, ClientWarning+"an array without items: add items: {}")
		}
		if node.Get("$ref") != nil {
			r.warn(at.Child("$ref"), ClientWarning+"$ref: write the schema in its place")
		}
	})
}

// checkOutputClients looks at result.schema, against which clients validate each result again.
func (r *Report) checkOutputClients(root *jsontree.Value, at jsontree.Pointer) {
	r.checkPortable(root, at, func(node *jsontree.Value, at jsontree.Pointer) {
		if node.Get("format") != nil {
			r.warn(at.Child("format"), ClientWarning+"a result that breaks format, which the gateway does not check: use a pattern")
		}
	})
}

// checkPortable applies the rules that hold for both of a tool's schemas, and more to each node.
func (r *Report) checkPortable(root *jsontree.Value, at jsontree.Pointer, more func(*jsontree.Value, jsontree.Pointer)) {
	for name, property := range root.Get("properties").Members() {
		if property.Is(jsontree.Bool) {
			r.warn(at.Child("properties", name), ClientWarning+"true or false as a top-level property's schema: write {} or leave it out")
		}
	}
	schema.Walk(root, func(below jsontree.Pointer, node *jsontree.Value) {
		at := at.Child(below...)
		if node.Get("nullable") != nil {
			r.warn(at.Child("nullable"), ClientWarning+`nullable, and the gateway ignores it: add "null" to type instead`)
		}
		if pattern := node.Get("pattern"); pattern != nil && !PortablePattern(pattern.Str()) {
			r.warn(at.Child("pattern"), ClientWarning+`a pattern with \p{...}, flags, a needless \ or other syntax of one dialect: simplify it, or say it in the description`)
		}
		if enum := node.Get("enum").Elements(); len(jsontree.Distinct(enum)) < len(enum) {
			r.warn(at.Child("enum"), ClientWarning+"an enum with a repeated value")
		}
		more(node, at)
	})
}
