package lint

import (
	"fmt"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Report is all that the checks found, in the order in which they found it.
type Report struct {
	// Faults make the document invalid. There is at most one for each place.
	Faults []contract.Finding
	// Warnings do not keep the document from being applied.
	Warnings []contract.Finding

	faultyPlaces map[string]bool
}

// wholeDocument is the place of a finding that concerns no one field.
var wholeDocument jsontree.Pointer

// fault notes a fault, unless its place has one already: later ones usually follow from the first.
func (r *Report) fault(at jsontree.Pointer, format string, args ...any) {
	place := at.String()
	if r.faultyPlaces[place] {
		return
	}

	r.faultyPlaces[place] = true
	r.Faults = append(r.Faults, contract.Finding{Place: place, Message: fmt.Sprintf(format, args...)})
}

func (r *Report) warn(at jsontree.Pointer, format string, args ...any) {
	r.Warnings = append(r.Warnings, contract.Finding{Place: at.String(), Message: fmt.Sprintf(format, args...)})
}

// ruleUse says whether a document sets the rule of some name.
type ruleUse struct {
	name  string
	isSet bool
}

// refuseUses notes a fault at each of the rules that is set, and reports whether none is.
func (r *Report) refuseUses(at jsontree.Pointer, message string, uses []ruleUse) bool {
	noneIsSet := true
	for _, use := range uses {
		if use.isSet {
			r.fault(at.Child(use.name), "%s", message)
			noneIsSet = false
		}
	}
	return noneIsSet
}
