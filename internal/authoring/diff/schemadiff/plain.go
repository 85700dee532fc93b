package schemadiff

import (
	"math/big"
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/base/jsontree"
)

// comparePlainCheck compares a keyword that holds no schema. v holds the two schemas that it belongs to.
func (c *comparison) comparePlainCheck(v visit, keyword finding.Pair) {
	if !keyword.Differs() {
		return
	}
	name := keyword.Name()
	edit := v.at(keyword)

	switch {
	case v.isOpaque:
		c.reportEdit(edit, finding.Both)
	case name == "type":
		c.compareTypes(v, keyword)
	case name == "enum" || name == "const":
		c.compareValues(v, keyword)
	case name == "dependentRequired" && c.mayFill(keyword):
		c.reportEdit(edit, finding.Both)
	default:
		c.reportEdit(edit, narrows.If(mayRefuse(name, v.Next, v.Old))|widens.If(mayRefuse(name, v.Old, v.Next)))
	}
}

func (c *comparison) compareTypes(v visit, keyword finding.Pair) {
	edit := v.at(keyword)
	lost := c.old.kindsIn(v, v.Old) &^ kindsOfTypes(keyword.Next)
	gained := c.next.kindsIn(v, v.Next) &^ kindsOfTypes(keyword.Old)

	if lost != 0 {
		c.report(edit, narrows, " no longer takes the type %s", lost)
	}
	if gained != 0 {
		c.report(edit, widens, " now also takes the type %s", gained)
	}
	if lost|gained == 0 {
		c.reportEdit(edit, finding.Neither)
	}
}

// compareValues compares an enum or a const with all that the other version's schema may take.
func (c *comparison) compareValues(v visit, keyword finding.Pair) {
	edit := v.at(keyword)
	took := c.old.values(v.Old)
	takes := c.next.values(v.Next)
	isJudged := false
	report := func(local finding.Effect, format string, args ...any) {
		isJudged = true
		c.report(edit, local, format, args...)
	}

	if keyword.Next != nil {
		allowed := allowedBy(keyword.Name(), keyword.Next)
		if took == nil {
			report(narrows, " now takes only %s", showValues(allowed))
		} else if lost := took.without(newValueSet(allowed)); len(lost) > 0 {
			report(narrows, " no longer takes %s", showValues(lost))
		}
	}
	if keyword.Old != nil {
		allowed := allowedBy(keyword.Name(), keyword.Old)
		if takes == nil {
			report(widens, " is no longer held to an enum")
		} else if gained := takes.without(newValueSet(allowed)); len(gained) > 0 {
			report(widens, " now also takes %s", showValues(gained))
		}
	}
	if !isJudged {
		c.reportEdit(edit, finding.Neither)
	}
}

func allowedBy(keyword string, value *jsontree.Value) []*jsontree.Value {
	if keyword == "const" {
		return []*jsontree.Value{value}
	}
	return value.Elements()
}

func showValues(values []*jsontree.Value) string {
	return finding.Show(jsontree.NewArray(values...))
}

// mayRefuse reports whether a keyword of one schema may refuse a value that the other schema takes.
func mayRefuse(keyword string, node, other *jsontree.Value) bool {
	own := node.Get(keyword)
	others := other.Get(keyword)

	switch keyword {
	case "minimum", "exclusiveMinimum":
		return own != nil && !isWithin(other, lowerBounds, keyword, own)
	case "maximum", "exclusiveMaximum":
		return own != nil && !isWithin(other, upperBounds, keyword, own)
	case "minLength", "minItems", "minProperties":
		return countOr(own, 0).Cmp(countOr(others, 0)) > 0
	case "minContains":
		return countOr(own, 1).Cmp(countOr(others, 1)) > 0
	case "maxLength", "maxItems", "maxProperties", "maxContains":
		isLower := others == nil || countOr(own, 0).Cmp(countOr(others, 0)) < 0
		return own != nil && isLower
	case "multipleOf":
		return own != nil && !isMultiple(others, own)
	case "uniqueItems":
		return own.IsTrue() && !others.IsTrue()
	case "dependentRequired":
		return requiresMore(own, others)
	default:
		return own != nil
	}
}

// boundKeywords names the two keywords for one end of a range of numbers.
type boundKeywords struct {
	names []string
	// inward is what Cmp gives for a number that is further inside the range than another.
	inward int
}

var (
	lowerBounds = boundKeywords{names: []string{"minimum", "exclusiveMinimum"}, inward: 1}
	upperBounds = boundKeywords{names: []string{"maximum", "exclusiveMaximum"}, inward: -1}
)

// isWithin reports whether a schema's own bounds keep every number within the bound that a keyword sets.
func isWithin(node *jsontree.Value, end boundKeywords, keyword string, bound *jsontree.Value) bool {
	for _, name := range end.names {
		own := finding.Number(node.Get(name))
		if own == nil {
			continue
		}
		order := own.Cmp(finding.Number(bound))
		isAsStrict := name == keyword || strings.HasPrefix(name, "exclusive")
		isTheSame := order == 0 && isAsStrict
		if order == end.inward || isTheSame {
			return true
		}
	}
	return false
}

func countOr(value *jsontree.Value, ifAbsent int64) *big.Rat {
	if value == nil {
		return big.NewRat(ifAbsent, 1)
	}
	return finding.Number(value)
}

// isMultiple takes a divisor above zero, as multipleOf must be.
func isMultiple(value, divisor *jsontree.Value) bool {
	return value != nil && new(big.Rat).Quo(finding.Number(value), finding.Number(divisor)).IsInt()
}

// requiresMore reports whether one dependentRequired lists a member under a name, and the other does not.
func requiresMore(own, others *jsontree.Value) bool {
	for _, entry := range (finding.Pair{Old: others, Next: own}).Members() {
		if len(finding.Without(entry.Next.Strings(), entry.Old.Strings())) > 0 {
			return true
		}
	}
	return false
}
