package derive

import (
	"fmt"
	"strconv"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// Change is what the result needs of an argument's schema.
type Change struct {
	// Argument is its name. If the operation has none of that name, it is to get one in the query.
	Argument string
	// Keywords is an object of the keywords to set.
	Keywords *jsontree.Value
	// IsNeeded is whether the page rule would be wrong without the change, and not only less good.
	IsNeeded bool
}

// String words the change for someone who must make it by hand.
func (c Change) String() string {
	return fmt.Sprintf("give the argument %s the keywords %s", c.Argument, c.Keywords)
}

// numberFor returns a number as an argument takes it.
func (a *argument) numberFor(number int) *jsontree.Value {
	if a.takes("string") && !a.takesNumber() {
		return jsontree.NewString(strconv.Itoa(number))
	}
	return jsontree.NewInt(int64(number))
}

// startAt makes a counted position start at first. assumed is where the gateway starts unless it is told.
//
// A page's number is always sent, since some upstreams ignore the page's size without it.
func startAt(position *argument, first, assumed int) []Change {
	keywords := jsontree.NewObject()
	isInBody := position.Param.In == contract.InBody

	// The gateway takes a minimum or a default of 0 to mean that pages count from 0.
	minimum, hasMinimum := position.number("minimum")
	byDefault, hasDefault := position.number("default")
	allowsZero := hasMinimum && minimum == 0
	defaultsToZero := hasDefault && byDefault == 0
	showsZero := allowsZero || defaultsToZero
	isMisleading := first == 1 && showsZero
	isSentAnyway := hasDefault && byDefault == first && !isInBody
	isUntold := first != assumed && !isSentAnyway

	// A default in the body is not sent, so there only the minimum can tell.
	hasOnlyMinimum := isUntold && isInBody
	needsMinimum := isMisleading || hasOnlyMinimum
	if needsMinimum && position.takesNumber() {
		keywords.Add("minimum", jsontree.NewInt(int64(first)))
	}
	isPlainOffset := first == 0 && assumed == 0
	if !isInBody && !isSentAnyway && !isPlainOffset {
		keywords.Add("default", position.numberFor(first))
	}

	if len(keywords.Keys) == 0 {
		return nil
	}
	startsWrongly := isUntold && !allowsZero
	return []Change{{Argument: position.Name, Keywords: keywords, IsNeeded: isMisleading || startsWrongly}}
}

// newPosition returns the change that declares a position.
func newPosition(wireName string) Change {
	kind := "integer"
	if onlyArgument(wireName).cursor() != nil {
		kind = "string"
	}

	keywords := jsontree.NewObject().
		Add("type", jsontree.NewString(kind)).
		Add("description", jsontree.NewString("Which page to get, as next_page says."))
	return Change{Argument: wireName, Keywords: keywords, IsNeeded: true}
}
