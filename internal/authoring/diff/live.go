package diff

import "toolgate/internal/contract"

// Move is what an activation would do to one tool's name.
type Move struct {
	Name string
	// From is the contract that the name has now. It is nil if the name is not mapped, or if its version is
	// not published.
	From *contract.Contract
	// To is the contract that it would have. It is nil if the name would go.
	To *contract.Contract
}

// Live lists what activating next would change for a service. Live is the version that most of its tools
// use, or nil if none is live. Moves holds every name that would change. The two documents alone cannot
// tell of a name that was mapped or unmapped by hand, or that uses yet another version.
func Live(live, next *contract.Document, moves []Move) []Change {
	var changes []Change
	if live != nil {
		return Documents(live, next)
	}
	for i := range next.Operations {
		changes = append(changes, additions(nil, next.Contract(i))...)
	}
	return changes
}
