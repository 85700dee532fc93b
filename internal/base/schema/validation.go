package schema

import (
	"fmt"
	"slices"

	"toolgate/internal/base/jsontree"
)

// The library compiles schemas, but its validator is not used on values from outside. It holds a value
// against a schema again for every way that leads there, which for a recursive oneOf doubles with each
// level. It also builds an error for every fault, and nothing can stop it. The tests hold this validator
// to the library's verdicts.
//
// Three rules bound the work here:
//
//   - A verdict that was costly is remembered, so it is never worked out twice.
//   - A verdict ends at the first fault. Faults are worded afterwards, and only so many of them.
//   - All work is paid for from one budget.

// costlySteps is the work from which a verdict is remembered. Below it, doing it again is about as cheap.
const costlySteps = 32

// validation is the state of checking one value.
type validation struct {
	budget
	// reading is how the schema under way is read.
	reading reading

	verdicts map[question]bool
	// rememberedSteps is the part of spent that went into remembered verdicts.
	rememberedSteps int
	// active holds the tasks that are under way, outermost first.
	active []task

	// integers holds the numbers that were checked as integers, and are not spelt as one.
	integers map[*jsontree.Value]bool
	// missing holds the required members that are absent, and that have a default.
	missing []missingMember
	// fingerprint is a buffer for fingerprintOf.
	fingerprint []byte
}

func newValidation(v *jsontree.Value) *validation {
	return &validation{budget: budget{limit: baseSteps + stepsPerByte*sizeOf(v)}}
}

// task is one value to be held against one node.
type task struct {
	node  *node
	value *jsontree.Value
}

// question is what a remembered verdict answers.
type question struct {
	task
	reading reading
}

// fits reports whether a value meets a node.
func (v *validation) fits(n *node, value *jsontree.Value) bool {
	v.spend(1)
	t := task{node: n, value: value}
	asked := question{task: t, reading: v.reading}
	if verdict, ok := v.verdicts[asked]; ok {
		return verdict
	}

	before := v.spent - v.rememberedSteps
	c := check{validation: v, task: t}
	c.run()

	cost := v.spent - v.rememberedSteps - before
	if cost >= costlySteps {
		if v.verdicts == nil {
			v.verdicts = map[question]bool{}
		}
		v.verdicts[asked] = !c.failed
		v.rememberedSteps += cost
	}
	return !c.failed
}

// explain adds the faults of a value that does not fit a node to a report.
func (v *validation) explain(n *node, value *jsontree.Value, at jsontree.Pointer, r *report) {
	c := check{validation: v, task: task{node: n, value: value}, at: at, report: r}
	c.run()
}

// check holds one value against the keywords of one node.
type check struct {
	*validation
	task
	failed bool

	// report is nil if only the verdict is wanted. Otherwise at is the value's place.
	report *report
	at     jsontree.Pointer
}

func (c *check) run() {
	if len(c.active) >= maxNesting {
		c.exhausted = true
	}
	if c.node.isReferredTo && c.isActive() {
		c.fail("$ref", "cannot be checked, as the schema refers to itself here without end")
		return
	}

	if c.escapesKeywords() {
		if c.reading == strict {
			c.fail(generalRule, "has a type to which the keywords do not apply")
		}
		return
	}

	c.active = append(c.active, c.task)
	// What the other keywords say of a value that is of the wrong kind would only confuse.
	c.checkKind()
	if !c.failed && !c.exhausted {
		c.checkContent()
		c.checkCombinations()
		c.checkUnevaluated()
	}
	c.active = c.active[:len(c.active)-1]
}

// isActive reports whether this very task is under way already.
func (c *check) isActive() bool {
	for _, outer := range slices.Backward(c.active) {
		c.spend(1)
		if outer.value != c.value || outer.node == c.node {
			return outer == c.task
		}
	}
	return false
}

func (c *check) checkContent() {
	switch c.value.Kind {
	case jsontree.Number:
		c.checkNumber()
	case jsontree.String:
		c.checkString()
	case jsontree.Array:
		c.checkArray()
	case jsontree.Object:
		c.checkObject()
	}
}

// done reports whether more checking could add nothing.
func (c *check) done() bool {
	if c.report == nil {
		return c.failed || c.exhausted
	}
	return c.report.isFull() || c.exhausted
}

// noteFailure marks the check as failed, and reports whether the fault is to be worded.
func (c *check) noteFailure() bool {
	c.failed = true
	return !c.done()
}

// fail notes that the value breaks a keyword.
func (c *check) fail(rule, format string, args ...any) {
	if c.noteFailure() {
		c.report.add(c.at, rule, fmt.Sprintf(format, args...))
	}
}

// failMember notes a fault at the place of a member, which may be missing.
func (c *check) failMember(name, rule, format string, args ...any) {
	if c.noteFailure() {
		c.report.add(c.at.Child(name), rule, fmt.Sprintf(format, args...))
	}
}

// require holds the value against a further node, if there is one.
func (c *check) require(n *node) {
	if n == nil || c.done() || c.fits(n, c.value) {
		return
	}
	if c.noteFailure() {
		c.explain(n, c.value, c.at, c.report)
	}
}

// requireOfItem holds the value's element or member at index i against a node, if there is one.
func (c *check) requireOfItem(n *node, i int) {
	item := c.value.Items[i]
	if n == nil || c.done() || c.fits(n, item) {
		return
	}
	if c.noteFailure() {
		c.spend(len(c.at))
		c.explain(n, item, c.at.Child(c.value.Token(i)), c.report)
	}
}

// checkCount applies the pair of keywords, such as minItems and maxItems, whose names end in suffix.
func (c *check) checkCount(count int, allowed bounds, suffix string, unit noun) {
	isWithin := allowed.least <= count && count <= allowed.most
	if isWithin || !c.noteFailure() {
		return
	}

	if count < allowed.least {
		c.fail("min"+suffix, "must have at least %s, but has %d", unit.count(allowed.least), count)
	} else {
		c.fail("max"+suffix, "must have at most %s, but has %d", unit.count(allowed.most), count)
	}
}

// noun is the singular of a word whose plural adds an s.
type noun string

func (n noun) count(number int) string {
	if number == 1 {
		return "1 " + string(n)
	}
	return fmt.Sprintf("%d %ss", number, n)
}
