package schema

import (
	"fmt"
	"strings"

	"toolgate/internal/base/jsontree"
)

// checkCombinations applies the keywords that hold the value itself against other schemas.
func (c *check) checkCombinations() {
	n := c.node
	for i := 0; i < len(n.allOf) && !c.done(); i++ {
		c.require(n.allOf[i])
	}

	if n.anyOf != nil && !c.done() && c.countFits(n.anyOf, 1) == 0 {
		c.failForms("anyOf", n.anyOf)
	}
	if n.oneOf != nil && !c.done() {
		c.checkOneOf()
	}
	if n.not != nil && !c.done() && c.fitsNegated(n.not, c.value) {
		c.fail("not", "has a form that is not allowed")
	}

	if n.condition == nil || c.done() {
		return
	}
	isMet := c.fits(n.condition, c.value)
	switch {
	case c.reading != standard && isMet != c.fitsNegated(n.condition, c.value):
		c.requireInDoubt()
	case isMet:
		c.require(n.then)
	default:
		c.require(n.otherwise)
	}
}

func (c *check) checkOneOf() {
	const tooMany = 2
	switch c.countFits(c.node.oneOf, tooMany) {
	case 0:
		c.failForms("oneOf", c.node.oneOf)
	case tooMany:
		c.fail("oneOf", "fits more than one of the allowed forms")
	}
}

// countFits counts the forms that the value fits, until it has found enough.
func (c *check) countFits(forms []*node, enough int) int {
	count := 0
	for _, form := range forms {
		if c.fits(form, c.value) {
			count++
		}
		if count == enough || c.exhausted {
			break
		}
	}
	return count
}

const (
	// maxFormsShown is how many forms of an anyOf or oneOf a message explains.
	maxFormsShown = 5
	// maxFormsDepth is how many of those it explains within each other.
	maxFormsDepth = 3
	// stepsToWordForm is what it costs to explain one form.
	stepsToWordForm = 100
)

// failForms notes that the value fits none of the forms. One message gives the first fault of each,
// because listed apart they would contradict each other.
func (c *check) failForms(rule string, forms []*node) {
	if !c.noteFailure() {
		return
	}
	// An array or object is not null, so in a nullable one's place it can only have meant the other form.
	other := otherThanNull(forms)
	isContainer := c.value.Is(jsontree.Array) || c.value.Is(jsontree.Object)
	if other != nil && isContainer {
		c.explain(other, c.value, c.at, c.report)
		return
	}
	if c.report.formsDepth == maxFormsDepth {
		c.fail(rule, "fits none of the allowed forms")
		return
	}

	var reasons []string
	for _, form := range forms[:min(len(forms), maxFormsShown)] {
		c.spend(stepsToWordForm)

		// The fault as a whole has a place, so each reason names only what lies below it.
		first := &report{limit: 1, formsDepth: c.report.formsDepth + 1}
		c.explain(form, c.value, nil, first)
		for _, fault := range first.faults {
			reason := fmt.Sprintf("%s %.200s", fault.Place(), fault.Message)
			reasons = append(reasons, strings.TrimSpace(reason))
		}
	}
	c.fail(rule, "fits none of the allowed forms (%s)", strings.Join(reasons, "; or "))
}

var onlyNull = typeSetOf("null")

// otherThanNull returns one of two forms if the other is the type null, and otherwise nil.
func otherThanNull(forms []*node) *node {
	switch {
	case len(forms) != 2:
		return nil
	case forms[0].types == onlyNull:
		return forms[1]
	case forms[1].types == onlyNull:
		return forms[0]
	default:
		return nil
	}
}
