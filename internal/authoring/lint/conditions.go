package lint

import (
	"slices"
	"strconv"
	"strings"

	"toolgate/internal/authoring/diff/finding"
	"toolgate/internal/authoring/diff/schemadiff"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/schema"
	"toolgate/internal/contract"
)

// A condition that reads nothing or cannot fail looks like a safeguard and is none. So each is a fault.

// checkConditionCosts reports whether the schemas of an operation's conditions are cheap enough to compile.
func (r *Report) checkConditionCosts(op *contract.Operation, opAt jsontree.Pointer) bool {
	faultsBefore := len(r.Faults)
	for i, rule := range op.Rules {
		r.checkCost(rule.Schema, opAt.Child("rules", strconv.Itoa(i), "schema"))
	}
	if op.Approval != nil {
		for i, condition := range op.Approval.Unless {
			r.checkCost(condition.Schema, opAt.Child("approval", "unless", strconv.Itoa(i), "schema"))
		}
	}
	return len(r.Faults) == faultsBefore
}

// checkConditions checks an operation's rules and its approval.
func (r *Report) checkConditions(c *contract.Compiled, opAt jsontree.Pointer) {
	approval := c.Operation.Approval
	if approval != nil && len(approval.Roles) == 0 && !approval.Self {
		r.fault(opAt.Child("approval"), "nobody could approve: give roles, self: true, or both")
	}

	guards := c.Guards()
	if len(guards) == 0 {
		return
	}
	arguments := schemadiff.NewShape(c.Input.Source)
	for _, guard := range guards {
		r.checkCondition(c, arguments, guard, opAt.Child(guard.At...))
	}
	r.checkRiders(c, opAt)
}

func (r *Report) checkCondition(
	c *contract.Compiled, arguments schemadiff.Shape, guard *contract.Guard, at jsontree.Pointer,
) {
	hasSchema := guard.Schema != nil
	hasAmong := guard.Among != ""
	if hasSchema == hasAmong {
		r.fault(at, "needs either schema or among")
		return
	}

	others := finding.Without(c.Roles(), guard.ExceptRoles)
	if len(c.Roles()) > 0 && len(others) == 0 {
		r.fault(at.Child("except_roles"), "the condition can never fail, as every caller has one of these roles")
	}

	if !r.checkDeclared(c, guard.Place[0], at.Child("argument")) {
		return
	}
	read, isFound := r.followPlace(arguments, guard.Place, at.Child("argument"))
	if !isFound {
		return
	}
	if c.Defaults.Get(guard.Place[0]) != nil && len(guard.Place) == 1 {
		read.mayLack = mayBeNoValue(read.shape)
	}

	if guard.Check != nil {
		for _, member := range guard.Members {
			r.followPlace(arguments, member, at.Child("schema"))
		}
		r.checkKeywords(guard.Check.Source, at.Child("schema"))
		r.checkConditionSchema(guard, afterRules(c, guard, read), at.Child("schema"))
	}
	if hasAmong && !strings.HasPrefix(guard.Among, "claims.") && !mayHoldText(read.shape) {
		r.fault(at.Child("among"), "the condition can never hold: the caller's %s is text, and %s is not",
			guard.Among, guard.Argument)
	}
}

func mayHoldText(shape schemadiff.Shape) bool {
	mayListText := shape.MayBe(jsontree.Array) && shape.Element().MayBe(jsontree.String)
	return mayListText || shape.MayBe(jsontree.String)
}

// readValue is what the input schema says of the value that a condition reads.
type readValue struct {
	shape schemadiff.Shape
	// mayLack is whether a call can have no value there.
	mayLack bool
	// known holds further schemas that the value fits.
	known []*jsontree.Value
}

func mayBeNoValue(shape schemadiff.Shape) bool {
	return shape.MayBe(jsontree.Null) || shape.MayBeEmptyArray()
}

// afterRules adds what the rules say of the value that an exemption reads. Only calls that keep to them get so far.
func afterRules(c *contract.Compiled, guard *contract.Guard, read readValue) readValue {
	if !slices.Contains(c.Exemptions, guard) {
		return read
	}
	for _, rule := range c.RuleGuards {
		bindsEveryone := rule.Check != nil && len(rule.ExceptRoles) == 0
		if bindsEveryone && slices.Equal(rule.Place, guard.Place) {
			read.known = append(read.known, rule.Check.Source)
			read.mayLack = read.mayLack && rule.Optional
		}
	}
	return read
}

// followPlace notes a fault, and reports false, if no argument can lie at a place.
func (r *Report) followPlace(arguments schemadiff.Shape, place, at jsontree.Pointer) (readValue, bool) {
	read := readValue{shape: arguments}
	for depth, token := range place {
		parent := read.shape
		_, isIndex := jsontree.Index(token)
		entersArray := parent.MayBe(jsontree.Array) && isIndex

		switch {
		case token == contract.EveryElement && !parent.MayBe(jsontree.Array):
			r.fault(at, "* stands for the elements of an array, and %q is none", place[:depth])
			return readValue{}, false
		case token == contract.EveryElement || entersArray:
			read.shape = parent.Element()
			read.mayLack = read.mayLack || entersArray
		case !mayHaveMember(parent, token):
			r.fault(at, "input_schema lists no member %q of %q", token, place[:depth])
			return readValue{}, false
		default:
			if depth > 0 {
				r.checkListedRiders(parent, place[:depth+1], at)
			}
			read.shape = parent.Member(token)
			read.mayLack = read.mayLack || !slices.Contains(parent.Required(), token)
		}
		read.mayLack = read.mayLack || mayBeNoValue(read.shape)
	}
	return read, true
}

// mayHaveMember takes any name only for an object that lists none, or invites others. Elsewhere an unlisted one is
// likely misspelt.
func mayHaveMember(object schemadiff.Shape, name string) bool {
	listed := object.Listed()
	_, isClosed := object.Names()
	isFree := len(listed) == 0 && !isClosed
	isKnown := isFree || object.InvitesOthers() || slices.Contains(listed, name)
	return isKnown && object.MayBe(jsontree.Object)
}

// checkKeywords looks for the keywords of a condition's schema that guard less than they seem to.
func (r *Report) checkKeywords(source *jsontree.Value, at jsontree.Pointer) {
	schema.Walk(source, func(within jsontree.Pointer, node *jsontree.Value) {
		for _, keyword := range node.Names() {
			keywordAt := at.Child(within...).Child(keyword)
			if schemadiff.IsIdle(keyword) {
				r.fault(keywordAt, "this is no keyword that is checked, so it can never fail")
			}
			if keyword == "patternProperties" || keyword == "propertyNames" {
				r.warn(keywordAt, "other spellings of these names, such as in capitals, are not reserved: "+
					"make sure that the condition fails for them")
			}
		}
	})
}

func (r *Report) checkConditionSchema(guard *contract.Guard, read readValue, at jsontree.Pointer) {
	source := guard.Check.Source
	failsForLack := read.mayLack && !guard.Optional
	switch {
	case schemadiff.RefusesNothing(source):
		r.fault(at, "the condition can never fail, as this schema takes every value")
	case source.IsFalse():
		// With optional, this forbids the argument.
	case !read.shape.Suits(source):
		r.fault(at, "the condition can never hold for a value of %s, as this schema is for another type; "+
			"to forbid the argument, write schema: false and optional: true", guard.Argument)
	case !failsForLack && read.shape.AlwaysPasses(guard.Check, read.known...):
		r.fault(at, "the condition can never fail, as no other value of %s gets as far as it", guard.Argument)
	}
}
