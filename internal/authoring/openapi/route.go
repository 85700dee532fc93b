package openapi

import (
	"regexp"
	"slices"
	"strings"

	"toolgate/internal/base/lazy"
)

// A spec that was generated from a server often has its router's syntax in the paths, where OpenAPI
// allows only a {name}. This file reads that syntax.

// route is a path of the spec, with each of its variables written as a plain {name}.
type route struct {
	// template starts with a slash, and has no fragment. Some specs add one only so that they can
	// describe a path twice.
	template  string
	variables []pathVariable
	// words is the path as a source of names, with "by" before each variable and no regular expressions.
	words string
}

// pathVariable is what a path itself says about one of its variables.
type pathVariable struct {
	name string
	// written is the text between the braces, which some specs repeat as the parameter's name.
	written string
	// pattern is what the whole value must match, or "".
	pattern string
	// segments are those that the value must have, as in shelves/*, or "".
	segments     string
	holdsSlashes bool
	isInteger    bool
}

// bareVariable matches a variable without braces, such as :id or *rest.
var bareVariable = lazy.Regexp(`^[:*]\w+`)

// maxRouteBytes is the length past which a path is not parsed. Lint refuses one of half that length.
const maxRouteBytes = 4096

// parseRoute reads a path. The declared names are those of the operation's path parameters, which
// settle what the text alone leaves open. A brace that is never closed stays, for lint to refuse.
func parseRoute(path string, declared map[string]bool) route {
	if len(path) > maxRouteBytes {
		return route{template: path, words: path}
	}

	var r route
	var template, words strings.Builder

	rest := "/" + strings.TrimPrefix(path, "/")
	for rest != "" && rest[0] != '#' {
		variable, length := variableAt(rest, declared, strings.HasSuffix(template.String(), "/"))
		if length == 0 && rest[0] == '{' {
			template.WriteString(rest)
			break
		}
		if length == 0 {
			template.WriteByte(rest[0])
			words.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}

		rest = rest[length:]
		if variable.name != "" {
			r.variables = append(r.variables, variable)
			template.WriteString("{" + variable.name + "}")
			words.WriteString(" by " + variable.name + " " + variable.segments + " ")
		}
	}

	r.template = template.String()
	r.words = words.String() + rest
	return r
}

// variableAt reads the variable with which a text starts, and returns the length of its text. That is
// 0 if there is none.
func variableAt(text string, declared map[string]bool, startsSegment bool) (pathVariable, int) {
	if text[0] == '{' {
		end := closingBrace(text)
		if end <= 1 {
			return pathVariable{}, 0
		}
		return parseVariable(text[1:end], declared), end + 1
	}
	if !startsSegment {
		return pathVariable{}, 0
	}

	// A segment such as :batch may be meant as it stands, so only a declared name is a variable.
	bare := bareVariable().FindString(text)
	if bare == "" || !declared[bare[1:]] {
		return pathVariable{}, 0
	}
	return pathVariable{name: bare[1:], written: bare, holdsSlashes: bare[0] == '*'}, len(bare)
}

// braceOrSkipped matches a brace, or an escape or a class of a regular expression, in which a brace
// does not count.
var braceOrSkipped = lazy.Regexp(`^(?:\\.|` + bracketed + `|[{}])`)

// closingBrace returns the index of the brace that closes the one with which a text starts, or -1.
func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text); {
		token := braceOrSkipped().FindString(text[i:])
		switch token {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth == 0 {
			return i
		}
		i += max(len(token), 1)
	}
	return -1
}

var (
	// restOfPath matches {+name}, {*name}, {**name}, {name+}, {name*} and {name...}.
	restOfPath = lazy.Regexp(`^(?:\+|\*\*?)([\w.-]+)$|^([\w.-]+?)(?:\+|\*|\.\.\.)$`)
	// withRule matches {name:rule}, {name=rule} and {name?}, and captures the name, the sign and the rule.
	withRule = lazy.Regexp(`^\*{0,2}([\w.-]+)\s*([:=?])\s*(.*?)\s*$`)
	// plainName matches what is more likely to be a name than a name with a rule, if it is declared.
	plainName = lazy.Regexp(`^[\w.:-]+$`)
	// converter matches a rule that names a router's own check, as in int, guid? or int:min(1).
	converter = lazy.Regexp(`^[a-zA-Z]\w*(\(.*\))?(:[a-zA-Z]\w*(\(.*\))?)*\??$`)
	// anyRun matches .* or .+ in a regular expression.
	anyRun = lazy.Regexp(`(^|[^\\])\.[*+]`)
)

// parseVariable reads the text between two braces. The variable has no name if it belongs to the query,
// as in {?page,size}, for which the spec has parameters anyway.
func parseVariable(written string, declared map[string]bool) pathVariable {
	variable := pathVariable{name: written, written: written}
	rest := restOfPath().FindStringSubmatch(written)
	ruled := withRule().FindStringSubmatch(written)
	isDeclaredName := declared[written] && plainName().MatchString(written)

	switch {
	case written[0] == '?' || written[0] == '&':
		variable.name = ""
	case rest != nil:
		variable.name = rest[1] + rest[2]
		variable.holdsSlashes = true
	case ruled != nil && !isDeclaredName:
		variable.name = ruled[1]
		variable.holdsSlashes = written[0] == '*'
		variable.applyRule(ruled[2], ruled[3])
	}
	return variable
}

// applyRule notes what follows the sign after a variable's name.
func (v *pathVariable) applyRule(sign, rule string) {
	switch {
	case sign == "=" && strings.Contains(rule, "*"):
		v.applySegments(rule)
	case sign != ":" || rule == "":
		// The rule is a default, or says that the segment is optional. A tool requires it all the same.
	case rule == "path" || rule == "*" || rule == "**":
		v.holdsSlashes = true
	case converter().MatchString(rule):
		checks := strings.Split(strings.TrimSuffix(rule, "?"), ":")
		v.isInteger = slices.Contains(checks, "int") || slices.Contains(checks, "long")
	default:
		v.holdsSlashes = v.holdsSlashes || namesSlash(rule) || anyRun().MatchString(rule)
		v.pattern = wholeValuePattern(rule)
	}
}

// segmentWildcards turns the quoted wildcards of Google's templates into regular expressions.
var segmentWildcards = strings.NewReplacer(`/\*\*`, `(/.+)?`, `\*\*`, `.+`, `\*`, `[^/]+`)

// applySegments notes a rule such as shelves/*, in which * is one segment and ** any number of them.
func (v *pathVariable) applySegments(segments string) {
	v.holdsSlashes = segments != "*"
	if strings.Contains(segments, "/") {
		v.segments = segments
		v.pattern = "^" + segmentWildcards.Replace(regexp.QuoteMeta(segments)) + "$"
	}
}

// wholeValuePattern anchors a router's regular expression, as a schema's pattern may match anywhere in
// a value. It returns "" for one that takes anything.
func wholeValuePattern(expression string) string {
	expression = strings.TrimPrefix(expression, "^")
	if endsInAnchor().MatchString(expression) {
		expression = strings.TrimSuffix(expression, "$")
	}

	switch {
	case expression == ".*" || expression == ".+":
		return ""
	case strings.Contains(expression, "|"):
		return "^(?:" + expression + ")$"
	default:
		return "^" + expression + "$"
	}
}

// variable returns the variable for which a path parameter with this name stands, if there is one.
func (r route) variable(parameterName string) (pathVariable, bool) {
	for _, variable := range r.variables {
		if parameterName == variable.name || parameterName == variable.written {
			return variable, true
		}
	}
	return pathVariable{}, false
}
