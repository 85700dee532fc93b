package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"toolgate/internal/base/jsontree"
)

// Fault is one way in which a value breaks a schema. At and Message may quote the value; Rule, a
// schema keyword, never does, so it alone may go into a record or a log.
type Fault struct {
	At      jsontree.Pointer
	Rule    string
	Message string
}

// Rules lists the keywords that faults broke, each once.
func Rules(faults []Fault) string {
	rules := make([]string, len(faults))
	for i, f := range faults {
		rules[i] = f.Rule
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), ", ")
}

// maxFaults bounds the work spent on explaining one value.
const maxFaults = 2000

var english = message.NewPrinter(language.English)

func explain(err *jsonschema.ValidationError) []Fault {
	faults := collect(nil, err)
	slices.SortFunc(faults, func(a, b Fault) int {
		return cmp.Or(slices.Compare(a.At, b.At), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(faults, func(a, b Fault) bool { return a.Message == b.Message && slices.Equal(a.At, b.At) })
}

func collect(faults []Fault, err *jsonschema.ValidationError) []Fault {
	if len(faults) >= maxFaults {
		return faults
	}
	at := jsontree.Pointer(err.InstanceLocation)
	add := func(at jsontree.Pointer, rule, text string) {
		faults = append(faults, Fault{At: at, Rule: rule, Message: text})
	}
	switch k := err.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range k.Missing {
			add(at.Child(name), "required", "is required")
		}
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			add(at.Child(name), "additionalProperties", fmt.Sprintf("unknown field %.80q", name))
		}
	case *kind.Pattern:
		add(at, "pattern", fmt.Sprintf("%.80q does not match %s", k.Got, k.Want))
	case *kind.AnyOf, *kind.OneOf:
		add(at, k.KeywordPath()[0], alternatives(err))
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			faults = collect(faults, cause)
		}
	default:
		rule := "schema"
		if path := k.KeywordPath(); len(path) > 0 {
			rule = path[0]
		}
		add(at, rule, strings.TrimPrefix(k.LocalizedString(english), rule+": "))
	}
	return faults
}

// alternatives explains a failed anyOf or oneOf as one fault: listed apart, its branches' faults
// would contradict each other.
func alternatives(err *jsonschema.ValidationError) string {
	if len(err.Causes) == 0 {
		return "fits more than one of the allowed forms"
	}
	var reasons []string
	for _, cause := range err.Causes[:min(len(err.Causes), 5)] {
		for _, f := range collect(nil, cause)[:1] {
			below := f.At[min(len(err.InstanceLocation), len(f.At)):]
			reasons = append(reasons, strings.TrimSpace(fmt.Sprintf("%s %.200s", below, f.Message)))
		}
	}
	return "fits none of the allowed forms (" + strings.Join(reasons, "; or ") + ")"
}
