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

// Fault is one way in which a value breaks a schema. At and Message may quote the value. Rule
// never does, so it alone may go into a record or a log.
type Fault struct {
	// At is the place within the value.
	At jsontree.Pointer
	// Rule is the schema's keyword that was broken, such as "required".
	Rule string
	// Message says what is wrong at that place.
	Message string
}

const (
	// generalRule is the Rule of a fault that no one keyword accounts for.
	generalRule = "schema"
	// maxFaults bounds the work spent on explaining one value.
	maxFaults = 2000
	// maxFormsShown is how many branches of an anyOf or oneOf a message explains.
	maxFormsShown = 5
)

var english = message.NewPrinter(language.English)

// Rules lists the keywords that faults broke, sorted and each once.
func Rules(faults []Fault) string {
	rules := make([]string, len(faults))
	for i, fault := range faults {
		rules[i] = fault.Rule
	}

	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), ", ")
}

// explain turns the library's tree of errors into a list that is sorted and has no repeats.
func explain(err *jsonschema.ValidationError) []Fault {
	faults := appendFaults(nil, err)
	slices.SortFunc(faults, compareFaults)
	return slices.CompactFunc(faults, func(a, b Fault) bool {
		return compareFaults(a, b) == 0
	})
}

// compareFaults orders faults by place, then by message.
func compareFaults(a, b Fault) int {
	return cmp.Or(slices.Compare(a.At, b.At), cmp.Compare(a.Message, b.Message))
}

// appendFaults adds the faults that one of the library's errors stands for. A member that is
// missing or unknown is reported at its own place, and not at its object's.
func appendFaults(faults []Fault, err *jsonschema.ValidationError) []Fault {
	if len(faults) >= maxFaults {
		return faults
	}

	at := jsontree.Pointer(err.InstanceLocation)
	add := func(at jsontree.Pointer, rule, text string) {
		faults = append(faults, Fault{At: at, Rule: rule, Message: text})
	}

	switch problem := err.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range problem.Missing {
			add(at.Child(name), "required", "is required")
		}
	case *kind.AdditionalProperties:
		for _, name := range problem.Properties {
			add(at.Child(name), "additionalProperties", fmt.Sprintf("unknown field %.80q", name))
		}
	case *kind.Pattern:
		add(at, "pattern", fmt.Sprintf("%.80q does not match %s", problem.Got, problem.Want))
	case *kind.AnyOf, *kind.OneOf:
		add(at, ruleOf(problem), explainForms(err))
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		// These only wrap the errors that say something.
		for _, cause := range err.Causes {
			faults = appendFaults(faults, cause)
		}
	default:
		rule := ruleOf(problem)
		add(at, rule, strings.TrimPrefix(problem.LocalizedString(english), rule+": "))
	}
	return faults
}

// ruleOf returns the keyword that a problem is about.
func ruleOf(problem jsonschema.ErrorKind) string {
	path := problem.KeywordPath()
	if len(path) == 0 {
		return generalRule
	}
	return path[0]
}

// explainForms explains a failed anyOf or oneOf in one message, with the first fault of each
// branch. Listed apart, the branches' faults would contradict each other.
func explainForms(err *jsonschema.ValidationError) string {
	if len(err.Causes) == 0 {
		return "fits more than one of the allowed forms"
	}

	shown := err.Causes[:min(len(err.Causes), maxFormsShown)]
	reasons := make([]string, len(shown))
	for i, branch := range shown {
		first := appendFaults(nil, branch)[0]

		// The fault as a whole has a place, so each reason names only what lies below it.
		shared := min(len(err.InstanceLocation), len(first.At))
		below := first.At[shared:]
		reasons[i] = strings.TrimSpace(fmt.Sprintf("%s %.200s", below, first.Message))
	}
	return "fits none of the allowed forms (" + strings.Join(reasons, "; or ") + ")"
}
