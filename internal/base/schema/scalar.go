package schema

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolgate/internal/base/jsontree"
)

// typeSet has one bit for each of typeNames. As the value of the keyword type, the empty set allows all.
type typeSet byte

var typeNames = []string{"null", "boolean", "number", "integer", "string", "array", "object"}

func typeSetOf(names ...string) typeSet {
	var set typeSet
	for _, name := range names {
		set |= 1 << slices.Index(typeNames, name)
	}
	return set
}

func (set typeSet) has(name string) bool {
	return set&(1<<slices.Index(typeNames, name)) != 0
}

func (set typeSet) String() string {
	names := slices.DeleteFunc(slices.Clone(typeNames), func(name string) bool {
		return !set.has(name)
	})
	return strings.Join(names, " or ")
}

// checkKind applies the keywords that concern a value of any type, and stops at the first that it breaks.
func (c *check) checkKind() {
	n := c.node
	switch {
	case n.never:
		c.fail(generalRule, "is not allowed")
	case !c.hasAllowedType():
		c.fail("type", "got %s, want %s", c.value.Kind, n.types)
	case !c.isAmong(n.constant):
		c.fail("const", "%s", n.constant)
	case !c.isAmong(n.enum):
		c.fail("enum", "%s", n.enum)
	}
}

func (c *check) hasAllowedType() bool {
	types := c.node.types
	if types == 0 || types.has(c.value.Kind.String()) {
		return true
	}

	isInteger := c.value.Is(jsontree.Number) && types.has("integer") && c.number().isWhole()
	if isInteger {
		c.noteInteger()
	}
	return isInteger
}

// number returns the value, which must be a number.
func (c *check) number() decimal {
	c.spendBytes(len(c.value.Text))
	return parseDecimal(c.value.Text)
}

func (c *check) checkNumber() {
	n := c.node
	number := c.number()

	if n.minimum != nil && number.compare(*n.minimum) < 0 {
		c.fail("minimum", "must be at least %s", n.minimum)
	}
	if n.maximum != nil && number.compare(*n.maximum) > 0 {
		c.fail("maximum", "must be at most %s", n.maximum)
	}
	if n.exclusiveMinimum != nil && number.compare(*n.exclusiveMinimum) <= 0 {
		c.fail("exclusiveMinimum", "must be more than %s", n.exclusiveMinimum)
	}
	if n.exclusiveMaximum != nil && number.compare(*n.exclusiveMaximum) >= 0 {
		c.fail("exclusiveMaximum", "must be less than %s", n.exclusiveMaximum)
	}

	if n.multipleOf != nil {
		// Dividing is slow, and takes every digit of the numbers as they are written out.
		c.spend(max(number.point()-n.multipleOf.exponent, 0) + len(n.multipleOf.digits))
		if !number.isMultipleOf(*n.multipleOf) {
			c.fail("multipleOf", "must be a multiple of %s", n.multipleOf)
		}
	}
}

func (c *check) checkString() {
	n := c.node
	text := c.value.Text

	// A character has at least one byte, so a short text is within an upper bound without being counted.
	if n.length.least > 0 || len(text) > n.length.most {
		c.spendBytes(len(text))
		c.checkCount(utf8.RuneCountInString(text), n.length, "Length", "character")
	}
	if n.pattern != nil && !c.done() && !c.matches(n.pattern, text) {
		c.fail("pattern", "%.80q does not match %.1000s", text, shownPattern{Regexp: n.pattern})
	}
}
