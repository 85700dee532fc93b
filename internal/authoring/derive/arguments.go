package derive

import (
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// Argument is one argument of an operation.
type Argument struct {
	// Name is what the model calls it.
	Name string
	// Param has its place and its name on the wire.
	Param contract.Param
	// Schema is its schema, with no $ref at the top.
	Schema       *jsontree.Value
	Description  string
	IsRequired   bool
	IsDeprecated bool
}

// argument is an Argument, ready to be judged by its name on the wire.
type argument struct {
	Argument
	name
}

// arguments holds those of one operation that could have to do with paging.
type arguments []*argument

// groupWords go before the name of a paging argument, as in pagination[page] or X-Cursor.
var groupWords = setOf(`pagination paging pageable pager x`)

var startsDeprecated = lazy.Regexp(`(?i)^\W*deprecated\b`)

func saysDeprecated(description string) bool {
	return startsDeprecated().MatchString(description) || strings.Contains(description, "DEPRECATED")
}

func newArguments(declared []Argument) arguments {
	var all arguments
	for _, a := range declared {
		isSent := a.Param.In != contract.InPath && a.Param.In != contract.InNone && a.Param.In != contract.InWholeBody
		a.IsDeprecated = a.IsDeprecated || saysDeprecated(a.Description)
		if isSent {
			all = append(all, &argument{Argument: a, name: newName(a.Param.Name).without(groupWords)})
		}
	}
	return all
}

// first returns the first argument that passes a test, or nil. A deprecated one comes after all others.
func (all arguments) first(passes func(*argument) bool) *argument {
	var deprecated *argument
	for _, a := range all {
		switch {
		case !passes(a):
		case !a.IsDeprecated:
			return a
		case deprecated == nil:
			deprecated = a
		}
	}
	return deprecated
}

func (all arguments) named(names wordSet) *argument {
	return all.first(func(a *argument) bool {
		return a.is(names)
	})
}

// keyword returns a keyword of the argument's schema or of one of its alternatives, or nil.
func (a *argument) keyword(keyword string) *jsontree.Value {
	for _, schema := range slices.Concat([]*jsontree.Value{a.Schema}, a.Schema.Get("anyOf").Elements()) {
		value := schema.Get(keyword)
		if !value.IsNull() && value.Str() != "null" {
			return value
		}
	}
	return nil
}

// number returns a keyword that is a whole number, even if it is in quotes.
func (a *argument) number(keyword string) (int, bool) {
	value := a.keyword(keyword)
	if whole, ok := value.Int(); ok {
		return int(whole), true
	}
	quoted, err := strconv.Atoi(value.Str())
	return quoted, err == nil
}

func (a *argument) takes(types ...string) bool {
	return slices.ContainsFunc(a.keyword("type").Strings(), func(name string) bool {
		return slices.Contains(types, name)
	})
}

func (a *argument) takesNumber() bool {
	return a.takes("integer", "number")
}

func (a *argument) isScalar() bool {
	return !a.takes("object", "array", "boolean")
}

var (
	saysTime   = lazy.Regexp(`(?i)\b(time|timestamp|date|datetime|epoch|unix|iso.?8601|(milli)?seconds)\b`)
	saysOpaque = lazy.Regexp(`(?i)\b(token|cursor|opaque)\b`)
	saysID     = lazy.Regexp(`(?i)\b(u?u?id|identifier)s?\b`)
	saysOffset = lazy.Regexp(`(?i)\b(offset|skip)\b`)
	saysPaging = lazy.Regexp(`(?i)\bpaginat|\bnext (page|set|slice|batch)\b|\bcursor\b`)
	saysPage   = lazy.Regexp(`(?i)\bpage (number|index)\b|\b(number of )?pages to skip\b`)
)

func (a *argument) isTime() bool {
	isDescribedSo := saysTime().MatchString(a.Description) && !saysOpaque().MatchString(a.Description)
	return strings.HasPrefix(a.keyword("format").Str(), "date") || isDescribedSo
}

// mayCount reports whether an argument can be a number that counts. Some frameworks declare every one a string.
func (a *argument) mayCount() bool {
	isOpaque := !a.takesNumber() && saysOpaque().MatchString(a.Description)
	return a.isScalar() && !isOpaque && a.keyword("enum") == nil
}
